"""`evaluate`: a model's errors on held-out rows, and what they say about all new rows."""

import os
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from os import PathLike

from certron._kernel.claims import ErrorBound
from certron._kernel.models import Linear, Model
from certron._support import InputError, magnitude, mpq, option, public, rational, show, to_float
from certron._support.rationals import with_unit_slopes
from certron.certificates.certificate import (
    Certificate,
    Subject,
    classifier,
    is_about_new_rows,
    listed_errors,
)
from certron.certificates.decisions import errors_of
from certron.certificates.file import load_certificate
from certron.certificates.issue import issue
from certron.certificates.matching import same_table
from certron.certificates.result import Result
from certron.data.convert import as_dataset
from certron.data.dataset import Dataset
from certron.data.families import Family, Multiclass, question_of
from certron.data.held_out import held_out, unseen_positive, with_classes
from certron.data.shards import is_sharded
from certron.data.table.labels import ANY_CLASSES, choose_positive, find_class
from certron.separation._alignment import arrange, weights_for
from certron.separation._foreign import certificate_or_model, read_model
from certron.verified.new_rows import true_error_bound

_DIGITS = 9
_MEANINGLESS = "the bound says nothing about new rows: evaluate on rows that were held out"
TRAINING_TABLE = f"This is the table that the model was trained on, so {_MEANINGLESS}."


@public("certron.separation")
@dataclass(frozen=True, repr=False)
class Evaluation(Result):
    """With `confidence`, the model's chance of erring on a new row is at most `error_bound`.

    That assumes independent rows, drawn as new ones will be, that did not choose the model.
    """

    errors: int  # a score of 0, or a tie for the highest, is an error
    rows: int
    error_bound: mpq
    confidence: mpq
    misclassified_rows: tuple[int, ...]
    notes: tuple[str, ...]

    def _shown(self) -> dict[str, object]:
        return super()._shown() | {"assumes": "independent rows that did not choose the model"}


def evaluate(
    X: object,
    y: object = None,
    *,
    model: object,
    confidence: object = 0.95,
    positive: object = None,
    intercept: bool = True,
) -> Evaluation:
    """Count a model's errors on held-out rows exactly, and bound its true error.

    >>> X, y = [[x] for x in range(100)], [x >= 45 for x in range(100)]
    >>> result = evaluate(X, y, model=[-49.5, 1])
    >>> result.errors, result.rows, float(result.error_bound)
    (5, 100, 0.102253378)

    Args:
        X: The features, a `Dataset`, which needs no `y`, or a table in shards.
        y: The labels.
        model: A result, certificate or estimator of certron's, the path of a saved one, or anything
            that `certify` takes.
        confidence: Above 0 and below 1. Choose it, and the number of rows, before you look.
        positive: For a model from elsewhere, the class that it sets against the rest.
        intercept: For a list of weights, whether it starts with a bias.

    Warns:
        UserWarning: The rows are the ones that the model was trained on.
    """
    level = confidence_of(confidence)
    if is_sharded(X):
        from certron.data.shards.opening import Shards
        from certron.separation.shards import evaluate_in_parts

        return evaluate_in_parts(Shards.of(X, y), model, confidence, positive, bool(intercept))[0]
    trained, notes = certificates_in(model), tuple[str, ...]()
    if trained:
        subject, found = own_model(trained, positive)
        data, family = held_out(X, y, subject, subject.classes), subject.family
        intercept = subject.intercept
    else:
        data, family, found, notes = foreign_model(X, y, model, positive, bool(intercept))
    question = question_of(data, intercept, family)
    errors = errors_of(found, question.rows, question.ties)
    wrong = question.examples(errors.rows)
    claim = ErrorBound(errors.rows, level, least_bound(len(wrong), len(data), 1 - level))
    reported = misuse(data, _training_table(data, trained, len(wrong)) if trained else None)
    for warning in reported.values():
        warnings.warn(warning, stacklevel=2)
    certificate = issue(data, intercept, found, [claim], reported, family)
    notes = (*reported.values(), *notes)
    return Evaluation(certificate, len(wrong), len(data), claim.bound, level, wrong, notes)


def misuse(data: Dataset, of_training_table: str | None) -> dict[str, str]:
    """The warning for a certificate to report, if the rows do not look like held-out ones."""
    unseen = unseen_positive(data)
    spelling = unseen and f"See that the labels are spelt as in training: {unseen}."
    return {"warning": warning} if (warning := of_training_table or spelling) else {}


def confidence_of(given: object) -> mpq:
    try:
        level = rational(given)
    except InputError:
        level = mpq(0)
    if not 0 < level < 1 or level.denominator > 10**40:
        raise InputError(
            f"{option('confidence')} is {show(given)}: give a number above 0 and below 1, "
            "such as 0.95, of at most 40 digits"
        )
    return level


def own_model(trained: list[Certificate], positive: object) -> tuple[Subject, Model]:
    """An estimator's models for each class against the rest are joined as it joins them."""
    if positive is not None:
        known = [each.subject.positive for each in trained]
        if (k := find_class(known, positive)) is None or len(trained[k].subject.classes) > 2:
            raise InputError(f"the model knows its classes: leave out {option('positive')}")
        trained = [trained[k]]
    subject, models = trained[-1].subject, [classifier(each) for each in trained]
    if len(trained) == 1:
        return subject, models[0]
    vectors = [model.weights for model in models if isinstance(model, Linear)]
    if subject.family or not vectors:
        raise InputError(
            "the estimator has a vote or a kernel for each class, and no one certificate covers "
            f"them all: evaluate one class against the rest, with {option('positive')}"
        )
    weights = tuple(w for v in vectors for w in with_unit_slopes(v, subject.intercept))
    family = Multiclass(tuple(each.subject.positive for each in trained))
    return replace(subject, family=family), Linear(weights)


def foreign_model(
    X: object, y: object, model: object, positive: object, intercept: bool
) -> tuple[Dataset, Family | None, Linear, tuple[str, ...]]:
    """If the model names the rows' classes, it chooses among all of its own."""
    foreign = read_model(model)
    data = as_dataset(X, y, ANY_CLASSES if positive is None else positive)
    classes = foreign.classes or ()
    if positive is None and all(find_class(classes, label) is not None for label in data.classes):
        data = with_classes(data, classes)
        if len(foreign.vectors) > 1:
            parts = [arrange(foreign, k, data, intercept)[1] for k in range(len(classes))]
            return data, Multiclass(classes), Linear(sum(parts, ())), foreign.notes
    elif positive is None:
        chosen = X.positive if isinstance(X, Dataset) else None
        data = replace(data, positive=choose_positive(data.classes, chosen, None))
    data, weights, notes = weights_for(data, foreign, intercept)
    return data, None, Linear(weights), notes


def certificates_in(model: object) -> list[Certificate]:
    """Those of a model of certron's own: one, or an estimator's for each class."""
    if isinstance(model, str | PathLike):
        with suppress(InputError):  # it is then read as a file of weights, which says what is wrong
            return [load_certificate(model)] if os.path.isfile(model) else []  # noqa: PTH113
    found = certificate_or_model(getattr(model, "best_estimator_", model))
    listed = found if isinstance(found, tuple) else [found]
    return [each for each in listed if isinstance(each, Certificate)]


def least_bound(errors: int, rows: int, risk: mpq) -> mpq:
    """SciPy's quantile, rounded up, and then raised until the proved rule accepts it."""
    from scipy.special import betainccinv

    guess = 1 if errors == rows else betainccinv(errors + 1, rows - errors, to_float(risk))
    start = rational(min(1.0, max(1e-50, float(guess))))
    step = mpq(10) ** (magnitude(start) + 1 - _DIGITS)
    bound = min(ceil(start / step) * step, mpq(1))
    while not true_error_bound(errors, rows, risk, bound):
        bound, step = min(bound + step, mpq(1)), 2 * step
    return bound


def _training_table(data: Dataset, trained: list[Certificate], errors: int) -> str | None:
    """A warning, by the digest, or without one by the numbers of rows and errors."""
    certificate = trained[-1]
    subject = certificate.subject
    if len(data) != subject.rows or is_about_new_rows(certificate):
        return None
    if certificate.digest:
        if same_table(data, certificate):
            return TRAINING_TABLE
    elif errors == listed_errors(certificate):
        return f"This may be the table that the model was trained on. If it is, {_MEANINGLESS}."
    return None
