"""Lists, arrays and sparse matrices of numbers as a `Matrix`."""

import sys
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from certron._support import Floats, InputError
from certron._support.rationals import to_float
from certron._support.text import plural, show
from certron.data._cells import Cells, Notation, factorize, is_plain, objects, text_of
from certron.data._floats import doubles, is_numeric, wide_columns
from certron.data._limits import MAX_CELLS, check_size
from certron.data.matrix import Matrix
from certron.verified.number import rational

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
    cells = array_cells(X)
    if not is_numeric(cells):
        return _from_objects(cells)
    matrix = Matrix(doubles(cells), {j: cells[:, j].copy() for j in wide_columns(cells)})
    if cells.dtype.kind != "f":
        return matrix
    if not np.isfinite(probe := matrix.probe()).all():  # one pass, and no array of flags
        _require_finite(matrix.floats)
    return replace(matrix, probed=probe.tobytes() if matrix.floats is cells else None)


def is_sequence(value: object) -> bool:
    """Whether `value` holds items in an order, and is not text."""
    unordered = isinstance(value, str | bytes | Mapping | Set)
    return isinstance(value, Iterable) and not unordered and getattr(value, "ndim", 1) != 0


def _cells(X: Any, max_cells: int) -> Cells:
    sparse = sys.modules.get("scipy.sparse")  # whoever has a sparse matrix has imported it
    if sparse is not None and sparse.issparse(X):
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
        if len({getattr(row, "dtype", None) for row in rows}) == 1 and _all_arrays(rows):
            return np.array(rows)
        rows = [list(row) for row in rows]
    width = len(rows[0]) if rows else 0
    for i, row in enumerate(rows):
        if len(row) != width:
            raise InputError(
                f"row {i} of X has {plural(len(row), 'value')} and row 0 has {width}: "
                "give every row the same features"
            )
    kinds = set(map(type, chain.from_iterable(rows)))
    if kinds <= {float, np.float64, int, bool}:
        with suppress(OverflowError):
            cells = np.array(rows, dtype=np.float64).reshape(len(rows), width)
            if int not in kinds or np.abs(cells).max() < 2**53:
                return cells
    return objects(chain.from_iterable(rows)).reshape(len(rows), width)


def _all_arrays(rows: list[Any]) -> bool:
    return all(isinstance(row, np.ndarray) and row.shape == rows[0].shape for row in rows)


def _require_finite(floats: Floats) -> None:
    if len(bad := np.flatnonzero(~np.isfinite(floats))):
        i, j = divmod(int(bad[0]), floats.shape[1])
        raise _missing(i, j, floats[i, j], len(bad))


def _missing(i: int, j: int, cell: object, total: int) -> InputError:
    return InputError(
        f"row {i}, column {j} of X: {show(cell)} is a missing value, NaN or infinity "
        f"({plural(total, 'such cell')}). Fill in or remove those rows"
    )


def _from_objects(cells: Cells) -> Matrix:
    floats = np.empty(cells.shape)
    exact = {}
    for j, column in enumerate(cells.T):
        try:
            values, codes = factorize(column)
            found = [rational(_text(value)) for value in values]
        except InputError:
            raise _first_fault(cells) from None
        floats[:, j] = np.array(list(map(to_float, found)))[codes]
        if not all(map(is_plain, found)):
            exact[j] = objects(found)[codes]
    return Matrix(floats, exact)


def _text(cell: object) -> object:
    return text_of(cell) if isinstance(cell, bytes) else cell


def _first_fault(cells: Cells) -> InputError:
    for (i, j), cell in np.ndenumerate(cells):
        try:
            rational(_text(cell))
        except InputError as error:
            if _is_missing(cell):
                return _missing(i, j, cell, sum(map(_is_missing, cells.flat)))
            hint = ". For categories, pass a data frame" if isinstance(cell, str) else ""
            return InputError(f"row {i}, column {j} of X: {error}{hint}")
    return InputError(_SHAPE)


def _is_missing(cell: object) -> bool:
    with suppress(InputError):
        return Notation().meaning(cell) is None
    return False
