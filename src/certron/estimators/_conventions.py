"""scikit-learn's conventions for X, y and scores, kept without rounding the data or a sign."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from certron._cone.rows import SearchRows
from certron._design.families import Multiclass, Polynomial
from certron._design.rows import DenseRows
from certron._design.sparse_rows import table_rows
from certron._kernel.models import Linear
from certron._support import Bools, Floats, InputError, Vector, mpq, some
from certron._support.rationals import to_doubles, to_float, with_unit_slopes
from certron._tables.category import Category
from certron._tables.cells import as_levels
from certron._tables.frames import is_frame
from certron._tables.gaps import complete_rows
from certron._tables.matrix import Matrix
from certron._tables.memory import memory_table
from certron._tables.reading import Request
from certron._tables.spelling import level_name, match_levels
from certron.certificates.certificate import Certificate, classifier
from certron.certificates.decisions import tallies

_DOUBLE = np.finfo(np.float64)


def features(estimator: BaseEstimator, X: Any, *, reset: bool) -> Matrix:
    """X, exactly. The estimator records its columns, or compares them with those it has."""
    if not is_frame(X):
        cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
        checked = check_array(cells, True, dtype=None, ensure_all_finite=False, estimator=estimator)
        X = X if isinstance(X, list | tuple | np.ma.MaskedArray) else checked
    validate_data(estimator, X, reset=reset, skip_check_array=True)
    try:
        table = complete_rows(memory_table(X, {}, Request()), may_drop=False)
        texts = [
            j for j, column in table.others.items() if is_frame(X) and not column.holds_numbers
        ]
        if not (changed := [table.name(j) for j in sorted({*texts, *table.row_names})]):
            return table.matrix()
    except InputError:
        with suppress(ValueError, OverflowError):
            np.asarray(X, dtype=np.float64)  # a cell of the wrong type is a TypeError by convention
        raise
    raise InputError(
        f"X has categories or row names in {some(changed)}: encode or drop those columns "
        "first, for example with a ColumnTransformer and OneHotEncoder"
    )


def labels(
    estimator: BaseEstimator, y: Any, rows: int, known: Any = None
) -> tuple[NDArray[Any], Category]:
    """The classes as scikit-learn sorts them, and each row's among them."""
    if y is None:
        name = type(estimator).__name__
        raise InputError(f"{name} requires y to be passed, but the target y is None")
    if getattr(y, "null_count", False) and hasattr(y, "to_pylist"):  # NumPy would make up a label
        i = y.to_pylist().index(None)
        raise InputError(f"row {i} of y: None is a missing value. Label or remove those rows")
    y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
    if y.dtype != object:
        check_classification_targets(y)
    if len(y) != rows:
        raise InputError(f"X has {rows:,} rows and y has {len(y):,}: give one label for each row")
    try:
        classes, codes = np.unique(y, return_inverse=True)
        if known is not None:
            present, classes = classes, np.unique(known)
            codes = _positions(as_levels(present), as_levels(classes))[codes]
    except TypeError:
        raise InputError("the labels in y cannot be sorted: give them all one type") from None
    if len(classes) < 2:
        raise InputError("y has only one class: add rows of a second class")
    if len(set(map(level_name, values := as_levels(classes)))) < len(values):
        raise InputError("a certificate cannot tell two of the labels in y apart: rename one")
    return classes, Category(tuple(values), codes)


def _positions(labels: list[object], classes: list[object]) -> NDArray[Any]:
    found = match_levels(labels, classes, "exact")
    if unknown := [label for label, k in zip(labels, found, strict=True) if k is None]:
        raise InputError(
            f"the labels include {some(unknown)}, and the model's classes are {some(classes)}: "
            "spell the labels as in training, and leave out rows of other classes"
        )
    return np.array(found, np.intp)


def decision_scores(certificate: Certificate, matrix: Matrix, *, as_distance: bool) -> Floats:
    """Above 0 exactly where the model predicts the positive class, so a tie is just above it."""
    model, intercept = classifier(certificate), certificate.spec.intercept
    rows, family = table_rows(matrix, intercept), certificate.spec.family
    if isinstance(model, Linear) and isinstance(family, Multiclass):
        return _class_scores(family, model.weights, rows, matrix)
    if isinstance(model, Linear) and isinstance(family, Polynomial):
        exact = family.values(model.weights, DenseRows.unlabelled(matrix, intercept))
        positive, values = np.array([v >= 0 for v in exact]), np.array(list(map(to_float, exact)))
    elif isinstance(model, Linear):
        weights = with_unit_slopes(model.weights, intercept) if as_distance else model.weights
        positive = rows.signs(weights) >= 0
        values = _linear(weights if intercept else (mpq(0), *weights), matrix)
    else:
        tally, total = tallies(model, rows, np.ones(len(rows), np.bool_))
        positive, values = tally >= 0, (tally / max(1, total)).astype(np.float64)
    return _with_signs(values, positive)


def _with_signs(values: Floats, positive: Bools) -> Floats:
    sizes = np.clip(np.abs(values), _DOUBLE.tiny, _DOUBLE.max)
    return np.where(positive, sizes, -sizes)


def _class_scores(family: Multiclass, weights: Vector, rows: SearchRows, matrix: Matrix) -> Floats:
    """A score for each class, where the exact winner's is the highest, or for two their gap."""
    lead, winners = (mpq(0),) * (rows.width == matrix.shape[1]), family.winners(weights, rows)
    values = np.column_stack([_linear(lead + v, matrix) for v in family.split(weights)])
    values = np.clip(values, -_DOUBLE.max / 2, _DOUBLE.max / 2)
    if len(family.classes) == 2:
        return _with_signs(values[:, 1] - values[:, 0], winners == 1)
    close = np.flatnonzero(values.argmax(axis=1) != winners)
    values[close, winners[close]] = np.nextafter(values[close].max(axis=1), np.inf)
    return values


def _linear(weights: Vector, matrix: Matrix) -> Floats:
    """By floating point, except on rows where it would lose most digits to cancellation."""
    doubles, slopes = to_doubles(weights), weights[1:]
    with np.errstate(all="ignore"):
        values, sizes = matrix.sums_and_sizes(doubles[1:])
        values, sizes = values + doubles[0], sizes + abs(doubles[0])
        poor = np.flatnonzero(~(np.abs(values) > sizes * 2.0**-26))
    values[poor] = [to_float(weights[0] + matrix.product(i, slopes)) for i in poor.tolist()]
    return np.asarray(values, dtype=np.float64)
