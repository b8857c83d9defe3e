"""Marking one student's files, with a time limit for each exercise."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from certron._support import Reporter
from certron._support.children import scratch_folder
from certron.course._channel import Child, NoReply
from certron.course.checks import Exercise, Grade
from certron.prover import cached_library
from certron.prover.coq import SOURCE, has_coq
from certron.prover.translator.modules import translate

_COQ_ALLOWANCE = 5  # one run of Coq serves all the exercises in a file


class Mark(NamedTuple):
    exercise: Exercise
    verdict: Grade
    reason: str


class Marking:
    """Hands exercises to a marker, and starts another when one overruns or dies."""

    def __init__(self, scratch: str, time_limit: float, quiet: bool) -> None:
        self._time_limit, self._quiet = time_limit, quiet
        self._environment = os.environ | {
            "TMPDIR": scratch,
            "PYTHONOPTIMIZE": "",  # which would turn contracts off
            "OPENBLAS_NUM_THREADS": "1",
        }
        self._marker: Child | None = None

    def mark(self, exercise: Exercise, path: Path | None) -> Mark:
        """`path` is the chapter's Python file, or the Coq file beside it."""
        if path is not None and (exercise.is_in_coq or path.suffix == ".v"):
            path = path.with_suffix(".v" if exercise.is_in_coq else ".py")
        if path is None or not path.exists():
            return Mark(exercise, Grade.MISSING, "`certron course init` writes its file again")
        if self._marker is None:
            self._marker = Child(
                "_marker", leader=True, quiet=self._quiet, environment=self._environment
            )
        seconds = self._time_limit * (_COQ_ALLOWANCE if exercise.is_in_coq else 1)
        # One call gets half of the time, so that the marker can still say which call it was.
        question = exercise.name, str(path.absolute()), self._time_limit / 2
        try:
            verdict, reason = self._marker.ask(question, seconds)
        except NoReply as silence:
            self.close()
            return Mark(exercise, Grade.WRONG, f"the check of this answer {silence}")
        return Mark(exercise, Grade(verdict), reason)

    def close(self) -> None:
        if self._marker is not None:
            self._marker.close()
        self._marker = None


def prepare(exercises: Iterable[Exercise], progress: Reporter) -> None:
    """Build Coq's library if it will be needed, so that nobody's time is spent on that."""
    if has_coq() and any(exercise.is_in_coq for exercise in exercises):
        cached_library(translate(SOURCE), ["Proving"], progress)


@contextmanager
def marking(time_limit: float, *, quiet: bool) -> Iterator[Marking]:
    """Cleans up its processes and files. Unless `quiet`, what a student prints is shown."""
    with scratch_folder() as scratch:
        session = Marking(scratch, time_limit, quiet)
        try:
            yield session
        finally:
            session.close()
