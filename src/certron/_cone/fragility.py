"""Whether rows are tied only by the last digits of their cells.

The overlap rule has slack, so it also holds for the tables nearby. Changes of up to ε times each
column's spread move Σ λ z by at most ε Σ λ in each column. The ties are robust if that stays below
the least singular value of the rows λ z. Exact dependences are taken to be meant, and kept.

This is measured in doubles, so it may withhold an all-clear, but no claim rests on it.
"""

from dataclasses import dataclass
from functools import partial
from math import sqrt
from typing import NamedTuple

import numpy as np

from certron._cone._newton import near_balance
from certron._cone.algebra import Sparse
from certron._cone.rows import SearchRows
from certron._cone.split import NARROW
from certron._cone.subspace import Scaling, scaling_of
from certron._kernel.claims import Overlap, SeparatedRows
from certron._support import Bools, Floats, Indices, Vector, mpq, sample_rows, to_float
from certron.verified.claims.overlap import leads

DOUBLE, SINGLE = 1e-12, 1e-6  # the changes to withstand, for cells of 64 and of 32 bits
_PRIME = 2**61 - 1
SEEN = 1000  # rows in a sample


@dataclass(frozen=True)
class Suspects:
    """What rests on the last digits. A weak direction scores the tied rows about 0, or above."""

    rows: tuple[int, ...]  # the tied rows that weak directions lift; none if they are all level
    columns: tuple[int, ...]  # those with a large part in a weak direction
    unsure: tuple[int, ...]  # those with any part in one
    spare: tuple[int, ...]  # without these and the lifted rows, no direction is weak
    lift: Sparse  # a weak direction that lifts all those rows
    mix: Sparse  # a random one. Rounding explains its scores, and those of `lift`, up to 1


class _Weak(NamedTuple):
    """Weak directions of length 1, the rows that they lift, and one that lifts them all."""

    directions: Floats
    lifted: Indices
    lift: Floats
    noise: float  # the scores that rounding explains


@np.errstate(all="ignore")
def fragile_ties(
    rows: SearchRows, claim: Overlap | SeparatedRows, change: float
) -> Suspects | None:
    """None if the claim's ties withstand changes of that share of the columns' spreads."""
    listed, shares = _shares(claim)
    if not (len(listed) and (columns := _independent_columns(rows, claim))):
        return None
    is_narrow = len(columns) < rows.width
    if is_narrow and len(seen := np.union1d(listed, sample_rows(len(rows), SEEN))) < len(rows) / 4:
        few = scaling_of(rows.take(seen).select(columns))  # which spares a copy of the table
        weighted = _cells(few, _spreads(few, change), np.searchsorted(seen, listed)) * shares
        if not _may_have_seen_only_noise(few) and _withstands(weighted, change):
            return None
    scaling = scaling_of(rows.select(columns) if is_narrow else rows)
    cells = partial(_cells, scaling, spreads := _spreads(scaling, change))
    if _withstands(cells(listed) * shares, change):
        return None
    tied = np.delete(np.arange(len(rows)), list(claim.rows))
    some = np.union1d(listed, tied[sample_rows(len(tied), 100 * len(columns) + SEEN)])
    if 2 * len(some) < len(tied) and not _weak_directions(cells(some), change):
        return None  # robust rows tie all the rest
    if not (weak := _weak_directions(cells(tied), change)):
        return None
    picks = *_columns_of(weak.directions, scaling, spreads, change), _spare(weak, scaling)
    named, unsure, spare = (tuple(columns[k] for k in sorted(each)) for each in picks)
    amounts = np.random.default_rng(0).uniform(1, 2, len(weak.directions))
    lift, mix = (
        {columns[k]: x for k, x in _weights(u / spreads / weak.noise, scaling).items()}
        for u in (weak.lift, amounts @ weak.directions / np.linalg.norm(amounts))
    )
    return Suspects(tuple(tied[weak.lifted].tolist()), named, unsure, spare, lift, mix)


@np.errstate(all="ignore")
def is_plainly_robust(rows: SearchRows, claim: Overlap | SeparatedRows) -> bool:
    """A quick, strict test for a small table, in which each column's size stands for its spread."""
    if len(rows) > SEEN or rows.width > NARROW or rows.is_sparse:
        return False
    (listed, shares), cells = _shares(claim), rows.rough_floats()
    return _withstands(cells[listed] / np.abs(cells).max(axis=0, initial=0) * shares, 10 * SINGLE)


def _shares(claim: Overlap | SeparatedRows) -> tuple[Indices, Floats]:
    """The rows that balance, and a column of their multipliers λ, with Σ λ = 1."""
    balance = claim.multipliers if isinstance(claim, Overlap) else claim.balance
    total = sum(balance.values())
    shares = np.array([float(x / total) for x in balance.values()])
    return np.fromiter(balance, np.intp), shares[:, None]


def lifted_and_refuting(
    rows: SearchRows, lift: Vector, mix: Vector, direction: Vector
) -> tuple[Bools, Bools]:
    """Try some rows' `Suspects` on other rows, of which `direction` separates all but the tied.

    Of the tied ones that score more than rounding explains, give those lifted and the others.
    """
    beyond = [rows.signs(w, end) == end for w in (lift, mix) for end in (-1, 1)]
    moved, rises = np.any(beyond, axis=0) & (rows.signs(direction) == 0), rows.signs(lift) > 0
    return moved & rises, moved & ~rises


def may_be_noise(spreads: Floats, centres: Floats) -> bool:
    """Whether a column varies so little in a sample that it may have missed all but the noise."""
    return bool(((spreads > 0) & (spreads <= np.maximum(1e-3, SINGLE * np.abs(centres)))).any())


def _may_have_seen_only_noise(scaling: Scaling) -> bool:
    return bool(scaling.recentred) or may_be_noise(1 / scaling.stretch, scaling.shift)


def _cells(scaling: Scaling, spreads: Floats, chosen: Indices) -> Floats:
    cells = scaling.floats(chosen)
    return np.divide(np.clip(cells, -1e150, 1e150, out=cells), spreads, out=cells)


def _weights(u: Floats, scaling: Scaling) -> Sparse:
    """The weights that give the table's rows the scores that u gives the scaled ones."""
    weights: Sparse = {}
    for amount, axis in zip(u.tolist(), scaling.axes(), strict=True):
        weights |= {j: weights.get(j, 0) + mpq(amount) * x for j, x in axis.items()}
    return weights


def _columns_of(
    directions: Floats, scaling: Scaling, spreads: Floats, change: float
) -> tuple[Indices, Indices]:
    """The columns with a large part in the directions, and those whose weights they move at all."""
    sizes = np.linalg.norm(directions, axis=0)
    moves = sizes > sqrt(change)
    if (anchor := scaling.anchor) is not None:  # its weight also undoes the centring of the others
        pairs = zip(scaling.centres, scaling.units, strict=True)
        shifts = [-to_float(centre / unit * scaling.units[anchor]) for centre, unit in pairs]
        own = directions[:, anchor] + (directions / spreads * shifts)[:, moves].sum(axis=1)
        moves[anchor], sizes[anchor] = not np.linalg.norm(own) <= sqrt(change), 0
    return np.flatnonzero(sizes > sizes.max() / 10), np.flatnonzero(moves)


def _spare(weak: _Weak, scaling: Scaling) -> list[int]:
    """A column for each direction, by elimination with pivots. The intercept stays."""
    rest, spare = weak.directions * (np.arange(scaling.rows.width) != scaling.anchor), []
    for line in rest:
        j = int(np.flatnonzero(np.abs(line) >= 0.3 * np.abs(line).max())[-1])  # a late one goes
        spare.append(j)
        rest -= np.outer(rest[:, j], line / line[j])
    return spare


def _independent_columns(rows: SearchRows, claim: Overlap | SeparatedRows) -> list[int]:
    """Columns that span the others on the tied rows, as arithmetic modulo a prime finds them."""
    if isinstance(claim, Overlap):
        return sorted(leads(claim.axes))
    from flint import nmod_mat

    cells, _ = rows.take(np.fromiter(claim.balance, np.intp)).whole()
    if not (used := np.flatnonzero((cells != 0).any(axis=0)).tolist()):
        return []
    echelon, rank = nmod_mat((cells[:, used] % _PRIME).tolist(), _PRIME).rref()
    return [used[next(j for j, x in enumerate(row) if int(x))] for row in echelon.tolist()[:rank]]


def _spreads(scaling: Scaling, change: float) -> Floats:
    """Each column's root mean square about its centre, in its unit, or 1 if that is less.

    The unit is a typical distance, which outliers do not stretch. But where the typical cells are
    just the last digits of the large ones, they are taken for noise, and the large ones count.
    """
    count = len(scaling.rows)
    cells = scaling.floats(seen := sample_rows(count, SEEN))
    squares = np.minimum(np.einsum("ij,ij->j", cells, cells), 1e280) * count / len(seen)
    if count > SEEN and _may_have_seen_only_noise(scaling):
        scores = scaling.scores(np.random.default_rng(0).uniform(1, 2, len(squares)))
        cells = scaling.floats(np.flatnonzero(~(np.abs(scores) < 1e3 * len(squares))))
        squares += np.minimum(np.einsum("ij,ij->j", cells, cells), 1e280)  # the rare, large ones
    spreads = np.where(squares > 0, np.sqrt(squares / count), 1)
    return np.where(squares * change**2 > 1, spreads, np.minimum(spreads, 1))


def _withstands(weighted: Floats, change: float) -> bool:
    """Whether these rows λ z, with Σ λ = 1, clearly do. Other multipliers may withstand more."""
    gram = weighted.T @ weighted
    floor = 4 * change**2 * len(gram) + 1e-13 * gram.trace()  # the second term is its own rounding
    try:
        return bool(np.isfinite(np.linalg.cholesky(gram - floor * np.eye(len(gram)))).all())
    except np.linalg.LinAlgError:
        return False


def _weak_directions(cells: Floats, change: float) -> _Weak | None:
    """None if the rows withstand the change in every direction."""
    reach = change * sqrt(cells.shape[1])  # how far the changes move Σ λ z, for each unit of Σ λ
    _, values, axes = np.linalg.svd(np.linalg.qr(cells, mode="r"))
    seen = int(np.count_nonzero(values > reach * sqrt(len(cells))))
    along = cells @ axes[:seen].T
    balance = near_balance(along / values[:seen] * sqrt(len(cells)), far=10 / sqrt(change))
    multipliers = np.bincount(balance.kept, balance.multipliers, len(cells))
    weak = np.eye(seen)
    if len(balance.kept) and seen:
        shares, strengths, turned = np.linalg.svd(along * multipliers[:, None], full_matrices=False)
        # No score is above this share of the norm of all, so their sum is well above that norm.
        share = np.linalg.norm(shares, axis=1).max()
        weak = turned[strengths <= 2 * share * reach * multipliers.sum()]
    if not len(directions := np.vstack([weak @ axes[:seen], axes[seen:]])):
        return None
    lifts = np.linalg.norm(scores := along @ weak.T, axis=1)
    noise = max(1, lifts.max()) * sqrt(change)
    lifted = (lifts > noise) & (multipliers <= multipliers.max() / 100)
    lifted &= lifts[~lifted].max(initial=0) < lifts.max() / 10  # or else the columns are to blame
    u = near_balance(scores[lifted] / lifts[lifted, None]).separator if lifted.any() else None
    lift = np.zeros(len(axes)) if u is None else u / np.linalg.norm(u) @ directions[: len(weak)]
    return _Weak(directions, np.flatnonzero(lifted), lift, noise)
