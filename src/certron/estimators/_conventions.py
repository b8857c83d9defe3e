"""scikit-learn's conventions for X, y and scores, kept without rounding the data or a sign."""

from contextlib import suppress
from math import hypot
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from certron._kernel.models import Linear
from certron._support import Floats, Indices, InputError, Vector, mpq, some
from certron._support.rationals import dot, largest_size, read_binary, scale_to_doubles, to_float
from certron.certificates.certificate import Certificate, classifier
from certron.certificates.decisions import tallies
from certron.data.convert import label_classes
from certron.data.matrix import Matrix
from certron.data.memory.arrays import array_matrix
from certron.data.memory.frames import frame_table, is_frame
from certron.data.rows import DenseRows
from certron.data.table.encode import encode_all

_DOUBLE = np.finfo(np.float64)


def features(estimator: BaseEstimator, X: Any, *, reset: bool) -> Matrix:
    """X, exactly. The estimator records its columns, or compares them with those it has."""
    if not is_frame(X):
        cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
        checked = check_array(cells, True, dtype=None, ensure_all_finite=False, estimator=estimator)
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
    if getattr(y, "null_count", False) and hasattr(y, "to_pylist"):  # NumPy would make up a label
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


def scores(certificate: Certificate, matrix: Matrix, *, as_distance: bool) -> Floats:
    """Above 0 exactly where the model predicts the positive class, so a tie is just above it."""
    model, intercept = classifier(certificate), certificate.subject.intercept
    rows = DenseRows.unlabelled(matrix, intercept)
    if isinstance(model, Linear):
        weights = _unit(model.weights, intercept) if as_distance else model.weights
        positive = rows.signs(weights) >= 0
        values = _linear(weights if intercept else (mpq(0), *weights), matrix)
    else:
        tally, total = tallies(model, rows, rows.positive)
        positive, values = tally >= 0, (tally / max(1, total)).astype(np.float64)
    sizes = np.clip(np.abs(values), _DOUBLE.tiny, _DOUBLE.max)
    return np.where(positive, sizes, -sizes)


def _unit(weights: Vector, intercept: bool) -> Vector:
    """A positive multiple whose slopes have a length of about 1."""
    if not (largest := largest_size(weights[intercept:])):
        return weights
    length = hypot(*scale_to_doubles(weights[intercept:]).tolist())
    return tuple(w / largest / read_binary(length) for w in weights)


def _linear(weights: Vector, matrix: Matrix) -> Floats:
    """By floating point, except on rows where it would lose most digits to cancellation."""
    doubles = np.array([to_float(w) for w in weights])
    with np.errstate(all="ignore"):
        values = matrix.floats @ doubles[1:] + doubles[0]
        sizes = np.abs(matrix.floats) @ np.abs(doubles[1:]) + abs(doubles[0])
        poor = np.flatnonzero(~(np.abs(values) > sizes * 2.0**-26))
    values[poor] = [to_float(weights[0] + dot(weights[1:], matrix.row(i))) for i in poor.tolist()]
    return np.asarray(values, dtype=np.float64)
