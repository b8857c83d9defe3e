"""`certify` and `evaluate` on shards: one pass counts the errors, and the next checks the count."""

import warnings
from functools import partial

from certron._kernel.claims import Counted, ErrorBound, Errors, Separates
from certron._kernel.models import Linear
from certron._support import Vector, some
from certron.certificates.certificate import Certificate
from certron.certificates.checking import is_about_new_rows
from certron.certificates.shards import issue_in_parts, require_checkable
from certron.data.held_out import unseen_positive
from certron.data.shards.table import Block, ShardedTable, Shards
from certron.data.table.labels import ANY_CLASSES
from certron.separation import Certification, Evaluation
from certron.separation._alignment import arrange, orientation
from certron.separation._evaluate import (
    SPELLING,
    TRAINING_TABLE,
    certificates_in,
    confidence_of,
    foreign_model,
    least_bound,
    own_model,
)
from certron.separation._foreign import read_model
from certron.separation.shards._counts import Tally


def certify_in_parts(
    shards: Shards, model: object, positive: object, intercept: bool
) -> tuple[Certification, ShardedTable]:
    foreign, found = read_model(model), shards.labelled(positive)
    which, sign, notes = orientation(foreign, found)
    like, vector = arrange(foreign, which, found, intercept)
    if added := [name for name, _ in like.reading.levels[len(found.reading.levels) :]]:
        notes += (f"Read {some(added)} as categories, like the model: do so too for check.",)
    weights = tuple(weight and sign * weight for weight in vector)
    table = shards.encoded(found, like).posing(intercept, None)
    wrong, tied = _errors(table, weights)
    claim = Counted(wrong.total, Errors(())) if wrong.total else Separates()
    certificate = issue_in_parts(table, Linear(weights), [claim])
    notes = foreign.notes + notes + shards.notes
    return Certification(certificate, wrong.rows(), tied.rows(), weights, notes), table


def evaluate_in_parts(
    shards: Shards, model: object, confidence: object, positive: object, intercept: bool
) -> tuple[Evaluation, ShardedTable]:
    level, notes = confidence_of(confidence), shards.notes
    if trained := certificates_in(model):
        subject, linear = own_model(trained, positive)
        require_checkable(subject, linear)
        table = shards.held_out(subject, subject.classes).posing(subject.intercept, subject.family)
    else:
        found = shards.labelled(ANY_CLASSES)
        like, family, linear, more = foreign_model(found, None, model, positive, intercept)
        table, notes = shards.encoded(found, like).posing(intercept, family), more + notes
    assert isinstance(linear, Linear)
    wrong, _ = _errors(table, linear.weights)
    bound = least_bound(wrong.total, len(table), 1 - level)
    claim = Counted(wrong.total, ErrorBound((), level, bound))
    certificate = issue_in_parts(table, linear, [claim], partial(_warning, trained, table))
    if warning := certificate.reported.get("warning"):
        warnings.warn(str(warning), stacklevel=3)
        notes = (str(warning), *notes)
    facts = wrong.total, len(table), bound, level, wrong.rows(), notes
    return Evaluation(certificate, *facts), table


def _warning(
    trained: list[Certificate], table: ShardedTable, digest: str | None
) -> dict[str, str | int]:
    is_training = trained and not is_about_new_rows(trained[-1])
    if is_training and trained[-1].digest == digest:
        return {"warning": TRAINING_TABLE}
    unseen = unseen_positive(table.specimen)
    return {"warning": f"{SPELLING}: {unseen}."} if unseen else {}


def _errors(table: ShardedTable, weights: Vector) -> tuple[Tally, Tally]:
    """The rows that the weights get wrong, and those of them that score 0."""
    return table.fold(partial(_errors_in_block, weights), _merged, "counting the errors")


def _errors_in_block(weights: Vector, block: Block) -> tuple[Tally, Tally]:
    signs = block.question.rows.signs(weights)
    return Tally.of(block, signs <= 0), Tally.of(block, signs == 0)


def _merged(a: tuple[Tally, Tally], b: tuple[Tally, Tally]) -> tuple[Tally, Tally]:
    return a[0].followed_by(b[0]), a[1].followed_by(b[1])
