"""`check`: a certificate against data, and an account of what was checked against what."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, is_dataclass, replace
from os import PathLike
from typing import Any, Unpack

from certron._kernel import claims
from certron._kernel.gate import Question
from certron._kernel.row_lists import bare
from certron._support import InputError, fold, mpq, plural, public, show, some
from certron._support.rationals import bounded_denominator
from certron._support.records import OnDemand
from certron.certificates._families import digest_of, family_departures, uncovered_witness
from certron.certificates._plain_reading import departures, load_both_ways
from certron.certificates._regression_table import regression_table
from certron.certificates._statements import statement
from certron.certificates.certificate import Certificate, Subject
from certron.certificates.file import load_certificate, reparsed
from certron.certificates.issue import CheckFailed, check_claims
from certron.certificates.result import Result, Shown
from certron.data.convert import as_dataset
from certron.data.dataset import Dataset
from certron.data.families import Family, Multiclass, Regression, question_of
from certron.data.held_out import held_out, roles_in_new_rows
from certron.data.memory.models import is_statsmodels
from certron.data.names import numbered
from certron.data.reading import Options, Reading, made_up_names
from certron.data.shards import is_sharded
from certron.data.table.labels import ANY_CLASSES, find_class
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
        from certron.data.shards.table import Shards

        return check_in_parts(Shards.of(X, y, sides), saved, positive, intercept, reference)[0]
    is_held_out = is_about_new_rows(saved) and positive is None
    if isinstance(subject.family, Regression) or sides or is_statsmodels(X):
        data = regression_table(X, y, subject, sides, positive)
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
        if uncovered := uncovered_witness(data, subject.family, saved.claims):
            raise CheckFailed(uncovered)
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
    if plain is not data and not (isinstance(plain, Dataset) and _alike(data, plain, subject)):
        found = replace(found, not_plain=(*departures(data, plain), *found.not_plain))
    return found, data


def _alike(data: Dataset, other: Dataset, subject: Subject) -> bool:
    """Whether two readings put the same exact table before the claims."""
    with suppress(CheckFailed):
        data, other = with_columns_of(data, subject), with_columns_of(other, subject)
    family = subject.family
    return (found := _digest(data, family)) is not None and found == _digest(other, family)


def same_table(data: Dataset, certificate: Certificate) -> bool | None:
    """None if either has no digest."""
    found = certificate.digest and _digest(data, certificate.subject.family)
    return found == certificate.digest if found else None


def _digest(data: Dataset, family: Family | None) -> str | None:
    try:
        return digest_of(data, family)
    except InputError:  # the data has a class that the family lacks
        return "another table"


def is_about_new_rows(certificate: Certificate) -> bool:
    """Such rows are put in the model's terms, which changes no claim about that model alone."""
    return all(isinstance(bare(claim), claims.ErrorBound) for claim in certificate.claims)


def question_for(data: Dataset, intercept: bool, subject: Subject) -> Question:
    """A regression that cannot be made of this data is a false claim about it."""
    try:
        return question_of(data, intercept, subject.family)
    except InputError as error:
        if isinstance(subject.family, Regression):
            raise CheckFailed(str(error)) from None
        raise


def require_classes(data: Dataset, subject: Subject) -> None:
    if isinstance(subject.family, Multiclass):
        found = {find_class(subject.classes, label) for label in data.classes}
        if found != set(range(len(subject.classes))):
            theirs, ours = some(data.classes), some(subject.classes)
            raise CheckFailed(f"the data's classes are {theirs}, and the certificate's {ours}")


def names_taken_by_position(data: Dataset, subject: Subject) -> tuple[str, ...]:
    """Columns that go by position can be shown under names that are not theirs."""
    if subject.columns in (data.columns, numbered(range(1, len(subject.columns) + 1))):
        return ()
    if len(subject.columns) != len(data.columns) and not data.named:
        return ()
    theirs, ours = (tuple(map(fold, spec.columns)) for spec in (subject, data))
    if theirs in (ours, made_up_names(len(theirs))) or not (data.named or set(theirs) == set(ours)):
        return ()
    if subject.named and data.named:  # they were matched by name, or the check has failed
        return ()
    return (f"columns {some(data.columns)} taken by position as {some(subject.columns)}",)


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


def refuse_huge(evidence: Any) -> None:
    """The predicates put each vector and each set of multipliers over one denominator."""
    parts = vars(evidence) if is_dataclass(evidence) else evidence
    parts = tuple(parts.values()) if isinstance(parts, Mapping) else parts
    if isinstance(parts, tuple) and set(map(type, parts)) == {mpq}:
        bounded_denominator([*filter(None, parts)])
    elif isinstance(parts, tuple) and set(map(type, parts)) != {int}:
        for part in {id(part): part for part in parts}.values():
            refuse_huge(part)


def _positive(X: object, subject: Subject) -> object:
    """A Dataset of many classes was told its positive class, and so poses its own question."""
    if isinstance(X, Dataset) and (len(X.classes) > 2 or not _among(subject.positive, *X.classes)):
        return None
    return subject.positive


def _among(label: object, *classes: object) -> bool:
    return find_class(classes, label) is not None


def with_columns_of(data: Dataset, subject: Subject) -> Dataset:
    """The data with its columns as `predict` would find them. None may be missing or left over."""
    if len(data.columns) != len(subject.columns):
        found, expected = plural(len(data.columns), "column"), len(subject.columns)
        raise CheckFailed(f"the data has {found}, and the certificate is about {expected:,}")
    same_layout = data.reading.file_columns == subject.reading.file_columns != ()
    if not ((data.named and subject.named) or same_layout) or data.columns == subject.columns:
        return data
    spell = fold if len(set(map(fold, data.columns))) == len(data.columns) else str
    position = {spell(name): j for j, name in enumerate(data.columns)}
    wanted = list(map(spell, subject.columns))
    if others := sorted(position.keys() - wanted):
        names = some([data.columns[position[name]] for name in others])
        raise CheckFailed(f"the data has columns that the certificate does not: {names}")
    if len(position) < len(data.columns):
        raise CheckFailed("the data's columns are in another order, and their names repeat")
    order = [position[name] for name in wanted]
    columns = tuple(data.columns[j] for j in order)
    return replace(data, matrix=data.matrix.select(order), columns=columns)


def require_subject(
    data: Dataset, subject: Subject, *, may_rename: bool = False, rows: int | None = None
) -> None:
    """The certificate describes the data truly, as `predict` relies on that description."""
    if (rows := len(data) if rows is None else rows) != subject.rows:
        found = plural(rows, "row")
        raise CheckFailed(f"the data has {found}, and the certificate is about {subject.rows:,}")
    if data.reading.levels and _levels(data.reading) != _levels(subject.reading):
        raise CheckFailed("the data's categories have other levels than the certificate's")
    if isinstance(subject.family, Regression):  # it names the classes itself
        return
    if may_rename and not _among(subject.positive, *data.classes):
        return
    if not (_among(subject.positive, data.positive) and _among(subject.negative, data.negative)):
        raise CheckFailed(
            f"the data sets {show(data.positive)} against {show(data.negative)}, and the "
            f"certificate {show(subject.positive)} against {show(subject.negative)}"
        )


def _levels(reading: Reading) -> list[list[str]]:
    return sorted([fold(name), *map(fold, levels)] for name, levels in reading.levels)


def _read_as(data: Dataset) -> dict[str, object]:
    """The choices that turned a file's cells into these numbers."""
    reading = data.reading
    names = ("format", "sheet", "encoding", "separator", "decimal", "header", "missing")
    facts = {name: getattr(reading, name) for name in names}
    if data.label in reading.file_columns:
        facts["label_column"] = reading.file_columns.index(data.label) + 1
    facts["categories"] = tuple(name for name, _ in reading.levels) or None
    return {name: value for name, value in facts.items() if value is not None}
