"""The searches, for rows in any storage. Sparse rows are cut down to dense parts first."""

from dataclasses import replace

import numpy as np

from certron._cone import decide as deciding
from certron._cone import fates as dense_fates
from certron._cone import fragility, split
from certron._cone.algebra import Sparse
from certron._cone.decide import Separator, Witness
from certron._cone.fragility import Suspects
from certron._cone.rows import SearchRows
from certron._cone.sparse.fates import sparse_fates
from certron._cone.sparse.parts import Part, TooWide, balanced_rows, evidence_columns
from certron._cone.sparse.reduction import decide_sparse, split_sparse, witness_at_sight
from certron._cone.split import Split
from certron._kernel.claims import Coefficients, Overlap, OverlapFates, SeparatedRows, TieClaim
from certron._support import Vector, sample_rows

__all__ = [
    "TooWide",
    "decide",
    "decide_without_solving",
    "fates",
    "fragile_ties",
    "overlap_fates",
    "split_exactly",
    "split_rows",
    "witness_of",
]

_MEASURED_CELLS = 5_000_000  # of rows that are read only for the spreads of their columns


def decide(rows: SearchRows) -> Separator | Witness:
    return deciding.decide(rows) if not rows.is_sparse else decide_sparse(rows)


def decide_without_solving(rows: SearchRows) -> Separator | Witness | Overlap:
    if not rows.is_sparse:
        return split.decide_without_solving(rows)
    if witness := witness_at_sight(rows):
        return witness
    if isinstance(found := split_rows(rows), Separator):
        return found
    return found.witness or (found.claim if isinstance(found.claim, Overlap) else decide(rows))


def split_rows(rows: SearchRows) -> Separator | Split:
    search = split.split_rows
    return search(rows) if not rows.is_sparse else split_sparse(rows, search)


def split_exactly(rows: SearchRows) -> Separator | Split:
    search = split.split_exactly
    return search(rows) if not rows.is_sparse else split_sparse(rows, search)


def witness_of(rows: SearchRows, claim: Overlap) -> Witness:
    if not rows.is_sparse:
        return split.witness_of(rows, claim)
    part = Part.of(rows, balanced_rows(claim), evidence_columns(claim))
    found = split.witness_of(part.rows, part.narrow_claim(claim))
    return Witness(part.lift_multipliers(found.multipliers))


def fates(rows: SearchRows, direction: Vector, balance: Sparse) -> Coefficients:
    if not rows.is_sparse:
        return dense_fates.fates(rows, direction, balance)

    def search(part: Part) -> Coefficients:
        claim = part.narrow_claim(SeparatedRows((), direction, balance))
        return dense_fates.fates(part.rows, claim.direction, dict(claim.balance))

    return Coefficients(*sparse_fates(rows, [], search))


def overlap_fates(rows: SearchRows, overlap: Overlap) -> OverlapFates:
    if not rows.is_sparse:
        return dense_fates.overlap_fates(rows, overlap)

    def search(part: Part) -> OverlapFates:
        return dense_fates.overlap_fates(part.rows, part.narrow_claim(overlap))

    return OverlapFates(overlap, *sparse_fates(rows, evidence_columns(overlap), search))


def fragile_ties(rows: SearchRows, claim: TieClaim, change: float) -> Suspects | None:
    """On the columns of the tied rows, and in a large table on a sample of its rows."""
    if not rows.is_sparse:
        return fragility.fragile_ties(rows, claim, change)
    shown = Part.of(rows, balanced_rows(claim), evidence_columns(claim))
    if not shown.columns:
        return None
    others = sample_rows(len(rows), _MEASURED_CELLS // len(shown.columns))
    part = replace(shown, names=np.union1d(shown.names, others))
    try:
        found = fragility.fragile_ties(part.rows, part.narrow_claim(claim), change)
    except TooWide:  # only equal rows with opposite labels get so far, and no digit is to blame
        return None
    rows_at, columns_at = part.names.tolist(), part.columns
    return found and Suspects(
        tuple(rows_at[i] for i in found.rows), tuple(columns_at[j] for j in found.columns)
    )
