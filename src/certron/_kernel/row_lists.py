"""The rows that a claim lists, and those that its evidence names."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from certron._kernel import claims
from certron._kernel.claims import Claim, Counted, Listing, Multipliers
from certron._kernel.models import Linear, Model
from certron._kernel.rows import Rows

C = TypeVar("C", bound=Claim)


def bare(claim: Claim) -> Claim:
    """What is counted, or else the claim itself."""
    return claim.claim if isinstance(claim, Counted) else claim


def listed_rows(claim: Listing) -> tuple[int, ...]:
    return (claim.overlap if isinstance(claim, claims.OverlapFates) else claim).rows


def with_rows(claim: Listing, rows: tuple[int, ...]) -> Listing:
    if isinstance(claim, claims.OverlapFates):
        return replace(claim, overlap=replace(claim.overlap, rows=rows))
    return replace(claim, rows=rows)


def spelt_out(rows: Rows, model: Model | None, claim: Listing) -> Listing:
    """The claim with the only list of rows that could make it true. Its predicate tests that."""
    if isinstance(claim, claims.Errors | claims.ErrorBound):
        weights, is_listed = model.weights if isinstance(model, Linear) else (), False
    else:
        tied = claim.overlap if isinstance(claim, claims.OverlapFates) else claim
        weights, is_listed = tied.direction, True
    if len(weights) != rows.width:
        return with_rows(claim, ())
    found = np.flatnonzero((rows.signs(weights) > 0) == is_listed)
    return with_rows(claim, tuple(found.tolist()))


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
