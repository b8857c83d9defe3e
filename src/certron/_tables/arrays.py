"""Lists, arrays and SciPy's sparse matrices as a `Grid`."""

from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from certron._support import InputError, plural, show
from certron._support.csr import make_csr
from certron._tables.cells import Cells, number_in, objects
from certron._tables.floats import doubles, is_numeric, wide_columns
from certron._tables.grid import Grid
from certron._tables.limits import MAX_CELLS, check_size, stays_sparse
from certron._tables.matrix import DenseMatrix
from certron._tables.names import by_number
from certron._tables.reading import Request
from certron._tables.scipy_input import compressed_rows, is_sparse
from certron._tables.sparse_matrix import SparseMatrix, split_long

_SHAPE = "X must be a table with one row of numbers for each example"


def array_grid(X: Any, request: Request) -> Grid:
    """A C-contiguous float64 array is used as it is, and never written."""
    zero_is_missing = any(number_in(marker) == 0 for marker in request.reading.missing or ())
    if not zero_is_missing and (sparse := sparse_matrix(X, request.max_cells)) is not None:
        return _sparse_grid(sparse)
    cells = array_cells(X, request.max_cells)
    numbers = DenseMatrix(np.broadcast_to(np.nan, cells.shape))
    grid = Grid(by_number(cells.shape[1]), False, numbers, cells.T.__getitem__, "listed")
    if not is_numeric(cells):
        return grid
    numbers = DenseMatrix(doubles(cells), {j: cells[:, j].copy() for j in wide_columns(cells)})
    probe = numbers.probe()  # if it is finite then so is every cell, and no flags are needed
    if not np.isfinite(probe).all() and not (is_finite := np.isfinite(numbers.floats)).all():
        return replace(grid, numbers=DenseMatrix(np.where(is_finite, numbers.floats, np.nan)))
    probed = probe.tobytes() if numbers.floats is cells else None
    return replace(grid, numbers=replace(numbers, probed=probed), is_complete=True)


def columns_grid(columns: Sequence[Cells], rows: int, names: tuple[str, ...] | None) -> Grid:
    """Typed columns, each an array of its own."""
    floats = np.empty((rows, len(columns)), order="F")
    for column, cells in zip(floats.T, columns, strict=True):  # each while it is in the cache
        column[:] = doubles(cells) if is_numeric(cells) else np.nan
        column[np.isinf(column)] = np.nan
    long = {j: cells for j, cells in enumerate(columns) if wide_columns(cells[:, None])}
    numbers = DenseMatrix(floats, long)
    return Grid(
        names or by_number(len(columns)), bool(names), numbers, columns.__getitem__, "typed"
    )


def _sparse_grid(matrix: SparseMatrix) -> Grid:
    by_column = cache(matrix.transposed)

    def cells(j: int) -> Cells:
        column = by_column().take(np.array([j])).transposed().dense()
        return np.asarray(column.exact.get(0, column.floats[:, 0]))

    return Grid(by_number(matrix.shape[1]), False, matrix, cells, "listed")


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
        raise InputError(f"{_SHAPE}, and it is {show(X)}")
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
