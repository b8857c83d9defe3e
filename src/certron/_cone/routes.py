"""The searches, for rows in any storage. Here alone do they choose between dense and sparse."""

from certron._cone import decide as dense_decide
from certron._cone import fates as dense_fates
from certron._cone import fragility, split
from certron._cone.algebra import independent_columns
from certron._cone.decide import Separator, Witness, witness_among
from certron._cone.rows import SearchRows
from certron._cone.separated_rows import Split, split_exactly
from certron._cone.sparse import fates as sparse_fates
from certron._cone.sparse import fragility as sparse_fragility
from certron._cone.sparse.opposites import likely_opposites, opposite_pair
from certron._cone.sparse.parts import TooWide as TooWide
from certron._cone.sparse.reduction import split_sparse
from certron._kernel.claims import Coefficients, Overlap, OverlapFates, TieClaim
from certron._support import Floats

NARROW = 40  # up to this width an exact witness costs next to nothing
_PRIME = 2**61 - 1  # a rank modulo this is quick to find, and all but surely the true one


def split_rows(rows: SearchRows, *, exactly: bool = False) -> Separator | Split:
    """A separator, or the claim that says which rows are separated. `exactly` gives no overlap."""
    search = split_exactly if exactly else split.split_rows
    return split_sparse(rows, search) if rows.is_sparse else search(rows)


def decide(rows: SearchRows) -> Separator | Witness:
    """A separator or a witness."""
    if not rows.is_sparse:
        return dense_decide.decide(rows)
    found = decide_without_solving(rows)
    return witness_among(rows, found.multipliers) if isinstance(found, Overlap) else found


def decide_without_solving(rows: SearchRows) -> Separator | Witness | Overlap:
    """A separator or a witness, or an overlap where a witness would need a long exact solve."""
    found: Separator | Witness | Split | None
    if rows.is_sparse:
        found = opposite_pair(rows, *likely_opposites(rows)) or split_rows(rows)
    else:
        found = split.split_in_doubles(rows) if rows.width > NARROW else None
        found = found or dense_decide.decide(rows)
    if not isinstance(found, Split):
        return found
    if found.witness:
        return found.witness
    assert isinstance(found.claim, Overlap)
    return found.claim


def fates(rows: SearchRows, ties: TieClaim) -> Coefficients | OverlapFates:
    """The claim about all coefficients, from a checked claim about which rows are separated."""
    return sparse_fates.fates(rows, ties) if rows.is_sparse else dense_fates.fates(rows, ties)


def fragile_ties(
    rows: SearchRows, ties: TieClaim, change: float, least: Floats
) -> fragility.Suspects | None:
    """None if the claim's ties withstand changes of that share of the columns' spreads."""
    search = sparse_fragility.fragile_ties if rows.is_sparse else fragility.fragile_ties
    columns = independent_columns(rows, ties, modulus=_PRIME)
    return search(rows, ties, columns, change, least) if columns else None
