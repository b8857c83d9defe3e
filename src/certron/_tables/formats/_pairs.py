"""The `Grid` of a format that gives a row as pairs of a column and a cell."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from certron._support import Floats, Indices
from certron._tables.arrow import TextCells, to_bytes
from certron._tables.cells import USUAL, Cells
from certron._tables.formats._texts import SIXTEEN_DIGITS, Texts, matching
from certron._tables.grid import Grid
from certron._tables.limits import check_size, stays_sparse
from certron._tables.matrix import DenseMatrix, Matrix
from certron._tables.names import by_number
from certron._tables.reading import Reading
from certron._tables.sparse_matrix import SparseMatrix, split_long


class ListedCells(NamedTuple):
    """The cells that a file lists, row by row. `values` has NaN for those yet to be read."""

    rows: Indices
    columns: Indices
    texts: Texts
    values: Floats


def keeps_pairs(shape: tuple[int, int], pairs: int, reading: Reading, max_cells: int) -> bool:
    """Whether the table stays sparse. It cannot, if the cells that are left out are missing."""
    if any(USUAL.number(marker) == 0 for marker in reading.missing or ()):
        check_size(*shape, max_cells)
        return False
    return stays_sparse(*shape, pairs, max_cells)


def pairs_grid(
    width: int,
    lines: Indices,
    pairs: ListedCells,
    reading: Reading,
    max_cells: int,
    *,
    sparse: bool,
    blanks: Mapping[int, str],
) -> Grid:
    """A cell that is not listed is 0, or in a sparse table what `blanks` has for its column."""
    rows, columns, texts, values = pairs
    order = np.argsort(columns, kind="stable")
    given, given_rows, given_columns = to_bytes(texts)[order], rows[order], columns[order]

    def cells(j: int) -> Cells:
        part = slice(*np.searchsorted(given_columns, [j, j + 1]))
        blank = np.array([blanks.get(j, "0").encode()])
        column = blank.astype(np.result_type(blank, given)).repeat(len(lines))
        column[given_rows[part]] = given[part]
        return column

    doubtful, shape = matching(texts, SIXTEEN_DIGITS), (len(lines), width)
    numbers: Matrix
    if sparse:
        long = np.zeros(len(values), object) if len(doubtful) else None
        if long is not None:
            exact = TextCells(texts, doubtful)
            values[doubtful], long[doubtful] = split_long(values[doubtful], exact)
        numbers = SparseMatrix.of_cells(shape, rows, columns, values, long, max_cells)
    else:
        floats = np.zeros(shape)
        floats[rows, columns] = values
        numbers = DenseMatrix(floats, {j: cells(j) for j in set(columns[doubtful].tolist())})
    return Grid(by_number(width), False, numbers, cells, "written", lines=lines, reading=reading)
