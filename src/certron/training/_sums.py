"""Exact weights from mistake counts."""

from collections.abc import Sequence
from math import lcm

import numpy as np

from certron._cone.compilation import Loop
from certron._cone.rows import SearchRows
from certron._kernel.primitives import short_decimals
from certron._support import Indices, Vector, blocks, mpq
from certron.training._ledger import Counts

FINEST = 10**8  # a longer denominator would be lost in the error bounds of doubles
_FEW_CELLS = 100  # Python reads so many in the time that a compiled sum takes to start


def denominator(rows: SearchRows, finest: int = FINEST) -> int:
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


def tie_threshold(rows: SearchRows, initial: Vector) -> float:
    """Half of a number that divides every score, or 0. A score smaller than it is a tie."""
    common = lcm(denominator(rows), *(w.denominator for w in initial if w))
    return 0.5 / common**2 if 0 < common <= FINEST else 0.0


def plus_rows(weights: Vector, rows: SearchRows, used: Indices, times: Sequence[int]) -> Vector:
    """weights + Σ times · z over the rows `used`."""
    if Loop.is_warm and len(used) * rows.most_terms() > _FEW_CELLS:
        from certron.training._digits import sum_rows

        total = sum_rows(rows, used, times)
    else:
        total = rows.combine(dict(zip(used.tolist(), map(mpq, times), strict=True)))
    return tuple(map(mpq.__add__, weights, total)) if any(weights) else total


def plus_counts(weights: Vector, rows: SearchRows, counts: Counts) -> Vector:
    """weights + Σ count · z."""
    used = np.flatnonzero(counts)
    return plus_rows(weights, rows, used, counts[used].tolist())
