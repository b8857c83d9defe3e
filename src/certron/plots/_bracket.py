"""The bracket on the fewest errors, closing from both sides."""

from functools import partial
from itertools import groupby

import numpy as np

from certron._support import InputError, plural
from certron.plots import canvas as draw
from certron.zero_one.bracket import Minimum, minimize_errors


def bracket(
    X: object,
    y: object = None,
    *,
    time_limit: float | None = 10,
    steps: int | None = None,
    seed: int = 0,
    positive: object = None,
    intercept: bool = True,
    ax: draw.Axes | None = None,
) -> draw.Axes:
    """Draw the best error count and the certified lower bound, as `minimize_errors` moves them.

    X may be a result of `minimize_errors`, which is drawn with no new search.
    """
    draw.require_matplotlib(ax)
    if not isinstance(X, Minimum):
        search = partial(minimize_errors, time_limit=time_limit, steps=steps, seed=seed)
        X = search(X, y, positive=positive, intercept=intercept)
    elif y is not None or positive is not None or steps is not None:
        raise InputError("a result is drawn as it is: leave out y, positive and steps")
    rows = plural(X.certificate.rows, "row")
    title = f"The fewest errors lie between {X.lower_bound:,} and {X.errors:,}"
    if X.optimal:
        title = f"The bracket closes: the fewest errors are {X.errors:,}"
    subtitle = "Better classifiers bring the top down, and checked witnesses push the bottom up"
    idle = len({(moment.lower_bound, moment.errors) for moment in X.history}) == 1
    if idle:
        subtitle = f"Nothing to show: {_why_idle(X)}"
    elif not X.errors:
        subtitle = "The data is separable, so no witness exists and the bottom stays at 0"
    ax = draw.canvas(ax, title, subtitle, ("steps of the search", f"errors, of {rows}"))
    x = _positions([moment.step for moment in X.history])
    lower, upper = np.transpose([(moment.lower_bound, moment.errors) for moment in X.history])
    ax.fill_between(x, lower, upper, step="post", color=draw.GREY, alpha=0.1, linewidth=0)
    for end, style, colour, label in (
        (upper, "v-", draw.ORANGE, f"best classifier: {X.errors:,}"),
        (lower, "^--", draw.BLUE, f"certified lower bound: {X.lower_bound:,}"),
    ):
        moves = np.flatnonzero(np.diff(end, prepend=-1)).tolist()
        ax.step(x, end, style, where="post", color=colour, lw=2.2, markevery=moves, label=label)
    right, top = max(1.0, x[-1]), max(1, int(upper.max()))
    draw.frame(ax, (-0.03 * right, 1.03 * right, -0.04 * top, 1.06 * top))
    if idle:
        draw.remark(ax, "Neither bound moved")
    draw.whole_ticks(ax, x=True, y=True)
    draw.legend(ax)
    return ax


def _why_idle(result: Minimum) -> str:
    if not result.errors:
        return "the first classifier separates the data, so no search was needed"
    if result.optimal:
        return "the bounds were equal from the start"
    return "the search stopped before it found anything. Give it more time or steps"


def _positions(steps: list[int]) -> list[float]:
    """Step s lasts from s - 1 to s, and its moves are spread over it in their order."""
    counts = [(step, len(list(moves))) for step, moves in groupby(steps)]
    return [max(0, step - 1 + (i + 1) / count) for step, count in counts for i in range(count)]
