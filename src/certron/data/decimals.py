"""The digits of a double's shortest decimal, without making text of it."""

from typing import Any

import numpy as np

MOST_PLACES = 22  # 10**22 is the last power of ten that is a double
_GUARD = 1e-9  # far above the rounding below; closer calls are left to `rational`

# For doubles that are 2**-e apart: the least k with 10**k ≥ 2**e, and half that gap times 10**k.
PLACES = np.array([next(k for k in range(MOST_PLACES + 1) if 10**k >= 2**e) for e in range(74)])
_TEN = np.array([float(10 ** int(k)) for k in PLACES])
_REACH = _TEN / 2.0 ** np.arange(1, 75)


def shortest_digits(size: Any, e: Any, lopsided: Any) -> Any:
    """N such that N / 10**k is the shortest decimal of `size`, or -1 if that is a close call.

    The decimals that read back as `size` lie within _REACH[e], between 1/2 and 5, of size · 10**k.
    So at most one multiple of 10 is among them, which is then the shortest. Otherwise the nearest
    integer is. Below a power of two the reach is half as long. With no branch, the same code
    serves NumPy's arrays and numba's scalars.
    """
    ten = _TEN[e]
    high = size * ten  # at least 2**52, so an integer
    a, b = size * (2.0**27 + 1), ten * (2.0**27 + 1)  # Dekker's product: high + low is exact
    a, b = a - (a - size), b - (b - ten)
    low = a * b - high + a * (ten - b) + (size - a) * b + (size - a) * (ten - b)
    tens = np.int64(high) // 10 * 10
    rest = np.int64(high) - tens + low
    coarse, fine = np.rint(rest * 0.1) * 10, np.rint(rest)
    spare = _REACH[e] * (1 - 0.5 * lopsided) - abs(rest - coarse)
    is_close = (spare <= _GUARD) & (
        lopsided | (spare >= -_GUARD) | (abs(rest - fine) >= 0.5 - _GUARD)
    )
    digits = tens + np.int64(fine + (coarse - fine) * (spare > 0))
    return digits - (digits + 1) * is_close
