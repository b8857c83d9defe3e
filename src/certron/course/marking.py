"""Marking one student's files, with a time limit for each exercise."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from certron._support import Reporter
from certron._support.children import scratch_folder
from certron.course._channel import Child, NoReply
from certron.course.exercises import Exercise, Grade
from certron.prover import SEARCH_THEORIES, cached_library
from certron.prover.coq import INSTALL_HINT, SOURCE, has_coq
from certron.prover.translator.modules import translate

_PROOF_ALLOWANCE = 5  # times the time limit
_verified = cache(partial(translate, SOURCE))


class Mark(NamedTuple):
    exercise: Exercise
    verdict: Grade
    reason: str

    @property
    def lines(self) -> list[str]:
        heading = f"{self.exercise.name} {self.verdict:5}  {self.exercise.title}".rstrip()
        return [heading, *(f"    {line}" for line in self.reason.splitlines())]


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

    def mark(self, exercise: Exercise, path: Path | None, progress: Reporter = None) -> Mark:
        """`path` is the file of answers, or the Coq or Python file beside it.

        `progress` follows the build of Coq's library, on which nobody's time is spent.
        """
        if path is not None and ".v" in (path.suffix, exercise.set_in.suffix):
            path = path.with_suffix(exercise.set_in.suffix)
        if path is None or not path.exists():
            return Mark(exercise, Grade.MISSING, f"there is no {exercise.set_in.name}")
        if path.suffix == ".v":
            return self._proof(exercise, path, Grade.NOT_MARKED, progress)
        try:
            mark = self._ask(exercise, path, proving=False)
        except NoReply as silence:
            return Mark(exercise, Grade.WRONG, f"the check of this answer {silence}")
        if mark.verdict != Grade.TESTED:
            return mark
        if exercise.wants_proof:
            return self._proof(exercise, path, Grade.TESTED, progress)
        return mark._replace(verdict=Grade.OK)

    def _proof(
        self, exercise: Exercise, path: Path, without_one: Grade, progress: Reporter
    ) -> Mark:
        if not has_coq():
            return Mark(exercise, without_one, f"a proof {INSTALL_HINT}")
        cached_library(_verified(), ["Proving", *SEARCH_THEORIES], progress)
        try:
            return self._ask(exercise, path, proving=True)
        except NoReply as silence:
            return Mark(exercise, without_one, f"the prover {silence}")

    def _ask(self, exercise: Exercise, path: Path, *, proving: bool) -> Mark:
        if self._marker is None or not self._marker.is_running:
            self._marker = Child(
                "_marker", leader=True, quiet=self._quiet, environment=self._environment
            )
        subject = exercise.name, str(exercise.set_in.absolute()), exercise.function
        # One call gets half of the time, so that the marker can still say which call it was.
        question = *subject, str(path.absolute()), self._time_limit / 2, proving
        seconds = self._time_limit * (_PROOF_ALLOWANCE if proving else 1)
        verdict, reason = self._marker.ask(question, seconds)
        return Mark(exercise, Grade(verdict), reason)

    def close(self) -> None:
        if self._marker is not None:
            self._marker.close()


@contextmanager
def marking(time_limit: float, *, quiet: bool) -> Iterator[Marking]:
    """Cleans up its processes and files. Unless `quiet`, what a student prints is shown."""
    with scratch_folder() as scratch:
        session = Marking(scratch, time_limit, quiet)
        try:
            yield session
        finally:
            session.close()
