from inspect import unwrap
from typing import Any

from certron import verified
from certron.course.answers import StudentFunction, written
from certron.course.checks import expect
from certron.course.checks._comparing import (
    EXAMPLE,
    agrees,
    as_weights,
    from_nothing,
    long_run,
    runs,
)
from certron.testing import check_learner
from certron.verified import MCE, qvec, sum_class, training_set, zero


def by_hand(WEIGHTS: Any) -> None:
    mistakes = MCE(99, training_set([[0], [1]], [+1, -1]), zero(2))
    for k, w in enumerate(WEIGHTS, 1):
        expect(k <= len(mistakes), f"the weights after mistake {k - 1} already separate the data")
        expect(
            qvec(w) == sum_class(zero(2), mistakes[:k]),
            f"the weights after mistake {k} are not {written(w)}: "
            "the bias is first, and 0 is a mistake",
        )
    expect(len(WEIGHTS) == len(mistakes), "right so far, but there is another mistake to come")


def write_it(perceptron: StudentFunction) -> None:
    from_nothing(perceptron, 9, EXAMPLE, zero(2))
    report = check_learner(perceptron)
    expect(report, report)
    agrees(perceptron, unwrap(verified.perceptron), [*runs(), long_run()], as_weights)


CHECKS = {1: by_hand, 2: write_it}
