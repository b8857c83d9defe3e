"""Certificates about a table in shards: issued and checked in one pass, with the digest."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from operator import add
from typing import Any, TypeVar

import numpy as np

from certron._kernel import claims
from certron._kernel.claims import Claim, Counted
from certron._kernel.gate import Checked, Question, Rejected
from certron._kernel.models import Linear, Model
from certron._kernel.parts import (
    CheckedInParts,
    EvidenceRows,
    Parts,
    RejectedInParts,
    about_evidence,
    about_part,
)
from certron._kernel.row_lists import bare, evidence_rows
from certron._support import InputError, number, option, some
from certron.certificates._explain import explain
from certron.certificates._families import digest_of_sums, digested_tables, family_departures
from certron.certificates.certificate import Certificate, Subject
from certron.certificates.checking import (
    Check,
    account_of_check,
    is_about_new_rows,
    names_taken_by_position,
    question_for,
    refuse_huge,
    require_classes,
    require_subject,
    with_columns_of,
)
from certron.certificates.digest import sum_of_row_hashes
from certron.certificates.issue import CheckFailed, require_claim_on_model
from certron.data.families import Polynomial, Regression, question_of
from certron.data.reading import TableSpec
from certron.data.shards.sample import Sample
from certron.data.shards.table import Block, ShardedTable, Shards, refusal, require_row_by_row
from certron.data.table.labels import ANY_CLASSES

T = TypeVar("T")
_Sums = list[tuple[int, int]]  # for each digested table, its width and the sum of its rows' hashes


class _TableParts(Parts):
    """The kernel's pass also adds up the digest, which so is that of the rows that were checked."""

    def __init__(self, table: ShardedTable) -> None:
        self.table = table
        self.digest: str | None = None

    @property
    def examples(self) -> int:
        return len(self.table)

    def gather(
        self, named: Sequence[int], work: Callable[[Question, int], T], merge: Callable[[T, T], T]
    ) -> tuple[T, EvidenceRows]:
        table, ask = self.table, partial(_ask_block, named, work)
        found, self.sample, sums = table.fold(ask, partial(_merge_blocks, merge), "checking")
        self.digest = digest_of_sums(len(table), sums)
        question = question_of(self.sample.data, table.intercept, table.family_of_part)
        return found, EvidenceRows(question, self.sample.numbers_of_z())


def _ask_block(
    named: Sequence[int], work: Callable[[Question, int], T], block: Block
) -> tuple[T, Sample, _Sums]:
    start, end = block.start, block.start + len(block.question.rows)
    here = np.array(named[bisect_left(named, start) : bisect_left(named, end)], np.intp) - start
    tables = digested_tables(block.data, block.family)
    sums = [(cells.shape[1], sum_of_row_hashes(cells, y, block.first)) for cells, y in tables]
    return work(block.question, start), Sample.of(block, np.unique(block.owners()[here])), sums


def _merge_blocks(
    merge: Callable[[T, T], T], a: tuple[T, Sample, _Sums], b: tuple[T, Sample, _Sums]
) -> tuple[T, Sample, _Sums]:
    sums = [(width, x + y) for (width, x), (_, y) in zip(a[2], b[2], strict=True)]
    return merge(a[0], b[0]), a[1].followed_by(b[1]), sums


def issue_in_parts(
    table: ShardedTable,
    model: Model | None,
    held: Sequence[Claim],
    reported: Callable[[str | None], Mapping[str, str | int]] = lambda _: {},
) -> Certificate:
    """As `issue`. What is `reported` may depend on the digest."""
    parts, like = _TableParts(table), table.like
    checked = _checked(parts, model, tuple(held), reference=False)
    spec = {each.name: getattr(like, each.name) for each in fields(TableSpec)}
    spec |= {"rows": len(table), "intercept": table.intercept, "negative": like.negative}
    subject = Subject(**spec, family=table.family)
    certificate = Certificate(subject, model, checked.claims, reported(parts.digest), parts.digest)
    object.__setattr__(certificate, "checked", (checked,))
    return certificate


def _checked(
    parts: _TableParts, model: Model | None, held: tuple[Claim, ...], reference: bool
) -> CheckedInParts:
    require_claim_on_model(model, held)
    try:
        return CheckedInParts(parts, model, held, reference)
    except RejectedInParts as rejection:
        reason, row = _explained(parts, model, rejection)
        raise CheckFailed(f"{rejection}: {reason}", row) from None


def _explained(
    parts: _TableParts, model: Model | None, rejection: RejectedInParts
) -> tuple[str, int | None]:
    """Words for a rejection, which decide nothing. Those about a part take another pass."""
    given, found, evidence = rejection.claim, rejection.found, rejection.evidence
    claim = bare(given)
    if absent := evidence_rows(claim).difference(evidence.numbers):
        return f"it names row {min(absent)}, and there are {found.rows:,}", None
    if found.false_from is not None:
        ask = partial(_explain_block, model, given, found.false_from)
        faults: list[tuple[str, int | None]] = parts.table.fold(ask, add, "finding the row")
        return faults[0] if faults else ("it does not fit the data", None)
    if isinstance(given, Counted) and given.count != found.listed_examples:
        return f"it counts {given.count:,} rows, and there are {found.listed_examples:,}", None
    if isinstance(claim, claims.ErrorBound):
        errors = f"{found.listed_examples:,} errors at confidence {number(claim.confidence)}"
        return f"{errors} do not bound the true error by {number(claim.bound)}", None
    try:
        Checked(evidence.question, model, local := about_evidence(claim, evidence))
    except Rejected:
        fault = explain(evidence.question, model, local)
        return _renumbered(*fault, evidence.numbers, parts.sample.numbers.tolist())
    return "its list of rows is not in order, or a tied row is outside the balance's span", None


def _explain_block(
    model: Model | None, given: Claim, start: int, block: Block
) -> list[tuple[str, int | None]]:
    """The evidence is not in the block, so the claim is put as one about signs alone."""
    rows = block.question.rows
    if block.start != start or not len(rows):
        return []
    claim = about_part(given, model, block.question, start)
    firsts = range(block.first, block.first + len(block.data))
    if isinstance(claim, claims.AboutModel):
        fault = explain(block.question, model, claim)
        return [_renumbered(*fault, range(start, start + len(rows)), firsts)]
    tied = claim.overlap if isinstance(claim, claims.OverlapFates) else claim
    vectors = {f"ray {k}": ray for k, ray in enumerate(getattr(claim, "rays", ()))}
    if isinstance(tied, claims.Overlap | claims.SeparatedRows):
        vectors["the direction"] = tied.direction
    for name, weights in vectors.items():
        if len(weights) != rows.width:
            return [(f"{name} has {len(weights)} weights, and the data needs {rows.width}", None)]
        for i in np.flatnonzero(rows.signs(weights) < 0)[:1]:
            row = firsts[block.owners()[i]]
            return [(f"{name} scores below 0 on row {row}", row)]
    where = f"among rows {firsts[0]} to {firsts[-1]}"
    return [(f"a row {where} is wrongly listed, or is not in the span of the tied ones", None)]


def _renumbered(
    reason: str, row: int | None, numbers: Sequence[int], examples: Sequence[int]
) -> tuple[str, int | None]:
    """Words about some rows, with the numbers that those have in the whole table."""

    def moved(match: re.Match[str]) -> str:
        known, i = examples if match[1] else numbers, int(match[2])
        return f"{match[1] or ''}row {known[i] if i < len(known) else i}"

    reason = re.sub(r"(table's )?\brow (\d+)", moved, reason)
    return reason, examples[row] if row is not None and row < len(examples) else None


def require_checkable(subject: Subject, model: Model | None, held: Iterable[Claim] = ()) -> None:
    if isinstance(subject.family, Polynomial):
        raise refusal("a kernel model")
    if isinstance(subject.family, Regression):
        require_row_by_row(subject.family.kind, [side for side, _ in subject.family.sides])
    if model is not None and not isinstance(model, Linear):
        raise refusal("a model that votes")
    for claim in held:
        if isinstance(claim, claims.Margin | claims.LowerBound):
            raise refusal(f"the claim '{claims.NAMES[type(claim)]}'")


def check_in_parts(
    shards: Shards, saved: Certificate, positive: object, intercept: bool | None, reference: bool
) -> tuple[Check, ShardedTable]:
    """As `check`. A folder is read the way that the certificate remembers."""
    subject, family = saved.subject, saved.subject.family
    require_checkable(subject, saved.model, saved.claims)
    if not reference:
        refuse_huge(saved.claims)
    intercept = subject.intercept if intercept is None else bool(intercept)
    table, misfit = _table_for(shards, saved, positive, intercept)
    parts = _TableParts(table.posing(intercept, family))
    try:
        if misfit:
            raise misfit
        _checked(parts, saved.model, saved.claims, reference)
        require_subject(table.like, subject, may_rename=positive is not None, rows=len(table))
        failure = None
    except CheckFailed as caught:
        failure = caught
    same = None if saved.digest is None else parts.digest == saved.digest
    found = account_of_check(table.like, saved, intercept, failure)
    not_plain = (*_remembered(shards, table), *names_taken_by_position(table.like, subject))
    not_plain += family_departures(table.specimen, subject, was_loaded=True)
    return replace(found, rows=len(table), same_table=same, not_plain=not_plain), table


def _table_for(
    shards: Shards, saved: Certificate, positive: Any, intercept: bool
) -> tuple[ShardedTable, CheckFailed | None]:
    """The table in the certificate's terms, or as it is, with the reason why it does not fit."""
    subject, family = saved.subject, saved.subject.family
    if strangers := shards.sides.keys() - dict(subject.roles.sides):
        raise InputError(f"the certificate is about no {min(strangers)}: leave out that option")
    if is_about_new_rows(saved) and positive is None:
        return shards.held_out(subject, subject.classes), None
    if isinstance(family, Regression) and positive is not None:
        raise InputError(f"the certificate names its classes: leave out {option('positive')}")
    shards.sides = {**dict(subject.roles.sides), **shards.sides}
    positive = subject.positive if positive is None else positive
    positive = ANY_CLASSES if isinstance(family, Regression) else positive
    roles = replace(subject.roles, sides=tuple(shards.sides.items()))
    found = shards.read_for(subject, positive, roles)
    table = shards.encoded(found, family=family)
    try:
        like = with_columns_of(found, subject)
        require_classes(like, subject)
        question_for(like, intercept, subject)
    except CheckFailed as failure:
        return table, failure
    return shards.encoded(found, like, family), None


def _remembered(shards: Shards, table: ShardedTable) -> list[str]:
    """What the certificate, and not the caller, had the reader do."""
    reading, columns, found = table.like.reading, shards.survey.columns, []
    if reading.drop and shards.options.get("drop") is None:
        found.append(f"columns left out: {some(reading.drop)}")
    numeric = [
        name
        for name, _ in reading.levels
        if name in columns and not columns[name].is_declared and "numbers" in columns[name].kinds
    ]
    if numeric and shards.survey.in_files and shards.options.get("categorical") is None:
        found.append(f"read as categories: {some(numeric)}")
    return found
