"""Vectors of rationals, and the ways between rationals and doubles."""

from collections.abc import Collection, Iterable, Sequence
from itertools import starmap
from math import floor, hypot, lcm, log10
from operator import mul

import numpy as np

from certron._support.arrays import Floats
from certron._support.wide import WIDE, distinct_objects
from certron.verified.errors import InputError
from certron.verified.gmp import gcd, mpq
from certron.verified.shapes import Vector

MAX_BITS = 2**31  # of all the numerators over one denominator


def dot(u: Iterable[mpq], v: Iterable[mpq]) -> mpq:
    return sum(starmap(mul, zip(u, v, strict=True)), mpq(0))


def bounded_denominator(values: Collection[mpq]) -> int:
    """The least common denominator. One that would exhaust memory is refused."""
    common = 1
    for denominator in {value.denominator for value in values}:
        common = lcm(common, denominator)
        if common.bit_length() * len(values) > MAX_BITS:
            raise InputError(
                f"{len(values):,} numbers would take over 256 MB on a common denominator: "
                "round them, or give them fewer different denominators"
            )
    return common


def over_one_denominator(values: Collection[mpq]) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that denominator."""
    common = bounded_denominator(values)
    return [int(value.numerator * (common // value.denominator)) for value in values], common


def primitive(values: Sequence[mpq]) -> Vector:
    """The positive multiple whose entries are integers without a common factor."""
    numerators, _ = over_one_denominator(values)
    factor = gcd(*numerators) or 1
    return tuple(mpq(n // factor) for n in numerators)


def to_float(value: mpq) -> float:
    """The nearest double, or an infinity beyond the doubles' range."""
    try:
        return int(value.numerator) / int(value.denominator)
    except OverflowError:
        return np.inf if value > 0 else -np.inf


def to_doubles(vector: Sequence[mpq]) -> Floats:
    """Each entry by `to_float`."""
    values, codes = distinct_objects(vector)
    return np.array(list(map(to_float, values)))[codes]


def read_binary(double: float) -> mpq:
    """The value that the processor holds, which is not the decimal that a cell would mean."""
    return mpq(*double.as_integer_ratio())


def scale_to_doubles(vector: Sequence[mpq]) -> Floats:
    """A vector of any size as doubles, divided by the size of its largest entry."""
    values, codes = distinct_objects(vector) if len(vector) > WIDE else (vector, slice(None))
    above, below = (largest := largest_size(values) or mpq(1)).numerator, largest.denominator
    quotients = [int(x.numerator * below) / int(x.denominator * above) for x in values]
    return np.array(quotients)[codes]


def with_unit_slopes(weights: Vector, intercept: bool) -> Vector:
    """A positive multiple whose slopes have a length of about 1."""
    if not (largest := largest_size(weights[intercept:])):
        return weights
    length = hypot(*scale_to_doubles(weights[intercept:]).tolist())
    unit = largest * read_binary(length)
    return tuple(w and w / unit for w in weights)


def largest_size(vector: Iterable[mpq]) -> mpq:
    return max(map(abs, vector), default=mpq(0))


def log_size(value: mpq) -> float:
    """log10 |value|, even beyond the range of doubles."""
    return log10(abs(int(value.numerator))) - log10(int(value.denominator))


def magnitude(value: mpq) -> int:
    """⌊log10 |value|⌋, except that it may be off by one near a power of ten."""
    return floor(log_size(value) + 1e-9)
