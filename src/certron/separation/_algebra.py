"""Exact linear algebra on a few rows z."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from math import gcd
from typing import TypeAlias

import numpy as np

from certron.data._examples import Examples
from certron.data._matrix import Vector, over_one_denominator
from certron.separation._echelon import echelon
from certron.verified.gmp import mpq

Sparse: TypeAlias = dict[int, mpq]  # position: value, the zeros left out


def dense(vector: Mapping[int, mpq], width: int) -> Vector:
    return tuple(map(vector.get, range(width), repeat(mpq(0))))


def primitive(values: Sequence[mpq]) -> Vector:
    """The positive multiple whose entries are integers without a common factor."""
    numerators, _ = over_one_denominator(values)
    factor = gcd(*numerators) or 1
    return tuple(mpq(n // factor) for n in numerators)


def tidy(multipliers: Mapping[int, mpq]) -> Sparse:
    """Multipliers whose scale is free, as the smallest integers and in the order of the rows."""
    listed = sorted(i for i, value in multipliers.items() if value)
    return dict(zip(listed, primitive([multipliers[i] for i in listed]), strict=True))


def integer_columns(rows: Examples, listed: Sequence[int]) -> tuple[list[list[int]], list[int]]:
    """Each column of the listed rows z as integers, and each column's denominator."""
    cells, denominators = rows.take(np.asarray(listed, dtype=np.intp)).integers()
    return cells.T.tolist(), denominators


def express(
    rows: Examples, listed: Sequence[int], targets: Sequence[Vector]
) -> list[Sparse] | None:
    """For each target, λ of any sign on the listed rows with Σ λ z = target, if all have one.

    A row that depends on those listed before it is not used.
    """
    if not listed or not rows.width:
        return None if any(map(any, targets)) else [{} for _ in targets]
    columns, denominators = integer_columns(rows, listed)
    sides = [
        over_one_denominator([x * d for x, d in zip(t, denominators, strict=True)]) for t in targets
    ]
    form = echelon([column + [side[j] for side, _ in sides] for j, column in enumerate(columns)])
    if form.pivots and form.pivots[-1] >= len(listed):
        return None
    return [
        {
            listed[pivot]: mpq(value, form.scale * common)
            for pivot, value in zip(form.pivots, form.free[k], strict=True)
            if value
        }
        for k, (_, common) in enumerate(sides, len(listed))
    ]


def dependence(rows: Examples, listed: Sequence[int]) -> Sparse | None:
    """λ of any sign with Σ λ z = 0, positive on the first row that depends on those before it."""
    if not rows.width:
        return {listed[0]: mpq(1)}
    form = echelon(integer_columns(rows, listed)[0])
    if not form.free:
        return None
    first = min(form.free)
    sign = 1 if form.scale > 0 else -1
    pairs = zip(form.pivots, form.free[first], strict=True)
    found = {listed[pivot]: mpq(-sign * value) for pivot, value in pairs}
    return tidy(found | {listed[first]: mpq(sign * form.scale)})


def normals(rows: Examples, listed: Sequence[int]) -> list[Sparse]:
    """A basis of the weights that score 0 on all the listed rows, in small integers."""
    if not rows.width:
        return []
    columns, denominators = integer_columns(rows, listed)
    form = echelon(list(zip(*columns, strict=True)))
    basis = []
    for j, entries in form.free.items():
        pairs = zip(form.pivots, entries, strict=True)
        normal = {pivot: mpq(-value * denominators[pivot]) for pivot, value in pairs if value}
        basis.append(tidy(normal | {j: mpq(form.scale * denominators[j])}))
    return basis
