from typing import Any

from certron.course.answers import StudentFunction
from certron.course.checks import Wrong, expect
from certron.course.checks._comparing import agrees, as_weights, runs
from certron.testing import check_learner
from certron.verified import (
    TrainingSet,
    Vector,
    correctly_classified,
    misclassified,
    qvec,
    sum_class,
    training_set,
    zero,
)


def _first_mistake_first(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    for _ in range(E):
        if not (wrong := misclassified(T, w)):
            return w
        w = sum_class(w, wrong[:1])
    return None


def debug(perceptron: StudentFunction) -> None:
    report = check_learner(perceptron)
    expect(report, report)
    try:
        agrees(perceptron, _first_mistake_first, runs(), as_weights)
    except Wrong as difference:
        raise Wrong(f"it passes, but more has changed than the fault: {difference}") from None


def meet_the_premise(separable: StudentFunction) -> None:
    drawn = [(training_set(X, y), qvec(w_star)) for X, y, w_star in separable.draws(100)]
    expect(all(len(T) == 6 and len(w) == 3 for T, w in drawn), "keep to six rows of two features")
    met = [T for T, w_star in drawn if correctly_classified(T, w_star)]
    expect(len(met) == len(drawn), f"w_star separates in only {len(met)} of {len(drawn)} draws")
    mixed = {T for T in met if len({label for _, label in T}) == 2}
    expect(len(mixed) >= 25, f"only {len(mixed)} different draws have both classes: aim for 25")


def slip_through(impostor: StudentFunction, EXPOSE_X: Any, EXPOSE_Y: Any) -> None:
    T = training_set(EXPOSE_X, EXPOSE_Y)
    expect(T, "give some rows")
    start = zero(len(T[0][0]) + 1)
    weights = as_weights(impostor(1000, T, start))
    if weights is None:
        raise Wrong("on your data it returns None from fuel 1,000, which is sound")
    expect(not correctly_classified(T, weights), "on your data its weights do separate")
    report = check_learner(impostor)
    expect(report, f"it was caught. {report}")
    expect(
        as_weights(impostor(1000, T, start)) == weights,
        "on your data it changes its answer: keep no state between calls",
    )


CHECKS = {1: debug, 2: meet_the_premise, 3: slip_through}
