"""Whether rows are tied only by the last digits of their cells.

The overlap rule has slack, so it also holds for the tables nearby. Changes of up to ε times each
column's spread move Σ λ z by at most ε Σ λ in each column. The ties are robust if that stays below
the least singular value of the rows λ z. Exact dependences are taken to be meant, and kept.

This is a warning, measured in doubles. No verdict rests on it.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from certron._cone._newton import near_balance
from certron._cone.rows import SearchRows
from certron._cone.subspace import Scaling, scaling_of
from certron._kernel.claims import Overlap, SeparatedRows, evidence_rows
from certron._kernel.spans import rounded_coordinates
from certron._support import Floats, Indices, blocks, sample_rows, to_float
from certron.verified.claims.overlap import leads

DOUBLE, SINGLE = 1e-12, 1e-6  # the changes to withstand, for cells of 64 and of 32 bits
_PRIME = 2**61 - 1


@dataclass(frozen=True)
class Suspects:
    """The tied rows that are all but separated, and the columns that do it or all but depend."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]


@np.errstate(all="ignore")
def fragile_ties(
    rows: SearchRows, claim: Overlap | SeparatedRows, change: float
) -> Suspects | None:
    """None if the claim's ties withstand changes of that share of the columns' spreads."""
    columns, rank = _span(rows, claim)
    if not rank:
        return None
    scaling = scaling_of(rows if len(columns) == rows.width else rows.select(columns))
    spreads = _spreads(scaling, change)
    if isinstance(claim, Overlap) and _leeway(rows, claim, columns, scaling, spreads) > change:
        return None
    tied = np.delete(np.arange(len(rows)), list(claim.rows))
    some = np.union1d(list(evidence_rows(claim)), tied[sample_rows(len(tied), 100 * rank + 1000)])

    def examine(chosen: Indices) -> tuple[Indices, Floats] | None:
        cells = np.clip(scaling.floats(chosen), -1e150, 1e150) / spreads
        return _weak_directions(cells, rank, change)

    if len(some) < len(tied) and not examine(some):  # robust rows tie all the rest
        return None
    if not (found := examine(tied)):
        return None
    lifted, sizes = found
    if scaling.anchor is not None:
        sizes[scaling.anchor] = 0
    named = np.flatnonzero(sizes > sizes.max() / 10)
    return Suspects(tuple(tied[lifted].tolist()), tuple(columns[k] for k in named))


def _span(rows: SearchRows, claim: Overlap | SeparatedRows) -> tuple[list[int], int]:
    """Columns on which the tied rows keep their exact rank, and that rank."""
    if isinstance(claim, Overlap):
        return sorted(leads(claim.axes)), len(claim.axes)
    from flint import nmod_mat

    cells, _ = rows.take(np.array(list(claim.balance), dtype=np.intp)).whole()
    if not len(used := np.flatnonzero((cells != 0).any(axis=0))):
        return [], 0
    return used.tolist(), nmod_mat((cells[:, used] % _PRIME).tolist(), _PRIME).rank()


def _spreads(scaling: Scaling, change: float) -> Floats:
    """Each column's root mean square about its centre, in its unit, or 1 if that is less.

    The unit is a typical distance, which outliers do not stretch. But where the typical cells are
    just the last digits of the large ones, they are taken for noise, and the large ones count.
    """
    every, squares = np.arange(len(scaling.rows)), np.zeros(scaling.rows.width)
    for block in blocks(len(every), len(squares) // 4):
        cells = scaling.floats(every[block])
        squares += np.minimum(np.einsum("ij,ij->j", cells, cells), 1e300)
    spreads = np.where(squares > 0, np.sqrt(squares / len(every)), 1)
    return np.where(squares * change**2 > 1, spreads, np.minimum(spreads, 1))


def _leeway(
    rows: SearchRows, claim: Overlap, columns: list[int], scaling: Scaling, spreads: Floats
) -> float:
    """The change that the claim's own evidence withstands. Other evidence may withstand more."""
    lines = rounded_coordinates(rows, tuple(claim.multipliers.items()), claim.axes)
    lines, place = lines.astype(np.float64), {j: k for k, j in enumerate(columns)}
    least = sqrt(max(np.linalg.eigvalsh(lines.T @ lines)[0], 0))
    total = sum(claim.multipliers.values())
    moves = [
        sum(
            to_float(abs(value) * scaling.units[place[j]] * total) * spreads[place[j]]
            for j, value in axis
            if place[j] != scaling.anchor
        )
        for axis in claim.axes
    ]
    return float(least / 2 / np.linalg.norm(moves))


def _weak_directions(cells: Floats, rank: int, change: float) -> tuple[Indices, Floats] | None:
    """The rows that weak directions lift, and each column's part in those. None if none is weak."""
    reach = change * sqrt(rank)  # how far the changes move Σ λ z, for each unit of Σ λ
    _, values, axes = np.linalg.svd(np.linalg.qr(cells, mode="r"), full_matrices=False)
    seen = int(np.count_nonzero(values[:rank] > reach * sqrt(len(cells))))
    along = cells @ axes[:seen].T
    balance = near_balance(along / values[:seen] * sqrt(len(cells)), far=10 / sqrt(change))
    multipliers = np.bincount(balance.kept, balance.multipliers, len(cells))
    weak = np.eye(seen)
    if len(balance.kept) and seen:
        shares, strengths, turned = np.linalg.svd(along * multipliers[:, None], full_matrices=False)
        # No score is above this share of the norm of all, so their sum is well above that norm.
        share = np.linalg.norm(shares, axis=1).max()
        weak = turned[strengths <= 2 * share * reach * multipliers.sum()]
    if not len(weak):
        return None if seen == rank else (np.arange(0), np.linalg.norm(axes[seen:rank], axis=0))
    lifts = np.linalg.norm(along @ weak.T, axis=1)
    lifted = (lifts > lifts.max() * sqrt(change)) & (multipliers <= multipliers.max() / 100)
    lifted &= lifts[~lifted].max(initial=0) < lifts.max() / 10  # or else the columns are to blame
    return np.flatnonzero(lifted), np.linalg.norm(weak @ axes[:seen], axis=0)
