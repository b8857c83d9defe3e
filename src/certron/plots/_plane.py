"""Data with one or two features as points in a plane, and weights as a line in it."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from certron._support import Floats, Vector, mpq
from certron._support.rationals import dot, scale_to_doubles
from certron.data.dataset import Dataset
from certron.plots._scale import Scale, column
from certron.plots._words import name

Box: TypeAlias = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass(frozen=True, eq=False)
class Plane:
    """With one feature, the classes lie in two lanes, at heights -1 and +1."""

    points: Floats
    scales: tuple[Scale, ...]  # one for each feature
    labels: tuple[str, str]
    intercept: bool

    @classmethod
    def of(cls, data: Dataset, intercept: bool, *, shift: bool = True) -> "Plane":
        columns = [column(data.matrix, j, shift=shift) for j in range(len(data.columns))]
        scales = tuple(scale for _, scale in columns)
        labels = [scale.label(name(c)) for scale, c in zip(scales, data.columns, strict=True)]
        places = [places for places, _ in columns]
        if len(columns) == 1:
            places.append(data.examples(intercept).labels.astype(np.float64))
            labels.append("class")
        return cls(np.column_stack(places), scales, (labels[0], labels[1]), intercept)

    @property
    def has_lanes(self) -> bool:
        return len(self.scales) == 1

    def split(self, weights: Vector, box: Box, level: mpq | int = 0) -> tuple[Floats, Floats]:
        """The corners of the part of the box that scores above `level`, and its edge in the box."""
        slopes = weights[self.intercept :]
        bias = weights[0] if self.intercept else mpq(0)
        line = [bias - level + dot(slopes, (scale.origin for scale in self.scales))]
        line += [w * scale.unit for w, scale in zip(slopes, self.scales, strict=True)]
        c = scale_to_doubles(line + [mpq(0)] * self.has_lanes)
        return _clip(corners(box), corners(box) @ c[1:] + c[0])


def corners(box: Box) -> Floats:
    left, right, bottom, top = box
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def padded(values: Floats, share: float) -> tuple[float, float]:
    """The range of the values, widened at each end by a share of its length."""
    low, high = float(values.min()), float(values.max())
    room = (high - low) * share if high - low > 1e-12 * abs(high) else max(1.0, abs(high) / 10)
    return low - room, high + room


def box_around(points: Floats, *, lanes: bool = False, share: float = 0.08) -> Box:
    return (*padded(points[:, 0], share), *((-2.5, 2.5) if lanes else padded(points[:, 1], share)))


def _clip(polygon: Floats, heights: Floats) -> tuple[Floats, Floats]:
    inside, edge = [], []
    for i in range(len(polygon)):
        here, before = heights[i], heights[i - 1]
        if (here > 0) != (before > 0):
            edge.append(polygon[i - 1] + (polygon[i] - polygon[i - 1]) * before / (before - here))
            inside.append(edge[-1])
        if here > 0:
            inside.append(polygon[i])
    return np.reshape(inside, (-1, 2)), np.reshape(edge, (-1, 2))
