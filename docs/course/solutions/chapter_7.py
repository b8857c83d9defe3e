"""Chapter 7: from Python to Coq."""

from icontract import ensure, require

from certron.verified import TrainingSet, Vector, inner_perceptron, invariant, scale
from certron.verified.gmp import mpq


# 7.1  A loop over a range must end, and Coq accepts only functions that do.
def epochs_needed(E: int, T: TrainingSet, w: Vector) -> int | None:
    for epoch in range(E):
        updated = inner_perceptron(T, w)
        if updated is None:
            return epoch + 1
        w = updated
    return None


# 7.2  Swap the labels in both. With only one swapped, the updates go the wrong way.
def correct_class(i, label):
    return label != (i >= 0) and i != 0


def mult_class(label, v):
    return scale(mpq(-1), v) if label else v


# 7.3  No gains give 0 ≤ 0. One more adds a on the left, and at least a on the right.
def total(gains: tuple[int, ...]) -> int:
    so_far = 0
    for gain in gains:
        so_far += gain
    return so_far


@require(lambda a, gains: all(a <= gain for gain in gains))
@ensure(lambda a, gains: a * len(gains) <= total(gains), "progress")
def gains_add_up(a: int, gains: tuple[int, ...]) -> None:
    for i, _ in enumerate(gains):
        invariant(a * i <= total(gains[:i]))
