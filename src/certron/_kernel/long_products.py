"""Exact products of tables of long integers, at the speed of doubles. Trusted, and tested."""

from math import sqrt

import numpy as np

from certron._kernel.primitives import products
from certron._support import Floats, Integers
from certron._support.arrays import as_integers, as_sparse


def long_products(us: Integers, vs: Integers) -> Integers:
    """As `products`, with long numbers cut into limbs that doubles can multiply and add exactly."""
    same, bits = us is vs, (53 - us.shape[1].bit_length()) // 2
    us = as_integers(us) if us.dtype == object else us
    vs = us if same else as_integers(vs) if vs.dtype == object else vs
    reach = np.inf
    if us.dtype != object and vs.dtype != object:
        left = us.astype(np.float64)
        right = left if same else vs.astype(np.float64)
        reach = _longest(left) * _longest(right)  # no partial sum is larger, by Cauchy and Schwarz
        if same and reach < 2**62 and (sparse := as_sparse(us.T)) is not None:
            return np.asarray((sparse.T @ sparse).toarray())
        if reach < 2**52:
            return (left @ right.T).astype(np.int64)
    counts = [
        1 + int(max(x.max(initial=0), ~x.min(initial=0))).bit_length() // bits for x in (us, vs)
    ]
    if max(counts) > 30 or min(len(us), len(vs)) < counts[0] + counts[1]:
        return products(us, vs)
    lefts = _limbs(us, bits, counts[0])
    rights = lefts if same else _limbs(vs, bits, counts[1])
    places = np.zeros((sum(counts) - 1, len(us), len(vs)), np.int64)
    for a, left in enumerate(lefts):
        for b, right in enumerate(rights):
            places[a + b] += (left @ right.T).astype(np.int64)
    total = places[-1] if reach < 2**62 else places[-1].astype(object)  # wrapping does no harm
    for digits in places[-2::-1]:
        total = (total << bits) + digits
    return np.asarray(total)


def _longest(vectors: Floats) -> float:
    return sqrt(np.einsum("ij,ij->i", vectors, vectors).max(initial=0))


def _limbs(integers: Integers, bits: int, count: int) -> list[Floats]:
    """Digits in base 2**bits, the lowest first. Only the last may be negative."""
    lower = [(integers >> (bits * k)) & (2**bits - 1) for k in range(count - 1)]
    return [limb.astype(np.float64) for limb in (*lower, integers >> (bits * (count - 1)))]
