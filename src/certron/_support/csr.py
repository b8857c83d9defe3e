"""Helpers for SciPy's compressed sparse rows. SciPy is loaded when the first matrix is made.

A matrix's *entries* are the cells that it stores, row by row, with increasing columns in a row.
"""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._support.arrays import BLOCK_CELLS, Indices

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Csr: TypeAlias = "csr_array[Any, tuple[int, int]]"


def make_csr(values: NDArray[Any], columns: NDArray[Any], starts: NDArray[Any], width: int) -> Csr:
    """The matrix whose row i has the entries from starts[i] up to starts[i + 1]."""
    from scipy.sparse import csr_array

    index = np.int32 if max(len(values), width) < 2**31 else np.int64
    parts = values, columns.astype(index, copy=False), starts.astype(index, copy=False)
    return csr_array(parts, (len(starts) - 1, width))


def with_values(csr: Csr, values: NDArray[Any]) -> Csr:
    """A matrix with its entries in the same places, and these values for them."""
    return make_csr(values, csr.indices, csr.indptr, csr.shape[1])


def entry_rows(csr: Csr) -> Indices:
    """Each entry's row."""
    return np.repeat(np.arange(csr.shape[0]), np.diff(csr.indptr))


def filled_columns(csr: Csr) -> Indices:
    """The columns that have an entry, in increasing order."""
    filled = np.zeros(csr.shape[1], np.bool_)
    filled[csr.indices] = True
    return np.flatnonzero(filled)


def row_blocks(csr: Csr) -> list[slice]:
    """Slices that cover the rows, each with enough entries to repay a pass over the columns."""
    step = max(BLOCK_CELLS, 4 * csr.shape[1])
    cuts = np.searchsorted(csr.indptr, range(step, csr.nnz, step))
    ends = np.unique([0, *cuts, csr.shape[0]]).tolist()
    return list(map(slice, ends[:-1], ends[1:]))
