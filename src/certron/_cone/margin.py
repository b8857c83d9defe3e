"""The widest separator, from the nearest points of the classes' convex hulls (Wolfe's method).

With a bias, which the norm leaves out, the first entry of z is ±1 and tells each row's class.
The atoms are the means of one row from each class, in which that entry cancels. Without a bias they
are the rows. The point of their hull that is nearest to 0 is the normal of the widest
separator, and its length is the margin. An atom's key is the rows that it averages.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor, inf
from typing import NamedTuple, TypeAlias

import numpy as np

from certron._cone._active_set import ExactCone, FloatCone
from certron._cone._search import batch_size, lowest
from certron._cone.algebra import Sparse
from certron._cone.rows import SearchRows
from certron._cone.subspace import Scaling, scaling_of
from certron._cone.watch import checkpoint
from certron._kernel.claims import MarginBounds
from certron._support import Floats, Indices, Vector, dot, magnitude, mpq, sample_rows
from certron._support.rationals import read_binary, scale_to_doubles

GAP = 1 + mpq(1, 10**6)  # the most that upper² / lower² may be; the bounds' ratio is its root
SMALL = 150  # with this many cells in the nearest points' rows, the exact optimum is cheap
SHORT = 64  # bits; a longer number is rounded
Atom: TypeAlias = tuple[int, ...]


class Nearest(NamedTuple):
    """The nearest point, as a direction and as weights for atoms, each up to a positive factor."""

    slopes: Vector
    atoms: dict[Atom, mpq]
    blurred: bool = False  # whether it is too near 0 for doubles to place it


@dataclass(frozen=True, eq=False)
class Points:
    """The rows without their bias entry. As doubles they have one unit, which keeps angles."""

    scaling: Scaling
    bias: int  # 1 if there is one
    classes: list[Indices]
    stretch: Floats  # a point is z' · stretch + z'[anchor] · offset, from the scaling's z'
    offset: Floats

    @classmethod
    def of(cls, rows: SearchRows, bias: bool) -> "Points":
        scaling = scaling_of(rows)
        flat = rows.constants().keys() - scaling.recentred.keys()  # these are all offset
        units = [mpq(0) if j in flat else u for j, u in enumerate(scaling.units)][bias:]
        offset, classes = [mpq(0)] * len(units), [np.arange(len(rows))]
        if bias:
            first = rows.select([0]).floats()[:, 0]
            classes = [np.flatnonzero(first > 0), np.flatnonzero(first < 0)]
        elif scaling.anchor is not None:  # the origin matters, so undo the centring
            offset = [centre * scaling.units[scaling.anchor] for centre in scaling.centres]
            offset[scaling.anchor] = scaling.units[scaling.anchor]
        points = cls(scaling, int(bias), classes, *np.split(scale_to_doubles([*units, *offset]), 2))
        sample = np.concatenate([members[sample_rows(len(members), 100)] for members in classes])
        return points.scaled(1 / np.abs(points.floats(sample)).max(initial=1e-100))

    @property
    def rows(self) -> SearchRows:
        return self.scaling.rows

    def scaled(self, factors: Floats) -> "Points":
        return replace(self, stretch=self.stretch * factors, offset=self.offset * factors)

    def floats(self, chosen: Indices) -> Floats:
        z = self.scaling.floats(chosen)
        return z[:, self.bias :] * self.stretch + z[:, self.scaling.anchor or 0, None] * self.offset

    def scores(self, slopes: Floats) -> Floats:
        """Each point's product with the slopes, in doubles."""
        u = np.append(np.zeros(self.bias), slopes * self.stretch)
        u[self.scaling.anchor or 0] += self.offset @ slopes
        return self.scaling.scores(u)

    def exact(self, i: int) -> Vector:
        return self.rows.z(i)[self.bias :]

    def least(self, slopes: Vector) -> list[tuple[mpq, int]]:
        """Each class's least product with the slopes, exactly, and a row that has it."""
        guide, found = self.scores(scale_to_doubles(slopes)), []
        for members in self.classes:
            lower, part, best = members, self.rows, int(members[guide[members].argmin()])
            while True:
                score = dot(slopes, self.exact(best))
                below = part.signs((mpq(0),) * self.bias + slopes, score) < 0
                lower = lower[below[lower] if part is self.rows else below]
                if not len(lower):
                    break
                part, best = self.rows.take(lower), int(lower[len(lower) // 2])
            found.append((score, best))
        return found


def float_nearest(points: Points) -> Nearest:
    """A guess at the nearest point, from pools of rows that the worst of the others join."""
    width, classes = len(points.stretch), points.classes
    cone = FloatCone[Atom](np.append(np.zeros(width), 1), len(points.rows), 1e-15)
    batch = batch_size(width)
    pools = [members[sample_rows(len(members), batch)] for members in classes]
    while _descend(cone, pools, [points.floats(pool) for pool in pools]):
        scores = points.scores(-cone.residual[:-1])
        worst = [members[lowest(scores[members], batch // 2)] for members in classes]
        wider = [np.union1d(pool, more) for pool, more in zip(pools, worst, strict=True)]
        if sum(map(len, wider)) == sum(map(len, pools)):
            break
        pools = wider
    slopes = np.nan_to_num(-cone.residual[:-1]).tolist()
    weights = np.nan_to_num(np.rint(cone.refined_weights() * 1e17 / cone.weights.sum())).tolist()
    kept = {key: mpq(int(x)) for key, x in zip(cone.keys, weights, strict=True) if x > 0}
    return Nearest(tuple(map(read_binary, slopes)), kept, cone.distance < 1e-7)


def starting_atoms(points: Points, guess: Nearest) -> list[Atom]:
    """Atoms that should leave the exact method few steps.

    A column in very large units blurs the margin for doubles. But its weight is then almost free,
    and stays so in somewhat smaller units. So shrinking such columns seldom changes the atoms.
    """
    while guess.blurred:
        sizes = np.abs(points.floats(sample_rows(len(points.rows), 200))).max(axis=0)
        if not ((sizes > 0) & (sizes < 0.01)).any():
            break
        points = points.scaled(1 / np.maximum(sizes, 0.01))
        guess = float_nearest(points)
    return list(guess.atoms)


def _descend(cone: FloatCone[Atom], pools: Sequence[Indices], blocks: Sequence[Floats]) -> bool:
    """Step until no atom of the pools is worth it. False if the steps stall."""
    for _ in range(200 + 50 * min(sum(map(len, pools)), len(cone.residual))):
        checkpoint("searching in doubles")
        best = [int((block @ cone.residual[:-1]).argmax()) for block in blocks]
        atom = np.ones(len(cone.residual))
        atom[:-1] = sum(block[k] for block, k in zip(blocks, best, strict=True)) / len(blocks)
        if atom @ cone.residual <= cone.enough(1e-9):
            return True
        key = tuple(int(pool[k]) for pool, k in zip(pools, best, strict=True))
        if cone.reached or key in cone.keys or not cone.enter(key, atom):
            break
    return False


def exact_nearest(points: Points, start: Sequence[Atom]) -> Nearest:
    """The nearest point itself, for separable data."""
    count, zero = len(points.classes), (mpq(0),) * len(points.stretch)
    pools = [{key[k]: points.exact(key[k]) for key in start} for k in range(count)]

    def atom(key: Atom) -> Vector:
        ends = (pool[i] for pool, i in zip(pools, key, strict=True))
        return (*(sum(xs, mpq(0)) / count for xs in zip(*ends, strict=True)), mpq(1))

    cone = ExactCone((*zero, mpq(1)), {key: atom(key) for key in start})
    while True:
        checkpoint("searching in rationals")
        residual = cone.residual()
        slopes = tuple(-x for x in residual[:-1])
        if all(pools):
            key = tuple(min((dot(slopes, x), i) for i, x in pool.items())[1] for pool in pools)
            if dot(atom(key), residual) > 0:
                cone.enter(key, atom(key))
                continue
        least = points.least(slopes)
        if sum((score for score, _ in least), mpq(0)) >= count * residual[-1]:
            return Nearest(slopes, cone.weights)
        for pool, (_, i) in zip(pools, least, strict=True):
            pool[i] = points.exact(i)


@np.errstate(all="ignore")
def find_widest(rows: SearchRows, bias: bool) -> tuple[Vector, MarginBounds]:
    """The widest separator of separable rows, and its bounds. A `bias` is left out of the norm."""
    points = Points.of(rows, bias)
    guess = float_nearest(points)
    if len(guess.atoms) * len(guess.slopes) > SMALL and (found := _bracket(points, guess, 18)):
        return found
    # These slopes are optimal, so a fine enough rounding of them closes the gap.
    found = _bracket(points, exact_nearest(points, starting_atoms(points, guess)), inf)
    assert found is not None
    return found


def _bracket(
    points: Points, nearest: Nearest, most_digits: float
) -> tuple[Vector, MarginBounds] | None:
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
            return weights, MarginBounds(lower, upper, hull)
        digits += max(3, digits // 4)
    return None


def _from_above(points: Points, atoms: Mapping[Atom, mpq]) -> tuple[Sparse, mpq]:
    """The multipliers of a point in the atoms' hull, and a bound on its squared length."""
    total = sum(atoms.values(), mpq(0)) * len(points.classes)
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
