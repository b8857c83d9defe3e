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
    some_rows,
)
from certron.testing import check_learner
from certron.verified import MCE, inner_perceptron, qvec, sum_class, training_set, zero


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


def go_round(CYCLE_X: Any, CYCLE_Y: Any) -> None:
    T, start = some_rows(CYCLE_X, CYCLE_Y)
    expect(len({x for x, _ in T}) == len(T), "two of the rows are the same point")
    after = inner_perceptron(T, start)
    expect(after == start, f"the first epoch ends at {written(after)}, not at zero")


EXERCISES = {
    "Run it by hand": by_hand,
    "Write it": write_it,
    "Go round in a circle": go_round,
}
