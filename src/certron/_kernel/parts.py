"""The gate for rows that come in parts, of which no process holds more than a few.

A clause of a predicate is either about every row, one at a time, or about the rows of the evidence
alone. So each part is put to the clauses of the first kind, and the rows of the evidence, as a
table of their own, to the whole predicate. One pass serves all of a certificate's claims.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

from certron._kernel import claims
from certron._kernel._oracles import fast_oracle, plain_oracle
from certron._kernel.claims import Claim, Counted, Listing
from certron._kernel.gate import Question, Rejected, is_accepted
from certron._kernel.models import Model
from certron._kernel.row_lists import (
    bare,
    evidence_rows,
    listed_rows,
    renumbered,
    spelt_out,
    with_rows,
)
from certron._kernel.spans import fast_spans, plain_spans
from certron.verified import new_rows
from certron.verified.claims import overlap as overlap_claim
from certron.verified.claims import separated_rows as separated_claim
from certron.verified.claims.oracle import Oracle, whole
from certron.verified.claims.separability import in_cone, is_row_list

T = TypeVar("T")


class EvidenceRows(NamedTuple):
    """Some rows, and the number that each has among all."""

    question: Question
    numbers: Sequence[int]


class Parts(ABC):
    """Rows in parts. All that come from one row of the table are in one part."""

    @property
    @abstractmethod
    def examples(self) -> int:
        """How many rows the table has."""

    @abstractmethod
    def gather(
        self, named: Sequence[int], work: Callable[[Question, int], T], merge: Callable[[T, T], T]
    ) -> tuple[T, EvidenceRows]:
        """Do `work` once on each part, with the number of its first row, and merge in order.

        The evidence has each of the `named` rows that exists, and may have others.
        """


class Findings(NamedTuple):
    """What some parts say about one claim."""

    rows: int
    listed_examples: int = 0
    false_from: int | None = None  # the first row of the first part where a clause is false
    unbalanced_ties: bool = False  # this and the next are for `SeparatedRows`
    off_normals: bool = False


class RejectedInParts(Rejected):
    """A claim is false of the part that starts at a row, or of its evidence, or else as a whole."""

    def __init__(self, claim: Claim, found: Findings, evidence: EvidenceRows) -> None:
        super().__init__(f"claim '{claims.NAMES[type(bare(claim))]}' fails")
        self.claim, self.found, self.evidence = claim, found, evidence


@dataclass(frozen=True, eq=False)
class CheckedInParts:
    """Claims that all hold. To make one is to check them, as with `Checked`."""

    parts: Parts
    model: Model | None
    claims: tuple[Claim, ...]
    reference: bool = False

    def __post_init__(self) -> None:
        named = sorted(set[int]().union(*map(evidence_rows, self.claims)))
        work = partial(_examine_all, self.model, self.claims, self.reference)
        findings, evidence = self.parts.gather(named, work, _merge_all)
        for claim, found in zip(self.claims, findings, strict=True):
            if not self._holds(claim, found, evidence):
                raise RejectedInParts(claim, found, evidence)

    def _holds(self, given: Claim, found: Findings, evidence: EvidenceRows) -> bool:
        claim, Z = bare(given), _oracle(evidence.question, self.reference)
        if found.false_from is not None:
            return False
        listed = listed_rows(claim) if isinstance(claim, Listing) else ()
        if isinstance(given, Counted) and (listed or given.count != found.listed_examples):
            return False
        if not is_row_list(Z._replace(length=found.rows), listed):
            return False
        if isinstance(claim, claims.ErrorBound):
            counts = found.listed_examples, self.parts.examples
            return new_rows.true_error_bound(*counts, 1 - claim.confidence, claim.bound)
        if isinstance(claim, claims.Separates | claims.Errors):
            return True
        local = about_evidence(claim, evidence)
        if not is_accepted(evidence.question, self.model, local, self.reference):
            return False
        if isinstance(local, claims.SeparatedRows) and found.unbalanced_ties:
            balanced = tuple(cells for cells, _ in Z.whole(tuple(local.balance)))
            spanning = (*balanced, *(whole(normal)[0] for normal in local.normals))
            return not found.off_normals and separated_claim.has_full_rank(Z, spanning)
        return True


def about_evidence(claim: Claim, evidence: EvidenceRows) -> Claim:
    """The same claim about the rows of the evidence alone. A row that is not there stays so."""
    place = {number: i for i, number in enumerate(evidence.numbers)}
    local = renumbered(claim, lambda number: place.get(number, len(place) + abs(number)))
    return (
        spelt_out(evidence.question.rows, evidence.question.ties, None, local)
        if isinstance(local, Listing)
        else local
    )


def about_part(claim: Claim, model: Model | None, part: Question, start: int) -> Claim:
    """The same claim, with the list of this part's rows."""
    if isinstance(claim, Counted):
        return spelt_out(part.rows, part.ties, model, claim.claim)
    if not isinstance(claim, Listing):
        return claim
    rows = listed_rows(claim)
    here = rows[bisect_left(rows, start) : bisect_left(rows, start + len(part.rows))]
    return with_rows(claim, tuple(i - start for i in here))


def _oracle(question: Question, reference: bool) -> Oracle:
    return (plain_oracle if reference else fast_oracle)(question.rows)


def _examine_all(
    model: Model | None, given: Sequence[Claim], reference: bool, part: Question, start: int
) -> list[Findings]:
    Z, findings = _oracle(part, reference), []
    for claim in (about_part(each, model, part, start) for each in given):
        if not _holds_of_each_row(Z, part, model, claim, reference):
            findings.append(Findings(Z.length, false_from=start))
            continue
        listed = listed_rows(claim) if isinstance(claim, Listing) else ()
        found = Findings(Z.length, len(part.examples(listed)))
        if isinstance(claim, claims.SeparatedRows):
            known = {*listed, *(i - start for i in claim.balance if 0 <= i - start < Z.length)}
            is_level = all(separated_claim.is_normal(Z, listed, w) for w in claim.normals)
            found = found._replace(unbalanced_ties=len(known) < Z.length, off_normals=not is_level)
        findings.append(found)
    return findings


def _holds_of_each_row(
    Z: Oracle, part: Question, model: Model | None, claim: Claim, reference: bool
) -> bool:
    match claim:
        case claims.Separates():
            return is_accepted(part, model, claim, reference)
        case claims.Errors(rows) | claims.ErrorBound(rows):
            return is_accepted(part, model, claims.Errors(rows), reference)
        case claims.Inseparable():
            return True
        case claims.SeparatedRows(rows, direction):
            return overlap_claim.exposes(Z, rows, direction)
        case claims.Overlap(rows, direction, _, axes, normals):
            S = (plain_spans if reference else fast_spans)(part.rows)
            return (
                overlap_claim.exposes(Z, rows, direction)
                and overlap_claim.is_triangular(Z, axes, normals)
                and S.confined(rows, (*overlap_claim.leads(axes), *overlap_claim.leads(normals)))
                and S.orthogonal(rows, normals)
            )
        case claims.Coefficients(_, rays):
            return all(in_cone(Z, ray) for ray in rays)
        case claims.OverlapFates(overlap, _, rays):
            is_tied = _holds_of_each_row(Z, part, model, overlap, reference)
            return is_tied and all(in_cone(Z, ray) for ray in rays)
    return False  # no other claim is checked in parts


def _merge_all(first: list[Findings], second: list[Findings]) -> list[Findings]:
    return [
        Findings(
            a.rows + b.rows,
            a.listed_examples + b.listed_examples,
            b.false_from if a.false_from is None else a.false_from,
            a.unbalanced_ties or b.unbalanced_ties,
            a.off_normals or b.off_normals,
        )
        for a, b in zip(first, second, strict=True)
    ]
