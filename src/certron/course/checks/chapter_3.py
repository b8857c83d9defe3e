from inspect import unwrap
from itertools import chain
from time import monotonic
from typing import Any

from certron.course.answers import StudentFunction, written
from certron.course.checks import Wrong, expect
from certron.course.checks._comparing import (
    EXAMPLE,
    agrees,
    as_weights,
    from_nothing,
    long_run,
    problems,
    runs,
    some_rows,
)
from certron.testing import check_learner
from certron.verified import (
    TrainingSet,
    Vector,
    averaged_perceptron,
    misclassified,
    perceptron,
    zero,
)
from certron.verified.lemmas import soundness


def postcondition(sound: StudentFunction) -> None:
    from_nothing(sound, EXAMPLE, zero(2))
    agrees(sound, soundness, [(EXAMPLE, None), ((), None), *problems()], bool)


def too_weak(idler: StudentFunction) -> None:
    report = check_learner(idler, only=["soundness"])
    expect(report, report)
    expect(
        any(T and as_weights(idler(E, T, w)) for E, T, w in runs()),
        "it never returns weights for data that has rows, which is too easy",
    )
    easy = ((T, w) for T, w in problems() if unwrap(perceptron)(100, T, w))
    expect(
        any(_never_converges(idler, T, w) for T, w in chain(easy, [long_run()[1:]])),
        "this learner converges on all the separable data that was tried, given fuel enough",
    )


def _never_converges(learner: StudentFunction, T: TrainingSet, w: Vector) -> bool:
    """No test can try every fuel. Ten million is taken for all, or less if a run is slow."""
    for digits in range(2, 8):
        start = monotonic()
        if learner(10**digits, T, w) is not None:
            return False
        if digits >= 5 and monotonic() - start > 1:
            break
    return True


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
