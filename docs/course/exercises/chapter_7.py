"""Chapter 7: from Python to Coq."""

from icontract import ensure, require

from certron.verified import TrainingSet, Vector, inner_perceptron, invariant, scale
from certron.verified.gmp import mpq


# 7.1  The translator refuses this. Rewrite it so that it gives the same answers.
def epochs_needed(E: int, T: TrainingSet, w: Vector) -> int | None:
    """The least fuel on which the perceptron converges, or None if that is more than E."""
    epochs = 0
    while epochs < E:
        epochs += 1
        updated = inner_perceptron(T, w)
        if updated is None:
            return epochs
        w = updated
    return None


# 7.2  These stand in for their namesakes in definitions.py. Make them wrong.
def correct_class(i, label):
    return label == (i >= 0) and i != 0


def mult_class(label, v):
    return v if label else scale(mpq(-1), v)


# 7.3  Prove this lemma, with a loop that has an invariant and nothing else.
def total(gains: tuple[int, ...]) -> int:
    so_far = 0
    for gain in gains:
        so_far += gain
    return so_far


@require(lambda a, gains: all(a <= gain for gain in gains))
@ensure(lambda a, gains: a * len(gains) <= total(gains), "progress")
def gains_add_up(a: int, gains: tuple[int, ...]) -> None:
    for i, _ in enumerate(gains):  # the first i gains are gains[:i]
        invariant(...)
