"""Separators that people can read: few columns and short numbers."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron._cone._search import batch_size, float_search, lowest, some_wrong
from certron._cone.subspace import Subspace
from certron._support import Floats, Indices, Vector, mpq

FEW = (1, 2, 3, 5, 8, 12)  # the numbers of columns to try


def roundings(u: NDArray[Any], sizes: Iterable[int]) -> Iterator[tuple[int, NDArray[Any]]]:
    """Ever finer whole vectors that point the way of u, of doubles or of rationals.

    Each comes after its size, which is that of its largest entry.
    """
    u = u / np.abs(u).max()
    for size in sizes:
        if u.dtype == object:
            yield size, np.array([mpq(round(x)) for x in u * size])
        else:
            yield size, np.rint(u * float(size))


def round_floats(
    space: Subspace, u: Floats, wanted: Callable[[Vector], bool] = any
) -> Vector | None:
    """The coarsest rounding of u found to separate the space, and whose weights are `wanted`."""
    if not np.isfinite(u).all() or not u.any():
        return None
    tight, _ = space.floats(lowest(space.scores(u / np.abs(u).max()), 2 * batch_size(space.width)))
    failures = 0
    for size, rounded in roundings(u, (k * 10**power for power in range(17) for k in (1, 2, 3, 5))):
        if (tight @ rounded).min() > space.scaling.noise * size / 8:
            weights = space.weights([mpq(int(x)) for x in rounded.tolist()])
            if not wanted(weights):
                continue
            wrong = np.flatnonzero(space.rows.signs(weights) <= 0)
            if not len(wrong):
                return weights
            failures += 1
            if failures == 12:
                break
            tight = np.concatenate([tight, space.floats(wrong[:100])[0]])
    return None


def round_exact(space: Subspace, u: Vector) -> Vector:
    """Short weights near a u that separates the space. Near enough, all weights separate it."""
    tight = np.zeros(0, dtype=np.intp)
    finer = roundings(np.array(u), _sizes())
    while True:
        weights = space.weights(next(finer)[1].tolist())
        if (space.rows.take(tight).signs(weights) > 0).all():
            wrong = some_wrong(space.rows, weights, least_sign=1)
            if not len(wrong):
                return weights
            tight = np.concatenate([tight, wrong[:20]])


def _sizes() -> Iterator[int]:
    digits = 0
    while True:
        yield from (10**digits, 2 * 10**digits)
        digits += 1 + digits // 8


def on_few_columns(space: Subspace, u: Floats, pool: Indices) -> Vector | None:
    """A separator on fewer axes than u, if some of the heaviest are enough."""
    rows, _ = space.floats(pool)
    always = [k for k, axis in enumerate(space.axes) if list(axis) == [space.scaling.anchor]]
    influence = np.abs(u) * np.linalg.norm(rows, axis=0)
    ranked = [k for k in np.argsort(-influence, kind="stable").tolist() if k not in always]
    order = [k for k in ranked if influence[k]]
    choices = [order[:count] for count in FEW if count < len(order)]
    # An axis that stands for a dependence among the columns may involve very many of them.
    if any(len(space.axes[k]) > 2 for k in order):
        choices.insert(0, [k for k in ranked if len(space.axes[k]) <= 2])
    if len(order) <= FEW[-1]:
        choices.append(order)

    def attempt(kept: list[int]) -> Floats | None:
        return float_search(space.keeping(always + kept), None, pool).u if kept else None

    for kept in choices:
        if (best := attempt(kept)) is not None:
            for k in kept[::-1][: 2 * FEW[-1]]:
                fewer = [other for other in kept if other != k]
                if (better := attempt(fewer)) is not None:
                    kept, best = fewer, better
            return round_floats(space.keeping(always + kept), best)
    return None
