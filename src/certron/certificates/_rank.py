"""Exact ranks, for the claim that a few rows span many."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron.verified.gmp import mpq

_PRIME = 2**31 - 1


def rank(integers: NDArray[Any], at_most: int) -> int:
    """The rank of a matrix of integers, which the caller knows is `at_most` or less.

    Reducing modulo a prime can only lower a rank. So if that reaches the ceiling, it is the rank.
    """
    found = _eliminate((integers % _PRIME).astype(np.int64), modular=True)
    if found == min(at_most, len(integers)):
        return found
    return _eliminate(integers * np.array(mpq(1), dtype=object), modular=False)


def _eliminate(rows: NDArray[Any], *, modular: bool) -> int:
    """The number of pivots in Gaussian elimination."""
    pivots = 0
    while rows.size:
        first, rows = rows[0], rows[1:]
        if len(nonzero := np.flatnonzero(first)):
            j = nonzero[0]
            pivots += 1
            if modular:
                rows = (rows * first[j] - np.outer(rows[:, j], first)) % _PRIME
            else:
                rows = rows - np.outer(rows[:, j] / first[j], first)
    return pivots
