"""Validation of the options that several of the library's functions take."""

from numbers import Integral

from certron._support import InputError
from certron.verified.number import excerpt


def require_count(name: str, value: object, least: int = 0) -> int:
    """The option `name` as an integer from `least` up. True and False are none."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(
            f"{name} is {excerpt(repr(value))}: give a whole number of at least {least}"
        )
    return int(value)
