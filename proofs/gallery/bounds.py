"""Wrong constants for the AC bound, and wrong conclusions from the right ones."""

from certron.verified import (
    TrainingSet,
    Vector,
    consb,
    dot,
    lower_constant,
    mistake_bound,
    normsq,
    upper_constant,
    zero,
)
from certron.verified.definitions import signed
from certron.verified.gmp import mpq


def mu_without_labels(T: TrainingSet, w: Vector) -> mpq:
    """Equation 12 as it reads, if one misses that the paper has folded each label into its x."""
    M = upper_constant(T, zero(len(w)))
    return M - 2 * min((dot(w, consb(x)) for x, _ in T), default=mpq(0))


def M_without_bias(T: TrainingSet, w: Vector) -> mpq:
    """The leading 1 of z adds 1 to every |z|²."""
    return upper_constant(T, w) - 1


def mu_forgotten(T: TrainingSet, w: Vector) -> mpq:
    """The textbook constant, which is right from w0 = 0."""
    return upper_constant(T, zero(len(w)))


def a_from_the_farthest_row(T: TrainingSet, w_star: Vector) -> mpq:
    if not T:
        return mpq(1)
    return max(dot(w_star, signed(x, label)) for x, label in T) ** 2 / normsq(w_star)


def separator_not_normalised(T: TrainingSet, w_star: Vector) -> mpq:
    return lower_constant(T, w_star) * normsq(w_star)


def constants_rounded_down(T: TrainingSet, w: Vector, w_star: Vector) -> tuple[int, int, int]:
    """Lemma 1's whole numbers come from clearing denominators. Rounding makes a small A zero."""
    return int(lower_constant(T, w_star) // 1), 1, max(1, int(upper_constant(T, w) // 1))


def one_mistake_for_each_row(T: TrainingSet, w: Vector, w_star: Vector) -> int:
    return len(T)


def clean_epoch_not_counted(T: TrainingSet, w: Vector, w_star: Vector) -> int:
    return mistake_bound(T, w, w_star)


def norm_without_bias(v: Vector) -> mpq:
    """The geometric margin's norm, beside a dot product that keeps the bias."""
    return normsq(v[1:])
