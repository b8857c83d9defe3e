"""Answers to the overlap rule's questions. Trusted, like the primitives, and tested like them."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron._kernel.hints import near_root
from certron._kernel.primitives import products
from certron._kernel.rows import Rows
from certron._support import Floats, Integers, blocks, over_one_denominator, to_float
from certron.verified import span_oracle
from certron.verified.claims import Combination
from certron.verified.oracle import Ints, IntVectors
from certron.verified.span_oracle import Frame, Moments, SpanOracle, Terms

_RANGE = 2.0**300  # with factors between this and its inverse, an underflow costs next to nothing


def fast_spans(rows: Rows) -> SpanOracle:
    grams: list[
        Integers
    ] = []  # the latest, as an array: a hint may assume that it is the one meant

    def others(apart: Ints, columns: Sequence[int]) -> Iterator[Rows]:
        """Blocks of the rows that are not listed, on these columns."""
        if columns:
            part, kept = rows.select(columns), np.delete(np.arange(len(rows)), list(apart))
            yield from (part.take(kept[block]) for block in blocks(len(kept), len(columns) // 4))

    def confined(apart: Ints, columns: Ints) -> bool:
        kept = (
            rows
            if rows.entries() is None
            else rows.take(np.delete(np.arange(len(rows)), list(apart)))
        )
        outside = sorted(set(kept.filled_columns()).difference(columns))
        return not any(part.whole()[0].any() for part in others(apart, outside))

    def orthogonal(apart: Ints, normals: Frame) -> bool:
        columns, weights, _ = whole_weights(normals)
        parts = others(apart, columns)
        return not any(long_products(part.whole()[0], weights).any() for part in parts)

    def moments(multipliers: Combination, axes: Frame) -> Moments:
        lines = rounded_coordinates(rows, multipliers, axes).T
        sums = long_products(lines, np.ones((1, len(multipliers)), np.int64))[:, 0]
        grams[:] = [long_products(lines, lines)]
        return tuple(sums.tolist()), tuple(map(tuple, grams[0].tolist()))

    def root(_: IntVectors, floor: int) -> tuple[int, IntVectors]:
        return near_root(grams[0], floor)

    return SpanOracle(len(rows), rows.width, confined, orthogonal, moments, root)


def plain_spans(rows: Rows) -> SpanOracle:
    """Coq proves these answers right."""
    Z = tuple(map(rows.z, range(len(rows))))
    confined = partial(span_oracle.plain_confined, Z)
    orthogonal = partial(span_oracle.plain_orthogonal, Z)
    moments = partial(span_oracle.plain_moments, Z)
    return SpanOracle(len(Z), rows.width, confined, orthogonal, moments, near_root)


def whole_weights(frame: Sequence[Terms]) -> tuple[list[int], Integers, list[int]]:
    """The columns that the vectors use, their numerators on those, and their denominators."""
    columns = sorted({j for terms in frame for j, _ in terms})
    place, denominators = {j: k for k, j in enumerate(columns)}, []
    weights = np.zeros((len(frame), len(columns)), dtype=object)
    for line, terms in zip(weights, frame, strict=True):
        numerators, denominator = over_one_denominator([value for _, value in terms])
        np.add.at(line, [place[j] for j, _ in terms], np.array(numerators, dtype=object))
        denominators.append(denominator)
    return columns, as_integers(weights), denominators


def rounded_coordinates(rows: Rows, multipliers: Combination, axes: Frame) -> Integers:
    """An integer within 2 of λ (axis·z), for each multiplier and each axis."""
    if not multipliers or not axes:
        return np.zeros((len(multipliers), len(axes)), np.int64)
    part = rows.take(np.array([i for i, _ in multipliers], dtype=np.intp))
    with np.errstate(all="ignore"):
        doubles, errors = _in_doubles(part, [to_float(x) for _, x in multipliers], axes)
    if not len(doubtful := np.flatnonzero(~(errors < 1))):
        return doubles.astype(np.int64)
    doubles[:, doubtful] = 0
    columns, weights, below = whole_weights([axes[k] for k in doubtful])
    cells, denominators = part.select(columns).whole()
    tops = np.array([[int(x.numerator)] for _, x in multipliers], dtype=object)
    bottoms = np.array([[int(x.denominator)] for _, x in multipliers], dtype=object)
    bottoms = bottoms * np.array(denominators, dtype=object)[:, None] * np.array(below, object)
    exact = as_integers(long_products(cells, weights) * tops // bottoms)
    rounded = doubles.astype(np.int64).astype(exact.dtype, copy=False)
    rounded[:, doubtful] = exact
    return rounded


def _in_doubles(rows: Rows, multipliers: list[float], axes: Frame) -> tuple[Floats, Floats]:
    """Each λ (axis·z), and for each axis a bound on the error, which may be infinite or NaN.

    A sum of t products is off by at most (t + 8) · 2**-52 of the sum of their sizes: it carries
    the errors of z, of λ and of the axis, of two multiplications, and of t - 1 additions.
    """
    shared = sorted({j for terms in axes for j, _ in terms[1:]})
    columns = sorted({terms[0][0] for terms in axes}.union(shared))
    place, line = ({j: k for k, j in enumerate(listed)} for listed in (columns, shared))
    leads, others = [place[terms[0][0]] for terms in axes], [place[j] for j in shared]
    scales = _moderate(np.array([to_float(terms[0][1]) for terms in axes]))
    block, sizes = np.zeros((2, len(shared), len(axes)))
    for k, terms in enumerate(axes):
        at, values = [line[j] for j, _ in terms[1:]], [to_float(x) for _, x in terms[1:]]
        if values:
            np.add.at(block[:, k], at, moderate := _moderate(np.array(values)))
            np.add.at(sizes[:, k], at, np.abs(moderate))
    cells = (rows if len(columns) == rows.width else rows.select(columns)).floats()
    cells *= _moderate(np.array(multipliers))[:, None]
    largest = np.maximum(cells.max(axis=0), -cells.min(axis=0))
    reach = largest[leads] * np.abs(scales) + largest[others] @ sizes
    doubles = cells.take(leads, axis=1)
    doubles *= scales
    for part in blocks(*doubles.shape) if shared else ():
        doubles[part] += cells[part].take(others, axis=1) @ block
    return doubles, reach * (np.array(list(map(len, axes))) + 8) * 2.0**-51


def _moderate(factors: Floats) -> Floats:
    return np.where((np.abs(factors) < _RANGE) & (np.abs(factors) > 1 / _RANGE), factors, np.nan)


def as_integers(values: object) -> Integers:
    """A table of whole numbers, as int64 if all fit."""
    try:
        return np.array(values, np.int64, ndmin=2)
    except OverflowError:
        return np.array(values, object, ndmin=2)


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


def as_sparse(cells: NDArray[Any]) -> Any:
    """SciPy's copy of a table A, if that repays loading SciPy when AᵀA is wanted. Else None."""
    if cells.size * cells.shape[1] < 5e8 or np.count_nonzero(cells[::16]) * 400 > cells.size:
        return None
    from scipy.sparse import csr_array

    filled = np.nonzero(cells != 0)
    return csr_array((cells[filled], filled), cells.shape)


def _longest(vectors: Floats) -> float:
    return sqrt(np.einsum("ij,ij->i", vectors, vectors).max(initial=0))


def _limbs(integers: Integers, bits: int, count: int) -> list[Floats]:
    """Digits in base 2**bits, the lowest first. Only the last may be negative."""
    lower = [(integers >> (bits * k)) & (2**bits - 1) for k in range(count - 1)]
    return [limb.astype(np.float64) for limb in (*lower, integers >> (bits * (count - 1)))]
