"""`evaluate`: a model's errors on held-out rows, and what they say about all new rows."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from os import PathLike
from typing import Unpack

from certron._design.families import Binary, Multiclass
from certron._design.outcome import Asked
from certron._design.reading import as_input
from certron._design.rereading import held_out
from certron._design.sharded import Data
from certron._design.spec import Spec
from certron._kernel.claims import ErrorBound
from certron._kernel.models import Linear, Model
from certron._support import (
    InputError,
    magnitude,
    mpq,
    option,
    plural,
    public,
    rational,
    show,
    to_float,
)
from certron._support.rationals import with_unit_slopes
from certron._tables.reading import Options
from certron._tables.source import Input
from certron._tables.spelling import find_level
from certron.certificates.certificate import (
    Certificate,
    classifier,
    is_about_new_rows,
    listed_errors,
    require_classifier_family,
)
from certron.certificates.file import load_certificate
from certron.certificates.issue import issue
from certron.certificates.result import Result
from certron.separation._alignment import arrange, data_for, weights_for
from certron.separation._errors import errors_in
from certron.separation._foreign import certificate_or_model, read_model
from certron.verified.new_rows import true_error_bound

_DIGITS = 9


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
    misclassified_rows: Sequence[int]
    notes: tuple[str, ...]
    tied_rows: Sequence[int] | None = None  # the errors that are ties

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
    **options: Unpack[Options],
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
        options: As `load` takes them.

    Raises:
        InputError: The table is the one that the model was trained on.
    """
    asked = Asked(positive=positive, intercept=bool(intercept))
    return evaluate_input(as_input(X, y, {}, options), asked, model, confidence)[0]


def evaluate_input(
    given: Input, asked: Asked, model: object, confidence: object
) -> tuple[Evaluation, Data]:
    level, notes = confidence_of(confidence), tuple[str, ...]()
    if trained := certificates_in(model):
        trained = _chosen(trained, asked.positive)
        data = held_out(given, _joined_spec(trained), trusts_spelling=asked.positive is not None)
        judged = _joined_model(trained)
    else:
        data, judged, notes = _foreign_model(given, asked, model)
    found = errors_in(data, judged)
    if trained:
        _refuse_training_table(data, trained[-1], len(found.wrong))
    bound = least_bound(len(found.wrong), len(data), 1 - level)
    certificate = issue(data, judged, [found.claim(ErrorBound((), level, bound))])
    if found.tied:
        ties = f"{len(found.tied):,} of the {plural(len(found.wrong), 'error')}"
        notes += (f"Ties, which count as errors whichever way they are broken: {ties}.",)
    facts = len(found.wrong), len(data), bound, level, found.wrong.plain(), notes
    return Evaluation(certificate, *facts, found.tied.plain()), data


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


def _chosen(trained: list[Certificate], positive: object) -> list[Certificate]:
    """Of an estimator's certificates, all of them, or that of one class against the rest."""
    if positive is None:
        return trained
    k = find_level([each.spec.positive for each in trained], positive)
    if k is None or len(trained[k].spec.family.classes) > 2:
        raise InputError(f"the model knows its classes: leave out {option('positive')}")
    return [trained[k]]


def _joined_spec(trained: list[Certificate]) -> Spec:
    require_classifier_family(trained[-1])
    if len(trained) == 1:
        return trained[0].spec
    classes = tuple(each.spec.positive for each in trained)
    return replace(trained[-1].spec, family=Multiclass(classes))


def _joined_model(trained: list[Certificate]) -> Model:
    """An estimator's models for each class against the rest are joined as it joins them."""
    spec, models = trained[-1].spec, [classifier(each) for each in trained]
    if len(trained) == 1:
        return models[0]
    vectors = [model.weights for model in models if isinstance(model, Linear)]
    if not (vectors and isinstance(spec.family, Binary)):
        raise InputError(
            "the estimator has a vote or a kernel for each class, and no one certificate covers "
            f"them all: evaluate one class against the rest, with {option('positive')}"
        )
    return Linear(tuple(w for v in vectors for w in with_unit_slopes(v, spec.intercept)))


def _foreign_model(
    given: Input, asked: Asked, model: object
) -> tuple[Data, Linear, tuple[str, ...]]:
    """If the model names the rows' classes, it chooses among all of its own."""
    foreign = read_model(model)
    if asked.positive is not None:
        data = data_for(given, asked, foreign)
        weights, notes = weights_for(data, foreign)
        return data, Linear(weights), notes
    data = data_for(given, replace(asked, family="multiclass", takes_one_class=True), foreign)
    classes = foreign.classes or ()
    if None in (places := [find_level(classes, label) for label in data.classes]):
        data = data_for(given, asked, foreign)
    else:  # the table's own spelling names each class that it has
        own = tuple(
            data.classes[places.index(k)] if k in places else c for k, c in enumerate(classes)
        )
        data = data.for_model(family=(Multiclass if len(foreign.vectors) > 1 else Binary)(own))
        if len(foreign.vectors) > 1:
            parts = [arrange(foreign, k, data.spec) for k in range(len(classes))]
            return data, Linear(sum(parts, ())), foreign.notes
    weights, notes = weights_for(data, foreign)
    return data, Linear(weights), notes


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


def _refuse_training_table(data: Data, trained: Certificate, errors: int) -> None:
    """It is known by its digest, or without one by its numbers of rows and of errors."""
    if len(data) != trained.rows or is_about_new_rows(trained):
        return
    if trained.digest is None:
        is_same, verb = errors == listed_errors(trained), "may be"
    else:
        is_same, verb = data.for_model(family=trained.spec.family).digest() == trained.digest, "is"
    if is_same:
        raise InputError(
            f"this {verb} the table that the model was trained on, and errors there say nothing of "
            "new rows: evaluate on rows that were held out. To count the training errors, use check"
        )
