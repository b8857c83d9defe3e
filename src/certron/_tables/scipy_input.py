"""SciPy's sparse matrices and arrays, of any format, with the cells that `toarray` gives."""

import sys
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron._support import InputError
from certron._tables.matrix import refuse_flushed


def is_sparse(X: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")  # whoever has a sparse matrix has imported it
    return sparse is not None and bool(sparse.issparse(X))


def compressed_rows(X: Any) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Where each row starts, and the columns and cells that are not 0, all as new arrays."""
    if X.format == "csr" and _is_tidy(X):
        count = X.indptr[-1]
        return X.indptr.astype(np.intp), X.indices[:count].astype(np.int32), X.data[:count].copy()
    if X.format == "lil":  # whose own conversions round long doubles
        starts = np.append(0, np.cumsum([*map(len, X.rows)], dtype=np.intp))
        columns, cells = np.array([*chain(*X.rows)], np.int32), np.array([*chain(*X.data)], X.dtype)
        X = sys.modules["scipy.sparse"].csr_array((cells, columns, starts), X.shape)
    try:
        listed = X.tocoo()
    except ValueError as error:
        raise InputError(f"X is not a valid sparse matrix ({error}): build it again") from None
    refuse_flushed(listed.data)
    given = listed.row.astype(np.int64) * X.shape[1] + listed.col
    places, at = np.unique(given, return_inverse=True)
    cells = np.zeros(len(places), listed.dtype)
    with np.errstate(all="ignore"):
        np.add.at(cells, at, listed.data)  # in the stored order, on which rounding depends
    kept = cells != 0
    rows, columns = np.divmod(places[kept], max(1, X.shape[1]))
    return np.searchsorted(rows, range(X.shape[0] + 1)), columns.astype(np.int32), cells[kept]


def _is_tidy(X: Any) -> bool:
    """Whether no 0 is stored and each row's columns increase. SciPy's own flags can be stale."""
    columns, starts = X.indices[: X.indptr[-1]], X.indptr
    falls = np.flatnonzero(columns[1:] <= columns[:-1]) + 1
    inside = columns.min(initial=0) >= 0 and columns.max(initial=-1) < X.shape[1]
    return bool(inside and np.isin(falls, starts).all() and X.data[: len(columns)].all())
