"""Exact weights from mistake counts."""

from collections import defaultdict
from collections.abc import Sequence
from math import lcm

import numpy as np

from certron._cone.compilation import Loop
from certron._cone.rows import SearchRows
from certron._kernel.primitives import short_decimals
from certron._support import Indices, Vector, blocks, mpq
from certron._support.wide import spread
from certron.training._recorder import Counts

_FEW_CELLS = 100  # Python reads so many in the time that a compiled sum takes to start


def denominator(rows: SearchRows, finest: int = 10**8) -> int:
    """A common denominator of the entries, or 0 if the search for one passes `finest`."""
    if rows.is_sparse:
        decimals = None if rows.long_columns() else short_decimals(rows.csr().data)
        return 10 ** decimals[1] if decimals and 10 ** decimals[1] <= finest else 0
    common = 1
    for block in [slice(1), *blocks(len(rows), rows.width)]:  # one long row spares reading a block
        for below in set(rows.take(block).whole()[1]):
            if (common := lcm(common, below)) > finest:
                return 0
    return common


def summed_rows(
    rows: SearchRows, used: Indices, times: Sequence[int]
) -> tuple[Sequence[int], Sequence[mpq]]:
    """Σ times · z over the rows `used`, as columns outside which it is 0, and its entries there."""
    if len(used) * rows.most_terms() <= _FEW_CELLS:
        sums = defaultdict[int, mpq](mpq)
        for i, count in zip(used.tolist(), times, strict=True):
            for j, cell in zip(*rows.entries(i), strict=True):
                sums[j] += count * cell
        return [*sums], [*sums.values()]
    if Loop.is_warm and not (rows.is_sparse and rows.long_columns()):
        from certron.training._digits import sum_dense, sum_sparse

        return (sum_sparse if rows.is_sparse else sum_dense)(rows, used, times)
    return range(rows.width), rows.combine(dict(zip(used.tolist(), map(mpq, times), strict=True)))


def plus_rows(weights: Vector, rows: SearchRows, used: Indices, times: Sequence[int]) -> Vector:
    """weights + Σ times · z over the rows `used`."""
    columns, sums = summed_rows(rows, used, times)
    total = spread(sums, columns, rows.width)
    return tuple(map(mpq.__add__, weights, total)) if any(weights) else total


def plus_counts(weights: Vector, rows: SearchRows, counts: Counts) -> Vector:
    """weights + Σ count · z."""
    used = np.flatnonzero(counts)
    return plus_rows(weights, rows, used, counts[used].tolist())
