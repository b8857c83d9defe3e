"""Chapter 7: from Python to Coq."""

from certron.verified import TrainingSet, Vector, inner_perceptron, scale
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


# 7.3  Tactics that prove this, in place of `Admitted.`
#
#   Theorem progress : forall (a : Z) (gains : list Z),
#     Forall (fun gain => a <= gain) gains -> a * Z.of_nat (length gains) <= total gains.
#
# `total` adds up a list. `cbn [total length]` unfolds one step, and `lia` does linear arithmetic.
PROOF = """
intros a gains H.
induction H.
Admitted.
"""
