from inspect import unwrap
from itertools import chain
from time import monotonic

from certron.course.answers import StudentFunction
from certron.course.checks import expect
from certron.course.checks._comparing import (
    EXAMPLE,
    agrees,
    as_weights,
    from_nothing,
    long_run,
    problems,
    runs,
)
from certron.testing import check_learner
from certron.verified import (
    TrainingSet,
    Vector,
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


CHECKS = {1: postcondition, 2: too_weak}
