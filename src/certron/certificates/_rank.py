"""Exact ranks, for the claim that a few rows span many."""

from collections.abc import Sequence
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron.data._matrix import Vector

_PRIME = 2**31 - 1


def rank(vectors: Sequence[Vector], width: int, at_most: int) -> int:
    """The rank of vectors of length `width`, which the caller knows is `at_most` or less.

    Reducing modulo a prime can only lower a rank. So if that reaches the ceiling, it is the rank.
    """
    scales = [lcm(*(x.denominator for x in vector)) for vector in vectors]
    residues = [[int(x * s) % _PRIME for x in v] for v, s in zip(vectors, scales, strict=True)]
    shape = (len(vectors), width)
    found = _eliminate(np.array(residues, dtype=np.int64).reshape(shape), modular=True)
    if found == min(at_most, len(vectors)):
        return found
    return _eliminate(np.array(vectors, dtype=object).reshape(shape), modular=False)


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
