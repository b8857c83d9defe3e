"""The gate: a `Checked` exists only if each claim's predicate in `certron.verified` said True.

One pass puts each part of the table to the clauses on rows, and gathers the rows of the evidence
for the other clauses. It decides with plain conditionals, so `python -O` changes nothing.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

from certron._kernel import claims, clauses
from certron._kernel.claims import Claim, Counted, ErrorBound, bare, listed_rows
from certron._kernel.models import Model
from certron._kernel.oracles import evidence_oracles, oracles
from certron._kernel.rows import Rows
from certron._support import Bools, CertronError, InputError
from certron.verified.claims.parts import rows_within
from certron.verified.claims.separability import is_row_list
from certron.verified.new_rows import true_error_bound

T = TypeVar("T")
Work: TypeAlias = Callable[["Question", int], T]  # takes a part, and its first row's number


class EvidenceRows(NamedTuple):
    """Some rows, in order, and the number that each has among all."""

    question: "Question"
    numbers: Sequence[int]


class Parts(ABC):
    """Rows in one or more parts. All that come from one row of the table are in one part."""

    @abstractmethod
    def gather(
        self,
        held: Sequence[Claim],
        work: Work[T],
        merge: Callable[[T, T], T],
    ) -> tuple[T, EvidenceRows]:
        """Do `work` once on each part, and merge the answers in order.

        The evidence has each row that these claims name, if it exists, and may have others.
        """


@dataclass(frozen=True, eq=False)
class Question(Parts):
    """The rows that claims are about, with the conventions that rows alone do not fix."""

    rows: Rows
    bias: bool  # whether the norm of a margin leaves out the first weight
    ties: Bools  # for each row, whether a voter that scores 0 there is right
    rows_per_example: int = 1  # so many in a row come from each row of the table

    def gather(
        self,
        held: Sequence[Claim],
        work: Work[T],
        merge: Callable[[T, T], T],
    ) -> tuple[T, EvidenceRows]:
        return work(self, 0), EvidenceRows(self, range(len(self.rows)))

    def examples(self, rows: Iterable[int]) -> tuple[int, ...]:
        """The rows of the table from which these rows come."""
        return tuple(sorted({i // self.rows_per_example for i in rows}))

    def may_witness(self, row: int) -> bool:
        """Whether a witness with this row rules out every model of the family."""
        return True


class Examined(NamedTuple):
    """What some consecutive parts say about one claim."""

    rows: int
    listed: int  # of the table's rows that are on the claim's list, if the claim counts them
    answers: clauses.Answers  # each is True if it was on every part
    false_on: tuple[Question, int] | None  # the first part that fails, and its first row's number


class Rejected(CertronError):
    """A claim does not hold. The attributes are for whoever explains why."""

    def __init__(self, claim: Claim, model: Model | None, found: Examined, rows: EvidenceRows):
        super().__init__("a claim fails")
        self.claim, self.model, self.found, self.evidence = claim, model, found, rows


@dataclass(frozen=True, eq=False)
class Checked:
    """Claims that all hold. To make one is to check them: under `reference`, with no primitive."""

    parts: Parts
    model: Model | None
    claims: tuple[Claim, ...]
    reference: bool = False

    def __post_init__(self) -> None:
        is_whole = isinstance(self.parts, Question)
        examine = partial(_examine, self.model, self.claims, self.reference, is_whole)
        findings, evidence = self.parts.gather(self.claims, examine, _merge)
        for claim, found in zip(self.claims, findings, strict=True):
            if found.false_on or not self._holds(claim, found, evidence, is_whole):
                raise Rejected(claim, self.model, found, evidence)

    def _holds(self, given: Claim, found: Examined, evidence: EvidenceRows, is_whole: bool) -> bool:
        """All that is left to ask of a claim once every part has passed."""
        claim, (question, numbers) = bare(given), evidence
        if isinstance(claim, claims.MarginBounds | claims.LowerBound) and len(numbers) < found.rows:
            raise InputError("a margin or a lower bound needs the whole table in memory")
        Z, S = evidence_oracles(question.rows, numbers, found.rows, self.reference)
        if not (is_whole or is_row_list(Z, listed_rows(claim))):
            return False
        if isinstance(given, Counted) and (listed_rows(claim) or given.count != found.listed):
            return False
        if isinstance(claim, ErrorBound):
            examples = found.rows // question.rows_per_example
            return true_error_bound(found.listed, examples, 1 - claim.confidence, claim.bound)
        if not clauses.on_evidence((Z, S), question.bias, self.model, claim, found.answers):
            return False
        witness = claim.witness if isinstance(claim, claims.Inseparable) else ()
        return all(question.may_witness(numbers.index(i)) for i in witness)


def _examine(
    model: Model | None,
    held: Sequence[Claim],
    reference: bool,
    is_whole: bool,
    part: Question,
    start: int,
) -> list[Examined]:
    (Z, S), findings = oracles(part.rows, reference), []
    for claim in held:
        share = listed_rows(claim) if is_whole else rows_within(listed_rows(claim), start, Z.length)
        listed = None if isinstance(claim, Counted) else share
        rows, answers = clauses.on_rows((Z, S), part.ties, start, model, bare(claim), listed)
        count = len(part.examples(rows)) if rows and isinstance(claim, Counted | ErrorBound) else 0
        findings.append(Examined(Z.length, count, answers, (part, start) if rows is None else None))
    return findings


def _merge(earlier: list[Examined], later: list[Examined]) -> list[Examined]:
    return [
        Examined(
            a.rows + b.rows,
            a.listed + b.listed,
            (a.answers[0] and b.answers[0], a.answers[1] and b.answers[1]),
            a.false_on or b.false_on,
        )
        for a, b in zip(earlier, later, strict=True)
    ]
