"""The two ways to get a data set: read one, or generate one."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from certron._design.rows import DenseRows
from certron._support import InputError, mpq, option, require_count
from certron._tables.limits import check_size
from certron._tables.matrix import DenseMatrix
from certron._tables.sparse_matrix import SparseMatrix
from certron.data.dataset import Dataset
from certron.data.formats import APPLIES, read_table
from certron.data.formats.source import blaming, read_source
from certron.data.memory.arrays import array_cells, is_sequence, sparse_matrix
from certron.data.memory.frames import columns_table, frame_table, is_frame
from certron.data.names import numbered
from certron.data.reading import Options, Reading, Request, made_up_names
from certron.data.table.assemble import assemble
from certron.data.table.cells import Cells
from certron.data.table.table import Table


def load(
    path: str | os.PathLike[str] | Any,
    *,
    label: str | int | None = None,
    positive: object = None,
    drop: Sequence[str | int] | None = None,
    categorical: Sequence[str | int] | None = None,
    drop_missing: bool | None = None,
    missing: Sequence[str] | None = None,
    format: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    row_names: bool | None = None,
    skip_rows: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    max_cells: int | None = None,
) -> Dataset:
    """Read a labelled table exactly. What is left as None is guessed, and listed in `.notes`.

    >>> load("iris", positive="setosa")
    <Dataset: 150 rows, 4 features; 50 positive ('setosa'), 100 negative ('not setosa')>

    Args:
        path: A file, "-" for standard input, or "iris", "sonar", "ionosphere" or "breast".
            Or a data frame or array, with the labels among its columns.
        label: The label column, by name or by position from 1. The default is the last.
        positive: The class to set against the rest. The default is the later of two.
        drop: Columns to leave out.
        categorical: Columns to read as categories, whatever they hold.
        drop_missing: Leave out rows with a missing value, in place of an error.
        missing: The texts that mark a missing value, in place of "?", "NA" and the like.
        format: "delimited", "authors", "libsvm", "arff", "xlsx" or "parquet".
        separator: "comma", "semicolon", "tab", "bar", "blank", or a punctuation mark.
        decimal: "." or ",". The other one may then group thousands.
        header: Whether the first row names the columns.
        row_names: Whether the first column names the rows, and so is left out.
        skip_rows: The number of lines above the table.
        encoding: The text encoding, such as "utf-8" or "cp1252".
        sheet: The name of a workbook's sheet.
        max_cells: The most cells to accept, or non-zeros if sparse. The default is 500 million.

    Raises:
        InputError: The file cannot be read in one clear way. The message gives the next step.
    """
    given = locals()
    options = cast(Options, {name: given[name] for name in Options.__annotations__})
    request = Request.of(options, Reading())
    if is_frame(path) or is_sequence(path):
        return assemble(_memory_table(path, request), request, label, positive)
    source = read_source(path)
    with blaming(source.name):
        data = assemble(read_table(source, request), request, label, positive)
    return replace(data, notes=source.worth_saying(data.notes))


def _memory_table(X: Any, request: Request) -> Table:
    if misplaced := request.explicit & {"format", *APPLIES}:
        raise InputError(f"{option(min(misplaced))} applies only to a file: leave it out")
    if is_frame(X):
        return replace(frame_table(X), reading=request.reading)
    if (sparse := sparse_matrix(X, request.max_cells)) is not None and not request.reading.missing:
        return replace(_sparse_table(sparse), reading=request.reading)
    cells = array_cells(X, request.max_cells)
    return replace(columns_table(list(cells.T), len(cells), None), reading=request.reading)


def _sparse_table(matrix: SparseMatrix) -> Table:
    by_column, (rows, width) = matrix.transposed(), matrix.shape
    by_column.stored[~by_column.finite()] = np.nan

    def cells(j: int) -> Cells:
        column = by_column.take(np.array([j])).transposed().dense()
        return np.asarray(column.exact.get(0, column.floats[:, 0]))

    names = numbered(range(1, width + 1))
    return Table(names, False, np.empty((rows, 0)), cells, by_column=by_column)


def separable(rows: int, features: int, *, bound: int = 1000, seed: int = 0) -> Dataset:
    """Random rows of integers in [-bound, bound], labelled ±1 by a random hyperplane.

    The hyperplane's weights come from the same range. Rows that lie on it are drawn again, and so
    is the whole set if it has only one class. The same seed gives the same data. This follows
    section 7.2 of Murphy, Gray and Stewart (2017).

    >>> len(separable(100, 5, seed=1))
    100
    """
    rows, features = require_count("rows", rows, 2), require_count("features", features, 1)
    bound, seed = require_count("bound", bound, 1), require_count("seed", seed)
    if bound >= 2**53:
        raise InputError("bound is too large: give an integer below 2**53")
    check_size(rows, features)
    random = np.random.default_rng(seed)
    while True:
        weights = [mpq(int(w)) for w in random.integers(-bound, bound + 1, features + 1)]
        if not any(weights[1:]):
            continue
        cells, signs = np.empty((rows, features)), np.zeros(rows, dtype=np.int8)
        while len(todo := np.flatnonzero(signs == 0)):
            drawn = random.integers(-bound, bound + 1, (len(todo), features)).astype(np.float64)
            cells[todo] = drawn
            signs[todo] = DenseRows.unlabelled(DenseMatrix(drawn), True).signs(weights)
        if signs.min() < signs.max():
            codes, columns = (signs > 0).astype(np.intp), made_up_names(features)
            return Dataset(DenseMatrix(cells), codes, (-1, 1), positive=1, columns=columns)
