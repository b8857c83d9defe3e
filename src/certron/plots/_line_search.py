"""One step of random coordinate descent: the errors along a line in weight space."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from certron._cone.rows import SearchRows
from certron._design.reading import as_dataset, given_weights
from certron._design.rows import DenseRows
from certron._support import InputError, Vector, about, mpq, plural, require_count, sample_rows
from certron._support.rationals import dot, largest_size
from certron.plots import canvas as draw
from certron.plots._captions import judge_weights
from certron.plots._plane import Scale, padded
from certron.zero_one.distinct_rows import DistinctRows
from certron.zero_one.learners.rcd import fisher

_EXACT_CELLS = 100_000  # the errors of a larger table are counted only at sampled steps
_STEPS = 200  # in that sample
_FISHER_ROWS = 5000
_OUTLYING = 10  # a crossing this many times as far out as the middle one is left out of the frame


class Profile(NamedTuple):
    """`errors[i]` is the count at `steps[i]`, which lies between crossings i - 1 and i."""

    crossings: Vector
    steps: Vector
    errors: tuple[int, ...]
    complete: bool  # whether every row's crossing is listed


def line_search(
    X: object,
    y: object = None,
    *,
    weights: object = None,
    direction: Iterable[object] | None = None,
    seed: int = 0,
    positive: object = None,
    intercept: bool = True,
    ax: draw.Axes | None = None,
) -> draw.Axes:
    """Draw the errors of w + t·d against t, and the step that RCD takes, if any is better.

    `weights` and `direction` are w and d, bias first. By default w is RCD's start, Fisher's
    discriminant, and d is drawn from `seed`.
    """
    draw.require_matplotlib(ax)
    require_count("seed", seed)
    data, intercept = as_dataset(X, y, positive, intercept), bool(intercept)
    rows = data.examples(intercept)
    if not rows.width:
        raise InputError("there are no weights to move: give a feature, or keep the intercept")
    w, d = _default_line(rows, seed)
    w = w if weights is None else judge_weights(data, intercept, weights)[0]
    d = d if direction is None else given_weights("direction", direction, data.spec)
    profile, start = _profile(rows, w, d), _errors_at(rows, w, d, mpq(0))
    least, _, step = min(zip(profile.errors, map(abs, profile.steps), profile.steps, strict=True))
    if start <= least:
        least, step = start, mpq(0)
    title, subtitle = _captions(profile, start, least, step)
    # Rows nearly parallel to the line cross very far out, and would squeeze the rest together.
    nearest = sorted(profile.crossings, key=lambda t: abs(t - step))
    nearest = nearest[: max(8, len(nearest) * 2 // 5)]
    reach = _OUTLYING * abs(nearest[len(nearest) // 2] - step) if nearest else 0
    shown = [mpq(0), step, *(t for t in nearest if abs(t - step) <= reach)]
    scale = Scale.covering(min(shown), max(shown), shift=False)
    labels = scale.label("step t along w + t·d"), f"errors, of {plural(len(rows), 'row')}"
    ax = draw.canvas(ax, title, subtitle, labels)
    _draw_profile(ax, profile, scale, padded(scale.place(shown), 0.12), start)
    ax.plot(0, start, "s", color=draw.INK, markersize=9, zorder=4, label="start, t = 0")
    if least < start:
        best = scale.place([step])
        ax.plot(best, [least], "*", color=draw.ORANGE, markersize=18, zorder=4, label="best step")
    draw.legend(ax)
    return ax


def _captions(profile: Profile, start: int, least: int, step: mpq) -> tuple[str, str]:
    sampled = f"Sampled: exact counts at {plural(len(profile.steps), 'step')}"
    if least < start:
        title = f"One step of RCD: from {plural(start, 'error')} to {least:,}"
        if not profile.complete:
            return title, f"{sampled}, the best t {about(step)}"
        return (
            title,
            f"The count changes only where a row crosses. The best gap has t {about(step)}",
        )
    if not start:
        return "No step to show: the start makes no errors", "RCD has nothing left to improve"
    title = f"No step to show: the best count stays at {start:,}"
    if not profile.complete:
        return title, f"{sampled}, and none beats the start. Try another seed or direction"
    if not profile.crossings:
        return title, "The direction changes no row's score. Try another seed or direction"
    return title, "No point of this line beats the start. Try another seed or direction"


def _default_line(rows: DenseRows, seed: int) -> tuple[Vector, Vector]:
    """Fisher's discriminant, and a uniform direction on scaled features, of about its size."""
    problem = DistinctRows.of(rows.take(sample_rows(len(rows), _FISHER_ROWS)))
    w = problem.exact(fisher(problem))
    d = problem.exact(np.random.default_rng(seed).uniform(-1, 1, rows.width))
    sizes = [largest_size(v[rows.intercept :]) or mpq(1) for v in (w, d)]
    return w, tuple(x * sizes[0] / sizes[1] for x in d)


def _profile(rows: DenseRows, w: Vector, d: Vector) -> Profile:
    complete = len(rows) * rows.width <= _EXACT_CELLS or len(rows) <= _STEPS
    crossing = rows if complete else rows.take(sample_rows(len(rows), _STEPS))
    crossings, errors = errors_along(crossing, w, d)
    steps: Vector = (mpq(0),)
    if crossings:
        room = (crossings[-1] - crossings[0]) / len(crossings) or abs(crossings[0]) or mpq(1)
        middles = ((a + b) / 2 for a, b in pairwise(crossings))
        steps = (crossings[0] - room, *middles, crossings[-1] + room)
    if not complete:
        errors = tuple(_errors_at(rows, w, d, t) for t in steps)
    return Profile(crossings, steps, errors, complete)


def _errors_at(rows: DenseRows, w: Vector, d: Vector, t: mpq) -> int:
    return int((rows.signs([a + t * b for a, b in zip(w, d, strict=True)]) <= 0).sum())


def _draw_profile(
    ax: draw.Axes, profile: Profile, scale: Scale, span: tuple[float, float], start: int
) -> None:
    crossings = scale.place(profile.crossings)
    edges = np.clip(np.concatenate([[-np.inf], crossings, [np.inf]]), *span)
    visible = np.flatnonzero(np.diff(edges) > 0)
    heights = np.array(profile.errors, dtype=np.float64)[[*visible, visible[-1]]]
    edges = np.append(edges[visible], span[1])
    ax.step(edges, heights, where="post", color=draw.BLUE, linewidth=2, label="errors")
    bottom, top = padded(np.append(heights, [start, min(profile.errors)]), 0.14)
    if profile.complete and 0 < len(crossings) <= draw.MANY:
        inside = crossings[(span[0] < crossings) & (crossings < span[1])]
        floor = np.full(len(inside), bottom)
        ax.plot(inside, floor, linestyle="", marker=2, color=draw.GREY, label="a row crosses")
    draw.frame(ax, (*span, bottom, top))
    draw.whole_ticks(ax, y=True)


def errors_along(rows: SearchRows, w: Vector, d: Vector) -> tuple[Vector, tuple[int, ...]]:
    """The distinct crossings t of w + t d in increasing order, and the errors in each gap.

    There is one more gap than there are crossings: the first and the last are unbounded.
    """
    leftmost = 0
    changes: defaultdict[mpq, int] = defaultdict(int)
    for z in map(rows.z, range(len(rows))):
        score, delta = dot(w, z), dot(d, z)
        leftmost += delta > 0 if delta else score <= 0
        if delta:
            changes[-score / delta] += -1 if delta > 0 else 1
    crossings = tuple(sorted(changes))
    return crossings, tuple(accumulate((changes[t] for t in crossings), initial=leftmost))
