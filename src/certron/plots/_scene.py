"""What the replay draws of the data: a moving line, or on wide data each row's moving score."""

from collections.abc import Sequence

import numpy as np

from certron._design.dataset import Dataset
from certron._design.rows import DenseRows
from certron._support import Floats, Vector, sample_rows
from certron.plots._plane import (
    Box,
    Plane,
    box_around,
    corners,
    padded,
    row_scores,
    with_square_units,
)
from certron.training.trace import Step

_MOST_ROWS = 600  # drawn, beside those of the steps
_REACH = 2.6  # the frame takes in a boundary up to this many half-widths from its centre
_COMPASS = "→↗↑↖←↙↓↘"


class Scene:
    """The rows to draw, and for each weight vector where things go. All of it is JSON."""

    def __init__(
        self, data: Dataset, rows: DenseRows, initial: Vector, steps: Sequence[Step]
    ) -> None:
        erring = np.array([step.row for step in steps], dtype=np.intp)
        self.shown = np.union1d(sample_rows(len(rows), _MOST_ROWS), erring)
        self.rows = rows.take(self.shown)
        self.plane = Plane.of(data, rows.intercept) if len(data.columns) in (1, 2) else None
        self.square = False  # whether a unit is as long across as up
        if self.plane is None:
            self.box = (*padded(self.shown.astype(np.float64), 0.03), -1.15, 1.15)
        else:
            self.box = _box_for_run(self.plane, [initial, *(step.after for step in steps)])
            left, right, bottom, top = self.box
            self.square = self.plane.has_one_unit and 2 / 3 < (right - left) / (top - bottom) < 4
            self.box = with_square_units(self.box) if self.square else self.box

    def fixed(self) -> dict[str, object]:
        common = {"box": self.box, "rows": self.shown.tolist(), "sides": self.rows.labels.tolist()}
        if self.plane is None:
            return common | {"kind": "scores", "labels": ("row, from 0", "score / largest score")}
        kind, points = "lanes" if self.plane.has_lanes else "plane", self.plane.points[self.shown]
        common |= {"kind": kind, "labels": self.plane.labels, "square": self.square}
        return common | {"points": points.tolist()}

    def moving(self, before: Vector, after: Vector, row: int | None) -> dict[str, object]:
        place = None if row is None else int(np.searchsorted(self.shown, row))
        wrong = np.flatnonzero(self.rows.signs(after) <= 0).tolist()
        common = {"place": place, "wrong": wrong}
        if self.plane is None:
            was = None if place is None else _relative_scores(self.rows, before)[place]
            return common | {"scores": _relative_scores(self.rows, after).tolist(), "was": was}
        above, line = self.plane.split(after, self.box)
        below, _ = self.plane.split(tuple(-w for w in after), self.box)
        previous = self.plane.split(before, self.box)[1] if row is not None else line[:0]
        shapes = {"above": above, "below": below, "line": line, "previous": previous}
        # A line that only touches a corner has two ends, and no length.
        is_seen = len(line) == 2 and bool((line[0] != line[1]).any())
        note = "" if is_seen else _absence(self.plane, after, self.box, len(above) > len(below))
        return common | {"note": note} | {name: shape.tolist() for name, shape in shapes.items()}


def _box_for_run(plane: Plane, run: Sequence[Vector]) -> Box:
    """A box round the rows, and round a piece of each boundary that passes near them."""
    box = box_around(plane.points, lanes=plane.has_lanes, share=0.15)
    centre, half = _centre_and_half(box)
    nearest = np.array([_nearest(plane.line(weights), box) for weights in run])
    nearest = nearest[np.abs(nearest).max(axis=1) <= _REACH]
    held = np.vstack([corners(box), centre + 1.2 * half * nearest])
    return box_around(held, lanes=plane.has_lanes, share=0)


def _centre_and_half(box: Box) -> tuple[Floats, Floats]:
    return corners(box).mean(axis=0), np.ptp(corners(box), axis=0) / 2


def _nearest(line: Floats, box: Box) -> Floats:
    """The line's nearest point, in half-widths from the box's centre. Not finite if it has none."""
    centre, half = _centre_and_half(box)
    slopes = line[1:] * half
    with np.errstate(all="ignore"):
        return np.asarray(-(line[0] + line[1:] @ centre) * slopes / (slopes @ slopes))


def _absence(plane: Plane, weights: Vector, box: Box, positive: bool) -> str:
    """Why the picture has no boundary in it."""
    side = "positive" if positive else "negative"
    if not any(weights):
        return "No boundary: w = 0 scores all rows 0"
    if not any(weights[plane.intercept :]):
        return f"No boundary: a bias alone, all {side}"
    x, y = _nearest(plane.line(weights), box)
    way = _COMPASS[round(np.arctan2(y, x) / np.pi * 4) % 8] if np.isfinite([x, y]).all() else ""
    return f"{way} Boundary out of sight: all is {side}".lstrip()


def _relative_scores(rows: DenseRows, weights: Vector) -> Floats:
    scores, _ = row_scores(rows, weights)
    return np.round(scores / (float(np.abs(scores).max()) or 1), 3)
