"""The constants of the AC bound, A k² ≤ |w_k - w_0|² ≤ C k, without converting every row.

Doubles narrow an extreme down to a few rows, which are then read exactly. If very many rows come
that close, the extreme is rounded outwards instead, which keeps the bound true. Short decimals
leave only one value so near, and then that is exact too.
"""

from collections.abc import Callable
from math import ceil, lcm

import numpy as np

from certron._kernel.rows import Rows
from certron._support import Floats, Vector, blocks, mpq
from certron._support.rationals import dot, largest_size, read_binary, scale_to_doubles
from certron.training._sums import denominator

_EXACT_CELLS = 20_000


def lower_constant(rows: Rows, separator: Vector) -> mpq:
    """A = a² / |w*|², where a is the separator's least score."""
    if not len(rows):
        return mpq(1)
    return least_score(rows, separator, above=0) ** 2 / dot(separator, separator)


def upper_constant(rows: Rows, initial: Vector) -> mpq:
    """C = M - 2μ, where M is the largest |z|² and μ the initial weights' least score."""
    if not len(rows):
        return mpq(1)
    cells, _, lead = rows.packed()
    with np.errstate(all="ignore"):
        squares = np.einsum("ij,ij->i", cells, cells) + lead

    def exact(i: int) -> mpq:
        z = rows.z(i)
        return -dot(z, z)

    largest = -_least(rows, -squares, squares, exact, lambda below: below**2, above=-np.inf)
    return largest - 2 * least_score(rows, initial, above=-np.inf)


def mistake_bound(rows: Rows, initial: Vector, separator: Vector) -> int:
    """No run from `initial` makes more mistakes than ⌊C / A⌋."""
    return max(0, int(upper_constant(rows, initial) // lower_constant(rows, separator)))


def least_score(rows: Rows, weights: Vector, above: float) -> mpq:
    """The least w·z, or a close lower bound on it that is greater than `above`."""
    if not any(weights):
        return mpq(0)
    largest = largest_size(weights)
    unit = tuple(w / largest for w in weights)
    table, flips, lead = rows.packed()
    doubles = np.append(np.zeros(1 - lead), scale_to_doubles(weights))
    lifted = np.abs(doubles) + 2.0**-500  # covers weights that underflow
    scores, sizes = np.empty(len(rows)), np.empty(len(rows))
    with np.errstate(all="ignore"):
        for part in blocks(*table.shape):
            cells = table[part]
            scores[part] = cells @ doubles[1:] + doubles[0]
            sizes[part] = np.abs(cells) @ lifted[1:] + lifted[0]
    scores *= flips

    def common(below: int) -> int:
        return below * lcm(*(w.denominator for w in unit))

    return largest * _least(rows, scores, sizes, lambda i: dot(unit, rows.z(i)), common, above)


def _least(
    rows: Rows,
    sums: Floats,
    sizes: Floats,
    exact: Callable[[int], mpq],
    common: Callable[[int], int],
    above: float,
) -> mpq:
    """The least `exact(i)`, or a lower bound on it that is greater than `above`.

    `sums[i]` is that sum of products in doubles, and `sizes[i]` the sum of their sizes. Rounding m
    terms moves it by less than (m + 4) 2**-53 times that, and the bound is four times as much.
    `common` turns a common denominator of the cells into one of the sums.
    """
    with np.errstate(all="ignore"):
        errors = sizes * ((rows.width + 4) * 2.0**-51) + 2.0**-900
        low = np.where(np.isfinite(sums + errors), sums - errors, -np.inf)
        close = np.flatnonzero(low <= np.where(low > -np.inf, sums + errors, np.inf).min())
    if len(close) * rows.width > _EXACT_CELLS and low.min() > above:
        bound, below = read_binary(float(low.min())), common(denominator(rows))
        return mpq(ceil(bound * below), below) if below else bound
    return min(map(exact, close.tolist()))
