"""The paper's lemmas, each as one predicate.

A predicate runs no learner. It relates `result`, the output of the function that it is a contract
of, to that function's arguments (w is the initial weights) and to the outputs of other layers.
"""

from icontract import require

from certron.verified.bounds import (
    ABC,
    lower_constant,
    mistake_bound,
    sufficient_fuel,
    upper_constant,
)
from certron.verified.definitions import correctly_classified, drift, fits, sum_class
from certron.verified.guards import typed
from certron.verified.shapes import Run, TrainingSet, Vector, Votes
from certron.verified.vectors import dot, normsq


@typed
def soundness(T: TrainingSet, result: Vector | None) -> bool:
    """If the perceptron converges, its weights separate T."""
    return result is None or correctly_classified(T, result)


@typed
def inner_perceptron_MCE_correctly_classified(
    T: TrainingSet, w: Vector, result: Run | None
) -> bool:
    """The certifier's theorem: if a pass makes no mistake, w separates T."""
    return result is not None or correctly_classified(T, w)


@typed
def certifier_decides(T: TrainingSet, w: Vector, result: TrainingSet) -> bool:
    """The certifier objects exactly when w does not separate T."""
    return (len(result) == 0) == correctly_classified(T, w)


@typed
def weights_are_sum(w: Vector, result: Run | None) -> bool:
    """The final weights are the initial ones plus the signed sum of the mistakes."""
    return result is None or result[1] == sum_class(w, result[0])


@typed
def perceptron_MCE_eq_perceptron(run: Run | None, result: Vector | None) -> bool:
    """perceptron_MCE converges exactly when perceptron does, and to the same weights."""
    return result is None if run is None else result == run[1]


@typed
def MCE_sub_perceptron_MCE(
    E: int, T: TrainingSet, w: Vector, earlier: TrainingSet, result: Run | None
) -> bool:
    """If epoch E adds no mistake to those of the earlier ones, perceptron_MCE returns those."""
    reached = sum_class(w, earlier)
    return E < 1 or not correctly_classified(T, reached) or result == (earlier, reached)


@typed
def perceptron_averaged_perceptron(plain: Vector | None, result: Vector | None) -> bool:
    """The averaged perceptron converges exactly when the plain one does."""
    return (plain is None) == (result is None)


@typed
def perceptron_voted_perceptron(run: Run | None, result: Votes | None) -> bool:
    """The voted perceptron converges exactly when perceptron_MCE does, with the same mistakes."""
    return result is None if run is None else result is not None and result[0] == run[0]


@typed
def Cauchy_Schwarz(u: Vector, v: Vector) -> bool:
    """(u·v)² ≤ |u|² |v|²."""
    return dot(u, v) * dot(u, v) <= normsq(u) * normsq(v)


@typed
@require(lambda T, w_star, result: fits(T, w_star) and fits(result, w_star))
def AC_lower_bound(T: TrainingSet, w_star: Vector, result: TrainingSet) -> bool:
    """If w_star separates T, then A k² ≤ |w_k - w_0|² after k mistakes."""
    if not correctly_classified(T, w_star):
        return True
    k = len(result)
    return lower_constant(T, w_star) * k * k <= normsq(drift(w_star, result))


@typed
@require(lambda T, w, result: fits(T, w) and fits(result, w))
def AC_upper_bound(T: TrainingSet, w: Vector, result: TrainingSet) -> bool:
    """|w_k - w_0|² ≤ C k after k mistakes, whether or not T is separable."""
    return normsq(drift(w, result)) <= upper_constant(T, w) * len(result)


@typed
def MCE_bounded(T: TrainingSet, w: Vector, w_star: Vector, result: TrainingSet) -> bool:
    """Lemma 1: if w_star separates T, then A k² ≤ B |w_k - w_0|² ≤ C k with A, B, C > 0."""
    if not correctly_classified(T, w_star):
        return True
    A, B, C = ABC(T, w, w_star)
    k, distance = len(result), normsq(drift(w, result))
    return A > 0 and B > 0 and C > 0 and A * k * k <= B * distance <= C * k


@typed
def mistakes_bounded(T: TrainingSet, w: Vector, w_star: Vector, result: TrainingSet) -> bool:
    """If w_star separates T, there are at most ⌊C / A⌋ mistakes."""
    return not correctly_classified(T, w_star) or len(result) <= mistake_bound(T, w, w_star)


@typed
def perceptron_converges(
    E: int, T: TrainingSet, w: Vector, w_star: Vector, result: Vector | None
) -> bool:
    """Theorem 1: if w_star separates T, the perceptron converges on sufficient fuel."""
    if not correctly_classified(T, w_star):
        return True
    return sufficient_fuel(T, w, w_star) > E or result is not None
