"""A witness: a point that lies in the convex hulls of both classes."""

import numpy as np

from certron._cone.decide import Separator, decide
from certron._design.dataset import Dataset
from certron._design.reading import as_dataset
from certron._kernel.claims import Inseparable
from certron._support import Bools, Floats, InputError, plural, sample_rows
from certron._support.rationals import scale_to_doubles
from certron.certificates.issue import issue
from certron.plots import canvas as draw
from certron.plots._plane import Plane, box_around, column, principal_direction

_SAMPLE = 2000  # rows that choose a projection


def witness(
    X: object,
    y: object = None,
    *,
    positive: object = None,
    intercept: bool = True,
    ax: draw.Axes | None = None,
) -> draw.Axes:
    """Draw why no weights separate the data: a few rows of each class, whose hulls meet.

    More than two features are projected on a plane. Without an intercept, a witness is a single
    hull: that of its rows, the negative ones reflected, and it holds the origin.
    """
    draw.require_matplotlib(ax)
    data, intercept = as_dataset(X, y, positive, intercept), bool(intercept)
    if not data.columns:
        raise InputError("the data has no features to draw: give at least one column")
    if isinstance(found := decide(data.examples(intercept)), Separator):
        raise InputError("the data is separable, so it has no witness: draw its boundary or scores")
    issue(data, None, [Inseparable(found.multipliers)])
    listed, shares = list(found.multipliers), scale_to_doubles([*found.multipliers.values()])
    signs, features = data.examples(intercept).labels, len(data.columns)
    title = "No weights separate the data: "
    subtitle = f"A witness of {plural(len(listed), 'row')}, checked exactly"
    if features in (1, 2):
        plane = Plane.of(data, intercept, shift=intercept)
        points, labels = plane.points, plane.labels
    else:
        points = _projection(data, intercept)
        labels = "projection: the direction that best parts the classes", "projection: most spread"
        subtitle += f" in all {features:,} dimensions and projected here on two"
    if intercept:
        title += "the hulls meet"
        meeting = np.average(points[listed], axis=0, weights=shares)
    else:
        title, meeting = title + "a hull holds 0", np.zeros(2)
        labels = labels[0] + " (negative rows reflected)", labels[1]
        points[signs < 0, : 1 if features == 1 else 2] *= -1
    ax = draw.canvas(ax, title, subtitle, labels)
    draw.draw_rows(ax, data, points, faint=~np.isin(np.arange(len(data)), listed))
    _draw_hulls(ax, points, listed, signs > 0, together=not intercept and features > 1)
    places, style = meeting[None], "*"
    if features == 1:  # the star goes between the lanes, where it hides no row
        draw.lanes(ax)
        places, style = np.array([[meeting[0], height] for height in (-1, 0, 1)]), "*:"
    (star,) = ax.plot(*places.T, style, color=draw.INK, markersize=17, markeredgecolor="white")
    star.set(zorder=5, label="a point in both" if intercept else "the origin")
    star.set_markevery([len(places) // 2])
    draw.frame(ax, box_around(np.vstack([points, meeting]), lanes=features == 1))
    draw.legend(ax)
    return ax


def _projection(data: Dataset, intercept: bool) -> Floats:
    """The rows along Fisher's discriminant, and along the principal direction of what is left.

    The map is affine, and linear without an intercept, so it keeps what the witness says.
    """
    cells = np.empty(data.matrix.shape)
    for j in range(cells.shape[1]):
        places, _ = column(data.matrix, j, shift=intercept)
        places -= places.mean() * intercept
        cells[:, j] = places / (np.sqrt(np.mean(places**2)) or 1)
    chosen = sample_rows(len(data), max(_SAMPLE, 4 * cells.shape[1]))
    sample, signs = cells[chosen], data.examples(intercept).labels[chosen]
    first = np.linalg.lstsq(sample, signs - signs.mean() * intercept, rcond=1e-6)[0]
    if np.abs(sample @ first).max() < 1e-6:  # the classes have the same mean
        first = principal_direction(sample)
    along = sample @ first
    rest = sample - np.outer(along, along @ sample / (along @ along or 1))
    return np.asarray(cells @ np.column_stack([first, principal_direction(rest)]))


def _draw_hulls(
    ax: draw.Axes, points: Floats, listed: list[int], positive: Bools, *, together: bool
) -> None:
    """Each class's hull faintly, and over it the hull of the witness's rows."""
    parts = [(np.ones_like(positive), draw.GREY, "-", "the witness's hull")]
    if not together:
        parts = [
            (positive, draw.BLUE, "-", "hull of the witness's positives"),
            (~positive, draw.ORANGE, "--", "hull of the witness's negatives"),
        ]
    for members, colour, dash, label in parts:
        draw.shade(ax, _hull(points[members]), colour, 0.07)
        if own := [i for i in listed if members[i]]:
            outline = _hull(points[own])
            draw.shade(ax, outline, colour, 0.2)
            closed = np.vstack([outline, outline[:1]]) if len(outline) > 2 else outline
            ax.plot(*closed.T, color=colour, linestyle=dash, linewidth=2.2, label=label, zorder=3)
            for side in (0, 1):
                draw.enlarge(ax, points[[i for i in own if positive[i] == side]], side)


def _hull(points: Floats) -> Floats:
    """The corners of the convex hull in order, or the two ends if the points are in line."""
    from scipy.spatial import ConvexHull, QhullError

    spread = np.ptp(points, axis=0)
    try:
        return points[ConvexHull((points - points[0]) / np.where(spread, spread, 1)).vertices]
    except QhullError:
        along = points[:, spread.argmax()]
        return points[[along.argmin(), along.argmax()]]
