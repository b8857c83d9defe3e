"""Certificates about a table in shards: issued and checked in one pass, with the digest."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from certron._kernel import claims
from certron._kernel.claims import Claim
from certron._kernel.gate import Checked, EvidenceRows, Parts, Question, Rejected
from certron._kernel.models import Model
from certron._support import plural, some
from certron.certificates._explain import explain, table_rows_of
from certron.certificates._families import digest_of_sums, digested_tables, family_departures
from certron.certificates._regression_table import refuse_foreign_options
from certron.certificates.certificate import Certificate, is_about_new_rows
from certron.certificates.checking import Check, account_of_check
from certron.certificates.digest import sum_of_row_hashes
from certron.certificates.issue import (
    CheckFailed,
    refuse_huge,
    require_claim_on_model,
    subject_of,
)
from certron.certificates.matching import (
    names_taken_by_position,
    question_for,
    require_classes,
    require_subject,
    with_columns_of,
)
from certron.data.families import MANY_CLASSES, Regression, question_of
from certron.data.shards.opening import Shards, refusal, require_row_by_row
from certron.data.shards.sample import Sample
from certron.data.shards.table import Block, ShardedTable
from certron.data.table.labels import ANY_CLASSES

T = TypeVar("T")
_Sums = list[tuple[int, int]]  # for each digested table, its width and the sum of its rows' hashes


class _TableParts(Parts):
    """The kernel's pass also adds up the digest, which so is that of the rows that were checked."""

    def __init__(self, table: ShardedTable) -> None:
        self.table = table
        self.digest: str | None = None

    def gather(
        self, named: Sequence[int], work: Callable[[Question, int], T], merge: Callable[[T, T], T]
    ) -> tuple[T, EvidenceRows]:
        table, ask = self.table, partial(_ask_block, named, work)
        found, sample, sums = table.fold(ask, partial(_merge_blocks, merge), "checking")
        self.digest = digest_of_sums(len(table), sums)
        question = question_of(sample.data, table.intercept, table.family_of_part)
        return found, EvidenceRows(question, sample.numbers_of_z())

    def table_row(self, z: int) -> int:
        """The row of the table from which this row z comes. Finding it takes a pass."""
        ask = partial(_sample_of, [z])
        return int(self.table.fold(ask, Sample.followed_by, "finding the row").numbers[0])


def _sample_of(named: Sequence[int], block: Block) -> Sample:
    start, end = block.start, block.start + len(block.question.rows)
    here = np.array(named[bisect_left(named, start) : bisect_left(named, end)], np.intp) - start
    return Sample.of(block, np.unique(block.owners()[here]))


def _ask_block(
    named: Sequence[int], work: Callable[[Question, int], T], block: Block
) -> tuple[T, Sample, _Sums]:
    tables = digested_tables(block.data, block.family)
    sums = [(cells.shape[1], sum_of_row_hashes(cells, y, block.first)) for cells, y in tables]
    return work(block.question, block.start), _sample_of(named, block), sums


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
    parts = _TableParts(table)
    checked = _checked(parts, model, tuple(held), reference=False)
    subject = subject_of(table.like, len(table), table.intercept, table.family)
    certificate = Certificate(subject, model, checked.claims, reported(parts.digest), parts.digest)
    object.__setattr__(certificate, "checked", (checked,))
    return certificate


def _checked(
    parts: _TableParts, model: Model | None, held: tuple[Claim, ...], reference: bool
) -> Checked:
    require_claim_on_model(model, held)
    try:
        return Checked(parts, model, held, reference)
    except Rejected as rejection:
        is_plain = table_rows_of(rejection.evidence.question) is None
        reason, row = explain(rejection, None if is_plain else parts.table_row)
        raise CheckFailed(f"{rejection}: {reason}", row) from None


def _require_checkable(saved: Certificate) -> None:
    if isinstance(saved.subject.family, Regression):
        require_row_by_row(saved.subject.family.kind)
    for claim in saved.claims:
        if isinstance(claim, claims.Margin | claims.LowerBound):
            raise refusal(f"the claim '{claims.NAMES[type(claim)]}'")


def check_in_parts(
    shards: Shards, saved: Certificate, positive: object, intercept: bool | None, reference: bool
) -> tuple[Check, ShardedTable]:
    """As `check`. A folder is read the way that the certificate remembers."""
    subject, family = saved.subject, saved.subject.family
    _require_checkable(saved)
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
    return replace(found, **table.description(), same_table=same, not_plain=not_plain), table


def _table_for(
    shards: Shards, saved: Certificate, positive: object, intercept: bool
) -> tuple[ShardedTable, CheckFailed | None]:
    """The table in the certificate's terms, or as it is, with the reason why it does not fit."""
    subject, family = saved.subject, saved.subject.family
    refuse_foreign_options(subject, shards.sides, positive)
    if is_about_new_rows(saved) and positive is None:
        return shards.held_out(subject, subject.classes), None
    shards.sides = {**dict(subject.roles.sides), **shards.sides}
    positive = subject.positive if positive is None else positive
    positive = ANY_CLASSES if isinstance(family, Regression) else positive
    roles = replace(subject.roles, sides=tuple(shards.sides.items()))
    shards.leave_out_incomplete_rows(subject.label, roles, subject.reading)
    found = shards.read_for(subject, positive, roles)
    if isinstance(family, Regression) and family.kind in MANY_CLASSES:
        found = shards.weighed(found)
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
    if (lost := shards.survey.incomplete.total) and not shards.options.get("drop_missing"):
        found.append(f"{plural(lost, 'row')} with missing values left out")
    numeric = [
        name
        for name, _ in reading.levels
        if name in columns and not columns[name].is_declared and "numbers" in columns[name].kinds
    ]
    if numeric and shards.survey.in_files and shards.options.get("categorical") is None:
        found.append(f"read as categories: {some(numeric)}")
    return found
