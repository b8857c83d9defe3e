"""Calling code that is not ours: it may crash, shuffle, loop, or know only Fractions."""

import ctypes
import random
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
        # The same shuffles on every call make a learner that shuffles a function of its arguments.
        random.seed(0)
        np.random.seed(0)
        if self.needs_fractions:
            return self.tested[role](*map(as_fractions, arguments))
        try:
            return self.tested[role](*arguments)
        except SystemError:  # how gmpy2 refuses arithmetic on a Fraction made from an mpq
            self.needs_fractions = True
            return self.call(role, arguments)

    def describe_crash(self, role: str, error: BaseException) -> str:
        """The error, and the last line of the owner's file that it passed through."""
        text = f"raised {type(error).__name__}: {excerpt(str(error), 400)}".removesuffix(": ")
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
        if not theirs:
            return text
        last = [frame for frame in theirs if frame.filename == theirs[0].filename][-1]
        place = f"at line {last.lineno} of {Path(last.filename).name}"
        return f"{text}\n{place}: {last.line}" if last.line else f"{text}\n{place}"


@contextmanager
def random_state_kept() -> Iterator[None]:
    """Give the caller back the global generators, which `Candidate.call` seeds."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class Overdue(BaseException):
    """The patience ran out. Not an Exception, which the learner's own handlers could swallow."""


class Watchdog:
    """While entered, raises Overdue in any `timing` block that outlasts the patience.

    A signal would need Unix, and the main thread.
    """

    def __init__(self) -> None:
        self._began: float | None = None
        self._patience: float | None = None
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, args=(threading.get_ident(),), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()

    @contextmanager
    def timing(self, seconds: float | None = None) -> Iterator[None]:
        self._began, self._patience = time.process_time(), seconds
        try:
            yield
        finally:
            self._began = None

    def _watch(self, thread: int) -> None:
        while not self._closed.wait(0.1):
            began, patience = self._began, self._patience or PATIENCE
            if began is not None and time.process_time() - began > patience:
                self._began = None
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(thread), ctypes.py_object(Overdue))
