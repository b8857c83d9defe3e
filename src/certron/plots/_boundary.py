"""The boundary and the margin, on one or two features."""

from fractions import Fraction
from typing import Literal

import numpy as np

from certron._design.reading import as_dataset
from certron._kernel.claims import MarginBounds
from certron._support import Floats, InputError, Vector, about, mpq, plural, require_count
from certron.certificates.certificate import claims_of
from certron.plots import canvas as draw
from certron.plots._captions import few_errors, judge_weights
from certron.plots._plane import Box, Plane, box_around, corners
from certron.separation import max_margin
from certron.training.bound import least_score


def boundary(
    X: object,
    y: object = None,
    *,
    weights: object = None,
    seed: int = 0,
    positive: object = None,
    intercept: bool = True,
    ax: draw.Axes | None = None,
) -> draw.Axes:
    """Draw the rows of one or two features, with the widest separator and its margin.

    If nothing separates them, the line is one with few errors, found by RCD from `seed`.
    `weights` draws a line of your own, and may be anything that `certify` takes as a model.
    """
    draw.require_matplotlib(ax)
    require_count("seed", seed)
    data, intercept = as_dataset(X, y, positive), bool(intercept)
    if len(data.columns) not in (1, 2):
        raise InputError(
            f"a boundary is drawn on one or two features, and the data has {len(data.columns):,}: "
            "drop the others, or draw the scores"
        )
    rows, nearest = data.examples(intercept), list[int]()
    if weights is not None:
        line, wrong, subtitle = judge_weights(data, intercept, weights)
        title = "This line misclassifies some rows" if wrong else "This line separates the classes"
    elif (widest := max_margin(data, intercept=intercept)).weights is None:
        line, wrong, subtitle = few_errors(data, intercept, seed)
        title = "No line separates the classes" if intercept else "No line through 0 separates them"
    else:
        line, wrong = widest.weights, []
        nearest += claims_of(widest.certificate, MarginBounds)[0].hull
        margin = about(mpq(Fraction(widest.lower or 0)))
        margin = margin if widest.lower == widest.upper else margin.replace("=", "≈")
        title = "The widest line between the classes"
        subtitle = f"Margin {margin}: the distance to the nearest of {plural(len(data), 'row')}"
    plane = Plane.of(data, intercept)
    ax = draw.canvas(ax, title, subtitle, plane.labels)
    draw.draw_rows(ax, data, plane.points)
    box = box_around(plane.points, lanes=plane.has_lanes)
    beyond = box_around(corners(box), share=3)
    is_seen = len(plane.split(line, box)[1]) > 0
    _draw_sides(ax, plane, line, beyond, "boundary" if is_seen else "no boundary in sight")
    if not wrong:
        score = least_score(rows, line, above=0)
        above, below = (plane.split(line, beyond, level)[1] for level in (score, -score))
        _draw_line(ax, np.vstack([above, [[np.nan, np.nan]], below]), "margin", 1, "--")
    draw.mark(ax, plane.points, nearest, "nearest rows")
    draw.mark(ax, plane.points, wrong, "misclassified", "s")
    if plane.has_lanes:
        draw.lanes(ax)
    draw.frame(ax, box, same_units=not wrong and plane.has_one_unit)
    draw.legend(ax)
    return ax


def _draw_sides(ax: draw.Axes, plane: Plane, weights: Vector, box: Box, label: str) -> None:
    above, edge = plane.split(weights, box)
    below, _ = plane.split(tuple(-w for w in weights), box)
    draw.shade(ax, above, draw.BLUE, 0.08)
    draw.shade(ax, below, draw.ORANGE, 0.08)
    _draw_line(ax, edge, label, 2, "-")


def _draw_line(
    ax: draw.Axes, points: Floats, label: str, width: float, dash: Literal["-", "--"]
) -> None:
    """A line that may reach beyond the axes' limits without moving them."""
    from matplotlib.lines import Line2D

    line = Line2D(*points.T, color=draw.INK, linewidth=width, linestyle=dash, label=label)
    line.set(zorder=3.5, in_layout=False)
    ax.add_artist(line)
