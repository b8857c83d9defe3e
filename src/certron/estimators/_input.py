"""scikit-learn's conventions for X and y, without its conversion to doubles."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from certron._support import Indices, InputError, some
from certron.data.convert import label_classes
from certron.data.matrix import Matrix
from certron.data.memory.arrays import array_matrix
from certron.data.memory.frames import frame_table, is_frame
from certron.data.table.encode import encode_all


def features(estimator: BaseEstimator, X: Any, *, reset: bool) -> Matrix:
    """X, exactly. The estimator records its columns, or compares them with those it has."""
    if not is_frame(X):
        checked = check_array(
            np.array(X, dtype=object) if isinstance(X, list | tuple) else X,
            accept_sparse=True,
            dtype=None,
            ensure_all_finite=False,
            estimator=estimator,
        )
        X = X if isinstance(X, list | tuple | np.ma.MaskedArray) else checked
    validate_data(estimator, X, reset=reset, skip_check_array=True)
    try:
        if not is_frame(X):
            return array_matrix(X)
        encoded = encode_all(table := frame_table(X))
    except InputError:
        with suppress(ValueError, OverflowError):
            np.asarray(X, dtype=np.float64)  # a cell of the wrong type is a TypeError by convention
        raise
    if changed := [name for name in table.names if name not in encoded.columns]:
        raise InputError(
            f"X has categories or row names in {some(changed)}: encode or drop those columns "
            "first, for example with a ColumnTransformer and OneHotEncoder"
        )
    return encoded.matrix


def labels(
    estimator: BaseEstimator, y: Any, rows: int
) -> tuple[NDArray[Any], tuple[object, ...], Indices]:
    """The sorted classes, the same as a certificate names them, and each row's index."""
    if y is None:
        name = type(estimator).__name__
        raise InputError(f"{name} requires y to be passed, but the target y is None")
    if hasattr(y, "to_pylist"):  # NumPy would make up a label for an Arrow null
        label_classes(y, rows)
    y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
    if y.dtype != object:
        check_classification_targets(y)
    if len(y) != rows:
        raise InputError(f"X has {rows:,} rows and y has {len(y):,}: give one label for each row")
    try:
        classes, codes = np.unique(y, return_inverse=True)
    except TypeError:
        raise InputError("the labels in y cannot be sorted: give them all one type") from None
    if len(classes) < 2:
        raise InputError("y has only one class: add rows of a second class")
    grouped = label_classes(classes, len(classes))
    if grouped.merged:
        raise InputError(
            f"a certificate cannot tell {some(grouped.merged)} from another label in y: "
            "give each class one spelling, or rename the classes"
        )
    return classes, tuple(grouped.values[k] for k in grouped.codes), codes
