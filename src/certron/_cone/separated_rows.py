"""Which rows are separated and which are tied, with evidence for both (Goldman and Tucker).

Rows with Σ λ z = 0 and λ > 0 are tied, and so is every row in their span. The other rows are
searched again, with the weights confined to the normals of that span. Either they separate, and
the weights are the direction, or they hold another witness and the span grows.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from certron._cone._newton import near_balance
from certron._cone.algebra import Sparse, dense, normals, widened
from certron._cone.decide import Separator, Witness, separate_or_confirm, witness_among, witness_on
from certron._cone.rows import SearchRows
from certron._cone.subspace import Subspace
from certron._kernel.claims import SeparatedRows, TieClaim
from certron._support import Indices, mpq, sample_rows

FEW_ROUNDS = 30  # so many witnesses are found one by one, which keeps the multipliers short


@dataclass(frozen=True)
class Split:
    """Some rows are tied. The exact search finds a witness as it goes, and Newton's does not."""

    claim: TieClaim
    witness: Witness | None = None


@np.errstate(all="ignore")
def split_exactly(rows: SearchRows, known: Sparse | None = None) -> Separator | Split:
    """A separator on few columns, or a witness and the claim that says which rows are separated.

    The search starts from a `known` balance, if there is one.
    """
    space, at_hand = Subspace.of(rows), witness_among(rows, known) if known else None
    first = at_hand or separate_or_confirm(space, partial(witness_on, rows), few_columns=True)
    if isinstance(first, Separator):
        return first
    balance = known or first.multipliers
    outside, direction = np.arange(len(rows)), dense({}, rows.width)
    while True:
        basis = normals(rows, list(balance))
        outside = _off_span(rows, np.setdiff1d(outside, list(balance)), basis)
        if not len(outside):
            break
        rest = space.within(outside, basis)
        confirm = partial(_wider_balance, rows, balance, rest, outside)
        if isinstance(found := separate_or_confirm(rest, confirm, few_columns=True), Separator):
            direction = found.weights
            break
        balance = found.multipliers
    separated = tuple(outside.tolist())
    # List all the tied rows if that is no longer than showing that they lie in a span.
    if len(rows) - len(outside) <= len(balance) + max(20, 4 * len(basis)):
        return Split(SeparatedRows(separated, direction, covering(rows, balance, outside)), first)
    spanning = tuple(dense(normal, rows.width) for normal in basis)
    return Split(SeparatedRows(separated, direction, balance, spanning), first)


def covering(rows: SearchRows, balance: Sparse, separated: Indices) -> Sparse:
    """A balance on all rows but the separated ones, from a balance that spans them."""
    tied = np.delete(np.arange(len(rows)), separated)
    if not (others := dict.fromkeys(np.setdiff1d(tied, list(balance)).tolist(), mpq(1))):
        return dict(sorted(balance.items()))
    found = widened(rows.select(rows.take(tied).filled_columns()), balance, others)
    assert found is not None
    return found


def _off_span(rows: SearchRows, candidates: Indices, basis: list[Sparse]) -> Indices:
    """The candidates on which some normal does not score 0."""
    inside, part = candidates, rows.take(candidates)
    for normal in basis:
        if len(inside) and (signs := part.signs(dense(normal, rows.width))).any():
            inside, part = inside[signs == 0], part.take(np.flatnonzero(signs == 0))
    return np.setdiff1d(candidates, inside)


def _wider_balance(
    rows: SearchRows, balance: Sparse, rest: Subspace, names: Indices, support: list[int]
) -> Witness | None:
    """A wider balance, given the rows of a witness for `rest`, which holds the rows `names`.

    In categorical data a witness is often a mere pair of rows. So first try for all ties at once.
    """
    if min(len(rest), rest.width) > FEW_ROUNDS:
        sample = np.union1d(support, sample_rows(len(rest), 10 * rest.width))
        cells, sizes = rest.floats(sample)
        _, lengths, axes = np.linalg.svd(cells, full_matrices=False)  # axes of the rows' own span
        near = near_balance(cells @ axes[lengths > 1e-9 * lengths[0]].T)
        if found := widened(rows, balance, near.rounded(names[sample], sizes)):
            return Witness(found)
    return witness_on(rows, names[support].tolist(), balance)
