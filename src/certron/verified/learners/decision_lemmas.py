"""What `decide` and `total_perceptron` promise, each as one predicate."""

from certron.verified.bounds import sufficient_fuel
from certron.verified.claims.oracle import Vectors, plain_whole
from certron.verified.claims.separability import Combination, weighted_sum
from certron.verified.definitions import correctly_classified, fits, signed
from certron.verified.guards import typed
from certron.verified.layers import perceptron
from certron.verified.learners.elimination import Decision
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import zero


def signed_examples(T: TrainingSet) -> Vectors:
    return tuple(signed(x, label) for x, label in T)


def width_of(T: TrainingSet) -> int:
    """The bias, and the features of the first example if there is one."""
    return len(T[0][0]) + 1 if len(T) > 0 else 1


def has_one_width(T: TrainingSet) -> bool:
    """Every example has the same number of features."""
    return fits(T, zero(width_of(T)))


def is_witness(T: TrainingSet, witness: Combination) -> bool:
    """The claim `inseparable`, of the rows of T: Σ λ z = 0 for some λ > 0."""
    if len(witness) == 0 or not all(0 <= i < len(T) and weight > 0 for i, weight in witness):
        return False
    rows = plain_whole(signed_examples(T), tuple(i for i, _ in witness))
    total = weighted_sum(width_of(T), tuple(weight for _, weight in witness), rows)
    return total == zero(width_of(T))


@typed
def separator_or_witness(T: TrainingSet, result: Decision) -> bool:
    """The result holds weights that separate T or a witness that none do, and not both."""
    weights, witness = result
    if weights is None:
        return witness is not None and is_witness(T, witness)
    return witness is None and fits(T, weights) and correctly_classified(T, weights)


@typed
def perceptron_total_perceptron(T: TrainingSet, w: Vector, result: Decision) -> bool:
    """Any weights in the result are those that the perceptron reaches from w."""
    weights = result[0]
    return weights is None or (
        correctly_classified(T, weights)
        and perceptron(sufficient_fuel(T, w, weights), T, w) == weights
    )
