"""Exact values as short text for people."""

from collections.abc import Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, Inexact

from certron._support.text import listing
from certron.verified.gmp import mpq

_LONGEST = 24  # characters; a longer number is rounded, and marked so


def number(value: mpq, longest_fraction: int = _LONGEST) -> str:
    """A decimal or a fraction if one is short, or else six digits after a `~`."""
    top, bottom = value.numerator, value.denominator
    if max(top.bit_length(), bottom.bit_length()) <= 4 * _LONGEST:
        text, longest = str(value), longest_fraction
        if 10**_LONGEST % bottom == 0:
            text = f"{_decimal(value, 4 * _LONGEST)[0]:f}"
            longest = _LONGEST
        if len(text) <= longest:
            return text
    return f"~{_decimal(value, 6)[0]:g}"


def describe(value: object) -> str:
    """A field of a result, in one line."""
    if isinstance(value, mpq):
        return number(value)
    if isinstance(value, tuple):
        return f"({listing(map(describe, value), len(value))}{',' * (len(value) == 1)})"
    if isinstance(value, Mapping):
        pairs = (f"{key}: {describe(item)}" for key, item in value.items())
        return f"{{{listing(pairs, len(value))}}}"
    if isinstance(value, int) and value.bit_length() > 64:
        return number(mpq(value))
    return repr(value)


def about(value: mpq) -> str:
    """`= 0.5` or `≈ 0.3333`, whichever is true, for a number of any size."""
    if value.denominator == 1 and abs(value) < 10**12:
        return f"= {int(value):,}"
    short, is_exact = _decimal(value, 4, trim=True)
    return f"{'=' if is_exact else '≈'} {short:{',f' if -5 < short.adjusted() < 9 else 'e'}}"


def in_full(value: mpq) -> str:
    """A decimal if the number has one, and otherwise a fraction."""
    decimal, is_exact = _decimal(value, len(str(value)) + value.denominator.bit_length(), trim=True)
    if not is_exact:
        return str(value)
    plain, scientific = f"{decimal:f}", f"{decimal:e}"
    return plain if len(plain) < len(scientific) + 12 else scientific


def _decimal(value: mpq, digits: int, *, trim: bool = False) -> tuple[Decimal, bool]:
    """The value to so many digits, and whether that is exact. `trim` drops zeros at the end."""
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    quotient = context.divide(Decimal(str(value.numerator)), Decimal(str(value.denominator)))
    return quotient.normalize(context) if trim else quotient, not context.flags[Inexact]
