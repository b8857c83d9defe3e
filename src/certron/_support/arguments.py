"""Validation of the options that several of the library's functions take."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np

from certron._support.arrays import Floats
from certron.verified.boundary.number import excerpt
from certron.verified.errors import InputError


def require_count(name: str, value: object, least: int = 0) -> int:
    """The option `name` as an integer from `least` up. True and False are none."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(
            f"{name} is {excerpt(repr(value))}: give a whole number of at least {least}"
        )
    return int(value)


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
