"""`certify` and `evaluate` on shards: one pass counts the errors, and the next checks the count."""

import warnings
from dataclasses import replace
from functools import partial

from certron._kernel.claims import Counted, ErrorBound, Errors, Separates
from certron._kernel.models import Linear, Model
from certron.certificates.certificate import Certificate, is_about_new_rows
from certron.certificates.decisions import decisions
from certron.certificates.shards import issue_in_parts
from certron.data.shards.opening import Shards
from certron.data.shards.table import Block, ShardedTable
from certron.data.shards.tally import Tally
from certron.data.table.labels import ANY_CLASSES
from certron.separation import Certification, Evaluation
from certron.separation._alignment import weights_for
from certron.separation._evaluate import (
    TRAINING_TABLE,
    certificates_in,
    confidence_of,
    foreign_model,
    least_bound,
    misuse,
    own_model,
)
from certron.separation._foreign import read_model


def certify_in_parts(
    shards: Shards, model: object, positive: object, intercept: bool
) -> tuple[Certification, ShardedTable]:
    foreign, found = read_model(model), shards.labelled(positive)
    like, weights, notes = weights_for(found, foreign, intercept)
    table = shards.encoded(found, like).posing(intercept, None)
    wrong, tied = _errors(table, Linear(weights))
    claim = Counted(wrong.total, Errors(())) if wrong.total else Separates()
    certificate = issue_in_parts(table, Linear(weights), [claim])
    notes += shards.notes
    return Certification(certificate, wrong.rows(), tied.rows(), weights, notes), table


def evaluate_in_parts(
    shards: Shards, model: object, confidence: object, positive: object, intercept: bool
) -> tuple[Evaluation, ShardedTable]:
    level, notes = confidence_of(confidence), tuple[str, ...]()
    if trained := certificates_in(model):
        subject, judged = own_model(trained, positive)
        if not shards.survey.in_files:  # as in memory, only a file loses rows as training's did
            subject = replace(subject, reading=replace(subject.reading, drop_missing=False))
        table = shards.held_out(subject, subject.classes).posing(subject.intercept, subject.family)
    else:
        found = shards.labelled(ANY_CLASSES)
        like, family, judged, notes = foreign_model(found, None, model, positive, intercept)
        table = shards.encoded(found, like).posing(intercept, family)
    wrong, _ = _errors(table, judged)
    bound = least_bound(wrong.total, len(table), 1 - level)
    claim = Counted(wrong.total, ErrorBound((), level, bound))
    certificate = issue_in_parts(table, judged, [claim], partial(_misuse, trained, table))
    if warning := certificate.reported.get("warning"):
        warnings.warn(str(warning), stacklevel=3)
        notes = (str(warning), *notes)
    facts = wrong.total, len(table), bound, level, wrong.rows(), notes + shards.notes
    return Evaluation(certificate, *facts), table


def _misuse(trained: list[Certificate], table: ShardedTable, digest: str | None) -> dict[str, str]:
    is_same = trained and not is_about_new_rows(trained[-1]) and trained[-1].digest == digest
    return misuse(table.specimen, TRAINING_TABLE if is_same else None)


def _errors(table: ShardedTable, model: Model) -> tuple[Tally, Tally]:
    """The rows that the model gets wrong, and those of them where it is undecided."""
    return table.fold(partial(_errors_in_block, model), _merged, "counting the errors")


def _errors_in_block(model: Model, block: Block) -> tuple[Tally, Tally]:
    signs = decisions(model, block.question.rows, block.question.ties)
    return block.tally(signs <= 0), block.tally(signs == 0)


def _merged(a: tuple[Tally, Tally], b: tuple[Tally, Tally]) -> tuple[Tally, Tally]:
    return a[0].followed_by(b[0]), a[1].followed_by(b[1])
