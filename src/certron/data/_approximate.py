"""Between rationals and doubles, for searches and pictures. The checker uses none of this."""

from collections.abc import Sequence
from math import floor, log10

import numpy as np

from certron.data._matrix import Floats, to_float
from certron.verified.gmp import mpq


def binary(double: float) -> mpq:
    """The value that the processor holds, which is not the decimal that a cell would mean."""
    return mpq(*double.as_integer_ratio())


def directed(vector: Sequence[mpq]) -> Floats:
    """Doubles that point the way of a vector of any size."""
    largest = max(map(abs, vector), default=mpq(0)) or 1
    return np.array([to_float(x / largest) for x in vector])


def log_size(value: mpq) -> float:
    """log10 |value|, even beyond the range of doubles."""
    return log10(abs(int(value.numerator))) - log10(int(value.denominator))


def magnitude(value: mpq) -> int:
    """⌊log10 |value|⌋, except that it may be off by one near a power of ten."""
    return floor(log_size(value) + 1e-9)
