"""Some rows, seen along some weight vectors: exactly, and as well-scaled doubles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from certron._cone._algebra import Sparse
from certron._cone._scaling import Scaling, scaling_of
from certron._kernel.rows import Rows
from certron._support import Floats, Indices, Vector, mpq
from certron._support.rationals import largest_size, magnitude, primitive, to_float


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
        shared = sorted(
            {j for axis, last in zip(axes, own, strict=True) for j in axis if j != last}
        )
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
    def of(cls, rows: Rows) -> "Subspace":
        scaling, every = scaling_of(rows), np.arange(rows.width)
        identity = Mix(every, np.ones(rows.width), every[:0], np.zeros((0, rows.width)))
        return cls(scaling, scaling.axes(), identity)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def rows(self) -> Rows:
        return self.scaling.rows

    @property
    def width(self) -> int:
        return len(self.axes)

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
        block = block[:, mix.own] * mix.scale + block[:, mix.shared] @ mix.block
        sizes = np.abs(block).max(axis=1, initial=1e-200)
        return block / sizes[:, None], sizes

    def scores(self, u: Floats) -> Floats:
        """Every row's score in doubles."""
        mix = self.mix
        mixed = np.bincount(mix.own, mix.scale * u, minlength=self.rows.width).astype(np.float64)
        mixed[mix.shared] += mix.block @ u
        return self.scaling.scores(mixed)
