"""Section 6: a decision procedure, and with it a perceptron that needs no fuel."""

from icontract import ensure, require

from certron.verified.bounds import sufficient_fuel
from certron.verified.definitions import fits
from certron.verified.guards import exact
from certron.verified.layers import perceptron
from certron.verified.learners.decision_lemmas import (
    has_one_width,
    perceptron_total_perceptron,
    separator_or_witness,
    signed_examples,
    width_of,
)
from certron.verified.learners.elimination import Decision, fourier_motzkin
from certron.verified.shapes import TrainingSet, Vector


@exact
@require(has_one_width)
@ensure(separator_or_witness)
def decide(T: TrainingSet) -> Decision:
    """(weights, None) if T is separable, and otherwise (None, witness).

    A witness lists (row, λ) with each λ > 0 and Σ λ · label · (1, x) = 0. Time and memory may be
    doubly exponential in the number of features: for all but tiny data, use `certron.separate`.
    """
    return fourier_motzkin(width_of(T), signed_examples(T))


@exact
@require(fits)
@ensure(perceptron_total_perceptron)
@ensure(separator_or_witness)
def total_perceptron(T: TrainingSet, w: Vector) -> Decision:
    """(weights, None) with the weights that `perceptron` reaches from w, or (None, witness).

    It runs `decide`, which may be doubly exponential in the number of features, and then the
    perceptron, whose mistakes may be exponential in the digits of the data.
    """
    if len(T) == 0:  # `decide` could not tell how many weights to give
        return w, None
    w_star, witness = decide(T)
    if w_star is None:
        return None, witness
    return perceptron(sufficient_fuel(T, w, w_star), T, w), None
