from typing import Any

from certron.course.answers import Function, written
from certron.course.checks import Wrong, expect
from certron.course.checks._comparing import (
    EXAMPLE,
    agrees,
    as_weights,
    from_nothing,
    problems,
    runs,
    some_rows,
)
from certron.testing import check_learner
from certron.verified import averaged_perceptron, misclassified, zero
from certron.verified.lemmas import soundness


def postcondition(sound: Function) -> None:
    from_nothing(sound, EXAMPLE, zero(2))
    agrees(sound, soundness, [(EXAMPLE, None), ((), None), *problems()], bool)


def too_weak(idler: Function) -> None:
    report = check_learner(idler, only=["soundness"])
    expect(report, report)
    expect(
        any(T and as_weights(idler(E, T, w)) for E, T, w in runs()),
        "it never returns weights for data that has rows, which is too easy",
    )
    report = check_learner(idler, only=["perceptron_converges"])
    expect(not report, "this learner converges")
    expect("perceptron_converges" in report.broken, report)


def bad_average(AVERAGE_X: Any, AVERAGE_Y: Any) -> None:
    T, start = some_rows(AVERAGE_X, AVERAGE_Y)
    average = averaged_perceptron(1000, T, start)
    if average is None:
        raise Wrong("the run does not converge in 1,000 epochs: is the data separable?")
    expect(
        any(label for _, label in misclassified(T, average)),
        f"the average {written(average)} is right on every positive example",
    )


EXERCISES = {
    "Write a postcondition": postcondition,
    "Meet the contract and learn nothing": too_weak,
    "Refute the contract again": bad_average,
}
