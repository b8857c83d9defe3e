"""Exact weights from mistake counts."""

import sys
from collections.abc import Sequence
from math import lcm

import numpy as np

from certron.data._examples import Examples
from certron.data._matrix import Indices, Matrix, Vector, blocks
from certron.training._ledger import Counts
from certron.verified.gmp import mpq

FINEST = 10**8  # a longer denominator would be lost in the error bounds of doubles
_FEW_CELLS = 100  # Python reads so many in the time that a compiled sum takes to start


def numba_is_loaded() -> bool:
    """Whether some run in this process has already paid for the compiled tier."""
    return "certron.training._kernels" in sys.modules


def denominator(matrix: Matrix) -> int:
    """A common denominator of the cells, or 0 if the search for one passes FINEST."""
    common = 1
    plain = matrix.plain_columns
    for rows in blocks(*matrix.shape):
        block = matrix.take(rows)
        if not (decimals := block.select(plain).decimals()):
            return 0
        others = {x.denominator for j in block.exact for x in block.column(j)}
        for below in (10 ** decimals[1], *others):
            if (common := lcm(common, below)) > FINEST:
                return 0
    return common


def plus_rows(weights: Vector, rows: Examples, used: Indices, times: Sequence[int]) -> Vector:
    """weights + Σ times · z over the rows `used`."""
    if numba_is_loaded() and len(used) * rows.width > _FEW_CELLS:
        from certron.training._digits import weighted_sum

        signed = [t if p else -t for t, p in zip(times, rows.positive[used].tolist(), strict=True)]
        total = (mpq(sum(signed)),) * rows.intercept + weighted_sum(rows.matrix, used, signed)
    else:
        total = rows.combine(dict(zip(used.tolist(), map(mpq, times), strict=True)))
    return tuple(map(mpq.__add__, weights, total))


def plus_counts(weights: Vector, rows: Examples, counts: Counts) -> Vector:
    """weights + Σ count · z."""
    used = np.flatnonzero(counts)
    return plus_rows(weights, rows, used, counts[used].tolist())
