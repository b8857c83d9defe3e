"""`max_margin`: the widest separator, with its margin bounded from both sides."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from math import ceil, floor, isqrt

import numpy as np

from certron.certificates._claims import Inseparable, Margin, Separates
from certron.certificates._issue import issue
from certron.certificates._models import Linear
from certron.certificates._result import Result
from certron.data._convert import as_dataset
from certron.data._matrix import Vector
from certron.separation._algebra import Sparse, dot
from certron.separation._decide import decide
from certron.separation._frame import frame_of, magnitude
from certron.separation._nearest import Atom, Points, exact_nearest, float_nearest
from certron.verified.gmp import mpq

GAP = 1 + mpq(1, 10**6)  # the most that upper² / lower² may be; the bounds' ratio is its root
SMALL = 150  # with this many cells in the nearest points' rows, the exact optimum is cheap
SHORT = 64  # bits; a longer number is rounded


@dataclass(frozen=True, repr=False)
class MaxMargin(Result):
    """lower ≤ the margin of `weights` ≤ the widest margin ≤ upper, or else a witness.

    The margin is the distance from the hyperplane to the nearest row. Its square is rational, and
    the certificate bounds that. `lower` and `upper` are the roots, rounded outward.
    """

    weights: Vector | None  # scaled so that the least w·z is 1, up to rounding
    lower: Decimal | None
    upper: Decimal | None
    lower_squared: mpq | None = field(repr=False)
    upper_squared: mpq | None = field(repr=False)
    witness: Mapping[int, mpq] | None


def max_margin(
    X: object, y: object = None, *, positive: object = None, intercept: bool = True
) -> MaxMargin:
    """The hard-margin separator to one part in a million, or a witness that there is none.

    >>> max_margin([[10], [11], [12], [13]], [0, 0, 1, 1])
    MaxMargin(weights=(-23, 2), lower=Decimal('0.5'), upper=Decimal('0.5'))
    """
    data = as_dataset(X, y, positive)
    rows = data.examples(bool(intercept))
    witness = decide(rows)
    if isinstance(witness, dict):
        certificate = issue(data, intercept, None, [Inseparable(witness)])
        return MaxMargin(certificate, None, None, None, None, None, witness)
    with np.errstate(all="ignore"):
        weights, claim = _widest(Points.of(rows, frame_of(rows)))
    certificate = issue(data, intercept, Linear(weights), [Separates(), claim])
    lower, upper = claim.lower_squared, claim.upper_squared
    roots = _root(lower, up=False), _root(upper, up=True)
    return MaxMargin(certificate, weights, *roots, lower, upper, None)


def _widest(points: Points) -> tuple[Vector, Margin]:
    slopes, atoms = float_nearest(points)
    if len(atoms) * len(slopes) > SMALL:
        hull, upper = _from_above(points, atoms)
        for weights, lower in _from_below(points, slopes, upper, most_digits=18):
            if upper <= lower * GAP:
                return weights, Margin(lower, upper, hull)
    slopes, atoms = exact_nearest(points, list(atoms))
    hull, upper = _from_above(points, atoms)
    # The slopes are optimal now, so a fine enough rounding of them closes the gap.
    candidates = _from_below(points, slopes, upper, most_digits=None)
    weights, lower = next((w, lower) for w, lower in candidates if upper <= lower * GAP)
    return weights, Margin(lower, upper, hull)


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


def _from_below(
    points: Points, slopes: Vector, upper: mpq, most_digits: int | None
) -> Iterator[tuple[Vector, mpq]]:
    """Ever finer roundings of the slopes that separate, each with a bound on its squared margin."""
    half_gap = _half_gap(points.least(slopes))
    if half_gap <= 0:
        return
    slopes = tuple(x / half_gap for x in slopes)
    digits = 9
    while most_digits is None or digits <= most_digits:
        rounded = slopes
        if not all(map(_is_short, slopes)):
            rounded = tuple(x and round(x / _place(x, digits)) * _place(x, digits) for x in slopes)
        least = points.least(rounded)
        weights, score = rounded, least[0][0]
        if points.rows.intercept:
            bias = (least[1][0] - least[0][0]) / 2
            bias = bias if _is_short(bias) else mpq(round(bias * 10**9), 10**9)
            weights, score = (bias, *rounded), min(least[0][0] + bias, least[1][0] - bias)
        if score > 0:
            square = score**2 / dot(rounded, rounded)
            if square != upper:
                square = floor(square / _place(square, 12)) * _place(square, 12)
            yield weights, square
        digits += max(3, digits // 4)


def _half_gap(least: list[tuple[mpq, int]]) -> mpq:
    return sum((score for score, _ in least), mpq(0)) / len(least)


def _is_short(value: mpq) -> bool:
    return value.numerator.bit_length() + value.denominator.bit_length() <= SHORT


def _place(value: mpq, digits: int) -> mpq:
    """The worth of the last of a value's first `digits` digits."""
    return mpq(10) ** (magnitude(value) + 1 - digits)


def _root(square: mpq, *, up: bool) -> Decimal:
    """The square root, rounded to nine digits in the given direction."""
    exponent = magnitude(square) // 2 - 8
    scaled = square / mpq(100) ** exponent
    root = isqrt(floor(scaled))
    if up and root * root != scaled:
        root += 1
    while root % 10 == 0 and exponent != 0:
        root, exponent = root // 10, exponent + 1
    return Decimal(f"{root}e{exponent}")
