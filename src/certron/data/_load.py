"""The two ways to get a data set: read one, or generate one."""

import os
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from certron._design.dataset import Dataset
from certron._design.outcome import Asked
from certron._design.reading import as_input, read_in_memory
from certron._design.rows import DenseRows
from certron._support import InputError, mpq, require_count
from certron._tables.category import Category
from certron._tables.files import read_file
from certron._tables.limits import check_size
from certron._tables.matrix import DenseMatrix
from certron._tables.names import by_number
from certron._tables.reading import Options


def load(
    path: str | os.PathLike[str] | Any,
    *,
    label: str | int | None = None,
    positive: object = None,
    drop: Sequence[str | int] | None = None,
    categorical: Sequence[str | int] | None = None,
    drop_missing: bool | None = None,
    missing: Sequence[str] | None = None,
    spelling: str | None = None,
    format: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    all_digits: bool | None = None,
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
        spelling: "exact" keeps apart all values that are spelt differently, and "loose" takes
            those that differ in case, blanks or digits for one.
        format: "delimited", "authors", "libsvm", "arff", "xlsx", "parquet", "stata", "spss"
            or "sas".
        separator: "comma", "semicolon", "tab", "bar", "blank", or a punctuation mark.
        decimal: "." or ",". The other one may then group thousands.
        all_digits: Count the digits with which `numpy.savetxt` pads a number such as 0.1.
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
    table = read_file(path) if isinstance(path, str | os.PathLike) else path
    found = as_input(table, None, {}, options).with_label(label)
    return read_in_memory(found, Asked(positive=positive), guesses_label=True)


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
            labels = Category((-1, 1), (signs > 0).astype(np.intp), is_ordered=True)
            return Dataset.of_matrix(DenseMatrix(cells), labels, 1, by_number(features))
