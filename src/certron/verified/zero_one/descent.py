"""Random coordinate descent: the best step along each of the directions drawn.

The *cone* of weights u is the directions that are right on every row where u is. Far along such a
direction d, w + t d is right on those rows too, whatever w is. So one search reaches u's error.
"""

from icontract import ensure, require

from certron.verified.boundary.contracts import invariant
from certron.verified.claims.oracle import Vectors
from certron.verified.claims.separability import has_width
from certron.verified.definitions import fits, signed
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.line_search import (
    WeightedRows,
    costs_are_nonnegative,
    line_search,
    weighted_error,
)
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, scale


def RCD_error_never_rises(rows: WeightedRows, w: Vector, result: Vector) -> bool:
    """The error ends no higher than it began."""
    return weighted_error(rows, result) <= weighted_error(rows, w)


def cone_reaches_optimum(rows: WeightedRows, directions: Vectors, result: Vector) -> bool:
    """No direction has a lower error than the result, and so no weights whose cone holds one do."""
    return all(weighted_error(rows, result) <= weighted_error(rows, d) for d in directions)


@exact
@require(lambda rows, w: all(len(z) == len(w) for z, _ in rows))
@require(lambda w, directions: has_width(len(w), directions), enabled=True)
@require(costs_are_nonnegative, enabled=True)
@ensure(cone_reaches_optimum)
@ensure(RCD_error_never_rises)
def weighted_RCD(rows: WeightedRows, w: Vector, directions: Vectors) -> Vector:
    """The weights after one line search along each direction in turn."""
    first_error = weighted_error(rows, w)
    for d in directions:
        invariant(weighted_error(rows, w) <= first_error, "no_worse")
        w = add(w, scale(line_search(rows, w, d), d))
    return w


@exact
@require(fits)
@require(lambda w, directions: has_width(len(w), directions), enabled=True)
def RCD(T: TrainingSet, w: Vector, directions: Vectors) -> Vector:
    """`weighted_RCD` on examples that all count the same."""
    return weighted_RCD(tuple((signed(x, label), mpq(1)) for x, label in T), w, directions)
