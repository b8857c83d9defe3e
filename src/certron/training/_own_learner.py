"""AdaBoost's base learner, when it is the caller's own function."""

import numpy as np

from certron._support import Bools, Floats, InputError, Vector, excerpt, rational
from certron.data.rows import DenseRows
from certron.zero_one.learners.settings import WeightedLearner


def ask_learner(rows: DenseRows, learner: WeightedLearner, weights: Floats, kept: Bools) -> Vector:
    """The exact weights that it fits to the kept rows."""
    found = learner(rows.matrix.floats[kept], rows.labels[kept], weights)
    slopes, bias = getattr(found, "coef_", None), getattr(found, "intercept_", 0)
    if slopes is None:
        values = list(np.ravel(np.asarray(found, dtype=object)))
    else:
        values = [*np.ravel(bias)[: rows.intercept or int(np.any(bias))], *np.ravel(slopes)]
    if len(values) != rows.width:
        wanted = "the bias first" if rows.intercept else "no bias, as intercept is False"
        raise InputError(
            f"the learner returned {excerpt(repr(found))}: it must return {rows.width} weights, "
            f"with {wanted}, or a fitted linear model with as many"
        )
    try:
        return tuple(map(rational, values))
    except InputError as error:
        raise InputError(f"the learner returned a bad weight: {error}") from None
