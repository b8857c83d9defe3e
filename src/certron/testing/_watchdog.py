"""Stopping a learner that loops for ever. A signal would need Unix, and the main thread."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

# For one case, which takes a correct learner some milliseconds. These are seconds of processor
# time, so a busy machine cannot make a correct learner late.
PATIENCE = 10.0


class Overdue(BaseException):
    """The patience ran out. Not an Exception, which the learner's own handlers could swallow."""


class Watchdog:
    """While entered, raises Overdue in any `timing` block that outlasts the patience."""

    def __init__(self) -> None:
        self._since: float | None = None
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, args=(threading.get_ident(),), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()

    @contextmanager
    def timing(self) -> Iterator[None]:
        self._since = time.process_time()
        try:
            yield
        finally:
            self._since = None

    def _watch(self, thread: int) -> None:
        while not self._closed.wait(0.1):
            if (since := self._since) is not None and time.process_time() - since > PATIENCE:
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(thread), ctypes.py_object(Overdue))
                return
