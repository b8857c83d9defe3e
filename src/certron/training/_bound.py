"""The constants of the AC bound, A k² ≤ |w_k - w_0|² ≤ C k, without converting every row.

Doubles narrow an extreme down to a few rows, which are then read exactly. If very many rows come
that close, the extreme is rounded outwards instead, which keeps the bound true.
"""

from collections.abc import Callable

import numpy as np

from certron.data._examples import Examples
from certron.data._matrix import Floats, Vector, blocks, to_float
from certron.training._sums import binary, dot
from certron.verified.gmp import mpq

_EXACT_CELLS = 20_000


def lower_constant(rows: Examples, separator: Vector) -> mpq:
    """A = a² / |w*|², where a is the separator's least score."""
    if not len(rows):
        return mpq(1)
    return _least_score(rows, separator, above=0) ** 2 / dot(separator, separator)


def upper_constant(rows: Examples, initial: Vector) -> mpq:
    """C = M - 2μ, where M is the largest |z|² and μ the initial weights' least score."""
    if not len(rows):
        return mpq(1)
    with np.errstate(all="ignore"):
        squares = np.einsum("ij,ij->i", rows.matrix.floats, rows.matrix.floats) + rows.intercept

    def exact(i: int) -> mpq:
        z = rows.z(i)
        return -dot(z, z)

    largest = -_least(rows, -squares, squares, exact, above=-np.inf)
    return largest - 2 * _least_score(rows, initial, above=-np.inf)


def mistake_bound(rows: Examples, initial: Vector, separator: Vector) -> int:
    """No run from `initial` makes more mistakes than ⌊C / A⌋."""
    return max(0, int(upper_constant(rows, initial) // lower_constant(rows, separator)))


def _least_score(rows: Examples, weights: Vector, above: float) -> mpq:
    if not any(weights):
        return mpq(0)
    largest = max(map(abs, weights))
    unit = tuple(w / largest for w in weights)
    doubles = np.array([0.0] * (not rows.intercept) + [to_float(w) for w in unit])
    lifted = np.abs(doubles) + 2.0**-500  # covers weights that underflow
    scores, sizes = np.empty(len(rows)), np.empty(len(rows))
    with np.errstate(all="ignore"):
        for part in blocks(*rows.matrix.shape):
            cells = rows.matrix.floats[part]
            scores[part] = cells @ doubles[1:] + doubles[0]
            sizes[part] = np.abs(cells) @ lifted[1:] + lifted[0]
    scores *= rows.labels
    return largest * _least(rows, scores, sizes, lambda i: dot(unit, rows.z(i)), above)


def _least(
    rows: Examples, sums: Floats, sizes: Floats, exact: Callable[[int], mpq], above: float
) -> mpq:
    """The least `exact(i)`, or a lower bound on it that is greater than `above`.

    `sums[i]` is that sum of products in doubles, and `sizes[i]` the sum of their sizes. The bound
    on its error is that of `certron.data._signs`.
    """
    with np.errstate(all="ignore"):
        errors = sizes * ((rows.width + 4) * 2.0**-51) + 2.0**-900
        low = np.where(np.isfinite(sums + errors), sums - errors, -np.inf)
        close = np.flatnonzero(low <= np.where(low > -np.inf, sums + errors, np.inf).min())
    if len(close) * rows.width > _EXACT_CELLS and low.min() > above:
        return binary(float(low.min()))
    return min(map(exact, close.tolist()))
