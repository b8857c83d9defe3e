"""Finding and renumbering the evidence in claims, for work on only some of the rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import cast

from certron._kernel import claims
from certron._kernel.claims import C, Claim, Listing, Multipliers, TieClaim, bare, without_fates


def tie_claim(held: Iterable[Claim]) -> TieClaim | None:
    """The one among these that says which rows are tied."""
    return next((claim for claim in map(without_fates, held) if isinstance(claim, TieClaim)), None)


def fates_claim(held: Sequence[Claim]) -> claims.Coefficients | claims.OverlapFates | None:
    """The one that gives the coefficients' fates. It comes last."""
    last = bare(held[-1])
    return last if isinstance(last, claims.Coefficients | claims.OverlapFates) else None


def evidence_rows(evidence: Claim | claims.Coefficient | claims.Ray | claims.Blocked) -> set[int]:
    """The rows that a clause on the evidence reads, where it does not need them all."""
    match evidence:
        case claims.Inseparable(m) | claims.SeparatedRows(balance=m):
            return set(m)
        case claims.Overlap() | claims.Blocked():
            return set(evidence.multipliers)
        case claims.Coefficient(_, positive, negative):
            return evidence_rows(positive) | evidence_rows(negative)
        case claims.Coefficients(fates):
            return set[int]().union(*map(evidence_rows, fates))
        case claims.OverlapFates(overlap, fates):
            return evidence_rows(overlap).union(*map(evidence_rows, fates))
        case claims.Counted(_, claim):
            return evidence_rows(claim)
    return set()


def with_rows(claim: Listing, rows: tuple[int, ...]) -> Listing:
    if isinstance(claim, claims.OverlapFates):
        return replace(claim, overlap=replace(claim.overlap, rows=rows))
    return replace(claim, rows=rows)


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
