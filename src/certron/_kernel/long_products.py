"""Exact products of tables of long integers, at the speed of doubles. Trusted, and tested."""

from math import sqrt
from typing import Any

import numpy as np

from certron._kernel.primitives import products
from certron._support import Integers
from certron._support.arrays import as_integers, as_sparse


def long_products(us: Integers, vs: Integers) -> Integers:
    """As `products`, with long numbers cut into limbs that doubles can multiply and add exactly."""
    same, bits = us is vs, (53 - us.shape[1].bit_length()) // 2
    us = as_integers(us) if us.dtype == object else us
    vs = us if same else as_integers(vs) if vs.dtype == object else vs
    reach = np.inf
    if us.dtype != object and vs.dtype != object:
        reach = _longest(us) * _longest(vs)  # no partial sum is larger, by Cauchy and Schwarz
        if reach < 2**52:
            return _times(left := _in_doubles(us), left if same else _in_doubles(vs))
    counts = [
        1 + int(max(x.max(initial=0), ~x.min(initial=0))).bit_length() // bits for x in (us, vs)
    ]
    if max(counts) > 30 or min(len(us), len(vs)) < counts[0] + counts[1]:
        return products(us, vs)
    lefts = _limbs(us, bits, counts[0])
    rights = lefts if same else _limbs(vs, bits, counts[1])
    places = np.zeros(((sum(counts) - 1) // 2 * 2 + 1, len(us), len(vs)), np.int64)
    for a, left in enumerate(lefts):
        for b, right in enumerate(rights):
            places[a + b] += _times(left, right)
    words, odd = places[::2], places[1::2]  # each odd place goes into its two neighbours
    words[:-1] += (odd & (2**bits - 1)) << bits
    words[1:] += odd >> bits
    total = words[-1] if reach < 2**62 else words[-1].astype(object)  # wrapping does no harm
    for word in words[-2::-1]:
        total = (total << 2 * bits) + word
    return np.asarray(total)


def _in_doubles(integers: Integers) -> Any:
    """As SciPy's sparse matrix, if that saves time."""
    sparse = as_sparse(integers.T) if integers.dtype != object else None
    return (integers if sparse is None else sparse.T).astype(np.float64)


def _times(left: Any, right: Any) -> Integers:
    """Each row of one times each of the other, for whole doubles whose sums are exact."""
    product = left @ right.T
    return np.asarray(product if isinstance(product, np.ndarray) else product.toarray(), np.int64)


def _longest(vectors: Integers) -> float:
    return sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64).max(initial=0))


def _limbs(integers: Integers, bits: int, count: int) -> list[Any]:
    """Digits in base 2**bits, the lowest first. Only the last may be negative."""
    if count == 1:
        return [_in_doubles(integers)]
    half = count // 2
    low, high = integers & (2 ** (bits * half) - 1), integers >> (bits * half)
    return _limbs(as_integers(low), bits, half) + _limbs(as_integers(high), bits, count - half)
