"""`check`: a certificate against data, and an account of what was checked against what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Unpack

from certron._support import InputError, plural, public, show
from certron._support.records import OnDemand
from certron.certificates._families import family_departures
from certron.certificates._plain_reading import departures, load_both_ways
from certron.certificates._regression_table import regression_table
from certron.certificates._statements import statement
from certron.certificates.certificate import Certificate, Subject, is_about_new_rows
from certron.certificates.file import load_certificate, reparsed
from certron.certificates.issue import (
    CheckFailed,
    check_claims,
    refuse_huge,
)
from certron.certificates.matching import (
    is_among,
    names_taken_by_position,
    question_for,
    read_alike,
    require_classes,
    require_subject,
    same_table,
    with_columns_of,
)
from certron.certificates.result import Result, Shown
from certron.data.convert import as_dataset
from certron.data.dataset import Dataset
from certron.data.families import Multiclass, Regression
from certron.data.held_out import held_out, roles_in_new_rows
from certron.data.memory.joined import Joined
from certron.data.memory.models import is_statsmodels
from certron.data.reading import Options
from certron.data.shards import is_sharded
from certron.data.table.labels import ANY_CLASSES
from certron.data.table.roles import given_sides


@public("certron.certificates")
@dataclass(frozen=True, repr=False)
class Check(Shown):
    """The checker's answer. It is truthy if every claim holds."""

    valid: bool
    reason: str | None  # if not valid: which claim fails, where, and with what values
    row: int | None  # the row to blame, if there is one
    claims: tuple[str, ...]  # what the certificate claims, in words
    label: str  # from here on, the data that the claims were checked against
    positive: object
    negative: object
    intercept: bool
    columns: Sequence[str]
    rows: int
    left_out_columns: tuple[str, ...]
    left_out_lines: tuple[int, ...]
    read_as: Mapping[str, object]  # the sheet, the decimal mark, the label's position, ...
    reported: Mapping[str, str | int]  # the certificate's fields that are not claims
    not_plain: tuple[str, ...] = ()  # how the certificate's reading departs from a plain one
    same_table: OnDemand[bool] = field(default=OnDemand(), compare=False)  # None without a digest
    classes: tuple[object, ...] | None = None  # if the model chooses among many
    regression: str | None = None  # if the claims are about one: its family, columns and terms

    def __bool__(self) -> bool:
        return self.valid

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"same_table": self.same_table}


def check(
    X: object,
    y: object = None,
    *,
    certificate: Certificate | Result | Mapping[str, object] | str | PathLike[str],
    positive: object = None,
    intercept: bool | None = None,
    reference: bool = False,
    example_weights: object = None,
    failures: object = None,
    time: object = None,
    strata: object = None,
) -> Check:
    """Check a certificate's claims against data, exactly.

    Args:
        X: The features, a `Dataset`, which needs no `y`, or a table in shards.
        y: The labels.
        certificate: A result, its certificate, the path of a saved one, or that file's parsed JSON.
        positive: The positive class. By default, the certificate's.
        intercept: Whether rows get a leading 1. By default, as the certificate says.
        reference: Run the same proved predicates with no bulk primitive, which is much slower.
        example_weights, failures, time, strata: As `separate` was given them, unless X has them.

    Raises:
        InputError: The data is bad or the certificate malformed. A false claim is no error.
    """
    saved = _certificate(certificate)
    subject = saved.subject
    sides = given_sides(
        failures=failures, time=time, strata=strata, example_weights=example_weights
    )
    if is_sharded(X):
        from certron.certificates.shards import check_in_parts
        from certron.data.shards.opening import Shards

        return check_in_parts(Shards.of(X, y, sides), saved, positive, intercept, reference)[0]
    is_held_out = is_about_new_rows(saved) and positive is None
    drops_rows = subject.reading.drop_missing and not isinstance(X, Dataset)
    needs_joining = isinstance(subject.family, Regression) or sides or is_statsmodels(X)
    if needs_joining or (drops_rows and not is_held_out):
        data = regression_table(X, y, subject, sides, positive)
    elif is_held_out and drops_rows:
        complete = Joined(X, y, {}, True).dataset(subject.label, roles_in_new_rows(subject))
        data = held_out(complete, None, subject, subject.classes)
    elif is_held_out:
        data = held_out(X, y, subject, subject.classes)
    else:
        data = as_dataset(X, y, _positive(X, subject) if positive is None else positive)
    intercept = subject.intercept if intercept is None else bool(intercept)
    if not reference:
        refuse_huge(saved.claims)
    else:
        data = data.dense()
    try:
        data = with_columns_of(data, subject)
        require_classes(data, subject)
        question = question_for(data, intercept, subject)
        check_claims(question, saved.model, saved.claims, reference)
        require_subject(data, subject, may_rename=positive is not None)
        failure = None
    except CheckFailed as caught:
        failure = caught
    not_plain = names_taken_by_position(
        X if is_held_out and isinstance(X, Dataset) else data, subject
    )
    not_plain += family_departures(data, subject, was_loaded=isinstance(X, Dataset))
    return replace(
        account_of_check(data, saved, intercept, failure),
        same_table=lambda: same_table(data, saved),
        not_plain=not_plain,
    )


def account_of_check(
    data: Dataset, saved: Certificate, intercept: bool, failure: CheckFailed | None
) -> Check:
    """What was checked against what, but for the digest and how plainly the data was read."""
    subject = saved.subject
    return Check(
        valid=failure is None,
        reason=None if failure is None else str(failure),
        row=None if failure is None else failure.row,
        claims=tuple(statement(claim, subject, intercept) for claim in saved.claims),
        **data.description(),
        intercept=intercept,
        read_as=_read_as(data),
        reported=saved.reported,
        classes=subject.classes if isinstance(subject.family, Multiclass) else None,
        regression=str(subject.family) if isinstance(subject.family, Regression) else None,
    )


def check_file(
    path: str | PathLike[str],
    certificate: Certificate,
    label: str | None = None,
    positive: object = None,
    intercept: bool | None = None,
    reference: bool = False,
    **options: Unpack[Options],
) -> tuple[Check, Dataset]:
    """Check a file, read as the certificate remembers except where an option says otherwise."""
    subject = certificate.subject
    given: dict[str, Any] = {"label": label, "positive": positive}
    spec = replace(subject, **{name: value for name, value in given.items() if value is not None})
    is_held_out = is_about_new_rows(certificate) and positive is None
    roles = roles_in_new_rows(subject) if is_held_out else subject.roles
    if is_held_out or isinstance(subject.family, Regression):
        spec = replace(spec, positive=ANY_CLASSES)
    try:
        data, plain = load_both_ways(path, spec, roles, **options)
    except InputError as error:
        about = f"{plural(subject.rows, 'row')} labelled in {show(subject.label)}"
        classes = f"{show(subject.positive)} against {show(subject.negative)}"
        raise InputError(f"{error}. The certificate is about {about}, {classes}") from None
    found = check(
        data, certificate=certificate, positive=positive, intercept=intercept, reference=reference
    )
    if plain is not data and not (isinstance(plain, Dataset) and read_alike(data, plain, subject)):
        found = replace(found, not_plain=(*departures(data, plain), *found.not_plain))
    return found, data


def _certificate(source: object) -> Certificate:
    if isinstance(source, str | PathLike):
        return load_certificate(source)
    if isinstance(source, Result):
        source = source.certificate
    if not isinstance(source, Certificate | Mapping):
        raise InputError(
            f"certificate is {show(source)}: give a result, its .certificate or a file's path"
        )
    return reparsed(source)


def _positive(X: object, subject: Subject) -> object:
    """A Dataset of many classes was told its positive class, and so poses its own question."""
    if isinstance(X, Dataset) and (
        len(X.classes) > 2 or not is_among(subject.positive, *X.classes)
    ):
        return None
    return subject.positive


def _read_as(data: Dataset) -> dict[str, object]:
    """The choices that turned a file's cells into these numbers."""
    reading = data.reading
    names = ("format", "sheet", "encoding", "separator", "decimal", "header", "missing")
    facts = {name: getattr(reading, name) for name in names}
    if data.label in reading.file_columns:
        facts["label_column"] = reading.file_columns.index(data.label) + 1
    facts["categories"] = tuple(name for name, _ in reading.levels) or None
    return {name: value for name, value in facts.items() if value is not None}
