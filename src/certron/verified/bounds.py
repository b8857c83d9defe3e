"""The constants of the AC bound (section 3), and the fuel that follows from them.

After k mistakes from the initial weights w, and for any separator w_star,

    A k²  ≤  |w_k - w|²  ≤  C k

so k ≤ C / A. Minima and maxima range over z = label · (1, x).
"""

from icontract import require

from certron.verified.definitions import correctly_classified, signed
from certron.verified.gmp import mpq
from certron.verified.guards import exact, remembered
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import dot, normsq


def is_separator(T: TrainingSet, w_star: Vector) -> bool:
    """w_star must classify every example correctly: take the result of a run that converged."""
    return correctly_classified(T, w_star)


@exact
@remembered
@require(is_separator, enabled=True)
def lower_constant(T: TrainingSet, w_star: Vector) -> mpq:
    """A = a² / |w*|², where a is the least score of the separator."""
    if len(T) == 0:
        return mpq(1)
    a = min(dot(w_star, signed(x, label)) for x, label in T)
    return a * a / normsq(w_star)


@exact
@remembered
def upper_constant(T: TrainingSet, w: Vector) -> mpq:
    """C = M - 2μ, where M is the largest |z|² and μ the least score of the initial weights."""
    if len(T) == 0:
        return mpq(1)
    M = max(normsq(signed(x, label)) for x, label in T)
    mu = min(dot(w, signed(x, label)) for x, label in T)
    return M - 2 * mu


@exact
@require(is_separator, enabled=True)
def ABC(T: TrainingSet, w: Vector, w_star: Vector) -> tuple[int, int, int]:
    """Lemma 1's positive whole numbers: A, 1 and C, with their denominators cleared."""
    A, C = lower_constant(T, w_star), upper_constant(T, w)
    if C <= 0:  # only if w separates already, and then there is no mistake to bound
        C = mpq(1)
    return (
        int(A.numerator * C.denominator),
        int(A.denominator * C.denominator),
        int(C.numerator * A.denominator),
    )


@exact
@require(is_separator, enabled=True)
def mistake_bound(T: TrainingSet, w: Vector, w_star: Vector) -> int:
    """No run from w makes more mistakes than ⌊C / A⌋."""
    return max(0, int(upper_constant(T, w) // lower_constant(T, w_star)))


@exact
@require(is_separator, enabled=True)
def sufficient_fuel(T: TrainingSet, w: Vector, w_star: Vector) -> int:
    """Theorem 1's E0. Every epoch but the last makes a mistake."""
    return mistake_bound(T, w, w_star) + 1
