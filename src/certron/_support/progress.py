"""Long work: how it reports on its way, and how it hears Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from dataclasses import dataclass
from threading import Thread, current_thread, main_thread
from typing import TypeAlias, TypeVar

from certron._support.records import public

T = TypeVar("T")


@public("certron.certificates")
@dataclass(frozen=True)
class Progress:
    """A long search's state: `done` of `total` units of work, and a few words more."""

    done: int
    total: int | None
    unit: str
    detail: str = ""


Reporter: TypeAlias = Callable[[Progress], None] | None


def run_interruptibly(work: Callable[[], T], *, daemon: bool = False) -> T:
    """Do `work` in another thread and wait, so that Ctrl-C interrupts only the waiting.

    Raised inside numba's import or LLVM's callbacks, it can be swallowed or crash the process, and
    LIBLINEAR never hears it. Python ends without waiting for a `daemon`, which LLVM would not bear.
    """
    if current_thread() is not main_thread():  # only that one hears Ctrl-C
        return work()
    outcome = Future[T]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # raised again in the caller's thread
            outcome.set_exception(error)

    Thread(target=copy_context().run, args=(run,), name="certron worker", daemon=daemon).start()
    while not outcome.done():
        wait([outcome], timeout=0.1)
    return outcome.result()
