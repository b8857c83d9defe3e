"""The claim that a model errs on exactly these rows, for each kind of model.

A score or a tally of 0 is an error. But a voter that scores 0 votes for the positive class, which
is right on some rows and wrong on others: `ties` says which.
"""

from typing import TypeAlias

from certron.verified.claims.oracle import Ints, Lineage, Oracle, Ties, votes_right
from certron.verified.claims.separability import differ_only_at, has_width, is_row_list
from certron.verified.gmp import mpq
from certron.verified.guards import typed
from certron.verified.shapes import Vector
from certron.verified.vectors import zero

Voters: TypeAlias = tuple[tuple[Vector, mpq], ...]  # (weights, votes)


@typed
def linear_errors(Z: Oracle, w: Vector, rows: Ints) -> bool:
    """w errs on exactly `rows`, which increase."""
    if not (len(w) == Z.width and is_row_list(Z, rows)):
        return False
    signs = Z.signs(w, mpq(0))
    return all(signs[i] <= 0 for i in rows) and differ_only_at(signs, 1, rows)


@typed
def linear_errors_found(Z: Oracle, w: Vector) -> Ints | None:
    """The rows on which w errs, or None if it does not fit them."""
    if len(w) != Z.width:
        return None
    return tuple(i for i, s in enumerate(Z.signs(w, mpq(0))) if s <= 0)


@typed
def ensemble_errors_found(Z: Oracle, ties: Ties, voters: Voters) -> Ints | None:
    """The rows on which the voters' tally errs, or None if they do not fit the rows."""
    if not (len(ties) == Z.length and all(len(w) == Z.width for w, _ in voters)):
        return None
    tallies = zero(Z.length)
    for w, votes in voters:
        tallies = tuple(
            tally + votes if votes_right(s, tie) else tally - votes
            for tally, (s, tie) in zip(
                tallies, zip(Z.signs(w, mpq(0)), ties, strict=True), strict=True
            )
        )
    return tuple(i for i, tally in enumerate(tallies) if tally <= 0)


@typed
def voted_errors_found(Z: Oracle, ties: Ties, lineage: Lineage) -> Ints | None:
    """The rows on which the voted perceptron errs, or None if it does not fit them."""
    initial, updates, sequence, votes = lineage
    if not (
        len(ties) == Z.length
        and has_width(Z.width, (initial, *updates))
        and len(votes) == len(sequence) + 1
        and all(0 <= k < len(updates) for k in sequence)
    ):
        return None
    return tuple(i for i, tally in enumerate(Z.tallies(ties, lineage)) if tally <= 0)


def is_listed(found: Ints | None, rows: Ints) -> bool:
    return found is not None and found == rows


@typed
def ensemble_errors(Z: Oracle, ties: Ties, voters: Voters, rows: Ints) -> bool:
    """The voters' tally errs on exactly `rows`, which increase."""
    return is_listed(ensemble_errors_found(Z, ties, voters), rows)


@typed
def voted_errors(Z: Oracle, ties: Ties, lineage: Lineage, rows: Ints) -> bool:
    """The voted perceptron errs on exactly `rows`, which increase."""
    return is_listed(voted_errors_found(Z, ties, lineage), rows)
