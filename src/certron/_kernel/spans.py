"""Answers to the overlap rule's questions. Trusted, like the primitives, and tested like them."""

from collections.abc import Iterator, Sequence

import numpy as np

from certron._kernel.long_products import long_products
from certron._kernel.rows import Rows
from certron._support import Floats, Indices, Integers, blocks, over_one_denominator, to_float
from certron._support.arrays import as_integers
from certron._support.hints import near_root
from certron.verified.claims.oracle import Ints
from certron.verified.claims.separability import Combination
from certron.verified.claims.span_oracle import Frame, Moments, SpanOracle, Terms

_RANGE = 2.0**300  # with factors between this and its inverse, an underflow costs next to nothing


def fast_spans(rows: Rows) -> SpanOracle:
    def unlisted(apart: Ints) -> Indices:
        return np.delete(np.arange(len(rows)), list(apart))

    def others(apart: Ints, columns: Sequence[int]) -> Iterator[Rows]:
        """Blocks of the rows that are not listed, on these columns."""
        if columns:
            part, kept = rows.select(columns), unlisted(apart)
            yield from (part.take(kept[block]) for block in blocks(len(kept), len(columns) // 4))

    def confined(apart: Ints, columns: Ints) -> bool:
        kept = rows.take(unlisted(apart)) if rows.is_sparse else rows
        outside = sorted(set(kept.filled_columns()).difference(columns))
        return not any(part.whole()[0].any() for part in others(apart, outside))

    def orthogonal(apart: Ints, normals: Frame) -> bool:
        columns, weights, _ = whole_weights(normals)
        parts = others(apart, columns)
        return not any(long_products(part.whole()[0], weights).any() for part in parts)

    def moments(multipliers: Combination, axes: Frame) -> Moments:
        lines = rounded_coordinates(rows, multipliers, axes).T
        sums = long_products(lines, np.ones((1, len(multipliers)), np.int64))[:, 0]
        return tuple(sums.tolist()), tuple(map(tuple, long_products(lines, lines).tolist()))

    return SpanOracle(len(rows), rows.width, confined, orthogonal, moments, near_root)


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
