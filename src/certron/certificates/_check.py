"""`check`: a certificate against data, and an account of what was checked against what."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from typing import assert_never

from certron.certificates._certificate import Certificate, Subject
from certron.certificates._checker import check_claim, check_claims
from certron.certificates._claims import (
    Claim,
    Coefficients,
    Errors,
    Inseparable,
    LowerBound,
    Margin,
    SeparatedRows,
    Separates,
)
from certron.certificates._clauses import CheckFailed
from certron.certificates._display import Shown
from certron.certificates._file import load_certificate, reparsed
from certron.certificates._result import Result
from certron.certificates._text import listing, number
from certron.data._cells import fold
from certron.data._convert import as_dataset
from certron.data._dataset import Dataset
from certron.data._labels import find_class
from certron.data._messages import plural, show, some
from certron.data._reading import Reading
from certron.verified.errors import InputError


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
    columns: tuple[str, ...]
    rows: int
    left_out_columns: tuple[str, ...]
    left_out_lines: tuple[int, ...]
    read_as: Mapping[str, object]  # the sheet, the decimal mark, the label's position, ...
    reported: Mapping[str, str | int]  # the certificate's fields that are not claims

    def __bool__(self) -> bool:
        return self.valid


def check(
    X: object,
    y: object = None,
    *,
    certificate: Certificate | Result | Mapping[str, object] | str | PathLike[str],
    positive: object = None,
    intercept: bool | None = None,
    reference: bool = False,
) -> Check:
    """Check a certificate's claims against data, exactly.

    Args:
        X: The features, or a `Dataset`, which needs no `y`.
        y: The labels.
        certificate: A result, its certificate, the path of a saved one, or that file's parsed JSON.
        positive: The positive class. By default, the certificate's.
        intercept: Whether rows get a leading 1. By default, as the certificate says.
        reference: Decide with the predicates of `certron.verified` alone, which is much slower.

    Raises:
        InputError: The data is bad or the certificate malformed. A false claim is no error.
    """
    saved = _certificate(certificate)
    subject = saved.subject
    data = as_dataset(X, y, _positive(X, subject) if positive is None else positive)
    intercept = subject.intercept if intercept is None else bool(intercept)
    rule = check_claim
    if reference:
        from certron.certificates._reference import check_by_reference as rule
    try:
        data = aligned(data, subject)
        check_claims(saved.claims, saved.model, data.examples(intercept), rule)
        require_subject(data, subject, may_rename=positive is not None)
        reason, row = None, None
    except CheckFailed as failure:
        reason, row = str(failure), failure.row
    return Check(
        valid=reason is None,
        reason=reason,
        row=row,
        claims=tuple(map(_statement, saved.claims)),
        label=data.label,
        positive=data.positive,
        negative=data.negative,
        intercept=intercept,
        columns=data.columns,
        rows=len(data),
        left_out_columns=data.left_out_columns,
        left_out_lines=data.left_out_lines,
        read_as=_read_as(data),
        reported=saved.reported,
    )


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
    if isinstance(X, Dataset) and (len(X.classes) > 2 or not _among(subject.positive, *X.classes)):
        return None
    return subject.positive


def _among(label: object, *classes: object) -> bool:
    with suppress(InputError):
        find_class(classes, label)
        return True
    return False


def aligned(data: Dataset, subject: Subject) -> Dataset:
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


def require_subject(data: Dataset, subject: Subject, *, may_rename: bool = False) -> None:
    """The certificate describes the data truly, as `predict` relies on that description."""
    if len(data) != subject.rows:
        found = plural(len(data), "row")
        raise CheckFailed(f"the data has {found}, and the certificate is about {subject.rows:,}")
    if data.reading.levels and _levels(data.reading) != _levels(subject.reading):
        raise CheckFailed("the data's categories have other levels than the certificate's")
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


def _statement(claim: Claim) -> str:
    match claim:
        case Separates():
            return "the model separates the classes"
        case Errors():
            return f"the model errs on exactly {plural(len(claim.rows), 'row')}"
        case Inseparable():
            witness = plural(len(claim.witness), "row")
            return f"no hyperplane separates the classes, by a witness of {witness}"
        case SeparatedRows():
            return f"the separated rows are exactly the {len(claim.rows):,} listed"
        case Margin():
            lower, upper = number(claim.lower_squared), number(claim.upper_squared)
            return f"the model's squared margin is at least {lower}, and none exceeds {upper}"
        case Coefficients():
            fates = listing((entry.fate for entry in claim.fates), len(claim.fates))
            return f"the coefficients' fates are {fates}"
        case LowerBound():
            return f"every hyperplane errs on at least {plural(claim.errors, 'row')}"
        case _:
            assert_never(claim)
