"""Some rows, seen along some weight vectors: exactly, and as well-scaled doubles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from certron.data._examples import Examples
from certron.data._matrix import Floats, Indices, Vector, to_float
from certron.separation._algebra import Sparse, primitive
from certron.separation._frame import Frame, frame_of, magnitude
from certron.verified.gmp import mpq


@dataclass(frozen=True, eq=False)
class View:
    """A point u of the view stands for the weights Σ u · axes, and a row z for its axes · z."""

    rows: Examples
    frame: Frame
    axes: list[Sparse]
    mix: Floats | None = None  # column k makes axis k from the frame's axes; None for the identity

    @classmethod
    def of(cls, rows: Examples) -> "View":
        frame = frame_of(rows)
        return cls(rows, frame, frame.axes())

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.axes)

    def within(self, chosen: Indices, span: Sequence[Sparse]) -> "View":
        """The chosen rows, with the weights confined to a span."""
        axes, mix = [], np.zeros((self.rows.width, len(span)))
        for k, weights in enumerate(span):
            located = self.frame.locate(weights)
            unit = mpq(10) ** magnitude(max(map(abs, located.values())))
            axes.append({j: weight / unit for j, weight in weights.items()})
            mix[list(located), k] = [to_float(x / unit) for x in located.values()]
        part = self.rows.take(chosen)
        return View(part, self.frame.take(self.rows, part, chosen), axes, mix)

    def keeping(self, kept: Sequence[int]) -> "View":
        """The same rows along fewer axes."""
        if self.mix is None:
            mix = (np.arange(self.width)[:, None] == np.asarray(kept)).astype(np.float64)
        else:
            mix = self.mix[:, list(kept)]
        return replace(self, axes=[self.axes[k] for k in kept], mix=mix)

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
        largest = max(map(abs, entries), default=mpq(0)) or 1
        return tuple(entry / largest for entry in entries)

    def floats(self, chosen: Indices) -> tuple[Floats, Floats]:
        """The chosen rows as `exact` gives them, and the size that each was divided by."""
        frame, bias = self.frame, int(self.rows.intercept)
        block = np.empty((len(chosen), self.rows.width))
        block[:, bias:] = np.clip(
            (frame.cells[chosen] - frame.shift) * frame.stretch, -1e200, 1e200
        )
        if frame.anchor is not None:
            block[:, frame.anchor] = 1
        if self.mix is not None:
            block = block @ self.mix
        sizes = np.abs(block).max(axis=1, initial=1e-200)
        return block / np.where(self.rows.positive[chosen], sizes, -sizes)[:, None], sizes

    def scores(self, u: Floats) -> Floats:
        """Every row's score in doubles, from one pass and without a copy of the data."""
        frame = self.frame
        mixed = u if self.mix is None else self.mix @ u
        slopes = mixed[int(self.rows.intercept) :] * frame.stretch
        scores = frame.cells @ slopes
        scores += (0 if frame.anchor is None else mixed[frame.anchor]) - frame.shift @ slopes
        scores *= self.rows.labels
        return scores
