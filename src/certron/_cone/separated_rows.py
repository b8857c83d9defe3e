"""Which rows are separated and which are tied, with evidence for both (Goldman and Tucker).

Rows with Σ λ z = 0 and λ > 0 are tied, and so is every row in their span. The other rows are
searched again, with the weights confined to the normals of that span. Either they separate, and
the weights are the direction, or they hold another witness and the span grows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import floor

import numpy as np

from certron._cone._search import float_search
from certron._cone.algebra import Sparse, dense, express, normals, tidy
from certron._cone.decide import Separator, Witness, separate_or_confirm, witness_on
from certron._cone.rows import SearchRows
from certron._cone.subspace import Subspace
from certron._kernel.claims import SeparatedRows
from certron._support import Floats, Indices, mpq, rational, sample_rows


@dataclass(frozen=True, eq=False)
class TiedRows:
    """Rows known to be tied: a balance Σ λ z = 0, the normals of its span, and the rows outside."""

    balance: Sparse
    normals: list[Sparse]
    outside: Indices

    @classmethod
    def of(cls, rows: SearchRows, balance: Sparse, candidates: Indices) -> "TiedRows":
        """`candidates` holds every row that may lie outside the span."""
        basis = normals(rows, list(balance))
        outside = np.zeros(len(rows), dtype=np.bool_)
        settled = np.zeros(len(rows), dtype=np.bool_)
        settled[list(balance)] = True
        part = rows if len(candidates) == len(rows) or not basis else rows.take(candidates)
        for normal in basis:
            if not len(candidates):
                break
            outside[candidates[part.signs(dense(normal, rows.width)) != 0]] = True
            inside = np.flatnonzero(~(outside | settled)[candidates])
            if 2 * len(inside) < len(candidates):  # worth a copy
                candidates, part = candidates[inside], part.take(inside)
        return cls(balance, basis, np.flatnonzero(outside))


@np.errstate(all="ignore")
def find_separated_rows(rows: SearchRows) -> tuple[Separator | Witness, SeparatedRows | None]:
    """A separator on few columns, or a witness and the claim that says which rows are separated."""
    space = Subspace.of(rows)
    first = separate_or_confirm(space, partial(witness_on, rows), few_columns=True)
    if isinstance(first, Separator):
        return first, None
    ties = TiedRows.of(rows, first.multipliers, np.arange(len(rows)))
    while len(ties.outside):
        rest = space.within(ties.outside, ties.normals)
        found = separate_or_confirm(
            rest, partial(_widen_balance, rows, ties, rest), few_columns=True
        )
        if isinstance(found, Separator):
            return first, exact_claim(rows, ties, found.weights)
        ties = TiedRows.of(rows, found.multipliers, ties.outside)
    return first, exact_claim(rows, ties, dense({}, rows.width))


def exact_claim(rows: SearchRows, ties: TiedRows, direction: tuple[mpq, ...]) -> SeparatedRows:
    """List all the tied rows if that is no longer than showing that they lie in a span."""
    separated, tied = tuple(ties.outside.tolist()), len(rows) - len(ties.outside)
    if tied > len(ties.balance) + max(20, 4 * len(ties.normals)):
        spanned = tuple(dense(normal, rows.width) for normal in ties.normals)
        return SeparatedRows(separated, direction, ties.balance, spanned)
    unlisted = np.ones(len(rows), dtype=np.bool_)
    unlisted[ties.outside] = unlisted[list(ties.balance)] = False
    others = dict.fromkeys(np.flatnonzero(unlisted).tolist(), mpq(1))
    balance = _extend(rows, ties.balance, others, []) if others else ties.balance
    assert balance is not None
    return SeparatedRows(separated, direction, balance)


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


def _extend(rows: SearchRows, balance: Sparse, fixed: Sparse, free: Sequence[int]) -> Sparse | None:
    """A balance that also holds the fixed rows, if the free rows can make up for them."""
    solved = express(rows, [*balance, *free], [tuple(-x for x in rows.combine(fixed))])
    if solved is None or any(solved[0].get(i, mpq(0)) < 0 for i in free):
        return None
    both = solved[0] | {i: weight + solved[0].get(i, 0) for i, weight in fixed.items()}
    return tidy(made_positive(both, balance))


def _widen_balance(
    rows: SearchRows, ties: TiedRows, rest: Subspace, support: list[int]
) -> Witness | None:
    """A wider balance, given the rows of a witness for `rest`.

    In categorical data a witness is often a mere pair of rows. So first try for all ties at once.
    """
    attempts = [({support[0]: mpq(1)}, support[1:])]
    if len(support) <= rest.width and (many := _many_ties(rest, support)):
        attempts.insert(0, many)
    for fixed, free in attempts:
        named = {int(ties.outside[i]): weight for i, weight in fixed.items()}
        if balance := _extend(rows, ties.balance, named, ties.outside[free].tolist()):
            return Witness(balance)
    return None


def _many_ties(space: Subspace, known: list[int]) -> tuple[Sparse, list[int]] | None:
    """A guess at multipliers for rows that span the ties, and at rows that cancel their sum.

    If no rows cancel it, the search ends with weights that expose some rows as separated.
    """
    count = max(10 * space.width, 250_000 // space.width)
    sample = np.union1d(known, sample_rows(len(space), count))
    cells, sizes = space.floats(sample)
    alive, pool = np.arange(len(sample)), None
    while len(chosen := alive[_spanning(cells[alive])]):
        # Uneven amounts keep the sum off the cone's lower faces, where rounding would matter.
        amounts = 1 + np.arange(len(chosen)) * 0.618 % 1
        weights = [float(f"{weight:.3g}") for weight in amounts / sizes[chosen]]
        total = (weights * sizes[chosen]) @ cells[chosen]
        u, support, pool = float_search(space, -total / np.linalg.norm(total), pool)
        if u is None:
            return dict(zip(sample[chosen].tolist(), map(rational, weights), strict=True)), support
        tied = cells[alive] @ u < 1e-8
        if tied.all():
            break
        alive = alive[tied]
    return None


def _spanning(cells: Floats) -> list[int]:
    """Rows that seem to be a basis of all, by Gram-Schmidt with pivoting."""
    chosen: list[int] = []
    axes = np.zeros((min(cells.shape), cells.shape[1]))
    remainders = np.einsum("ij,ij->i", cells, cells)
    while len(chosen) < len(axes) and remainders.max() > 1e-10:
        best = int(remainders.argmax())
        axis, known = cells[best], axes[: len(chosen)]
        for _ in range(2):
            axis = axis - (known @ axis) @ known
        axes[len(chosen)] = axis / np.linalg.norm(axis)
        remainders -= (cells @ axes[len(chosen)]) ** 2
        chosen.append(best)
    return chosen
