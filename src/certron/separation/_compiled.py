"""Loops that run as plain Python until there is enough work to repay loading numba.

Nothing is compiled with fast-math, so both ways give the same bits.
"""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from typing import Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

INTERPRETED_WORK = 600_000  # about what Python does in the time that numba takes to load


class Kernel(Generic[P, R]):
    """A function in numba's subset of Python, with the plain functions that it calls."""

    work_done = 0  # by all kernels, in this process

    def __init__(self, function: Callable[P, R], *helpers: Callable[..., object]) -> None:
        self.function = function
        self.helpers = helpers
        self.compiled: Callable[P, R] | None = None

    def for_work(self, work: int) -> Callable[P, R]:
        """The best way to run about `work` passes of an inner loop."""
        Kernel.work_done += work
        if self.compiled is None and Kernel.work_done > INTERPRETED_WORK:
            self.compiled = compiled(self.function, *self.helpers)
        return self.compiled or self.function


def compiled(function: Callable[P, R], *helpers: Callable[..., object]) -> Callable[P, R]:
    """The function under numba, for Python to call. The first call compiles it, or loads it."""
    ready: list[Callable[P, R]] = []

    def first_call(*args: P.args, **kwargs: P.kwargs) -> R:
        dispatcher = _dispatcher(function, helpers)
        result = dispatcher(*args, **kwargs)
        ready.append(dispatcher)
        return result

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        return ready[0](*args, **kwargs) if ready else aside(first_call, *args, **kwargs)

    return call


def aside(work: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Do `work` in another thread and wait, so that Ctrl-C interrupts only the waiting.

    Raised inside numba's import or LLVM's callbacks, it can be swallowed or crash the process.
    """
    pool = ThreadPoolExecutor(1, "certron compiler")
    try:
        return pool.submit(work, *args, **kwargs).result()
    finally:
        pool.shutdown(wait=False)


def _dispatcher(
    function: Callable[P, R], helpers: tuple[Callable[..., object], ...]
) -> Callable[P, R]:
    from numba import njit

    for helper in helpers:
        _register(helper)
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        warnings.warn(
            "compiled code cannot be kept, so each run compiles for some seconds: "
            "set NUMBA_CACHE_DIR to a folder that you can write",
            RuntimeWarning,
            stacklevel=1,
        )
        return njit(nogil=True, error_model="numpy")(function)


@cache
def _register(helper: Callable[..., object]) -> None:
    from numba.extending import register_jitable

    register_jitable(error_model="numpy")(helper)
