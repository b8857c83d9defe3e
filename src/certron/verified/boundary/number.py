"""The rules for one number. Part of the trusted boundary: not translated to Coq."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from struct import pack
from sys import float_info, modules
from typing import Any

from certron.verified.errors import InputError
from certron.verified.gmp import mpq, mpz

MAX_CHARACTERS = 4000
MAX_EXPONENT = 4000
FLUSHED = (
    "a number is so near 0 that this process would take it for 0, as a library has set the "
    "processor to flush subnormal numbers: rescale the column, or leave that library out"
)
_LEAST_NORMAL = float_info.min

# gmpy2's own parser reads "1 2" as 12 and aborts on a huge exponent, so it only sees digits.
DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")
FRACTION = re.compile(r"(?:([+-]?[0-9]+)|\(([+-]?[0-9]+)\)) *[/%] *([0-9]+)")


def rational(value: object) -> mpq:
    """The exact meaning of a number, or of a number written as text.

    Text is read digit for digit, and a float as the digits that `repr` prints.

    >>> rational("0.1"), rational(0.1), rational("-3 % 7")
    (mpq(1,10), mpq(1,10), mpq(-3,7))
    """
    if isinstance(value, mpq):
        return value
    if isinstance(value, float):
        if abs(value) < _LEAST_NORMAL and flushes_to_zero() and pack("d", abs(value)) != bytes(8):
            raise InputError(FLUSHED)
        text = float.__repr__(value)
        return _parse(text) if "e" in text or "n" in text else mpq(text)
    if isinstance(value, str):
        return _parse(value)
    if isinstance(value, Integral):
        return mpq(int(value))
    if isinstance(value, Rational):
        return mpq(int(value.numerator), int(value.denominator))
    if isinstance(value, Real) and hasattr(value, "dtype"):  # its `str` obeys NumPy's print options
        return _parse(modules["numpy"].format_float_scientific(value))
    if isinstance(value, Real | Decimal):
        return _parse(str(value))
    if getattr(value, "dtype", None) == "bool" and getattr(value, "shape", None) == ():
        return mpq(int(bool(value)))
    raise InputError(
        f"{excerpt(repr(value))} is not a number: "
        "give an int, float, Fraction, Decimal, or text such as '0.1' or '-3/7'"
    )


def flushes_to_zero() -> bool:
    """Whether the processor drops subnormal numbers. Code built with fast-math can set it so."""
    return _LEAST_NORMAL / 2 * 2 != _LEAST_NORMAL


def excerpt(text: str, limit: int = 60) -> str:
    """`text`, cut in the middle if it is too long for a message."""
    return text if len(text) <= limit else f"{text[: limit - 20]}...{text[-17:]}"


def _parse(text: str) -> mpq:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{excerpt(text)!r} has {len(text):,} characters and the limit is "
            f"{MAX_CHARACTERS:,}: round the number"
        )
    text = text.strip()
    if decimal := DECIMAL.fullmatch(text):
        sign, whole, places, exponent = decimal.groups("")
        power = int(exponent or 0)
        if abs(power) > MAX_EXPONENT:
            raise InputError(
                f"the exponent of {excerpt(text)!r} is beyond ±{MAX_EXPONENT:,}: rescale the column"
            )
        return mpz(sign + whole + places) * mpq(10) ** (power - len(places))
    if fraction := FRACTION.fullmatch(text):
        bare, bracketed, denominator = fraction.groups("")
        if not mpz(denominator):
            raise InputError(f"{excerpt(text)!r} divides by zero: correct the denominator")
        return mpq(mpz(bare or bracketed), mpz(denominator))
    raise InputError(
        f"{excerpt(text)!r} is not a finite number: write it like 12, -0.5, 1e-9 or 3/7"
    )


def as_fractions(value: Any) -> Any:
    """The same numbers, tuples and lists with Python's own `Fraction` for each rational."""
    if isinstance(value, tuple | list):
        return type(value)(map(as_fractions, value))
    if isinstance(value, mpq):
        return Fraction(int(value.numerator), int(value.denominator))
    return value
