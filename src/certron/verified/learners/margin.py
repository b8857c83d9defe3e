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
    reached,
)
from certron.verified.learners.row_bounds import Trace, growth_constant, rows_of, squared_distance
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, dot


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

    The invariant is the AC argument's upper bound: a mistake adds at most C to |w - start|².
    """
    start, C = w, growth_constant(Z, w, threshold)
    mistakes: list[Vector] = []
    for _ in range(E):
        invariant(squared_distance(w, start) <= C * len(mistakes), "slow_growth")
        erred = False
        for z in Z:
            invariant(squared_distance(w, start) <= C * len(mistakes), "slow_growth")
            if dot(w, z) <= threshold:
                w, erred = add(w, z), True
                mistakes.append(z)
        if not erred:
            return tuple(mistakes), w, True
    return tuple(mistakes), w, False


@exact
@require(fits)
@ensure(margin_soundness)
def margin_perceptron(E: int, T: TrainingSet, w: Vector, threshold: mpq) -> Vector | None:
    """Weights with label · w·(1, x) > threshold on all of T, or None if the fuel runs out."""
    _, w, converged = margin_run(E, rows_of(T), w, threshold)
    return w if converged else None
