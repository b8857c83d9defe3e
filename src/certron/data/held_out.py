"""Labelled rows that a model has not seen, put in that model's terms.

Unlike a training table, they may lack a class or a category's level, and have columns to spare.
"""

from dataclasses import replace

import numpy as np

from certron._support import fold, show
from certron.data.convert import as_features, refuse_second_labels
from certron.data.dataset import Dataset
from certron.data.memory.labels import label_classes, label_name, warn_if_reordered
from certron.data.reading import TableSpec
from certron.data.table.encode import sources
from certron.data.table.labels import all_but, find_class, is_against_rest, positions
from certron.data.table.roles import NO_ROLES, Roles


def held_out(X: object, y: object, spec: TableSpec, classes: tuple[object, ...]) -> Dataset:
    """X and y with the columns of `spec` and these classes."""
    refuse_second_labels(X, y)
    matrix = as_features(X, spec)
    if isinstance(X, Dataset):
        data = replace(X, left_out_columns=X.left_out_columns + _spare_columns(X, spec))
    else:
        labels, codes, _ = label_classes(y, matrix.shape[0])
        warn_if_reordered(X, y)
        data = Dataset(matrix, codes, labels, columns=(), positive=None, label=label_name(y))
    reading = replace(data.reading, levels=spec.reading.levels)
    data = replace(data, matrix=matrix, columns=spec.columns, named=spec.named, reading=reading)
    return with_classes(data, classes)


def roles_in_new_rows(spec: TableSpec) -> Roles:
    """A file's other columns are not read, so a blank in one of them costs no row."""
    if not spec.named:
        return NO_ROLES
    features = tuple(sources(spec.columns, spec.reading.levels))
    return Roles((), features, tuple(name for name, _ in spec.reading.levels if name in features))


def unseen_positive(data: Dataset) -> str | None:
    """Against "not a", any spelling of the labels would do, and so none can be refused."""
    if data.classes == (all_but(data.positive), data.positive) and not data.is_positive.any():
        return f"no row has the label {show(data.positive)}, so all count as the other class"
    return None


def with_classes(data: Dataset, classes: tuple[object, ...]) -> Dataset:
    """The last is the positive class. A first one such as "not a" takes every label but a."""
    if is_against_rest(classes):
        codes = np.asarray(data.codes == find_class(data.classes, classes[-1]), np.intp)
    else:
        codes = positions(data.classes, classes)[data.codes]
    return replace(data, codes=codes, classes=classes, positive=classes[-1])


def _spare_columns(data: Dataset, spec: TableSpec) -> tuple[str, ...]:
    """Columns go by position unless both sides have names, and then none can be spare."""
    if not (data.named and spec.named):
        return ()
    needed = set(map(fold, sources(spec.columns, spec.reading.levels)))
    needed |= {fold(name) for name, _ in spec.reading.levels}
    present = sources(data.columns, data.reading.levels)
    return tuple(name for name in present if fold(name) not in needed)
