"""Numbers, text and containers as JSON. An object with methods of its own cannot cross."""

from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from numbers import Integral, Rational, Real
from typing import Any

from certron.verified.boundary.number import excerpt, rational
from certron.verified.gmp import mpq


class NotPlain(Exception):
    """A value that is not plain data."""


def encode(value: object) -> object:
    if value is None or isinstance(value, bool | str | float):
        return value
    if hasattr(value, "tolist"):  # NumPy's
        return encode(value.tolist())
    if isinstance(value, Integral):
        return ["int", hex(int(value))]  # Python limits the length of decimal text
    if isinstance(value, Rational | Decimal):
        exact = rational(value)
        return ["mpq", hex(exact.numerator), hex(exact.denominator)]
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Mapping):
        return ["dict", *map(encode, value.items())]
    if isinstance(value, frozenset):
        return ["frozenset", *map(encode, value)]
    if isinstance(value, Iterable) and not isinstance(value, Set | bytes):
        return ["tuple" if isinstance(value, tuple) else "list", *map(encode, value)]
    raise NotPlain(f"{excerpt(repr(value))} is not a number, text, list, tuple or dict")


def decode(data: object) -> Any:
    match data:
        case None | bool() | str() | float():
            return data
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["mpq", str(numerator), str(denominator)]:
            return mpq(int(numerator, 16), int(denominator, 16))
        case ["dict", *pairs]:
            return dict(map(decode, pairs))
        case ["tuple", *items]:
            return tuple(map(decode, items))
        case ["frozenset", *items]:
            return frozenset(map(decode, items))
        case ["list", *items]:
            return list(map(decode, items))
    raise NotPlain("the reply is garbled")
