"""Rows as doubles can see them: each column centred and scaled, and along some weight vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from math import log10

import numpy as np

from certron._cone.algebra import Sparse
from certron._cone.rows import SearchRows
from certron._support import Floats, Indices, Signs, Vector, mpq, sample_rows
from certron._support.rationals import largest_size, magnitude, primitive, to_float
from certron.verified.claims.oracle import sign

SAMPLE = 255  # rows that choose the centres and units
NOISE = 1e-13  # what the searches treat as zero, unless the cells themselves are less accurate
FAR = 1e6  # a column this many units from 0 loses too many digits if centred in doubles


@dataclass(frozen=True, eq=False)
class Scaling:
    """Rows in the coordinates z'[j] = (z[j] - centres[j] · z[anchor]) / units[j].

    The anchor is a constant column, in which z' is ±1. Without one, all centres are 0. In doubles,
    z' is (z - shift · z[anchor]) · stretch, except in the columns that are `recentred` exactly.
    """

    rows: SearchRows
    anchor: int | None
    centres: list[mpq]
    units: list[mpq]
    shift: Floats
    stretch: Floats
    recentred: dict[int, Floats]
    noise: float

    def floats(self, chosen: Indices) -> Floats:
        z = self.rows.take(chosen).rough_floats()
        if self.anchor is not None:
            z -= z[:, self.anchor, None] * self.shift
        z *= self.stretch
        z[:, self.stretch == 0] = 0  # even where a cell is beyond the doubles
        for j, column in self.recentred.items():
            z[:, j] = column[chosen]
        return np.clip(z, -1e200, 1e200, out=z)

    def scores(self, u: Floats) -> Floats:
        """Each u·z', from one pass and without a copy of the data."""
        slopes = u * self.stretch
        if self.anchor is not None:
            slopes[self.anchor] -= self.shift @ slopes
        scores = self.rows.scores(slopes)
        for j, column in self.recentred.items():
            scores += u[j] * column
        return scores

    def axes(self) -> list[Sparse]:
        """The weights that score z'[j], for each j."""
        axes = [{j: 1 / unit} for j, unit in enumerate(self.units)]
        for axis, centre, unit in zip(axes, self.centres, self.units, strict=True):
            if centre and self.anchor is not None:
                axis[self.anchor] = -centre / unit
        return axes

    def locate(self, weights: Sparse) -> Sparse:
        """The combination of the axes that gives these weights."""
        located = {j: weight * self.units[j] for j, weight in weights.items()}
        if self.anchor is not None:
            moved = sum((weight * self.centres[j] for j, weight in weights.items()), mpq(0))
            located[self.anchor] = located.get(self.anchor, 0) + moved * self.units[self.anchor]
        return located

    def take(self, chosen: Indices) -> "Scaling":
        recentred = {j: column[chosen] for j, column in self.recentred.items()}
        return replace(self, rows=self.rows.take(chosen), recentred=recentred)


def scaling_of(rows: SearchRows) -> Scaling:
    """Powers of ten for units and rounded medians for centres, so that weights stay short."""
    constants = rows.constants()
    anchor = next((j for j in constants if 1e-100 < abs(to_float(constants[j])) < 1e100), None)
    level = mpq(1) if anchor is None else constants[anchor]
    sampled = rows.take(sample_rows(len(rows), SAMPLE))
    sample = np.sort(
        sampled.rough_floats() * _upright_signs(sampled, anchor, level)[:, None], axis=0
    )
    flips = cache(partial(_upright_signs, rows, anchor, level))
    middles = np.zeros(rows.width) if anchor is None else sample[len(sample) // 2]
    distances = np.sort(np.abs(sample - middles), axis=0)
    zeros = (distances == 0).sum(axis=0)  # a spread is the median of the other distances
    spreads = distances[(zeros + len(sample) - 1) // 2, np.arange(rows.width)]
    shift, stretch, recentred = np.zeros(rows.width), np.zeros(rows.width), {}
    centres, units, noise = [mpq(0)] * rows.width, [mpq(1)] * rows.width, NOISE
    for j, (middle, spread) in enumerate(zip(middles.tolist(), spreads.tolist(), strict=True)):
        if j == anchor:
            units[j], stretch[j] = level, 1 / to_float(level)
            continue
        if j in constants and (anchor is not None or not constants[j]):
            centres[j] = constants[j] / level
            continue
        if not spread:  # the sample has missed a rare value
            spread = float(np.abs(rows.select([j]).rough_floats()[:, 0] * flips() - middle).max())
        if not spread and not rows.select([j]).signs([mpq(1)]).any():
            continue
        if 1e-100 < spread < 1e100 and abs(middle) < FAR * spread:
            units[j] = mpq(10) ** round(log10(spread))
            stretch[j] = 1 / float(units[j])
            centres[j] = round(middle * float(stretch[j])) * units[j] / level
            shift[j], noise = float(centres[j]), max(noise, 1e-15 * abs(middle) / spread)
        else:
            centre, units[j], cells = _centre_exactly(rows.select([j]), flips(), anchor is not None)
            centres[j], recentred[j] = centre / level, cells * flips()
    return Scaling(rows, anchor, centres, units, shift, stretch, recentred, noise)


def _upright_signs(rows: SearchRows, anchor: int | None, level: mpq) -> Signs:
    """The sign that turns each row upright: so that its anchor is `level`, and not the opposite."""
    if anchor is None:
        return np.ones(len(rows), np.int8)
    return np.asarray(np.sign(rows.select([anchor]).floats()[:, 0]), np.int8) * sign(level)


def _centre_exactly(column: SearchRows, flips: Signs, centred: bool) -> tuple[mpq, mpq, Floats]:
    """The centre, the unit and the new upright cells of a column that is not constant."""
    cells, denominators = column.whole()
    integers = cells[:, 0] * flips
    if centred and integers.dtype != object and len(set(denominators)) == 1:
        middle = int(np.median(integers))
        power = round(log10(np.median(np.abs(integers - middle)[integers != middle])))
        scaled = (integers - middle) / 10.0**power
        return mpq(middle, denominators[0]), mpq(10) ** power / denominators[0], scaled
    values = list(map(mpq, integers.tolist(), denominators))
    centre = sorted(values)[len(values) // 2] if centred else mpq(0)
    distances = sorted(abs(x - centre) for x in values if x != centre)
    unit = mpq(10) ** magnitude(3 * distances[(len(distances) - 1) // 2])
    centre = round(centre / unit) * unit
    return centre, unit, np.clip([to_float((x - centre) / unit) for x in values], -1e200, 1e200)


@dataclass(frozen=True, eq=False)
class Mix:
    """A subspace's axes in terms of the scaling's, as doubles.

    Axis k is scale[k] times the scaling's axis own[k], plus column k of `block` on the `shared`
    ones. A basis from an echelon form has this shape, which stays small however wide the data is.
    """

    own: Indices
    scale: Floats
    shared: Indices
    block: Floats

    @classmethod
    def of(cls, axes: Sequence[Sparse]) -> "Mix":
        own = [max(axis) for axis in axes]
        shared = sorted({j for k, axis in enumerate(axes) for j in axis if j != own[k]})
        place = {j: k for k, j in enumerate(shared)}
        scale, block = np.zeros(len(axes)), np.zeros((len(shared), len(axes)))
        for k, axis in enumerate(axes):
            scale[k] = to_float(axis[own[k]])
            for j in axis.keys() - {own[k]}:
                block[place[j], k] = to_float(axis[j])
        return cls(np.array(own, dtype=np.intp), scale, np.array(shared, dtype=np.intp), block)


@dataclass(frozen=True, eq=False)
class Subspace:
    """A point u of the subspace stands for the weights Σ u · axes, and a row z for its axes · z."""

    scaling: Scaling
    axes: list[Sparse]
    mix: Mix

    @classmethod
    def of(cls, rows: SearchRows) -> "Subspace":
        scaling, every = scaling_of(rows), np.arange(rows.width)
        identity = Mix(every, np.ones(rows.width), every[:0], np.zeros((0, rows.width)))
        return cls(scaling, scaling.axes(), identity)

    @classmethod
    def tabulated(cls, rows: SearchRows, axes: list[Sparse], cells: Floats) -> "Subspace":
        """Any axes, given positive multiples of the rows along them. Not for `within`."""
        none, own = np.zeros(rows.width), np.arange(len(axes))
        scaling = Scaling(rows, None, [], [], none, none, dict(enumerate(cells.T)), NOISE)
        return cls(scaling, axes, Mix(own, np.ones(len(own)), own[:0], np.zeros((0, len(own)))))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def rows(self) -> SearchRows:
        return self.scaling.rows

    @property
    def width(self) -> int:
        return len(self.axes)

    @property
    def is_short(self) -> bool:
        """Whether there are so few rows for each axis that a sample of them would save little."""
        return len(self) < 16 * self.width + 200

    @property
    def is_whole(self) -> bool:
        """Whether axis k is just the scaling's axis k, for each column."""
        has_all = np.array_equal(self.mix.own, np.arange(self.rows.width))
        return has_all and not len(self.mix.shared) and bool((self.mix.scale == 1).all())

    def within(self, chosen: Indices, span: Sequence[Sparse]) -> "Subspace":
        """The chosen rows, with the weights confined to a span."""
        axes, mixed = [], []
        for weights in span:
            located = self.scaling.locate(weights)
            unit = mpq(10) ** magnitude(largest_size(located.values()))
            axes.append({j: weight / unit for j, weight in weights.items()})
            mixed.append({j: amount / unit for j, amount in located.items()})
        return Subspace(self.scaling.take(chosen), axes, Mix.of(mixed))

    def keeping(self, kept: list[int]) -> "Subspace":
        """The same rows along fewer axes."""
        mix = self.mix
        fewer = Mix(mix.own[kept], mix.scale[kept], mix.shared, mix.block[:, kept])
        return replace(self, axes=[self.axes[k] for k in kept], mix=fewer)

    def weights(self, u: Sequence[mpq]) -> Vector:
        """The weights that u stands for, scaled to the smallest integers."""
        total = [mpq(0)] * self.rows.width
        for amount, axis in zip(u, self.axes, strict=True):
            if amount:
                for j, weight in axis.items():
                    total[j] += amount * weight
        return primitive(total)

    def exact(self, z: Vector) -> Vector:
        """A row, or any vector of that kind, along the axes and scaled to a largest entry of 1."""
        entries = [sum((z[j] * w for j, w in axis.items()), mpq(0)) for axis in self.axes]
        largest = largest_size(entries) or 1
        return tuple(entry / largest for entry in entries)

    def floats(self, chosen: Indices) -> tuple[Floats, Floats]:
        """The chosen rows as `exact` gives them, and the size that each was divided by."""
        block, mix = self.scaling.floats(chosen), self.mix
        if not self.is_whole:
            block = block.take(mix.own, axis=1) * mix.scale + block[:, mix.shared] @ mix.block
        sizes = np.maximum(block.max(axis=1, initial=1e-200), -block.min(axis=1, initial=0))
        block /= sizes[:, None]
        return block, sizes

    def scores(self, u: Floats) -> Floats:
        """Every row's score in doubles."""
        mix = self.mix
        mixed = np.bincount(mix.own, mix.scale * u, minlength=self.rows.width).astype(np.float64)
        mixed[mix.shared] += mix.block @ u
        return self.scaling.scores(mixed)
