"""Validation of the options that several of the library's functions take."""

from collections.abc import Iterable
from numbers import Integral

from certron.data._examples import Examples
from certron.data._matrix import Vector
from certron.data._messages import plural
from certron.verified.boundary import qvec
from certron.verified.errors import InputError


def is_count(value: object, least: int = 0) -> bool:
    """Whether `value` is an integer from `least` up. True and False are not."""
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def require_count(name: str, value: object, least: int = 0) -> None:
    if not is_count(value, least):
        raise InputError(f"{name} is {value!r}: give a whole number of at least {least}")


def given_weights(name: str, values: Iterable[object], rows: Examples) -> Vector:
    """The option `name` as exact weights for `rows`."""
    try:
        weights = qvec(values)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if len(weights) != rows.width:
        raise InputError(
            f"{name} has length {len(weights)}: give {plural(rows.width, 'number')}, "
            f"{'the bias and then ' * rows.intercept}one for each column"
        )
    return weights
