"""Vectors as wide as a sparse table, whose entries are mostly a few shared objects, such as 0."""

from collections.abc import Sequence
from itertools import repeat
from operator import mul
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from certron._support.arrays import Indices
from certron.verified.gmp import mpq
from certron.verified.shapes import Vector

T = TypeVar("T")

WIDE = 1000  # a shorter vector is quicker to go through entry by entry


def spread(
    cells: Sequence[mpq] | NDArray[Any], places: Sequence[int] | NDArray[np.integer], length: int
) -> Vector:
    """The vector that has these cells in these places, and shares one 0 among the others."""
    vector = np.empty(length, object)
    vector.fill(mpq(0))
    vector[np.asarray(places, np.intp)] = np.fromiter(cells, object, len(places))
    return tuple(vector.tolist())


def shared_fractions(numerators: NDArray[Any], denominator: int = 1) -> NDArray[Any]:
    """Integers over a denominator, as an array of rationals with one object for each value."""
    values, codes = numerators, np.arange(len(numerators))
    if numerators.dtype != object:
        values, codes = np.unique(numerators, return_inverse=True)
    fractions = map(mpq, values.tolist(), repeat(denominator))
    return np.fromiter(fractions, object, len(values))[codes]


def distinct_objects(vector: Sequence[T]) -> tuple[list[T], Indices]:
    """The objects in a vector, each once, and each entry's index among them."""
    addresses = np.fromiter(map(id, vector), np.uintp, len(vector))
    known, codes = np.unique(addresses, return_inverse=True)
    places = np.empty(len(known), np.intp)
    places[codes] = np.arange(len(vector))
    return list(map(vector.__getitem__, places.tolist())), codes


def square_length(vector: Sequence[mpq]) -> mpq:
    if len(vector) < WIDE:
        return sum(map(mul, vector, vector), mpq(0))
    values, codes = distinct_objects([*filter(None, vector)])
    counts = np.bincount(codes).tolist()
    squares = map(mul, values, values)
    return sum(squares if len(values) == len(codes) else map(mul, squares, counts), mpq(0))
