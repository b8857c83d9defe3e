"""The rows that a claim lists, and those that its evidence names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from certron._kernel import claims
from certron._kernel.claims import Claim, Counted, Listing, Multipliers, TieClaim
from certron._kernel.decisions import errors_of
from certron._kernel.models import Model, widths
from certron._kernel.rows import Rows
from certron._support import Bools

C = TypeVar("C", bound=Claim)


def bare(claim: Claim) -> Claim:
    """What is counted, or else the claim itself."""
    return claim.claim if isinstance(claim, Counted) else claim


def without_fates(claim: C | claims.OverlapFates) -> C | claims.Overlap:
    return claim.overlap if isinstance(claim, claims.OverlapFates) else claim


def tie_claim(held: Iterable[Claim]) -> TieClaim | None:
    """The one among these that says which rows are tied."""
    return next((claim for claim in map(without_fates, held) if isinstance(claim, TieClaim)), None)


def fates_claim(held: Sequence[Claim]) -> claims.Coefficients | claims.OverlapFates | None:
    """The one that gives the coefficients' fates. It comes last."""
    last = bare(held[-1])
    return last if isinstance(last, claims.Coefficients | claims.OverlapFates) else None


def listed_rows(claim: Listing) -> tuple[int, ...]:
    return without_fates(claim).rows


def with_rows(claim: Listing, rows: tuple[int, ...]) -> Listing:
    if isinstance(claim, claims.OverlapFates):
        return replace(claim, overlap=replace(claim.overlap, rows=rows))
    return replace(claim, rows=rows)


def spelt_out(rows: Rows, ties: Bools, model: Model | None, claim: Listing) -> Listing:
    """The claim with the only list of rows that could make it true. Its predicate tests that."""
    found: tuple[int, ...] = ()
    if isinstance(claim, claims.Errors | claims.ErrorBound):
        if model is not None and widths(model) == {rows.width}:
            found = errors_of(model, rows, ties).rows
    elif len(direction := without_fates(claim).direction) == rows.width:
        found = tuple(np.flatnonzero(rows.signs(direction) > 0).tolist())
    return with_rows(claim, found)


def renumbered(claim: C, number: Callable[[int], int]) -> C:
    """The claim, with each row of its evidence under another number. Its list is left alone."""

    def moved(multipliers: Multipliers) -> Multipliers:
        return {number(i): weight for i, weight in multipliers.items()}

    def sign(evidence: claims.Ray | claims.Blocked) -> claims.Ray | claims.Blocked:
        if isinstance(evidence, claims.Ray):
            return evidence
        return claims.Blocked(moved(evidence.multipliers))

    def fates(entries: tuple[claims.Coefficient, ...]) -> tuple[claims.Coefficient, ...]:
        return tuple(
            claims.Coefficient(c.fate, sign(c.positive), sign(c.negative)) for c in entries
        )

    found: Claim = claim
    match found:
        case claims.Inseparable(witness):
            found = claims.Inseparable(moved(witness))
        case claims.SeparatedRows():
            found = replace(found, balance=moved(found.balance))
        case claims.Overlap():
            found = replace(found, multipliers=moved(found.multipliers))
        case claims.Coefficients(entries, rays):
            found = claims.Coefficients(fates(entries), rays)
        case claims.OverlapFates(overlap, entries, rays):
            found = claims.OverlapFates(renumbered(overlap, number), fates(entries), rays)
    return cast(C, found)


def evidence_rows(claim: Claim) -> set[int]:
    named: set[int] = set()

    def note(i: int) -> int:
        named.add(i)
        return i

    renumbered(bare(claim), note)
    return named
