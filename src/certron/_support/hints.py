"""Hints for the claims' predicates. Those multiply each out, so nothing here is trusted."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from certron._support.arrays import Integers
from certron.verified.claims.oracle import IntVectors
from certron.verified.gmp import mpq, next_prime

_FIRST_PRIME = 1_048_573  # near 2**20, so that sums of products fit doubles


def left_inverse(width: int, vectors: IntVectors) -> tuple[int, IntVectors]:
    """A prime p, and a left inverse modulo p if the vectors have full rank."""
    cells, p = np.array(vectors, dtype=object).reshape(len(vectors), width), _FIRST_PRIME
    while (inverse := _invert((cells % p).astype(np.int64), p)) is None:
        if p == _FIRST_PRIME and rank(vectors) < width:
            return p, ()
        p = int(next_prime(p))  # only the few primes that divide every minor can fail
    return p, tuple(map(tuple, inverse.tolist()))


def _invert(cells: Integers, p: int) -> Integers | None:
    """Gauss and Jordan's elimination, in place. Sums are reduced only when they are next used."""
    height, width = cells.shape
    order = np.arange(height)
    for j in range(width):
        column = cells[:, j] % p
        if not column[j:].any():
            return None
        k = j + int(column[j:].argmax())
        cells[[j, k]], order[[j, k]], column[[j, k]] = cells[[k, j]], order[[k, j]], column[[k, j]]
        cells[:, j], cells[j, j] = 0, 1
        pivot_row = cells[j] % p * pow(int(column[j]), -1, p) % p
        cells -= column[:, None] * pivot_row
        cells[j] = pivot_row
    inverse = np.zeros((width, height), dtype=np.int64)
    inverse[:, order[:width]] = cells[:width] % p
    return inverse


def near_root(gram: IntVectors, floor: int) -> tuple[int, IntVectors]:
    """A level that clears the floor and the rounding, and L with L Lᵀ near gram - level · I."""
    size = len(gram)
    try:
        square = np.array(gram, np.float64).reshape(size, size)
        largest = square.diagonal().max(initial=0)
        level = floor + 1 + int(size * sqrt(largest) + size * largest * 2.0**-51)
        np.fill_diagonal(square, square.diagonal() - float(level))
        root = np.rint(np.linalg.cholesky(square))
    except (OverflowError, np.linalg.LinAlgError):
        return floor, ()
    if largest < 2**120:
        return level, tuple(map(tuple, root.astype(np.int64).tolist()))
    return level, tuple(tuple(map(int, line)) for line in root.tolist())


def rank(vectors: Sequence[Sequence[int | mpq]]) -> int:
    """Exactly, and slowly. Only false evidence, or a rare prime, leads here."""
    rows, pivots = np.array(vectors, dtype=object) * np.array(mpq(1), dtype=object), 0
    while rows.size:
        first, rows = rows[0], rows[1:]
        for j in np.flatnonzero(first)[:1]:
            rows, pivots = rows - np.outer(rows[:, j] / first[j], first), pivots + 1
    return pivots
