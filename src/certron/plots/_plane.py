"""Where things are drawn: numbers of any size as doubles, rows as points, weights as a line."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import floor
from typing import TypeAlias

import numpy as np

from certron._design.dataset import Dataset
from certron._design.rows import DenseRows
from certron._support import Floats, Vector, mpq, number
from certron._support.rationals import dot, largest_size, magnitude, scale_to_doubles, to_float
from certron._tables.matrix import Matrix
from certron.plots._captions import short_name

Box: TypeAlias = tuple[float, float, float, float]  # left, right, bottom, top
_PLAIN_POWERS = range(-4, 6)  # numbers of these magnitudes are drawn as they are
_CROWDED = 10**4  # values this many times further from 0 than from each other get a new origin
_SAFE = 1e100  # products of doubles between this and its inverse stay in range
_ASPECT = 340 / 220  # of a plotting area in page/shapes.js


@dataclass(frozen=True)
class Scale:
    """A value x is drawn at (x - origin) / 10**power."""

    origin: mpq = field(default_factory=mpq)
    power: int = 0

    @classmethod
    def covering(cls, low: mpq, high: mpq, *, shift: bool) -> "Scale":
        """A scale for the values from low to high. With `shift`, it may move the origin."""
        origin = mpq(0)
        if shift and 0 < (high - low) * _CROWDED < abs(low):
            place = mpq(10) ** (magnitude(high - low) + 1)
            origin = floor(low / place) * place
        size = max(abs(low - origin), abs(high - origin))
        power = magnitude(size) if size else 0
        return cls(origin, 0 if power in _PLAIN_POWERS else power - power % 3 * (0 < power < 12))

    @property
    def unit(self) -> mpq:
        return mpq(10) ** self.power

    def place(self, values: Sequence[mpq]) -> Floats:
        origin, unit = self.origin, self.unit
        return np.array([to_float((x - origin) / unit) for x in values])

    def label(self, quantity: str) -> str:
        if self.origin:
            quantity += f" {'-' if self.origin > 0 else '+'} {number(abs(self.origin))}"
        units = {6: "millions", 9: "billions"}.get(self.power, f"units of 1e{self.power}")
        return f"{quantity}, in {units}" if self.power else quantity


def column(matrix: Matrix, j: int, *, shift: bool) -> tuple[Floats, Scale]:
    """Where to draw each cell of a column. Cells are read exactly only if doubles lose them."""
    doubles = matrix.select([j]).dense().floats[:, 0]
    low, high = float(doubles.min()), float(doubles.max())
    size = max(-low, high)
    if 1 / _SAFE < size < _SAFE and size < (high - low) * 1e10:
        scale = Scale.covering(mpq(repr(low)), mpq(repr(high)), shift=shift)
        return (doubles - to_float(scale.origin)) / 10.0**scale.power, scale
    cells = matrix.column(j)
    scale = Scale.covering(min(cells), max(cells), shift=shift)
    return scale.place(cells), scale


def row_scores(rows: DenseRows, weights: Vector) -> tuple[Floats, Scale]:
    """Where to draw each row's score w·(1, x). A score of exactly 0 is drawn at 0."""
    if not (largest := largest_size(weights)):
        return np.zeros(len(rows)), Scale()
    slopes = np.append(np.zeros(1 - rows.intercept), scale_to_doubles(weights))
    with np.errstate(all="ignore"):
        scores = rows.matrix.floats @ slopes[1:] + slopes[0]
        terms = np.abs(rows.matrix.floats) @ (np.abs(slopes[1:]) + 1e-300) + abs(slopes[0])
    size = float(np.abs(scores).max())
    if 1 / _SAFE < size < _SAFE and terms.max() < size * 1e10:  # little was lost by cancelling
        scale = Scale.covering(mpq(0), largest * mpq(repr(size)), shift=False)
        return scores * to_float(largest / scale.unit) * np.abs(rows.signs(weights)), scale
    exact = [dot(weights, rows.z(i)) for i in range(len(rows))]
    scale = Scale.covering(min(exact), max(exact), shift=False)
    return scale.place(exact) * rows.labels, scale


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
        labels = [scale.label(short_name(c)) for scale, c in zip(scales, data.columns, strict=True)]
        places = [places for places, _ in columns]
        if len(columns) == 1:
            places.append(data.examples(intercept).labels.astype(np.float64))
            labels.append("class")
        return cls(np.column_stack(places), scales, (labels[0], labels[1]), intercept)

    @property
    def has_lanes(self) -> bool:
        return len(self.scales) == 1

    @property
    def has_one_unit(self) -> bool:
        return not self.has_lanes and self.scales[0].power == self.scales[1].power

    def line(self, weights: Vector, level: mpq | int = 0) -> Floats:
        """c such that c·(1, point) is a positive multiple of the point's score less `level`."""
        slopes = weights[self.intercept :]
        bias = weights[0] if self.intercept else mpq(0)
        line = [bias - level + dot(slopes, (scale.origin for scale in self.scales))]
        line += [w * scale.unit for w, scale in zip(slopes, self.scales, strict=True)]
        return scale_to_doubles(line + [mpq(0)] * self.has_lanes)

    def split(self, weights: Vector, box: Box, level: mpq | int = 0) -> tuple[Floats, Floats]:
        """The corners of the part of the box that scores above `level`, and its edge in the box."""
        c = self.line(weights, level)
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


def with_square_units(box: Box) -> Box:
    """The box, widened about its centre until a unit is as long across as up in the replay."""
    left, right, bottom, top = box
    across = max(0, (top - bottom) * _ASPECT - (right - left)) / 2
    up = max(0, (right - left) / _ASPECT - (top - bottom)) / 2
    return left - across, right + across, bottom - up, top + up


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


def principal_direction(points: Floats) -> Floats:
    """The direction in which the points reach furthest from 0, of either sign."""
    return np.asarray(np.linalg.svd(points, full_matrices=False)[2][0])
