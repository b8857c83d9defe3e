"""The perceptron in the paper's three layers, from the bottom up, and the certifier.

`MCE` lists the misclassified elements, which the AC bound counts. `perceptron_MCE` ties that list
to the weights, and `perceptron` (Listing 2) keeps only the weights. The fuel E counts epochs,
the final clean one included.

A contract has no w* to hand. It takes the weights that the mistakes lead to, which are a separator
once the run has converged. icontract checks a stack of conditions from the bottom up.

Both AC bounds are proved from the invariants of `learners.margin.margin_epochs`, which makes the
mistakes of `MCE` at a threshold of 0 and has the w* that these listings lack.
"""

from icontract import ensure, require

from certron.verified.bounds import lower_constant, upper_constant
from certron.verified.definitions import (
    consb,
    correct_class,
    correctly_classified,
    drift,
    fits,
    misclassified,
    signed,
    sum_class,
)
from certron.verified.guards import exact, remembered
from certron.verified.lemmas import (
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
from certron.verified.vectors import add, dot, normsq


@exact
def inner_perceptron(T: TrainingSet, w: Vector) -> Vector | None:
    """The weights after one pass over T, or None if the pass made no mistake."""
    erred = False  # comparing weights would not do: updates can cancel
    for x, label in T:
        if not correct_class(dot(w, consb(x)), label):
            w, erred = add(w, signed(x, label)), True
    return w if erred else None


@exact
@remembered
@ensure(inner_perceptron_MCE_correctly_classified)
def inner_perceptron_MCE(T: TrainingSet, w: Vector) -> Run | None:
    """The same pass, with the examples that caused its updates."""
    mistakes: list[Example] = []
    for x, label in T:
        if not correct_class(dot(w, consb(x)), label):
            w = add(w, signed(x, label))
            mistakes.append((x, label))
    return (tuple(mistakes), w) if len(mistakes) > 0 else None


@exact
@remembered
@require(lambda E: E >= 0)
@require(fits)
@ensure(lambda T, w, result: mistakes_bounded(T, w, sum_class(w, result), result))
@ensure(lambda T, w, result: MCE_bounded(T, w, sum_class(w, result), result))
@ensure(
    lambda T, w, result: normsq(drift(w, result)) <= upper_constant(T, w) * len(result),
    "AC_upper_bound",
)
@ensure(
    lambda T, w, result: (
        not correctly_classified(T, sum_class(w, result))
        or lower_constant(T, sum_class(w, result)) * len(result) * len(result)
        <= normsq(drift(w, result))
    ),
    "AC_lower_bound",
)
@ensure(lambda w, result: Cauchy_Schwarz(sum_class(w, result), drift(w, result)))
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


@exact
@require(lambda E: E >= 0)
@require(fits)
@ensure(lambda E, T, w, result: MCE_sub_perceptron_MCE(E, T, w, MCE(max(0, E - 1), T, w), result))
@ensure(weights_are_sum)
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


@exact
@require(lambda E: E >= 0)
@require(fits)
@ensure(lambda E, T, w, result: perceptron_MCE_eq_perceptron(perceptron_MCE(E, T, w), result))
@ensure(lambda E, T, w, result: perceptron_converges(E, T, w, sum_class(w, MCE(E, T, w)), result))
@ensure(soundness)
def perceptron(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    """Weights that separate T, or None if the fuel runs out."""
    for _ in range(E):
        updated = inner_perceptron(T, w)
        if updated is None:
            return w
        w = updated
    return None


@exact
@require(fits)
@ensure(certifier_decides)
def certifier(T: TrainingSet, w: Vector) -> TrainingSet:
    """Section 5: the examples that weights from anywhere get wrong. Empty if they separate T.

    The verdict is the paper's. The list is not, as `inner_perceptron_MCE` moves w while it goes.
    """
    return () if inner_perceptron_MCE(T, w) is None else misclassified(T, w)
