"""Calling code that is not ours: it may crash, shuffle, loop, or know only Fractions."""

import ctypes
import random
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np

from certron._support import excerpt
from certron.verified.boundary.number import as_fractions

Function: TypeAlias = Callable[..., object]
# For one case, which takes a correct learner some milliseconds. These are seconds of processor
# time, so a busy machine cannot make a correct learner late.
PATIENCE = 10.0
_IDLE = 12  # times as long by the clock, for a loop that sleeps


@dataclass
class Candidate:
    """The functions under test, and those of `verified` that stand in for the others, by role."""

    tested: Mapping[str, Function]
    trusted: Mapping[str, Function] = field(default_factory=dict)
    needs_fractions: bool = False
    met_floats: bool = False
    met_undecided: bool = False  # a run that had not converged when there was no time to spare
    spare_seconds: float = 5.0  # in all, for runs on more fuel than the plain perceptron needs

    def __contains__(self, role: str) -> bool:
        return role in self.tested or role in self.trusted

    def name(self, role: str) -> str:
        """What the owner of the function calls it."""
        name = str(getattr(self.tested[role], "__name__", ""))
        return name if name.isidentifier() else role

    def call(self, role: str, arguments: tuple[object, ...]) -> object:
        if role not in self.tested:
            return self.trusted[role](*arguments)
        seed_generators()
        if self.needs_fractions:
            return self.tested[role](*map(as_fractions, arguments))
        try:
            return self.tested[role](*arguments)
        except SystemError:  # how gmpy2 refuses arithmetic on a Fraction made from an mpq
            self.needs_fractions = True
            return self.call(role, arguments)


def describe_crash(error: BaseException) -> str:
    """The error, and the last line of the owner's file that it passed through."""
    text = f"raised {type(error).__name__}: {excerpt(str(error), 400)}".removesuffix(": ")
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
    if not theirs:
        return text
    last = [frame for frame in theirs if frame.filename == theirs[0].filename][-1]
    place = f"at line {last.lineno} of {Path(last.filename).name}"
    return f"{text}\n{place}: {last.line}" if last.line else f"{text}\n{place}"


def seed_generators() -> None:
    """The same shuffles on every call make a learner that shuffles a function of its arguments."""
    random.seed(0)
    np.random.seed(0)


class Overdue(BaseException):
    """The patience ran out. Not an Exception, which the learner's own handlers could swallow."""


class Watchdog:
    """While entered, raises Overdue in any `timing` block that outlasts the patience.

    A signal would need Unix, and the main thread. On leaving, it gives the caller back the global
    generators, which `seed_generators` changes.
    """

    def __init__(self) -> None:
        self._deadlines: tuple[float, float] | None = None  # by the processor, and by the clock
        self._closed, self._lock = threading.Event(), threading.Lock()
        self._python_state, self._numpy_state = random.getstate(), np.random.get_state()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, args=(threading.get_ident(),), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        random.setstate(self._python_state)
        np.random.set_state(self._numpy_state)

    @contextmanager
    def timing(self, seconds: float | None = None) -> Iterator[None]:
        patience = seconds or PATIENCE
        self._deadlines = time.process_time() + patience, time.monotonic() + _IDLE * patience
        try:
            yield
        finally:
            with self._lock:
                self._deadlines = None

    def _watch(self, thread: int) -> None:
        while not self._closed.wait(0.05):
            with self._lock:
                due, now = self._deadlines, time.process_time()
                if not due or (now < due[0] and time.monotonic() < due[1]):
                    continue
                # Python would drop an exception in Hypothesis's callback for garbage collection.
                if sys._current_frames()[thread].f_code.co_name != "gc_callback":
                    self._deadlines = now + 0.5, time.monotonic() + 5  # in case it is swallowed
                    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    interrupt(ctypes.c_ulong(thread), ctypes.py_object(Overdue))
