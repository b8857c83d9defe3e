"""From what callers pass as X and y to a `Dataset`."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from traceback import walk_stack
from typing import Any

import numpy as np

from certron._kernel.gate import Question
from certron._support import InputError, Vector, plural, show
from certron.data.dataset import Dataset
from certron.data.matrix import Matrix, refuse_flushed
from certron.data.memory.arrays import array_matrix, is_sequence
from certron.data.memory.frames import frame_table, is_frame
from certron.data.names import numbered
from certron.data.reading import TableSpec, made_up_names
from certron.data.rows import DenseRows
from certron.data.sparse_matrix import SparseMatrix
from certron.data.table.cells import Cells, Notation, factorize, objects
from certron.data.table.encode import (
    Encoded,
    encode_all,
    encode_like,
    indicator_name,
    labelled,
    level_codes,
    sources,
)
from certron.data.table.labels import Classes, choose_positive, into_classes
from certron.data.table.table import Table
from certron.verified.boundary import qvec


def as_dataset(X: Any, y: Any = None, positive: object = None) -> Dataset:
    if isinstance(X, Dataset):
        if y is not None:
            raise InputError("a Dataset has its own labels: leave out y")
        if positive is None:
            return X
        return replace(X, positive=choose_positive(X.classes, positive, None))
    table = frame_table(X) if is_frame(X) else None
    if table is None:
        matrix = array_matrix(X)
        features = Encoded(matrix, names_for(matrix))
    else:
        features = encode_all(table)
    classes = label_classes(y, features.matrix.shape[0])
    warn_if_reordered(X, y)
    positive = choose_positive(classes.values, positive, None)
    named = table is not None and table.named
    return labelled(features, classes, label_name(y), positive=positive, named=named)


def names_for(matrix: Matrix) -> Sequence[str]:
    """The names of columns that came with none."""
    width = matrix.shape[1]
    return (
        numbered(range(1, width + 1)) if isinstance(matrix, SparseMatrix) else made_up_names(width)
    )


def as_features(X: Any, spec: TableSpec) -> Matrix:
    """New rows for a model that was fitted under `spec`: by name if both sides have names."""
    columns, levels = spec.columns, spec.reading.levels
    if isinstance(X, Dataset):
        refuse_flushed(X.matrix.stored)
        if (X.columns, X.reading.levels) == (columns, levels):
            return X.matrix
        table = dataset_table(X)
    elif is_frame(X):
        table = frame_table(X)
    else:
        matrix = array_matrix(X)
        if matrix.shape == (0, 0):
            return Matrix(np.empty((0, len(columns))))
        _require_width(matrix.shape[1], len(columns))
        return matrix
    if not (spec.named and table.named):
        needed = sources(columns, levels)
        _require_width(len(table.names), len(needed))
        table = replace(table, names=needed)
    return encode_like(table, columns, levels)


def _require_width(found: int, wanted: int) -> None:
    if found != wanted:
        raise InputError(
            f"X has {plural(found, 'feature')} and the model has {wanted:,}: "
            "give the columns that it was fitted on"
        )


def dataset_table(data: Dataset) -> Table:
    """A Dataset with its categories restored, as a model may have other levels for them."""
    if isinstance(data.matrix, SparseMatrix):
        return _sparse_dataset_table(data, data.matrix)
    position = {name: j for j, name in enumerate(data.columns)}
    levels = dict(data.reading.levels)
    names = tuple(dict.fromkeys([*sources(data.columns, data.reading.levels), *levels]))
    floats = np.full((len(data), len(names)), np.nan)
    for k, name in enumerate(names):
        if name not in levels and position[name] not in data.matrix.exact:
            floats[:, k] = data.matrix.floats[:, position[name]]

    def cells(k: int) -> Cells:
        name = names[k]
        if name not in levels:
            j = position[name]
            return objects(data.matrix.column(j)) if j in data.matrix.exact else floats[:, k]
        indicators = [position[indicator_name(name, level)] for level in levels[name][1:]]
        return objects(levels[name])[level_codes(data.matrix, indicators)]

    return Table(names, data.named, floats, cells)


def _sparse_dataset_table(data: Dataset, matrix: SparseMatrix) -> Table:
    levels, by_column = dict(data.reading.levels), matrix.transposed()
    position = {name: j for j, name in enumerate(data.columns if levels else ())}
    names, places = data.columns, np.arange(len(data.columns))
    if levels:
        names = tuple(dict.fromkeys([*sources(data.columns, data.reading.levels), *levels]))
        places = np.array([-1 if name in levels else position[name] for name in names], np.intp)

    def cells(k: int) -> Cells:
        if (name := names[k]) not in levels:
            return objects(by_column.row(int(places[k])))
        indicators = [position[indicator_name(name, level)] for level in levels[name][1:]]
        found, codes = (
            by_column.take(np.array(indicators, np.intp)).entries,
            np.zeros(len(data), int),
        )
        codes[found.columns] = found.rows() + 1
        return objects(levels[name])[codes]

    numeric = by_column.take(places[places >= 0])
    listed = np.flatnonzero(places >= 0)[numeric.entries.rows()], numeric.entries.columns
    stored = SparseMatrix.of_cells((len(names), len(data)), *listed, numeric.stored, numeric.long)
    texts = frozenset(np.flatnonzero(places < 0).tolist())
    return Table(names, data.named, np.empty((len(data), 0)), cells, texts=texts, by_column=stored)


def warn_if_reordered(X: Any, y: Any) -> None:
    rows: Any = getattr(X, "index", None)
    is_pandas = hasattr(rows, "equals") and hasattr(getattr(y, "index", None), "equals")
    if is_pandas and not rows.equals(y.index) and set(rows) == set(y.index):
        found = "X and y have the same index in another order, and are paired by position"
        modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
        own = sum(1 for _ in takewhile(lambda name: name.startswith("certron."), modules))
        warnings.warn(f"{found}: to pair them by index, pass y.loc[X.index]", stacklevel=own + 1)


def label_name(y: object) -> str:
    """The name of a Series, or else "y"."""
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else "y"


def label_classes(y: Any, rows: int) -> Classes:
    if y is None:
        raise InputError("y is missing: give one label for each row of X, or a Dataset as X")
    cells = label_cells(y)
    if len(cells) != rows:
        raise InputError(
            f"X has {plural(rows, 'row')} and y has {plural(len(cells), 'label')}: "
            "give one label for each row"
        )
    if not rows:
        raise InputError("X has no rows: give at least one row of each class")
    values, codes = factorize(cells)
    values = [v.item() if isinstance(v, np.number | np.bool_ | np.str_) else v for v in values]
    meanings = list(map(Notation().meaning, values))
    if None in meanings:
        where = np.flatnonzero(np.array([meaning is None for meaning in meanings])[codes])
        raise InputError(
            f"row {where[0]} of y: {show(cells[where[0]])} is a missing value, NaN or infinity "
            f"({plural(len(where), 'such label')}). Label or remove those rows"
        )
    return into_classes(values, meanings, codes)


def label_cells(y: Any) -> Cells:
    if hasattr(y, "mask") and isinstance(y, np.ndarray) and np.ma.is_masked(y):
        raise InputError("y has masked labels, which are missing values: remove those rows")
    if is_frame(y) and (table := frame_table(y)) and len(table.names) == 1:
        return table.cells(0)
    if hasattr(y, "to_pylist") and getattr(y, "null_count", False):  # NumPy would make up a label
        return objects(y.to_pylist())
    if hasattr(y, "__array__"):
        cells: Cells = np.asarray(y)
    elif is_sequence(y):
        cells = objects(y)
        if len(cells) and all(isinstance(cell, list) and len(cell) == 1 for cell in cells):
            cells = objects(cell[0] for cell in cells)
    else:
        raise InputError(f"y must hold one label for each row, and it is {show(y)}")
    if cells.ndim == 2 and cells.shape[1] == 1:
        return cells[:, 0]
    if cells.ndim != 1:
        raise InputError(f"y must hold one label for each row, and its shape is {cells.shape}")
    return cells


def given_weights(name: str, values: Iterable[object], rows: DenseRows | Question) -> Vector:
    """The option `name` as exact weights for a table's rows, or for those of its question."""
    width, bias = (
        (rows.rows.width, rows.bias) if isinstance(rows, Question) else (rows.width, rows.intercept)
    )
    try:
        weights = qvec(values)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if len(weights) != width:
        raise InputError(
            f"{name} has length {len(weights)}: give {plural(width, 'number')}, "
            f"{'the bias and then ' * bias}one for each column"
        )
    return weights
