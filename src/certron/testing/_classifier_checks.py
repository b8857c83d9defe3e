"""What a class is asked: first how it wants its data, and then whether it learns."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

from hypothesis import strategies as st

from certron.testing._candidate import Candidate, Overdue, Watchdog, seed_generators
from certron.testing._classifier import CLASSIFIER, ClassUnderTest, Convention, fitted
from certron.testing._report import RULE, Counterexample
from certron.testing._search import LONG_RUN, Stages, cases, problem_of
from certron.testing._theorems import AFFORDABLE_FUEL, Broken
from certron.testing._trial import Case, Malformed, Trial
from certron.verified import sufficient_fuel, training_set, zero

_PROBE_SECONDS = 1.0  # under the wrong labels, a loop that waits for a clean epoch never ends
_PROBE_FUEL = 300
_PROBES = (-1e9, -4.0, -2.0, 1e9)  # one update on the row x = 1 puts the boundary at x = -1


_SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
_EASY = [
    problem_of([[1], [-1]], [1, 0], [0, 0], [0, 1]),
    problem_of([[0], [1]], [1, 0], [0, 0], [1, -2]),
    problem_of([[2], [1]], [1, 0], [0, 0], [-3, 2]),
    problem_of(_SQUARE, [0, 0, 0, 1], [0, 0, 0], [-3, 2, 2]),
]
_INSEPARABLE = [
    problem_of([[0], [0]], [1, 0], [0, 0], []),
    problem_of(_SQUARE, [0, 1, 1, 0], [0, 0, 0], []),
]


def soundness(t: Trial) -> bool:
    fit = fitted(t, t.E)
    if fit.claims_convergence and fit.wrong:
        raise Broken(f"the model says that it converged, but predict gets row {fit.wrong[0]} wrong")
    return fit.claims_convergence


def stages(classifier: ClassUnderTest, **sizes: int) -> Stages:
    """Data as a class expects it: both labels, a feature, and no initial weights."""

    def suits(case: Case) -> bool:
        T, w0, w_star = case.problem.T, case.problem.w0, case.problem.separator
        if len(w0) < 2 or len({label for _, label in T}) < 2:
            return False
        if classifier.takes_epochs:
            return True
        # It may well run until it converges.
        return w_star is not None and sufficient_fuel(T, w0, w_star) <= AFFORDABLE_FUEL

    fixed = [Case(E, problem) for problem in _EASY + _INSEPARABLE for E in (1, 40)]
    generated: st.SearchStrategy[Case] = cases(**sizes).map(_from_zero).filter(suits)
    return Stages(list(filter(suits, fixed)), generated, LONG_RUN, suits)


def _from_zero(case: Case) -> Case:
    return Case(case.E, replace(case.problem, w0=zero(len(case.problem.w0))))


def choose_convention(candidate: Candidate, classifier: ClassUnderTest, watchdog: Watchdog) -> None:
    """Settle on the convention under which the class does best on a few easy problems."""
    marks: dict[Convention, tuple[int, int]] = {}

    def returns_in_time(convention: Convention, seconds: float | None) -> bool:
        classifier.convention, marks[convention] = convention, (1, 0)
        with suppress(Overdue), watchdog.timing(seconds):
            marks[convention] = _faults(candidate, convention.negative)
            return True
        return False

    first_was_late = False
    for arrays, negative in product((True, False), (-1, 0)):
        for row_by_row in (False, True):
            if not returns_in_time(Convention(arrays, negative, row_by_row), _PROBE_SECONDS):
                first_was_late |= len(marks) == 1
                break
            if marks[classifier.convention] == (0, 0):
                return
    if first_was_late:  # perhaps only from importing or compiling something
        returns_in_time(Convention(), None)
    classifier.convention = min(marks, key=marks.__getitem__)


def _faults(candidate: Candidate, negative: int) -> tuple[int, int]:
    """The problems that got no answer, and the wrong labels, with foreign ones counted twice."""
    unanswered = errors = 0
    for problem in _EASY:
        try:
            fit = fitted(Trial(candidate, Case(_PROBE_FUEL, problem)), _PROBE_FUEL)
        except Malformed:
            unanswered += 1
        else:
            errors += len(fit.wrong) + sum(label not in (negative, 1) for label in fit.predictions)
    return unanswered, errors


def departure(classifier: ClassUnderTest, watchdog: Watchdog) -> Counterexample | None:
    """A case in which features that are always 0 change what the class learns.

    The perceptron's rule is blind to them. One row leaves a shuffle nothing to change, and only a
    class whose weights start at 0 is judged, as a random start may depend on the width.
    """

    def probed(x: list[int], label: bool) -> tuple[tuple[float, ...], list[str]]:
        T, rows = training_set([x], [label]), [[a] + [0.0] * len(x[1:]) for a in _PROBES]
        seed_generators()
        return classifier.predict_after(1, T, rows)[0], classifier.code(1, T, rows)

    wide = [1, 0, 0, 0, 0]
    for label in (False, True):
        # Many a class cannot be fitted to one row.
        with suppress(Exception, Overdue), watchdog.timing(_PROBE_SECONDS):
            starts = (probed([0] * width, label)[0] for width in (1, len(wide)))
            (narrow, first), (widened, second) = probed([1], label), probed(wide, label)
            if narrow != widened and all(len(set(labels)) == 1 for labels in starts):
                reason = "four features that are always 0 change the predictions: does it add to "
                reason += "the bias once for each feature?"
                code = (
                    "\n".join([*first[:-1], f"{first[-1]}  # {narrow}", *second]) + f"  # {widened}"
                )
                problem = problem_of([wide], [label], [0] * (len(wide) + 1), [])
                return Counterexample(RULE, problem, reason, code)
    return None


def notes(candidate: Candidate) -> list[str]:
    classifier = candidate.tested[CLASSIFIER]
    assert isinstance(classifier, ClassUnderTest)
    found = [str(classifier.convention)]
    if not classifier.takes_epochs:
        found.append("it takes no argument such as epochs or max_iter, so fit ran as it is.")
    return found
