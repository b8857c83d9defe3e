"""AdaBoost's base learner, when it is the caller's own function."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from certron._design.rows import DenseRows
from certron._support import Bools, Floats, InputError, Vector, excerpt, rational
from certron.zero_one.learners.settings import WeightedLearner


def ask_learner(rows: DenseRows, learner: WeightedLearner, weights: Floats, kept: Bools) -> Vector:
    """The exact weights that it fits to the kept rows."""
    found = learner(rows.matrix.floats[kept], rows.labels[kept], weights)
    if getattr(found, "coef_", None) is not None:
        return _fitted_weights(found, rows)
    values = list(np.ravel(np.asarray(found, dtype=object)))
    if len(values) != rows.width:
        raise _unusable(found, rows)
    try:
        return tuple(map(rational, values))
    except InputError as error:
        raise InputError(f"the learner returned a bad weight: {error}") from None


def _fitted_weights(model: Any, rows: DenseRows) -> Vector:
    """As `certify` reads them. That takes only the table's width and classes, so two rows serve."""
    from certron.separation import certify

    blank = np.zeros((2, rows.matrix.shape[1]))
    classes = list(getattr(model, "classes_", ()))
    renamed = len(classes) == 2 and not set(classes) <= {-1, 0, 1}  # by the learner: keep its order
    labels = classes if renamed else [-1, 1]
    linear = model
    if not classes and getattr(model, "n_features_in_", None) == blank.shape[1]:
        # A regressor was fitted to +1 and -1, so 0 is its threshold. A link shows at the origin.
        linear = SimpleNamespace(coef_=model.coef_, intercept_=getattr(model, "intercept_", 0))
        if not np.allclose(model.predict(blank), linear.intercept_, atol=0):
            raise _unusable(model, rows, " (it does not predict by one threshold on a sum)")
    try:
        read = certify(blank, labels, model=linear, positive=labels[1], intercept=rows.intercept)
    except InputError as error:
        raise _unusable(model, rows, f" ({error})") from None
    return read.weights


def _unusable(found: object, rows: DenseRows, reason: str = "") -> InputError:
    wanted = "the bias first" if rows.intercept else "no bias, as intercept is False"
    return InputError(
        f"the learner returned {excerpt(repr(found))}: it must return {rows.width} weights, "
        f"with {wanted}, or a fitted linear model with as many{reason}"
    )
