"""Whether rows are tied only by the last digits of their cells.

The overlap rule has slack, so it also holds for the tables nearby. Changes of up to ε times each
column's spread move Σ λ z by at most ε Σ λ in each column. The ties are robust if that stays below
the least singular value of the rows λ z. Exact dependences are taken to be meant, and kept.

This is measured in doubles, so it may withhold an all-clear, but no claim rests on it.
"""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np

from certron._cone._newton import near_balance
from certron._cone.algebra import Sparse, dense
from certron._cone.rows import SearchRows
from certron._cone.subspace import Scaling, scaling_of
from certron._kernel.claims import Overlap, TieClaim
from certron._support import Bools, Floats, Indices, Vector, mpq, sample_rows, to_float
from certron._support.rationals import to_doubles

DOUBLE, SINGLE = 1e-12, 1e-6  # the changes to withstand, for cells of 64 and of 32 bits
_FEW_COLUMNS = 40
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
    rows: SearchRows, claim: TieClaim, columns: list[int], change: float, least: Floats
) -> Suspects | None:
    """None if the claim's ties withstand changes of that share of the columns' spreads.

    The `columns` span the others on the tied rows. Robust rows tie all the rest, so samples go
    first. Each has the evidence and the outliers. No column's spread is below its entry in `least`.
    """
    listed, shares = _shares(claim)
    names = np.union1d(listed, sample_rows(len(rows), SEEN))
    while True:
        scaling = scaling_of(rows.take(names).select(columns))
        if len(names) < len(rows) and len(more := _outliers(rows, scaling, columns, names)):
            names = np.union1d(names, more)
            continue
        cells = np.clip(scaling.floats(np.arange(len(names))), -1e140, 1e140)
        floors = np.fmin(least[columns] / to_doubles(scaling.units), 1e140)
        cells /= (spreads := np.fmax(_spreads(cells, change), np.where(least[columns], floors, 0)))
        if _withstands(cells[np.searchsorted(names, listed)] * shares, change):
            return None
        is_tied = ~np.isin(names, claim.rows)
        if not (weak := _weak_directions(cells[is_tied], change)):
            return None
        if len(names) == len(rows):
            break
        names = np.union1d(names, sample_rows(len(rows), 20 * len(names)))
    picks = *_columns_of(weak.directions, scaling, spreads, change), _spare(weak, scaling)
    named, unsure, spare = (tuple(columns[k] for k in sorted(each)) for each in picks)
    amounts = np.random.default_rng(0).uniform(1, 2, len(weak.directions))
    lift, mix = (
        _weights(u / spreads / weak.noise, scaling, columns)
        for u in (weak.lift, amounts @ weak.directions / np.linalg.norm(amounts))
    )
    return Suspects(tuple(names[is_tied][weak.lifted].tolist()), named, unsure, spare, lift, mix)


@np.errstate(all="ignore")
def is_plainly_robust(rows: SearchRows, claim: TieClaim, least: Floats) -> bool:
    """A quick, strict test for a small table, in which each column's size stands for its spread."""
    if len(rows) > SEEN or rows.width > _FEW_COLUMNS or rows.is_sparse:
        return False
    (listed, shares), cells = _shares(claim), rows.rough_floats()
    sizes = np.maximum(np.abs(cells).max(axis=0, initial=0), least)
    return _withstands(cells[listed] / sizes * shares, 10 * SINGLE)


def _shares(claim: TieClaim) -> tuple[Indices, Floats]:
    """The rows that balance, and a column of their multipliers λ, with Σ λ = 1."""
    balance = claim.multipliers if isinstance(claim, Overlap) else claim.balance
    total = sum(balance.values())
    shares = np.array([float(x / total) for x in balance.values()])
    return np.fromiter(balance, np.intp), shares[:, None]


def _outliers(rows: SearchRows, scaling: Scaling, columns: list[int], known: Indices) -> Indices:
    """The other rows with a cell far beyond a sample's units, by one pass of random weights."""
    weights = _weights(np.random.default_rng(0).uniform(1, 2, len(columns)), scaling, columns)
    scores = rows.scores(to_doubles(dense(weights, rows.width)))
    return np.setdiff1d(np.flatnonzero(~(np.abs(scores) < 1e3 * len(columns))), known)


def lifted_and_refuting(
    rows: SearchRows, lift: Vector, mix: Vector, direction: Vector
) -> tuple[Bools, Bools]:
    """Try some rows' `Suspects` on other rows, of which `direction` separates all but the tied.

    Of the tied ones that score more than rounding explains, give those lifted and the others.
    """
    beyond = [rows.signs(w, end) == end for w in (lift, mix) for end in (-1, 1)]
    moved, rises = np.any(beyond, axis=0) & (rows.signs(direction) == 0), rows.signs(lift) > 0
    return moved & rises, moved & ~rises


def _weights(u: Floats, scaling: Scaling, columns: list[int]) -> Sparse:
    """The weights that give the table's rows the scores that u gives its scaled `columns`."""
    weights: Sparse = {}
    for amount, axis in zip(u.tolist(), scaling.axes(), strict=True):
        for k, x in axis.items():
            weights[columns[k]] = weights.get(columns[k], 0) + mpq(amount) * x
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


def _spreads(cells: Floats, change: float) -> Floats:
    """Each column's root mean square about its centre, in its unit, or 1 if that is less.

    The unit is a typical distance, which outliers do not stretch. But where the typical cells are
    just the last digits of the large ones, they are taken for noise, and the large ones count.
    """
    squares = np.einsum("ij,ij->j", cells, cells)
    spreads = np.where(squares > 0, np.sqrt(squares / len(cells)), 1)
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
