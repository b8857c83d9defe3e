"""What the replay draws of the data: a moving line, or on wide data each row's moving score."""

from collections.abc import Sequence

import numpy as np

from certron._support import Floats, Vector, sample_rows
from certron.data.dataset import Dataset
from certron.data.rows import DenseRows
from certron.plots._plane import Plane, box_around, padded, row_scores
from certron.training.trace import Step

_MOST_ROWS = 600  # drawn, beside those of the steps


class Scene:
    """The rows to draw, and for each weight vector where things go. All of it is JSON."""

    def __init__(self, data: Dataset, rows: DenseRows, steps: Sequence[Step]) -> None:
        erring = np.array([step.row for step in steps], dtype=np.intp)
        self.shown = np.union1d(sample_rows(len(rows), _MOST_ROWS), erring)
        self.rows = rows.take(self.shown)
        self.plane = Plane.of(data, rows.intercept) if len(data.columns) in (1, 2) else None
        if self.plane is None:
            self.box = (*padded(self.shown.astype(np.float64), 0.03), -1.15, 1.15)
        else:
            self.box = box_around(self.plane.points, lanes=self.plane.has_lanes, share=0.15)

    def fixed(self) -> dict[str, object]:
        common = {"box": self.box, "rows": self.shown.tolist(), "sides": self.rows.labels.tolist()}
        if self.plane is None:
            return common | {"kind": "scores", "labels": ("row, from 0", "score / largest score")}
        kind, points = "lanes" if self.plane.has_lanes else "plane", self.plane.points[self.shown]
        return common | {"kind": kind, "labels": self.plane.labels, "points": points.tolist()}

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
        return common | {name: shape.tolist() for name, shape in shapes.items()}


def _relative_scores(rows: DenseRows, weights: Vector) -> Floats:
    scores, _ = row_scores(rows, weights)
    return np.round(scores / (float(np.abs(scores).max()) or 1), 3)
