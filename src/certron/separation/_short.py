"""Separators that people can read: few columns and short numbers."""

from collections.abc import Callable, Iterator

import numpy as np

from certron.data._matrix import Floats, Indices, Vector
from certron.separation._search import batch_size, float_search, lowest, some_wrong
from certron.separation._view import View
from certron.verified.gmp import mpq

FEW = (1, 2, 3, 5, 8, 12)  # the numbers of columns to try


def round_floats(view: View, u: Floats, wanted: Callable[[Vector], bool] = any) -> Vector | None:
    """The coarsest rounding of u found to separate the view, and whose weights are `wanted`."""
    if not np.isfinite(u).all() or not u.any():
        return None
    u = u / np.abs(u).max()
    tight, _ = view.floats(lowest(view.scores(u), 2 * batch_size(view.width)))
    failures = 0
    for size in (step * 10.0**power for power in range(17) for step in (1, 2, 3, 5)):
        rounded = np.rint(u * size)
        if (tight @ rounded).min() > view.frame.noise * size / 8:
            weights = view.weights([mpq(int(x)) for x in rounded.tolist()])
            if not wanted(weights):
                continue
            wrong = np.flatnonzero(view.rows.signs(weights) <= 0)
            if not len(wrong):
                return weights
            if (failures := failures + 1) == 12:
                break
            tight = np.concatenate([tight, view.floats(wrong[:100])[0]])
    return None


def round_exact(view: View, u: Vector) -> Vector:
    """Short weights near a u that separates the view. Near enough, all weights separate it."""
    largest = max(map(abs, u))
    tight = np.zeros(0, dtype=np.intp)
    sizes = _sizes()
    while True:
        scale = next(sizes) / largest
        weights = view.weights([mpq(round(x * scale)) for x in u])
        if (view.rows.take(tight).signs(weights) > 0).all():
            wrong = some_wrong(view.rows, weights, least_sign=1)
            if not len(wrong):
                return weights
            tight = np.concatenate([tight, wrong[:20]])


def _sizes() -> Iterator[int]:
    digits = 0
    while True:
        yield from (10**digits, 2 * 10**digits)
        digits += 1 + digits // 8


def on_few_columns(view: View, u: Floats, pool: Indices) -> Vector | None:
    """A separator on fewer axes than u, if some of the heaviest are enough."""
    rows, _ = view.floats(pool)
    always = [k for k, axis in enumerate(view.axes) if list(axis) == [view.frame.anchor]]
    influence = np.abs(u) * np.linalg.norm(rows, axis=0)
    ranked = [k for k in np.argsort(-influence, kind="stable").tolist() if k not in always]
    order = [k for k in ranked if influence[k]]
    choices = [order[:count] for count in FEW if count < len(order)]
    # An axis that stands for a dependence among the columns may involve very many of them.
    if any(len(view.axes[k]) > 2 for k in order):
        choices.insert(0, [k for k in ranked if len(view.axes[k]) <= 2])
    if len(order) <= FEW[-1]:
        choices.append(order)

    def attempt(kept: list[int]) -> Floats | None:
        return float_search(view.keeping(always + kept), None, pool).u if kept else None

    for kept in choices:
        if (best := attempt(kept)) is not None:
            for k in kept[::-1][: 2 * FEW[-1]]:
                fewer = [other for other in kept if other != k]
                if (better := attempt(fewer)) is not None:
                    kept, best = fewer, better
            return round_floats(view.keeping(always + kept), best)
    return None
