"""The perceptron with a margin: a row is a mistake until it scores above a threshold."""

from icontract import ensure, require

from certron.verified.boundary.contracts import invariant
from certron.verified.claims.oracle import Vectors
from certron.verified.claims.separability import has_width
from certron.verified.definitions import fits
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.learners.family_lemmas import (
    hinge_bound,
    margin_mistakes_bounded,
    margin_soundness,
    mistake_count,
    reached,
)
from certron.verified.learners.row_bounds import (
    Trace,
    growth_constant,
    least_score,
    progress,
    rows_of,
    squared_distance,
)
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, dot, normsq


@exact
@require(lambda Z, w, threshold, C: all(normsq(z) + 2 * (threshold - dot(w, z)) <= C for z in Z))
@require(lambda Z, w_star, a: all(a <= dot(w_star, z) for z in Z))
@require(lambda Z, w: has_width(len(w), Z), enabled=True)
@ensure(
    lambda w, w_star, a, result: a * mistake_count(result) <= progress(w_star, w, reached(result)),
    "far_along",
)
@ensure(
    lambda w, C, result: squared_distance(reached(result), w) <= C * mistake_count(result),
    "slow_growth",
)
def margin_epochs(
    E: int, Z: Vectors, w: Vector, threshold: mpq, w_star: Vector, a: mpq, C: mpq
) -> Trace:
    """Up to E epochs, with the AC argument as their invariants. Only those read w_star, a and C.

    Each mistake moves w at least a along w_star, and adds at most C to |w - start|².
    """
    start = w
    mistakes: list[Vector] = []
    for _ in range(E):
        invariant(a * len(mistakes) <= progress(w_star, start, w), "far_along")
        invariant(squared_distance(w, start) <= C * len(mistakes), "slow_growth")
        erred = False
        for z in Z:
            invariant(a * len(mistakes) <= progress(w_star, start, w), "far_along")
            invariant(squared_distance(w, start) <= C * len(mistakes), "slow_growth")
            if dot(w, z) <= threshold:
                w, erred = add(w, z), True
                mistakes.append(z)
        if not erred:
            return tuple(mistakes), w, True
    return tuple(mistakes), w, False


@exact
@require(lambda Z, w: has_width(len(w), Z), enabled=True)
@ensure(lambda Z, w, threshold, result: hinge_bound(Z, w, threshold, reached(result), result))
@ensure(
    lambda Z, w, threshold, result: margin_mistakes_bounded(
        Z, w, threshold, reached(result), result
    )
)
def margin_run(E: int, Z: Vectors, w: Vector, threshold: mpq) -> Trace:
    """Up to E epochs on any rows. At a threshold of 0 this is the plain perceptron.

    No separator is known yet. The invariants hold for any w_star, so w stands in for one.
    """
    return margin_epochs(E, Z, w, threshold, w, least_score(Z, w), growth_constant(Z, w, threshold))


@exact
@require(fits)
@ensure(margin_soundness)
def margin_perceptron(E: int, T: TrainingSet, w: Vector, threshold: mpq) -> Vector | None:
    """Weights with label · w·(1, x) > threshold on all of T, or None if the fuel runs out."""
    _, w, converged = margin_run(E, rows_of(T), w, threshold)
    return w if converged else None
