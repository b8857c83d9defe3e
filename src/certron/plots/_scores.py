"""Each row's score, for data of any width."""

import numpy as np

from certron._design.reading import as_dataset
from certron._support import plural, require_count
from certron.plots import canvas as draw
from certron.plots._captions import few_errors, judge_weights
from certron.plots._plane import padded, row_scores
from certron.separation import separate


def scores(
    X: object,
    y: object = None,
    *,
    weights: object = None,
    seed: int = 0,
    positive: object = None,
    intercept: bool = True,
    ax: draw.Axes | None = None,
) -> draw.Axes:
    """Draw each row's score under the weights of `separate`, with the separated rows marked.

    If no row is separated, the weights are some with few errors, found by RCD from `seed`.
    `weights` scores with your own, and may be anything that `certify` takes as a model.
    """
    draw.require_matplotlib(ax)
    require_count("seed", seed)
    data, intercept = as_dataset(X, y, positive), bool(intercept)
    total, tied = plural(len(data), "row"), np.zeros(len(data), dtype=np.bool_)
    if weights is not None:
        shown, wrong, subtitle = judge_weights(data, intercept, weights)
        title = "Scores by row"
    elif (found := separate(data, intercept=intercept)).weights is None:
        shown, wrong, subtitle = few_errors(data, intercept, seed)
        title = "Overlap: no row is separated"
    else:
        shown, wrong = found.weights, []
        tied = ~np.isin(np.arange(len(data)), found.separated_rows)
        title = f"Complete separation of all {total}"
        subtitle = "Every positive row scores above 0, and every negative row below"
        if tied.any():
            title = f"Quasi-complete separation: {len(found.separated_rows):,} of {total}"
            subtitle = "The separated rows score on their own side of 0, and the others exactly 0"
    heights, scale = row_scores(data.examples(intercept), shown)
    points = np.column_stack([np.arange(len(data)), heights])
    ax = draw.canvas(ax, title, subtitle, ("row, from 0", scale.label("score")))
    draw.draw_rows(ax, data, points, faint=tied)
    ax.axhline(0, color=draw.INK, linewidth=1, zorder=2, label="score 0")
    if tied.any():
        draw.mark(ax, points, np.flatnonzero(~tied).tolist(), "separated")
    draw.mark(ax, points, wrong, "misclassified", "s")
    draw.frame(ax, (*padded(points[:, 0], 0.04), *padded(np.append(heights, 0), 0.1)))
    draw.whole_ticks(ax, x=True)
    draw.legend(ax)
    return ax
