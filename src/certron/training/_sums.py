"""Exact weights from mistake counts."""

import sys
from collections.abc import Sequence

import numpy as np

from certron.data._examples import Examples
from certron.data._matrix import Indices, Vector
from certron.training._ledger import Counts
from certron.verified.gmp import mpq

_FEW_CELLS = 100  # Python reads so many in the time that a compiled sum takes to start


def numba_is_loaded() -> bool:
    """Whether some run in this process has already paid for the compiled tier."""
    return "certron.training._kernels" in sys.modules


def binary(double: float) -> mpq:
    """The value that the processor holds, which is not the decimal that a cell would mean."""
    return mpq(*double.as_integer_ratio())


def dot(u: Sequence[mpq], v: Sequence[mpq]) -> mpq:
    return sum(map(mpq.__mul__, u, v), mpq(0))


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
