"""The search for counterexamples: cases small enough to do by hand, then generated ones."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from numbers import Integral
from typing import NamedTuple, TypeAlias, TypeVar

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import Flaky

from certron._support.children import scratch_folder
from certron._support.progress import run_interruptibly
from certron.testing._candidate import Candidate, Overdue, Watchdog
from certron.testing._report import (
    WELL_FORMED,
    WITHIN_FUEL,
    Counterexample,
    exactly,
    replay_code,
)
from certron.testing._simplify import simpler_problems
from certron.testing._strategies import Problem, problems
from certron.testing._theorems import Broken, Statement
from certron.testing._trial import Case, Malformed, Trial
from certron.verified import qvec, training_set

T = TypeVar("T")
Failure: TypeAlias = tuple[Case, Counterexample]


def problem_of(
    X: Sequence[Sequence[float]], y: Sequence[int], w0: Sequence[float], separator: Sequence[int]
) -> Problem:
    """A problem from plain numbers. An empty `separator` says that there is none."""
    return Problem(training_set(X, y), qvec(w0), qvec(separator) or None)


_LANDMARKS = [
    Case(E, problem)
    for problem, fuels in (
        (problem_of([[0]], [1], [0, 0], [1, 0]), (2, 1, 0)),  # the bounds are tight here
        (problem_of([[0]], [-1], [0, 0], [-1, 0]), (2, 1)),
        (problem_of([[0]], [1], [2, 0], [1, 0]), (1,)),  # w0 separates already, and C < 0
        (problem_of([[0]], [-1], [2, 0], [-1, 0]), (1, 4)),
        (problem_of([], [], [0, 0], [0, 0]), (1, 0)),
        (problem_of([[0], [0]], [1, -1], [0, 0], []), (1, 2)),  # the two updates cancel
        (problem_of([[2], [1]], [1, -1], [0, 0], [-3, 2]), (8, 9)),
        (problem_of([[0]], [1], [1e-30, 0], [1, 0]), (1,)),  # right, by less than any tolerance
        (problem_of([[0.1]], [1], [-0.01, 0.1], [1, 0]), (1, 2)),  # doubles miss this score of 0
    )
    for E in fuels
]
# Over a hundred epochs. Its fuel is dear, so only a candidate that has passed all else gets it.
LONG_RUN = Case(15_000, problem_of([[7], [8]], [-1, 1], [0, 0], [-15, 2]))
_REPEAT_SECONDS = 0.2  # for repeating long runs, to see whether their answers vary


def cases(*, max_rows: int = 8, max_features: int = 3) -> st.SearchStrategy[Case]:
    """A problem, and fuel that ranges from none to enough for a long run."""
    fuel = st.sampled_from([0, 1, 2, 3, 4, 6, 9, 14, 25, 40, 40, 60, 60, 60])
    return st.builds(Case, fuel, problems(max_rows=max_rows, max_features=max_features))


class Stages(NamedTuple):
    """The cases of a search, in their order."""

    by_hand: Sequence[Case]
    generated: st.SearchStrategy[Case]
    long_run: Case
    suits: Callable[[Case], bool]  # whether the candidate may be given a case


def stages(**sizes: int) -> Stages:
    """For functions, which must take any case."""
    return Stages(_LANDMARKS, cases(**sizes), LONG_RUN, lambda _: True)


class _ShrinkThis(Exception):
    """Tells Hypothesis to shrink."""


class SearchEnds(BaseException):
    """Passes through Hypothesis, which would shrink an Exception."""


@contextmanager
def _no_files_left() -> Iterator[None]:
    """Even with no database, Hypothesis keeps caches in the working directory."""
    home = storage_directory(intent_to_write=False)
    with scratch_folder() as scratch:
        set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            set_hypothesis_home_dir(str(getattr(home, "path", home)))  # a Path in older versions


def run_hypothesis(
    test: Callable[[T], None], strategy: st.SearchStrategy[T], examples: int, seed: int
) -> None:
    """Run a test on generated cases, quietly, whatever the caller's own settings are."""
    # Hypothesis refuses to make a `given` in a thread that is running the caller's own.
    given = run_interruptibly(lambda: hypothesis.given(strategy))
    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    with _no_files_left():
        hypothesis.seed(int(seed) if isinstance(seed, Integral) else seed)(settings(given(test)))()


def shrunk(failure: T, simpler_failures: Callable[[T], Iterator[T]]) -> T:
    """The failure at which taking the first simpler one, again and again, comes to an end."""
    while simpler := next(simpler_failures(failure), None):
        failure = simpler
    return failure


def _counterexample(lemma: str, trial: Trial, reason: str) -> Counterexample:
    return Counterexample(
        lemma, Problem(trial.T, trial.w0, trial.w_star), reason, replay_code(trial)
    )


class CounterexampleSearch:
    """Tries the statements on a candidate. It ends with the first stage that breaks any.

    A learner that is only slow goes on, to show whether it is sound and converges.
    """

    def __init__(
        self, candidate: Candidate, statements: Mapping[str, Statement], watchdog: Watchdog
    ) -> None:
        self.candidate, self._statements, self._watchdog = candidate, statements, watchdog
        self.broken: dict[str, Counterexample] = {}
        self.met: Counter[str] = Counter()
        self.cases = 0

    def run(self, stages: Stages, examples: int, seed: int) -> None:
        with suppress(SearchEnds):
            for case in stages.by_hand:
                self._try_whole(case)
            while self._goes_on and (found := self._generate(stages.generated, examples, seed)):
                case, failure = shrunk(found, partial(self._simpler_failures, stages.suits))
                self._record(case, failure)
                self._try_whole(case)
            if self._goes_on:
                self._try_whole(stages.long_run)

    @property
    def _standing(self) -> list[str]:
        return [name for name in self._statements if name not in self.broken]

    @property
    def _goes_on(self) -> bool:
        return bool(self._standing) and self.broken.keys() <= {WITHIN_FUEL}

    @contextmanager
    def _watched(self, trial: Trial) -> Iterator[None]:
        try:
            with self._watchdog.timing():
                yield
        except Overdue:  # shrinking a call that never returns would take hours
            reason = "the last call did not return in time: does it stop after E epochs?"
            self.broken[WELL_FORMED] = _counterexample(WELL_FORMED, trial, reason)
            raise SearchEnds from None

    def _try_whole(self, case: Case) -> None:
        while WELL_FORMED not in self.broken:
            if not (self._standing and (failure := self._first_failure(case, self._standing))):
                return
            self._record(case, failure)

    def _generate(self, cases: st.SearchStrategy[Case], examples: int, seed: int) -> Failure | None:
        """The shrunk counterexample of the first theorem that fails, if one does."""
        found: list[Failure] = []

        def all_hold(case: Case) -> None:
            if failure := self._failure(case, found[0] if found else None):
                found.append(failure)
                raise _ShrinkThis

        with suppress(_ShrinkThis, Flaky):
            run_hypothesis(all_hold, cases, examples, seed)
        return found[-1] if found else None  # Hypothesis ends by replaying its smallest case

    def _simpler_failures(self, suits: Callable[[Case], bool], last: Failure) -> Iterator[Failure]:
        cases = (Case(last[0].E, problem) for problem in simpler_problems(last[0].problem))
        return filter(None, (self._failure(case, last) for case in cases if suits(case)))

    def _failure(self, case: Case, earlier: Failure | None) -> Failure | None:
        """While a failure is being shrunk, only one of the same lemma counts."""
        lemma = earlier[1].lemma if earlier else ""
        found = self._first_failure(case, [lemma] if lemma in self._statements else self._standing)
        return (case, found) if found and lemma in ("", found.lemma) else None

    def _first_failure(self, case: Case, names: Sequence[str]) -> Counterexample | None:
        trial = Trial(self.candidate, case)
        met = []
        with self._watched(trial):
            for name in names:
                trial.asked.clear()
                try:
                    met += [name] if self._statements[name](trial) else []
                except Broken as error:
                    return _counterexample(name, trial, f"{error}.")
                except Malformed as error:
                    return _counterexample(WELL_FORMED, trial, str(error))
        self.met.update(met)
        self.cases += 1
        return None

    def _record(self, case: Case, failure: Counterexample) -> None:
        failure = self._inconstancy(case, failure.lemma) or failure
        self.broken[failure.lemma] = failure

    def _inconstancy(self, case: Case, lemma: str) -> Counterexample | None:
        """A candidate whose answers vary would be blamed for a lemma that it may not break."""
        if lemma == WELL_FORMED:
            return None
        spare = self.candidate.spare_seconds
        seen: dict[object, object] = {}
        for _ in range(8):
            if self.candidate.spare_seconds < spare - _REPEAT_SECONDS:
                break
            trial = Trial(self.candidate, case)
            with self._watched(trial), suppress(Broken, Malformed):
                self._statements[lemma](trial)
            for call, answer in trial.answers.items():
                if seen.setdefault(call, answer) != answer:
                    trial.asked[:] = [call]
                    reason = (
                        f"{self.candidate.name(call.role)} gave {exactly(seen[call])} and then "
                        f"{exactly(answer)}: keep no state between calls, and seed any shuffle."
                    )
                    return _counterexample(WELL_FORMED, trial, reason)
        return None
