"""Exact linear algebra on a few rows z."""

from collections.abc import Collection, Mapping, Sequence
from itertools import compress, repeat
from math import floor, gcd
from typing import TypeAlias

import numpy as np

from certron._cone._echelon import echelon
from certron._cone.rows import SearchRows
from certron._kernel.claims import Overlap, TieClaim
from certron._support import Vector, mpq
from certron._support.rationals import largest_size, magnitude, over_one_denominator, primitive
from certron.verified.claims.overlap import leads

Sparse: TypeAlias = dict[int, mpq]  # position: value, the zeros left out


def dense(vector: Mapping[int, mpq], width: int) -> Vector:
    return tuple(map(vector.get, range(width), repeat(mpq(0))))


def without_zeros(vector: Vector) -> Sparse:
    return dict(compress(enumerate(vector), vector))


def random_mix(vectors: Collection[Sparse]) -> Sparse:
    """A random sum of the vectors. It almost surely scores 0 only on rows where they all do."""
    if len(vectors) == 1:
        return next(iter(vectors))
    mix: Sparse = {}
    amounts = np.random.default_rng(0).integers(2**30, 2**31, len(vectors)).tolist()
    for amount, vector in zip(amounts, vectors, strict=True):
        factor = amount / mpq(10) ** magnitude(largest_size(vector.values()))
        mix |= {j: mix.get(j, 0) + factor * weight for j, weight in vector.items()}
    return mix


def normals_of(overlap: Overlap) -> list[Sparse]:
    """A basis of the weights that score 0 on the tied rows. The claim leaves out the unit ones."""
    spanned = set(leads((*overlap.axes, *overlap.normals)))
    units = [{j: mpq(1)} for j in range(len(overlap.direction)) if j not in spanned]
    return [*map(dict, overlap.normals), *units]


def tidy(multipliers: Mapping[int, mpq]) -> Sparse:
    """Multipliers whose scale is free, as the smallest integers and in the order of the rows."""
    listed = sorted(i for i, value in multipliers.items() if value)
    return dict(zip(listed, primitive([multipliers[i] for i in listed]), strict=True))


def _integer_columns(
    rows: SearchRows, listed: Sequence[int]
) -> tuple[list[list[int]], list[int], list[int]]:
    """Entry j of listed row k is columns[j][k] · factors[j] / denominators[k]."""
    cells, denominators = rows.take(np.asarray(listed, dtype=np.intp)).whole()
    columns = cells.T.tolist()
    factors = [gcd(*column) or 1 for column in columns]
    reduced = [[x // f for x in column] for column, f in zip(columns, factors, strict=True)]
    return reduced, factors, denominators


def express(
    rows: SearchRows, listed: Sequence[int], targets: Sequence[Vector]
) -> list[Sparse] | None:
    """For each target, λ of any sign on the listed rows with Σ λ z = target, if all have one.

    A row that depends on those listed before it is not used.
    """
    if not listed or not rows.width:
        return None if any(map(any, targets)) else [{} for _ in targets]
    columns, factors, denominators = _integer_columns(rows, listed)
    right_sides = [over_one_denominator([x / factors[j] for j, x in enumerate(t)]) for t in targets]
    form = echelon(
        [column + [side[j] for side, _ in right_sides] for j, column in enumerate(columns)]
    )
    if form.pivots and form.pivots[-1] >= len(listed):
        return None
    return [
        {
            listed[pivot]: mpq(value * denominators[pivot], form.scale * common)
            for pivot, value in zip(form.pivots, form.free[k], strict=True)
            if value
        }
        for k, (_, common) in enumerate(right_sides, len(listed))
    ]


def express_along(
    vectors: Mapping[int, Sparse], target: Sparse, weights: Sequence[Sparse]
) -> Sparse | None:
    """λ of any sign for the vectors z, such that the weights score Σ λ z like the target."""
    listed, filled = list(vectors), set(target).union(*vectors.values())
    lines = [
        [
            sum((z[j] * w[j] for j in z.keys() & w.keys()), mpq(0))
            for z in (*vectors.values(), target)
        ]
        for w in weights
        if not w.keys().isdisjoint(filled)
    ]
    form = echelon([over_one_denominator(line)[0] for line in lines])
    if len(listed) not in form.free:
        return None
    solved = zip(form.pivots, form.free[len(listed)], strict=True)
    return dict(sorted((listed[k], mpq(x, form.scale)) for k, x in solved if x))


def widened(rows: SearchRows, balance: Sparse, guess: Sparse) -> Sparse | None:
    """A balance Σ λ z = 0 with λ > 0, on the rows of `balance` and some of those of `guess`.

    The guess has λ ≥ 0. What its sum misses 0 by is made up exactly, on the rows listed first.
    None if that takes a λ of the guess below 0, or leaves none above.
    """
    solved = express(rows, [*balance, *guess], [tuple(-x for x in rows.combine(guess))])
    if solved is None:
        return None
    corrected = {i: weight + solved[0].get(i, 0) for i, weight in guess.items()}
    if not any(corrected.values()) or min(corrected.values()) < 0:
        return None
    return tidy(made_positive(solved[0] | corrected, balance))


def made_positive(multipliers: Sparse, balance: Sparse) -> Sparse:
    """The same sum Σ λ z, with enough of the balance added to make its rows' λ positive.

    Any amount above `needed` would do. The multipliers come from a solve on the balance's rows, so
    their denominator tends to be its last entry. An amount of whole / last then adds no digits.
    """
    if not balance:
        return multipliers
    last = balance[max(balance)]
    needed = max(-multipliers.get(i, mpq(0)) * last / weight for i, weight in balance.items())
    amount = (floor(needed) + 1) / last
    added = {i: amount * weight + multipliers.get(i, 0) for i, weight in balance.items()}
    return dict(sorted((multipliers | added).items()))


def normals(rows: SearchRows, listed: Sequence[int]) -> list[Sparse]:
    """A basis of the weights that score 0 on all the listed rows, in small integers."""
    if not rows.width:
        return []
    columns, factors, _ = _integer_columns(rows, listed)
    form = echelon(list(zip(*columns, strict=True)))
    basis = []
    for j, entries in form.free.items():
        pairs = zip(form.pivots, entries, strict=True)
        normal = {pivot: mpq(-value, factors[pivot]) for pivot, value in pairs if value}
        basis.append(tidy(normal | {j: mpq(form.scale, factors[j])}))
    return basis


def independent_columns(rows: SearchRows, ties: TieClaim, modulus: int | None = None) -> list[int]:
    """Columns that span the others on the tied rows. Each finite coefficient's is among them."""
    if isinstance(ties, Overlap):
        return sorted(leads(ties.axes))
    from flint import fmpz_mat, nmod_mat

    spanning = rows.take(np.fromiter(ties.balance, np.intp))
    if not (len(spanning) and (filled := spanning.filled_columns())):
        return []
    cells = spanning.select(filled).whole()[0]
    matrix = fmpz_mat(*cells.shape)
    for i, j in np.argwhere(cells).tolist():  # in a wide table most are 0
        matrix[i, j] = int(cells[i, j])
    reduced, *_, rank = (nmod_mat(matrix, modulus) if modulus else matrix).rref()
    pivots: list[int] = []
    for k, j in enumerate(filled):
        if len(pivots) < rank and reduced[len(pivots), k]:
            pivots.append(j)
    return pivots
