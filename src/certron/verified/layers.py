"""The perceptron in the paper's three layers, from the bottom up, and the certifier.

`MCE` lists the misclassified elements, which the AC bound counts. `perceptron_MCE` ties that list
to the weights, and `perceptron` (Listing 2) keeps only the weights. The fuel E counts epochs,
the final clean one included.
"""

from certron.verified.contracts import ensures
from certron.verified.definitions import (
    consb,
    correct_class,
    drift,
    misclassified,
    signed,
    sum_class,
)
from certron.verified.guards import exact
from certron.verified.lemmas import (
    AC_lower_bound,
    AC_upper_bound,
    Cauchy_Schwarz,
    MCE_bounded,
    MCE_sub_perceptron_MCE,
    certifier_decides,
    inner_perceptron_MCE_correctly_classified,
    mistakes_bounded,
    perceptron_converges,
    perceptron_MCE_eq_perceptron,
    soundness,
    weights_are_sum,
)
from certron.verified.shapes import Example, Run, TrainingSet, Vector
from certron.verified.vectors import add, dot


@exact
def inner_perceptron(T: TrainingSet, w: Vector) -> Vector | None:
    """The weights after one pass over T, or None if the pass made no mistake."""
    erred = False  # comparing weights would not do: updates can cancel
    for x, label in T:
        if not correct_class(dot(w, consb(x)), label):
            w, erred = add(w, signed(x, label)), True
    return w if erred else None


@exact
@ensures(inner_perceptron_MCE_correctly_classified)
def inner_perceptron_MCE(T: TrainingSet, w: Vector) -> Run | None:
    """The same pass, with the examples that caused its updates."""
    mistakes: list[Example] = []
    for x, label in T:
        if not correct_class(dot(w, consb(x)), label):
            w = add(w, signed(x, label))
            mistakes.append((x, label))
    return (tuple(mistakes), w) if len(mistakes) > 0 else None


def _reached(w: Vector, result: TrainingSet) -> Vector:
    """Where the mistakes lead. Once a run has converged this is a separator, and serves as w*."""
    return sum_class(w, result)


def _moved(w: Vector, result: TrainingSet) -> Vector:
    return drift(w, result)


@exact
@ensures(mistakes_bounded, w_star=_reached)
@ensures(MCE_bounded, w_star=_reached)
@ensures(AC_upper_bound)
@ensures(AC_lower_bound, w_star=_reached)
@ensures(Cauchy_Schwarz, u=_reached, v=_moved)
def MCE(E: int, T: TrainingSet, w: Vector) -> TrainingSet:
    """The mistakes of the first E epochs, in order and with repeats."""
    mistakes: list[Example] = []
    for _ in range(E):
        epoch = inner_perceptron_MCE(T, w)
        if epoch is None:
            return tuple(mistakes)
        wrong, w = epoch
        mistakes.extend(wrong)
    return tuple(mistakes)


def _before_last_epoch(E: int, T: TrainingSet, w: Vector) -> TrainingSet:
    return MCE(max(0, E - 1), T, w)


@exact
@ensures(MCE_sub_perceptron_MCE, earlier=_before_last_epoch)
@ensures(weights_are_sum)
def perceptron_MCE(E: int, T: TrainingSet, w: Vector) -> Run | None:
    """The mistakes and the final weights, or None if the fuel runs out."""
    mistakes: list[Example] = []
    for _ in range(E):
        epoch = inner_perceptron_MCE(T, w)
        if epoch is None:
            return tuple(mistakes), w
        wrong, w = epoch
        mistakes.extend(wrong)
    return None


def _after_last_epoch(E: int, T: TrainingSet, w: Vector) -> Vector:
    return sum_class(w, MCE(E, T, w))


@exact
@ensures(perceptron_MCE_eq_perceptron, run=perceptron_MCE)
@ensures(perceptron_converges, w_star=_after_last_epoch)
@ensures(soundness)
def perceptron(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    """Weights that separate T, or None if the fuel runs out."""
    for _ in range(E):
        updated = inner_perceptron(T, w)
        if updated is None:
            return w
        w = updated
    return None


@exact
@ensures(certifier_decides)
def certifier(T: TrainingSet, w: Vector) -> TrainingSet:
    """Section 5: the examples that weights from anywhere get wrong. Empty if they separate T.

    The verdict is the paper's. The list is not, as `inner_perceptron_MCE` moves w while it goes.
    """
    return () if inner_perceptron_MCE(T, w) is None else misclassified(T, w)
