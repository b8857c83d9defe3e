"""Data in memory, with the columns that a regression's certificate names. No formula is read."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

from certron._support import InputError, option
from certron.certificates.certificate import Subject
from certron.data.dataset import Dataset
from certron.data.families import Regression
from certron.data.memory.frames import is_frame
from certron.data.memory.joined import Joined
from certron.data.memory.models import is_statsmodels, model_table
from certron.data.table.labels import choose_positive


def regression_table(
    X: Any, y: Any, subject: Subject, given: Mapping[str, Any], positive: object
) -> Dataset:
    """`given` has the sides that came apart from X. The others are found in it by name."""
    roles, sides = subject.roles, dict(subject.roles.sides)
    if is_statsmodels(X):
        found = model_table(X)
        X, y, given = found.design, found.y, found.sides
    refuse_foreign_options(subject, given, positive)
    is_loaded = isinstance(X, Dataset)
    if is_loaded and X.sides.keys() == sides.keys() and (sides or X.columns == subject.columns):
        return cast(Dataset, X)  # a file that was read for this certificate
    if (lacking := sides.keys() - given) and not (is_frame(X) or is_loaded):
        raise InputError(f"the certificate is about {min(lacking)} too: give {min(lacking)}=")
    joined = Joined(X, y, {**sides, **given}, subject.reading.drop_missing)
    named = None if roles.features is None else replace(roles, sides=joined.sides)
    data = joined.dataset(subject.label, named)
    if subject.family:
        return data
    positive = subject.positive if positive is None else positive
    return replace(data, positive=choose_positive(data.classes, positive, None))


def refuse_foreign_options(subject: Subject, sides: Iterable[str], positive: object) -> None:
    if strangers := set(sides).difference(dict(subject.roles.sides)):
        raise InputError(f"the certificate is about no {min(strangers)}: leave out that option")
    if isinstance(subject.family, Regression) and positive is not None:
        raise InputError(f"the certificate names its classes: leave out {option('positive')}")
