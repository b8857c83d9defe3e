"""From what callers pass as X and y to a `Dataset`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from certron.data._dataset import Dataset
from certron.data._matrix import Matrix
from certron.data._reading import Reading
from certron.verified.number import rational


def as_matrix(X: Any) -> Matrix:
    if isinstance(X, np.ndarray) and X.dtype == np.float64:
        return Matrix(np.ascontiguousarray(X))
    rows = [[rational(x) for x in row] for row in X]
    return Matrix.from_rationals(rows, len(rows[0]))


def as_dataset(X: Any, y: Any = None, positive: object = None) -> Dataset:
    if isinstance(X, Dataset):
        return X if positive is None else replace(X, positive=positive)
    matrix = as_matrix(X)
    values, codes = np.unique(np.asarray(y), return_inverse=True)
    classes = tuple(values.tolist())
    if isinstance(positive, str):
        positive = {str(label): label for label in classes}[positive]
    columns = tuple(f"x{j + 1}" for j in range(matrix.shape[1]))
    return Dataset(matrix, codes, classes, classes[-1] if positive is None else positive, columns)


def as_features(X: Any, columns: Sequence[str], named: bool, reading: Reading) -> Matrix:
    """New rows for a model that was fitted on `columns`."""
    return X.matrix if isinstance(X, Dataset) else as_matrix(X)
