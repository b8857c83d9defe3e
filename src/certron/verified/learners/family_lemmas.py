"""The lemmas of the learners beyond the paper's, each as one predicate.

A mistake bound is about a run from the initial weights w. It holds for every w_star or u, and its
contract takes the weights that the run reached.
"""

from certron.verified.claims.oracle import Vectors
from certron.verified.gmp import mpq
from certron.verified.learners.row_bounds import (
    Trace,
    growth_constant,
    hinge_loss,
    least_score,
    rows_of,
    squared_distance,
    squared_margin,
    squared_radius,
)
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import dot, scale


def reached(result: Trace) -> Vector:
    _, w, _ = result
    return w


def mistake_count(result: Trace) -> int:
    mistakes, _, _ = result
    return len(mistakes)


def margin_soundness(T: TrainingSet, threshold: mpq, result: Vector | None) -> bool:
    """If the margin perceptron converges, every row scores above the threshold."""
    return result is None or all(dot(result, z) > threshold for z in rows_of(T))


def margin_mistakes_bounded(
    Z: Vectors, w: Vector, threshold: mpq, w_star: Vector, result: Trace
) -> bool:
    """A k ≤ C after k mistakes. From zero weights, C = M + 2τ."""
    mistakes, _, _ = result
    return squared_margin(Z, w_star) * len(mistakes) <= growth_constant(Z, w, threshold)


def hinge_bound(Z: Vectors, w: Vector, threshold: mpq, u: Vector, result: Trace) -> bool:
    """On any rows, C k ≤ |w - u|² + 2 Σ max(0, C - u·z) over the k mistakes, with C = M + 2τ."""
    mistakes, _, _ = result
    C = squared_radius(Z) + 2 * threshold
    return C * len(mistakes) <= squared_distance(w, u) + 2 * hinge_loss(mistakes, u, C)


def MIRA_mistakes_bounded(T: TrainingSet, w: Vector, w_star: Vector, result: Trace) -> bool:
    """If w_star separates T with the least score a, then k ≤ M |w - w_star / a|²."""
    mistakes, _, _ = result
    M, a = squared_radius(rows_of(T)), least_score(rows_of(T), w_star)
    return a <= 0 or len(mistakes) <= M * squared_distance(w, scale(1 / a, w_star))


def rounded_mistakes_bounded(
    T: TrainingSet, w: Vector, grid: mpq, w_star: Vector, result: Trace
) -> bool:
    """If ε² = n grid² / 4 is below A, then (A - ε²)² k ≤ 4 A C."""
    mistakes, _, _ = result
    A, C = squared_margin(rows_of(T), w_star), growth_constant(rows_of(T), w, mpq(0))
    slack = A - len(w) * grid * grid / 4
    return slack <= 0 or slack * slack * len(mistakes) <= 4 * A * C
