"""Exact values as short text for people."""

from collections.abc import Iterable, Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from itertools import islice

from certron.verified.gmp import mpq

_LONGEST = 24  # characters; a longer number is rounded, and marked so


def number(value: mpq, longest_fraction: int = _LONGEST) -> str:
    """A decimal or a fraction if one is short, or else six digits after a `~`."""
    top, bottom = value.numerator, value.denominator
    if max(top.bit_length(), bottom.bit_length()) <= 4 * _LONGEST:
        text, longest = str(value), longest_fraction
        if 10**_LONGEST % bottom == 0:
            text = f"{Context(prec=4 * _LONGEST).divide(int(top), int(bottom)):f}"
            longest = _LONGEST
        if len(text) <= longest:
            return text
    context = Context(prec=6, Emax=MAX_EMAX, Emin=MIN_EMIN)
    rounded = context.divide(Decimal(str(top)), Decimal(str(bottom)))
    return f"~{rounded:g}"


def listing(items: Iterable[str], count: int, most: int = 8) -> str:
    """The first few of `count` items, and how many more there are."""
    shown = ", ".join(islice(items, most))
    return shown if count <= most else f"{shown}, ... ({count - most:,} more)"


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
