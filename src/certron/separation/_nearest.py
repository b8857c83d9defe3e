"""The nearest points of the two classes' convex hulls, by Wolfe's method.

The atoms are the half differences (p - q) / 2 of a positive and a negative row, or without an
intercept the rows z. The point of their hull that is nearest to 0 is the normal of the widest
separator, and its length is the margin. An atom's key is the rows that it averages.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from certron.data._approximate import binary, directed
from certron.data._examples import Examples
from certron.data._matrix import Bools, Floats, Indices, Vector, dot
from certron.data._signs import signs
from certron.separation._exact_cone import ExactCone
from certron.separation._float_cone import FloatCone
from certron.separation._frame import Frame, spaced
from certron.separation._search import batch_size, lowest
from certron.verified.gmp import mpq

Atom: TypeAlias = tuple[int, ...]


class Nearest(NamedTuple):
    """The nearest point, as a direction and as weights for atoms, each up to a positive factor."""

    slopes: Vector
    atoms: dict[Atom, mpq]
    blurred: bool = False  # whether it is too near 0 for doubles to place it


@dataclass(frozen=True, eq=False)
class Points:
    """The rows label · x. As doubles they have one unit for all columns, which keeps angles."""

    rows: Examples
    sides: list[Indices]  # the two classes, or without an intercept all rows together
    cells: Floats
    shift: Floats
    stretch: Floats
    offset: Floats

    @classmethod
    def of(cls, rows: Examples, frame: Frame) -> "Points":
        bias = int(rows.intercept)
        units = [u if s else mpq(0) for u, s in zip(frame.units[bias:], frame.stretch, strict=True)]
        offset = [mpq(0)] * len(units)
        sides = [np.flatnonzero(rows.positive), np.flatnonzero(~rows.positive)]
        if not bias:
            sides = [np.arange(len(rows))]
            if frame.anchor is not None:  # the origin matters, so undo the centring
                offset = [centre * frame.units[frame.anchor] for centre in frame.centres]
                offset[frame.anchor] = frame.units[frame.anchor]
        ratios, moved = np.split(directed([*units, *offset]), 2)
        stretch = frame.stretch * ratios
        sample = np.concatenate([side[spaced(len(side), 100)] for side in sides])
        size = np.abs((frame.cells[sample] - frame.shift) * stretch + moved).max(initial=1e-100)
        return cls(rows, sides, frame.cells, frame.shift, stretch / size, moved / size)

    def floats(self, chosen: Indices) -> Floats:
        points = (self.cells[chosen] - self.shift) * self.stretch + self.offset
        return np.where(self.rows.positive[chosen, None], points, -points)

    def scores(self, slopes: Floats) -> Floats:
        """Each point's product with the slopes, in doubles."""
        scaled = slopes * self.stretch
        moved = self.offset @ slopes - self.shift @ scaled
        return np.asarray((self.cells @ scaled + moved) * self.rows.labels)

    def exact(self, i: int) -> Vector:
        return self.rows.z(i)[self.rows.intercept :]

    def least(self, slopes: Vector) -> list[tuple[mpq, int]]:
        """Each side's least product with the slopes, exactly, and a row that has it."""
        guide, found = self.scores(directed(slopes)), []
        for side in self.sides:
            lower, part, best = side, self.rows, int(side[guide[side].argmin()])
            while True:
                score = dot(slopes, self.exact(best))
                below = _below(part, slopes, score)
                lower = lower[below[lower] if part is self.rows else below]
                if not len(lower):
                    break
                part, best = self.rows.take(lower), int(lower[len(lower) // 2])
            found.append((score, best))
        return found


def _below(rows: Examples, slopes: Vector, score: mpq) -> Bools:
    """Whether label · slopes·x < score."""
    below = np.zeros(len(rows), dtype=np.bool_)
    for label, members in ((1, rows.positive), (-1, ~rows.positive)):
        if members.any():
            below |= members & (signs(rows.matrix, slopes, -label * score) == -label)
    return below


def float_nearest(points: Points) -> Nearest:
    """A guess, by row generation."""
    width, sides = len(points.stretch), points.sides
    cone = FloatCone[Atom](np.append(np.zeros(width), 1), len(points.rows), 1e-15)
    batch = batch_size(width)
    pools = [side[spaced(len(side), batch)] for side in sides]
    while _descend(cone, pools, [points.floats(pool) for pool in pools]):
        scores = points.scores(-cone.residual[:-1])
        worst = [side[lowest(scores[side], batch // 2)] for side in sides]
        wider = [np.union1d(pool, more) for pool, more in zip(pools, worst, strict=True)]
        if sum(map(len, wider)) == sum(map(len, pools)):
            break
        pools = wider
    slopes = np.nan_to_num(-cone.residual[:-1]).tolist()
    weights = np.nan_to_num(np.rint(cone.refined_weights() * 1e17 / cone.weights.sum())).tolist()
    kept = {key: mpq(int(x)) for key, x in zip(cone.keys, weights, strict=True) if x > 0}
    return Nearest(tuple(map(binary, slopes)), kept, cone.distance < 1e-7)


def starting_atoms(points: Points, guess: Nearest) -> list[Atom]:
    """Atoms that should leave the exact method few steps.

    A column in very large units blurs the margin for doubles. But its weight is then almost free,
    and stays so in somewhat smaller units. So shrinking such columns seldom changes the atoms.
    """
    while guess.blurred:
        sizes = np.abs(points.floats(spaced(len(points.rows), 200))).max(axis=0)
        if not ((sizes > 0) & (sizes < 0.01)).any():
            break
        factors = 1 / np.maximum(sizes, 0.01)
        points = replace(points, stretch=points.stretch * factors, offset=points.offset * factors)
        guess = float_nearest(points)
    return list(guess.atoms)


def _descend(cone: FloatCone[Atom], pools: Sequence[Indices], blocks: Sequence[Floats]) -> bool:
    """Step until no atom of the pools is worth it. False if the steps stall."""
    for _ in range(200 + 50 * min(sum(map(len, pools)), len(cone.residual))):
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
    count, zero = len(points.sides), (mpq(0),) * len(points.stretch)
    pools = [{key[side]: points.exact(key[side]) for key in start} for side in range(count)]

    def atom(key: Atom) -> Vector:
        ends = (pool[i] for pool, i in zip(pools, key, strict=True))
        return (*(sum(xs, mpq(0)) / count for xs in zip(*ends, strict=True)), mpq(1))

    cone = ExactCone((*zero, mpq(1)), {key: atom(key) for key in start})
    while True:
        residual = cone.residual()
        slopes = tuple(-x for x in residual[:-1])
        if all(pools):
            key = tuple(_least_of(pool, slopes) for pool in pools)
            if dot(atom(key), residual) > 0:
                cone.enter(key, atom(key))
                continue
        least = points.least(slopes)
        if sum((score for score, _ in least), mpq(0)) >= count * residual[-1]:
            return Nearest(slopes, cone.weights)
        for pool, (_, i) in zip(pools, least, strict=True):
            pool[i] = points.exact(i)


def _least_of(pool: Mapping[int, Vector], slopes: Vector) -> int:
    return min(pool, key=lambda i: dot(slopes, pool[i]))
