"""The data as the searches see it: distinct rows, scaled doubles, and the way back to rationals."""

from dataclasses import dataclass, replace
from math import frexp

import numpy as np

from certron._cone.rounding import roundings
from certron._cone.rows import SearchRows
from certron._cone.subspace import Subspace
from certron._support import Floats, Indices, Vector, mpq
from certron._support.rationals import scale_to_doubles
from certron.zero_one._lines import NOISE

OUTLIER = 1e4  # cells further from the median than this many typical distances set no scale


@dataclass(frozen=True, eq=False)
class DistinctRows:
    """Distinct rows z with a size each, in an order that does not depend on the data's order."""

    space: Subspace
    first: Indices  # for each distinct row, the first row of the data that equals it
    group: Indices  # for each row of the data, the distinct row that it equals
    sizes: Floats
    z: Floats  # every column scaled to [-1, 1], and an outlier's row shrunk to fit
    columns: Floats  # z, transposed
    middles: Floats
    halves: Floats  # z is the space's rows, less `middles`, divided by `halves`

    @classmethod
    def of(cls, rows: SearchRows, example_weights: Floats | None = None) -> "DistinctRows":
        first, group = rows.groups()
        with np.errstate(all="ignore"):
            space = Subspace.of(rows.take(first))
            z, lengths = space.floats(np.arange(len(first)))
        anchor = space.scaling.anchor
        sides = 1 if anchor is None else np.sign(z[:, anchor, None])  # the box is for upright rows
        z *= lengths[:, None] * sides
        near = np.abs(z) < OUTLIER
        low, high = z.min(axis=0, where=near, initial=0), z.max(axis=0, where=near, initial=0)
        if anchor is None:
            middles, halves = np.zeros_like(low), np.maximum(high, -low)
        else:
            middles, halves = (high + low) / 2, (high - low) / 2
            middles[anchor], halves[anchor] = 0, 1
        halves[halves <= 0] = 1
        z -= middles
        z /= halves
        z *= sides / np.abs(z).max(axis=1, keepdims=True, initial=1)
        sizes = np.bincount(group, example_weights).astype(np.float64)
        return cls(space, first, group, sizes, z, np.ascontiguousarray(z.T), middles, halves)

    @property
    def rows(self) -> SearchRows:
        return self.space.rows

    @property
    def bias(self) -> int | None:
        """The column of z whose entries all had one size, if there is one."""
        return self.space.scaling.anchor

    def reweighted(self, factors: Floats) -> "DistinctRows":
        return replace(self, sizes=self.sizes * factors)

    def whole_sizes(self) -> Floats:
        """The sizes in a unit that makes them whole numbers, which doubles add exactly."""
        return np.asarray(np.ceil(np.ldexp(self.sizes, 50 - frexp(self.sizes.sum())[1])))

    def error(self, weights: Vector) -> float:
        """The total size of the rows that exact weights get wrong."""
        return float(self.sizes[self.rows.signs(weights) <= 0].sum())

    def point(self, weights: Vector) -> Floats:
        """Weights in the user's units as doubles for z. A positive factor is lost."""
        located = self.space.scaling.locate(dict(enumerate(weights)))
        u = scale_to_doubles([located[j] for j in range(len(weights))])
        w: Floats = u * self.halves
        if self.bias is not None:
            w[self.bias] += u @ self.middles
        return w

    def exact(self, w: Floats) -> Vector:
        """Short whole weights in the user's units that put every row on the same side as w."""
        w = self._off_the_rows(normalised(w))
        u = w / self.halves
        if self.bias is not None:
            u[self.bias] -= u @ self.middles
        scores, largest = self.z @ w, np.abs(u).max()
        allowed = np.minimum(np.abs(scores) * 0.9, np.abs(scores).mean() / 50)
        for size, rounded in roundings(u, (10**digits for digits in range(1, 18))):
            change = rounded * (largest / size) - u
            moved = change * self.halves
            if self.bias is not None:
                moved[self.bias] += change @ self.middles
            if (np.abs(self.z @ moved) <= allowed).all():
                break
        return self.space.weights([mpq(int(x)) for x in rounded.tolist()])

    def _off_the_rows(self, w: Floats) -> Floats:
        """w, nudged so that rows that score 0 take a side and no other row changes its side."""
        scores = self.z @ w
        tied = np.abs(scores) <= NOISE / 16
        if not tied.any():
            return w
        nudge = np.random.default_rng(0).uniform(-1, 1, len(w)) / len(w)
        if self.bias is not None:
            nudge = nudge / 4 + np.eye(1, len(w), self.bias)[0] / 2
        side = 1 if self.sizes[tied] @ np.sign(self.z[tied] @ nudge) >= 0 else -1
        return np.asarray(w + nudge * (side * np.abs(scores[~tied]).min(initial=1) / 2))


def normalised(w: Floats) -> Floats:
    """w at length 1, unless it is 0."""
    return w / (float(np.linalg.norm(w)) or 1.0)
