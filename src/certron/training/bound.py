"""The constants of the AC bound, A k² ≤ |w_k - w_0|² ≤ C k, without converting every row.

Doubles narrow an extreme down to a few rows, which are then read exactly. If very many rows come
that close, the extreme is rounded outwards instead, which keeps the bound true. Short decimals
leave only one value so near, and then that is exact too.
"""

from collections.abc import Callable
from math import ceil, lcm

import numpy as np

from certron._cone.rows import SearchRows
from certron._support import Floats, Vector, blocks, mpq
from certron._support.csr import with_values
from certron._support.rationals import dot, largest_size, read_binary, scale_to_doubles
from certron._support.wide import distinct_objects, square_length
from certron.training._sums import denominator

_EXACT_CELLS = 20_000
_SPARSE_ROW_CELLS = 1000  # finding a sparse row's columns costs as much as reading so many cells


def lower_constant(rows: SearchRows, separator: Vector) -> mpq:
    """A = a² / |w*|², where a is the separator's least score."""
    if not len(rows):
        return mpq(1)
    return least_score(rows, separator, above=0) ** 2 / square_length(separator)


def upper_constant(rows: SearchRows, initial: Vector) -> mpq:
    """C = M - 2μ, where M is the largest |z|² and μ the initial weights' least score."""
    if not len(rows):
        return mpq(1)
    squares = squared_lengths(rows)

    def exact(i: int) -> mpq:
        return -square_length(rows.entries(i)[1])

    largest = -_least(rows, -squares, squares, exact, lambda below: below**2, above=-np.inf)
    return largest - 2 * least_score(rows, initial, above=-np.inf)


def mistake_bound(
    rows: SearchRows, initial: Vector, separator: Vector, threshold: mpq | int = 0
) -> int:
    """No run from `initial` makes more mistakes than ⌊(C + 2 threshold) / A⌋."""
    growth = upper_constant(rows, initial) + 2 * threshold
    return max(0, int(growth // lower_constant(rows, separator)))


def squared_lengths(rows: SearchRows) -> Floats:
    """Each |z|² in doubles."""
    with np.errstate(all="ignore"):
        if rows.is_sparse:
            return with_values(rows.csr(), rows.csr().data ** 2) @ np.ones(rows.width)
        cells, _, lead = rows.packed()
        return np.asarray(np.einsum("ij,ij->i", cells, cells) + lead)


def least_score(rows: SearchRows, weights: Vector, above: float) -> mpq:
    """The least w·z, or a close lower bound on it that is greater than `above`."""
    if not any(weights):
        return mpq(0)
    if 2 * len(filled := rows.filled_columns()) < rows.width:
        return least_score(rows.select(filled), tuple(weights[j] for j in filled), above)
    values, codes = distinct_objects(weights)
    largest = largest_size(values)
    with np.errstate(all="ignore"):
        scores, sizes = _scores_and_sizes(rows, scale_to_doubles(values)[codes])

    def exact(i: int) -> mpq:
        columns, cells = rows.entries(i)
        return dot(map(weights.__getitem__, columns), cells) / largest

    def common(below: int) -> int:
        return below * lcm(*((w / largest).denominator for w in values))

    return largest * _least(rows, scores, sizes, exact, common, above)


def _scores_and_sizes(rows: SearchRows, doubles: Floats) -> tuple[Floats, Floats]:
    """Each row's score, and the sum of its terms' sizes."""
    lifted = np.abs(doubles) + 2.0**-500  # covers weights that underflow
    if rows.is_sparse:
        csr = rows.csr()
        return csr @ doubles, with_values(csr, np.abs(csr.data)) @ lifted
    scores, sizes = np.empty(len(rows)), np.empty(len(rows))
    table, flips, lead = rows.packed()
    for part in blocks(*table.shape):
        cells = table[part]
        scores[part] = cells @ doubles[lead:] + (doubles[0] if lead else 0)
        sizes[part] = np.abs(cells) @ lifted[lead:] + (lifted[0] if lead else 0)
    return scores * flips, sizes


def _least(
    rows: SearchRows,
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
        errors = sizes * ((rows.most_terms() + 4) * 2.0**-51) + 2.0**-900
        low = np.where(np.isfinite(sums + errors), sums - errors, -np.inf)
        close = np.flatnonzero(low <= np.where(low > -np.inf, sums + errors, np.inf).min())
    row_cost = rows.most_terms() + _SPARSE_ROW_CELLS * rows.is_sparse
    if len(close) * row_cost > _EXACT_CELLS and low.min() > above:
        bound, below = read_binary(float(low.min())), common(denominator(rows))
        return mpq(ceil(bound * below), below) if below else bound
    return min(map(exact, close.tolist()))
