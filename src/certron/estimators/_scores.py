"""Scores as doubles whose signs are exact."""

from math import hypot

import numpy as np

from certron._kernel.models import Linear, Model
from certron._support import Floats, Vector, mpq
from certron._support.rationals import dot, largest_size, read_binary, scale_to_doubles, to_float
from certron.certificates.decisions import tallies
from certron.data.matrix import Matrix
from certron.data.rows import DenseRows

_DOUBLE = np.finfo(np.float64)


def scores(model: Model, matrix: Matrix, intercept: bool, *, as_distance: bool) -> Floats:
    """Above 0 exactly where the model predicts the positive class, so a tie is just above it."""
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
