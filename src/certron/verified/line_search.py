"""The optimal step of random coordinate descent (Li and Lin, 2007), in rationals.

Along the line w + t d a row changes sides only where it scores 0, at its crossing. So the error is
constant on each gap between crossings, and no lower at a crossing than beside it.
"""

from typing import TypeAlias

from icontract import ensure, require

from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.shapes import Vector
from certron.verified.vectors import add, dot, scale

WeightedRows: TypeAlias = tuple[tuple[Vector, mpq], ...]  # each row z, with its example weight


def weighted_error(rows: WeightedRows, w: Vector) -> mpq:
    """The total weight of the rows that w gets wrong."""
    return sum((cost for z, cost in rows if dot(w, z) <= 0), mpq(0))


def error_at(rows: WeightedRows, w: Vector, d: Vector, t: mpq) -> mpq:
    return weighted_error(rows, add(w, scale(t, d)))


def crossings(rows: WeightedRows, w: Vector, d: Vector) -> tuple[mpq, ...]:
    """The steps at which some row scores 0. Rows orthogonal to d cannot change, and have none."""
    return tuple(-dot(w, z) / dot(d, z) for z, _ in rows if dot(d, z) != 0)


def gap_above(points: tuple[mpq, ...], t: mpq) -> mpq:
    """The middle of the gap that starts at t, or t + 1 if that gap has no end."""
    above = tuple(point for point in points if point > t)
    return (t + min(above)) / 2 if len(above) > 0 else t + 1


def costs_are_nonnegative(rows: WeightedRows) -> bool:
    """No example weight is below 0."""
    return all(cost >= 0 for _, cost in rows)


def error_never_rises(rows: WeightedRows, w: Vector, d: Vector, result: mpq) -> bool:
    """The step leaves the error no higher than it was."""
    return error_at(rows, w, d, result) <= weighted_error(rows, w)


def no_step_does_better(rows: WeightedRows, w: Vector, d: Vector, result: mpq) -> bool:
    """The error is no lower at any crossing, nor just before or after it."""
    points = crossings(rows, w, d)
    near = min((mpq(1), *tuple((b - a) / 3 for a in points for b in points if a < b)))
    least = error_at(rows, w, d, result)
    return all(
        least <= error_at(rows, w, d, t - near)
        and least <= error_at(rows, w, d, t)
        and least <= error_at(rows, w, d, t + near)
        for t in points
    )


@exact
@require(lambda rows, w: all(len(z) == len(w) for z, _ in rows))
@require(costs_are_nonnegative, enabled=True)
@ensure(no_step_does_better)
@ensure(error_never_rises)
def line_search(rows: WeightedRows, w: Vector, d: Vector) -> mpq:
    """A step t for which w + t d has the least weighted error."""
    points = crossings(rows, w, d)
    if len(points) == 0:
        return mpq(0)
    best = min(points) - 1
    for point in points:
        step = gap_above(points, point)
        if error_at(rows, w, d, step) < error_at(rows, w, d, best):
            best = step
    return best
