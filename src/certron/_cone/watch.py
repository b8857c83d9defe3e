"""How a caller follows a search, and stops it: the searches' loops call `checkpoint`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from time import monotonic

from certron._support import Progress, Reporter

_watchers: ContextVar[tuple[Callable[[str], None], ...]] = ContextVar("watchers", default=())


class OutOfTime(Exception):
    """A search has reached its deadline. Whoever set that catches this."""


def checkpoint(doing: str) -> None:
    """A step of a search is about to begin. Any watcher may raise."""
    for watcher in _watchers.get():
        watcher(doing)


@contextmanager
def watching(watcher: Callable[[str], None]) -> Iterator[None]:
    """Tell `watcher` of each step of the searches in this thread."""
    token = _watchers.set((*_watchers.get(), watcher))
    try:
        yield
    finally:
        _watchers.reset(token)


@contextmanager
def stopping_at(deadline: float) -> Iterator[None]:
    """Raise `OutOfTime` at the first step after `deadline`, on the clock of `time.monotonic`."""

    def watcher(_: str) -> None:
        if monotonic() >= deadline:
            raise OutOfTime

    with watching(watcher):
        yield


@contextmanager
def reporting_to(progress: Reporter) -> Iterator[None]:
    """Count the steps for a progress bar, if there is one."""
    steps = count(1)
    with watching(lambda doing: progress and progress(Progress(next(steps), None, "steps", doing))):
        yield
