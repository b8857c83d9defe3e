from inspect import unwrap

from certron import verified
from certron.course.answers import StudentFunction
from certron.course.checks._comparing import (
    EXAMPLE,
    FUELS,
    agrees,
    as_examples,
    as_weights,
    from_nothing,
    problems,
    runs,
)
from certron.verified import training_set, zero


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


def write_MIRA(MIRA: StudentFunction) -> None:
    from_nothing(MIRA, 9, EXAMPLE, zero(2))
    agrees(MIRA, verified.MIRA, [(E, T, w) for E, T, w in runs() if len(T) < 10], as_weights)


CHECKS = {1: kernel, 3: write_MIRA}
