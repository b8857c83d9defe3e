"""Checks on what callers, and their own learners, hand to the learners."""

from collections.abc import Iterator

import numpy as np

from certron.data._examples import Examples
from certron.data._matrix import Floats, Vector
from certron.verified.errors import InputError
from certron.verified.number import excerpt, rational


def given_example_weights(example_weights: object, count: int) -> Floats:
    if example_weights is None:
        return np.ones(count)
    if isinstance(example_weights, Iterator):
        example_weights = list(example_weights)
    try:
        weights = np.array(example_weights, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"example_weights must be numbers, one for each row: {error}") from None
    if weights.shape != (count,):
        raise InputError(
            f"example_weights has shape {weights.shape} and the data has {count:,} rows: "
            "give one weight for each row"
        )
    if len(bad := np.flatnonzero(~((weights >= 0) & (weights < 1e290)))):
        raise InputError(
            f"example_weights[{bad[0]}] is {weights[bad[0]]}: give a number from 0 up to 1e290"
        )
    if not weights.any():
        raise InputError("example_weights are all zero: give some row a weight above zero")
    return weights


def learned_weights(found: object, rows: Examples) -> Vector:
    """The exact weights in what a caller's learner returned."""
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
