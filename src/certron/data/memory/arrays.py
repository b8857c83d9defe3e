"""Lists, arrays and sparse matrices of numbers as a `Matrix`."""

from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from certron._support import Floats, InputError, plural, rational, show, to_float
from certron._support.csr import entry_rows, make_csr
from certron._tables.limits import MAX_CELLS, check_size, stays_sparse
from certron._tables.matrix import DenseMatrix, Matrix, is_plain, refuse_flushed
from certron._tables.sparse_matrix import SparseMatrix, split_long
from certron.data.memory.singles import widened
from certron.data.memory.sparse import compressed_rows, is_sparse
from certron.data.table.cells import Cells, Notation, factorize, objects, text_of

_SHAPE = "X must be a table with one row of numbers for each example"


def array_cells(X: Any, max_cells: int = MAX_CELLS) -> Cells:
    cells = _cells(X, max_cells)
    if cells.ndim != 2:
        raise InputError(
            f"{_SHAPE}, and its shape is {cells.shape}. Reshape your data: [[1], [2]] is two rows "
            "of one feature, and [[1, 2]] is one row of two"
        )
    if cells.dtype.kind in "cMmV":
        raise InputError(f"X has dtype {cells.dtype}: convert it to real numbers")
    return cells


def array_matrix(X: Any) -> Matrix:
    """A C-contiguous float64 array is used as it is, and never written."""
    if (sparse := sparse_matrix(X)) is not None:
        if len(unread := np.flatnonzero(~sparse.finite())):
            place = entry_rows(sparse.csr)[unread[0]], sparse.csr.indices[unread[0]]
            raise _missing(*place, sparse.stored[unread[0]], len(unread))
        return sparse
    cells = array_cells(X)
    if not is_numeric(cells):
        return _from_objects(cells)
    matrix = DenseMatrix(doubles(cells), {j: cells[:, j].copy() for j in wide_columns(cells)})
    if cells.dtype.kind != "f":
        return matrix
    is_finite = np.isfinite(probe := matrix.probe()).all()  # one pass, and no array of flags
    if not is_finite and len(bad := np.argwhere(~np.isfinite(matrix.floats))):
        raise _missing(bad[0, 0], bad[0, 1], matrix.floats[*bad[0]], len(bad))
    return replace(matrix, probed=probe.tobytes() if matrix.floats is cells else None)


def sparse_matrix(X: Any, max_cells: int = MAX_CELLS) -> SparseMatrix | None:
    """A copy of a SciPy matrix that is worth keeping sparse. Its cells may not be finite."""
    if not (is_sparse(X) and X.ndim == 2 and X.dtype.kind in "biuf"):
        return None
    if not stays_sparse(X.shape[0], X.shape[1], X.nnz, max_cells):
        return None
    starts, columns, cells = compressed_rows(X)
    if is_numeric(cells):
        values, long = split_long(doubles(cells), cells if wide_columns(cells[:, None]) else None)
    else:  # long doubles
        values, long = split_long(np.where(np.isfinite(cells), 0.0, np.nan), cells)
    return SparseMatrix(make_csr(values, columns, starts, X.shape[1]), long, max_cells)


def is_sequence(value: object) -> bool:
    """Whether `value` holds items in an order, and is not text."""
    unordered = isinstance(value, str | bytes | Mapping | Set)
    return isinstance(value, Iterable) and not unordered and getattr(value, "ndim", 1) != 0


def _cells(X: Any, max_cells: int) -> Cells:
    if is_sparse(X):
        check_size(X.shape[0], X.shape[-1], max_cells)
        return np.asarray(X.toarray())
    if isinstance(X, np.ndarray) and hasattr(X, "mask") and np.ma.is_masked(X):
        raise InputError("X has masked cells, which are missing values: fill or remove them")
    if hasattr(X, "__array__"):
        cells = np.asarray(X)
        ragged = cells.dtype == object and cells.ndim == 1 and len(cells) and is_sequence(cells[0])
        if not ragged:
            return cells
    if not is_sequence(X):
        hint = ". To read a file, use certron.load" if isinstance(X, str) else ""
        raise InputError(f"{_SHAPE}, and it is {show(X)}{hint}")
    return _from_rows(list(X))


def _from_rows(rows: list[Any]) -> Cells:
    """NumPy would round a list such as [0.5, 2**60 + 1], so it only gets those that it cannot."""
    if not set(map(type, rows)) <= {list, tuple}:
        if not all(map(is_sequence, rows)):
            return objects(rows)
        kinds = {(row.dtype, row.shape) if isinstance(row, np.ndarray) else None for row in rows}
        if len(kinds) == 1 and None not in kinds:
            return np.array(rows)
        rows = [list(row) for row in rows]
    width = len(rows[0]) if rows else 0
    for i, row in enumerate(rows):
        if len(row) != width:
            raise InputError(
                f"row {i} of X has {plural(len(row), 'value')} and row 0 has {width}: "
                "give every row the same features"
            )
    if (types := set(map(type, chain.from_iterable(rows)))) <= {float, np.float64, int, bool}:
        with suppress(OverflowError):
            cells = np.array(rows, dtype=np.float64).reshape(len(rows), width)
            if int not in types or np.abs(cells).max() < 2**53:
                return cells
    return objects(chain.from_iterable(rows)).reshape(len(rows), width)


def _missing(i: int, j: int, cell: object, total: int) -> InputError:
    return InputError(
        f"row {i}, column {j} of X: {show(cell)} is a missing value, NaN or infinity "
        f"({plural(total, 'such cell')}). Fill in or remove those rows"
    )


def _from_objects(cells: Cells) -> Matrix:
    floats, exact = np.empty(cells.shape), {}
    for j, column in enumerate(cells.T):
        try:
            values, codes = factorize(column)
            found = [rational(_text(value)) for value in values]
        except InputError:
            raise _first_fault(cells) from None
        floats[:, j] = np.array(list(map(to_float, found)))[codes]
        if not all(map(is_plain, found)):
            exact[j] = objects(found)[codes]
    return DenseMatrix(floats, exact)


def _text(cell: object) -> object:
    return text_of(cell) if isinstance(cell, bytes) else cell


def _first_fault(cells: Cells) -> InputError:
    for (i, j), cell in np.ndenumerate(cells):
        try:
            rational(_text(cell))
        except InputError as error:
            if Notation().lacks(cell):
                return _missing(i, j, cell, sum(map(Notation().lacks, cells.flat)))
            hint = ". For categories, pass a data frame" if isinstance(cell, str) else ""
            return InputError(f"row {i}, column {j} of X: {error}{hint}")
    return InputError(_SHAPE)


def is_numeric(cells: Cells) -> bool:
    return cells.dtype.kind in "biuf" and cells.dtype.itemsize <= 8


def doubles(cells: Cells) -> Floats:
    """The nearest doubles, in C order. A narrow float means its shortest decimal."""
    refuse_flushed(cells)
    if cells.dtype.kind != "f" or cells.dtype.itemsize == 8:
        return np.ascontiguousarray(cells, dtype=np.float64)
    flat = cells.astype(cells.dtype.type, copy=False).ravel()  # in native byte order
    if cells.dtype.itemsize == 2:
        values, codes = np.unique(flat, return_inverse=True)
        result = np.array([float(np.format_float_scientific(value)) for value in values])[codes]
        return result.reshape(cells.shape)
    return widened(flat).reshape(cells.shape)


def wide_columns(cells: Cells) -> list[int]:
    """The columns with an integer that a double may not tell from its neighbours."""
    if cells.dtype.kind not in "iu" or cells.dtype.itemsize < 8 or not cells.size:
        return []
    if int(cells.min()) > -(2**53) and int(cells.max()) < 2**53:
        return []
    sizes = np.abs(np.array([cells.min(axis=0), cells.max(axis=0)], dtype=np.float64))
    return [int(j) for j in np.flatnonzero(sizes.max(axis=0) >= 2**53)]
