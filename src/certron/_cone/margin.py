"""The widest separator, in short numbers, with its margin bounded from both sides."""

from collections.abc import Mapping
from math import ceil, floor, inf

import numpy as np

from certron._cone._algebra import Sparse
from certron._cone._nearest import (
    Atom,
    Nearest,
    Points,
    exact_nearest,
    float_nearest,
    starting_atoms,
)
from certron._kernel.claims import Margin
from certron._kernel.rows import Rows
from certron._support import Vector, mpq
from certron._support.rationals import dot, magnitude

GAP = 1 + mpq(1, 10**6)  # the most that upper² / lower² may be; the bounds' ratio is its root
SMALL = 150  # with this many cells in the nearest points' rows, the exact optimum is cheap
SHORT = 64  # bits; a longer number is rounded


@np.errstate(all="ignore")
def find_widest(rows: Rows, bias: bool) -> tuple[Vector, Margin]:
    """For separable rows. With `bias`, the norm leaves out the first weight."""
    points = Points.of(rows, bias)
    guess = float_nearest(points)
    if len(guess.atoms) * len(guess.slopes) > SMALL and (found := _bracket(points, guess, 18)):
        return found
    # These slopes are optimal, so a fine enough rounding of them closes the gap.
    found = _bracket(points, exact_nearest(points, starting_atoms(points, guess)), inf)
    assert found is not None
    return found


def _bracket(points: Points, nearest: Nearest, most_digits: float) -> tuple[Vector, Margin] | None:
    """The shortest rounding of the slopes whose margin comes close enough to the upper bound."""
    heaviest = max(nearest.atoms, key=nearest.atoms.__getitem__)
    score = sum((dot(nearest.slopes, points.exact(i)) for i in heaviest), mpq(0)) / len(heaviest)
    if score <= 0:
        return None
    hull, upper = _from_above(points, nearest.atoms)
    slopes, digits = tuple(x / score for x in nearest.slopes), 9
    while digits <= most_digits:
        weights, lower = _from_below(points, _rounded(slopes, digits))
        if lower and lower != upper:
            lower = floor(lower / _place(lower, 12)) * _place(lower, 12)
        if lower and upper <= lower * GAP:
            return weights, Margin(lower, upper, hull)
        digits += max(3, digits // 4)
    return None


def _from_above(points: Points, atoms: Mapping[Atom, mpq]) -> tuple[Sparse, mpq]:
    """The multipliers of a point in the atoms' hull, and a bound on its squared length."""
    total = sum(atoms.values(), mpq(0)) * len(points.sides)
    hull: Sparse = {}
    for atom, weight in atoms.items():
        for i in atom:
            hull[i] = hull.get(i, 0) + weight
    point = points.rows.combine(hull)
    square = dot(point, point) / total**2
    if not _is_short(square):
        square = ceil(square / _place(square, 12)) * _place(square, 12)
    return {i: hull[i] / total for i in sorted(hull)}, square


def _from_below(points: Points, slopes: Vector) -> tuple[Vector, mpq]:
    """The slopes with the best bias, and their squared margin, which is 0 if they err."""
    least = points.least(slopes)
    weights, score = slopes, least[0][0]
    if points.bias:
        bias = (least[1][0] - least[0][0]) / 2
        bias = bias if _is_short(bias) else mpq(round(bias * 10**9), 10**9)
        weights, score = (bias, *slopes), min(least[0][0] + bias, least[1][0] - bias)
    return weights, score**2 / dot(slopes, slopes) if score > 0 else mpq(0)


def _rounded(slopes: Vector, digits: int) -> Vector:
    if all(map(_is_short, slopes)):
        return slopes
    return tuple(x and round(x / _place(x, digits)) * _place(x, digits) for x in slopes)


def _is_short(value: mpq) -> bool:
    return value.numerator.bit_length() + value.denominator.bit_length() <= SHORT


def _place(value: mpq, digits: int) -> mpq:
    """The worth of the last of a value's first `digits` digits."""
    return mpq(10) ** (magnitude(value) + 1 - digits)
