"""The `Table` of a format that gives a row as pairs of a column and a cell."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from certron._support import Floats, Indices, to_float
from certron._tables.arrow import TextCells, to_bytes
from certron._tables.limits import check_size, stays_sparse
from certron._tables.sparse_matrix import SparseMatrix, split_long
from certron.data.formats._texts import SIXTEEN_DIGITS, Texts, matching
from certron.data.reading import Reading
from certron.data.table.cells import USUAL, Cells
from certron.data.table.table import Table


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


def pairs_table(
    names: Sequence[str],
    lines: Indices,
    pairs: ListedCells,
    reading: Reading,
    *,
    sparse: bool,
    blanks: Mapping[int, str],
) -> Table:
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

    doubtful = matching(texts, SIXTEEN_DIGITS)
    if not sparse:
        floats = np.zeros((len(lines), len(names)))
        floats[rows, columns] = values
        exact = {j: cells(j) for j in set(columns[doubtful].tolist())}
        return Table(names, False, floats, cells, exact, lines=lines, reading=reading)
    markers = [to_float(n) for n in map(USUAL.number, reading.missing or ()) if n is not None]
    values, long = np.where(np.isin(values, markers), np.nan, values), None
    if len(doubtful):
        long = np.zeros(len(values), object)
        values[doubtful], long[doubtful] = split_long(values[doubtful], TextCells(texts, doubtful))
    stored = SparseMatrix.of_cells((len(names), len(lines)), columns, rows, values, long)
    none = np.empty((len(lines), 0))
    return Table(names, False, none, cells, lines=lines, reading=reading, by_column=stored)
