from inspect import unwrap
from itertools import pairwise
from typing import Any

from certron import verified
from certron.course.answers import StudentFunction
from certron.course.checks import expect
from certron.course.checks._comparing import (
    EXAMPLE,
    FUELS,
    agrees,
    as_examples,
    as_weights,
    from_nothing,
    problems,
    runs,
    some_rows,
)
from certron.verified import TrainingSet, training_set, zero
from certron.verified.learners.mira import MIRA_run


def kernel(kernel_perceptron: StudentFunction) -> None:
    from_nothing(kernel_perceptron, 9, EXAMPLE, 1)
    xor = training_set([[1, 1], [1, -1], [-1, -1], [-1, 1]], [+1, -1, +1, -1])
    tables = dict.fromkeys([xor, *(T for T, _ in problems() if len(T) < 10)])
    agrees(
        kernel_perceptron,
        unwrap(verified.kernel_perceptron),
        [(E, T, degree) for degree in (1, 2, 3, 40) for T in tables for E in FUELS],
        lambda mistakes: None if mistakes is None else as_examples(mistakes),
    )


def _polynomial_separates(T: TrainingSet, degree: int) -> bool:
    """On a line, it needs a root for each change of label, and no more."""
    labels = [label for _, label in sorted(T)]
    changes = sum(a != b for a, b in pairwise(labels))
    return len({x for x, _ in T}) == len({*T}) and changes <= degree


def cubic(CUBIC_X: Any, CUBIC_Y: Any) -> None:
    T, start = some_rows(CUBIC_X, CUBIC_Y)
    expect(len(start) == 2, "keep to one feature")
    expect(not _polynomial_separates(T, 2), "a polynomial of degree 2 separates these")
    expect(_polynomial_separates(T, 3), "no polynomial of degree 3 separates these")


def write_MIRA(MIRA: StudentFunction) -> None:
    from_nothing(MIRA, 9, EXAMPLE, zero(2))
    agrees(MIRA, verified.MIRA, [(E, T, w) for E, T, w in runs() if len(T) < 10], as_weights)


def lose(SLOW_X: Any, SLOW_Y: Any) -> None:
    T, start = some_rows(SLOW_X, SLOW_Y)
    expect(verified.perceptron(300, T, start), "the perceptron does not converge in 300 epochs")
    mistakes, _, converged = MIRA_run(300, T, start)
    expect(converged, "MIRA does not converge in 300 epochs")
    theirs, plain = len(mistakes), len(verified.MCE(300, T, start))
    expect(theirs >= 2 * plain, f"MIRA makes {theirs} mistakes, and the perceptron {plain}")


EXERCISES = {
    "Write the kernel perceptron": kernel,
    "Defeat degree 2": cubic,
    "Write MIRA": write_MIRA,
    "Make MIRA lose": lose,
}
