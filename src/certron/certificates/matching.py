"""Whether data is what a certificate describes: its columns, classes, levels and digest."""

from contextlib import suppress
from dataclasses import replace

from certron._cone.rows import SearchQuestion
from certron._support import InputError, fold, plural, show, some
from certron.certificates._families import digest_of
from certron.certificates.certificate import Certificate, Subject
from certron.certificates.issue import CheckFailed
from certron.data.dataset import Dataset
from certron.data.families import Family, Multiclass, Regression, question_of
from certron.data.names import numbered
from certron.data.reading import Reading, made_up_names
from certron.data.table.labels import find_class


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


def question_for(data: Dataset, intercept: bool, subject: Subject) -> SearchQuestion:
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
    if may_rename and not is_among(subject.positive, *data.classes):
        return
    if not (
        is_among(subject.positive, data.positive) and is_among(subject.negative, data.negative)
    ):
        raise CheckFailed(
            f"the data sets {show(data.positive)} against {show(data.negative)}, and the "
            f"certificate {show(subject.positive)} against {show(subject.negative)}"
        )


def _levels(reading: Reading) -> list[list[str]]:
    return sorted([fold(name), *map(fold, levels)] for name, levels in reading.levels)


def is_among(label: object, *classes: object) -> bool:
    return find_class(classes, label) is not None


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


def same_table(data: Dataset, certificate: Certificate) -> bool | None:
    """None if either has no digest."""
    found = certificate.digest and _digest(data, certificate.subject.family)
    return found == certificate.digest if found else None


def _digest(data: Dataset, family: Family | None) -> str | None:
    try:
        return digest_of(data, family)
    except InputError:  # the data has a class that the family lacks
        return "another table"


def read_alike(data: Dataset, other: Dataset, subject: Subject) -> bool:
    """Whether two readings put the same exact table before the claims."""
    with suppress(CheckFailed):
        data, other = with_columns_of(data, subject), with_columns_of(other, subject)
    family = subject.family
    return (found := _digest(data, family)) is not None and found == _digest(other, family)
