"""From what callers pass as X and y to a `Dataset`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from certron._kernel.gate import Question
from certron._support import InputError, Vector, plural
from certron._tables.matrix import DenseMatrix, Matrix, refuse_flushed
from certron._tables.sparse_matrix import SparseMatrix
from certron.data.dataset import Dataset
from certron.data.memory.arrays import array_matrix
from certron.data.memory.frames import frame_table, is_frame
from certron.data.memory.labels import label_classes, label_name, warn_if_reordered
from certron.data.names import numbered
from certron.data.reading import TableSpec, made_up_names
from certron.data.table.encode import (
    Encoded,
    encode_all,
    encode_like,
    labelled,
    sources,
)
from certron.data.table.labels import choose_positive
from certron.data.table.restore import dataset_table
from certron.verified.boundary.inputs import qvec


def as_dataset(X: Any, y: Any = None, positive: object = None) -> Dataset:
    refuse_second_labels(X, y)
    if isinstance(X, Dataset):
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


def refuse_second_labels(X: object, y: object) -> None:
    if isinstance(X, Dataset) and y is not None:
        raise InputError("a Dataset has its own labels: leave out y")


def names_for(matrix: Matrix) -> Sequence[str]:
    """The names of columns that came with none."""
    width = matrix.shape[1]
    is_sparse = isinstance(matrix, SparseMatrix)
    return numbered(range(1, width + 1)) if is_sparse else made_up_names(width)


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
            return DenseMatrix(np.empty((0, len(columns))))
        require_width(matrix.shape[1], len(columns))
        return matrix
    if not (spec.named and table.named):
        needed = sources(columns, levels)
        require_width(len(table.names), len(needed))
        table = replace(table, names=needed)
    return encode_like(table, columns, levels)


def require_width(found: int, wanted: int) -> None:
    if found != wanted:
        raise InputError(
            f"X has {plural(found, 'feature')} and the model has {wanted:,}: "
            "give the columns that it was fitted on"
        )


def given_weights(name: str, values: Iterable[object], question: Question) -> Vector:
    """The option `name` as exact weights for the question's rows."""
    width, bias = question.rows.width, question.bias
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
