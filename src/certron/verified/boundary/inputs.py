"""The ways in, and the one loop without fuel. Trusted: none of this is translated to Coq."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, overload

from certron.verified.boundary.number import excerpt, rational
from certron.verified.errors import InputError
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.layers import perceptron
from certron.verified.learners.multiclass import MulticlassSet
from certron.verified.shapes import TrainingSet, Vector

_MISSING = {"", "?", "na", "n/a", "nan", "nat", "<na>", "null"}


def qvec(values: Iterable[object]) -> Vector:
    """An exact vector.

    >>> qvec([1, 0.1, "-3/7"])
    (mpq(1,1), mpq(1,10), mpq(-3,7))
    """
    return _vector("the vector", values)


@overload
def training_set(X: object, y: object = None, *, positive: object = None) -> TrainingSet: ...
@overload
def training_set(X: object, y: object = None, *, classes: Iterable[object]) -> MulticlassSet: ...
def training_set(
    X: object, y: object = None, *, positive: object = None, classes: Iterable[object] | None = None
) -> TrainingSet | MulticlassSet:
    """Rows and labels, or a `Dataset` alone, as exact examples.

    Without `positive`, the later label in sorted order is the positive one, or else the one that
    the `Dataset` has. Labels that are all bools, all 0 or 1, or all -1 or 1 speak for themselves,
    even if only one of them occurs. With `classes`, a label becomes its position among them, as
    `multiclass_perceptron` wants.

    >>> training_set([[2], [1]], ["yes", "no"])
    (((mpq(2,1),), True), ((mpq(1,1),), False))
    >>> training_set([[2], [1]], ["c", "a"], classes=["a", "b", "c"])
    (((mpq(2,1),), 2), ((mpq(1,1),), 0))
    """
    if positive is not None and classes is not None:
        raise InputError("positive is for two classes, and classes for many: give only one")
    if callable(getattr(X, "labels", None)):  # a `Dataset`, which this package cannot import
        X, y = _unpacked(X, y, is_two_sided=positive is None and classes is None)
    rows = [_vector(f"row {i}", row) for i, row in enumerate(_rows(X))]
    labels = [_label(f"label {i}", label) for i, label in enumerate(_items("y", y))]
    if len(rows) != len(labels):
        raise InputError(f"X has {len(rows)} rows and y has {len(labels)}: give one label a row")
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {i} has length {len(row)} and row 0 has length {len(rows[0])}: "
                "give every row the same length"
            )
    if classes is not None:
        return tuple(zip(rows, _positions(labels, classes), strict=True))
    chosen = _positive(set(labels), positive)
    return tuple((row, label == chosen) for row, label in zip(rows, labels, strict=True))


@exact
def fueled_perceptron(T: TrainingSet, w: Vector) -> Vector:
    """Section 6: the perceptron on endless fuel. It never returns if T is inseparable.

    Doubling the fuel at most triples the epochs, and every attempt meets the contracts.
    """
    E = 1
    while (result := perceptron(E, T, w)) is None:
        E *= 2
    return result


def _unpacked(data: Any, y: object, *, is_two_sided: bool) -> tuple[object, object]:
    """A data set's rows, and its labels: as +1 and -1, or as they were read."""
    if y is not None:
        raise InputError("a Dataset has its own labels: leave out y")
    if is_two_sided:
        return data.rows(), data.labels()
    codes = data.cells.labels.codes if data.cells.labels else data.cells.y
    return data.rows(), [data.classes[k] for k in codes]


def _positions(labels: list[mpq | str], classes: object) -> list[int]:
    listed = [_label("a class", label) for label in _items("classes", classes)]
    positions = {label: k for k, label in enumerate(listed)}
    if len(positions) < len(listed):
        raise InputError("two of the classes are the same number or text: list each once")
    for i, label in enumerate(labels):
        if label not in positions:
            raise InputError(f"label {i} is {excerpt(str(label))}: add it to classes")
    return [positions[label] for label in labels]


def _items(place: str, values: object) -> list[object]:
    if hasattr(values, "to_numpy"):  # iterating over a series would widen its float32s
        values = values.to_numpy()
    unordered = isinstance(values, str | bytes | Mapping | Set)
    if unordered or not isinstance(values, Iterable) or getattr(values, "shape", None) == ():
        raise InputError(f"{place} is {excerpt(repr(values))}: give a list, such as [1, 2]")
    return list(values)


def _rows(X: object) -> list[object]:
    if hasattr(X, "columns") and hasattr(X, "__getitem__"):  # by column, so each keeps its type
        return list(zip(*(_items(str(name), X[name]) for name in X.columns), strict=True))
    return _items("X", X.toarray() if hasattr(X, "toarray") else X)


def _vector(place: str, values: object) -> Vector:
    entries = []
    for j, value in enumerate(_items(place, values)):
        try:
            entries.append(rational(value))
        except InputError as error:
            raise InputError(f"entry {j} of {place}: {error}") from None
    return tuple(entries)


def _label(place: str, label: object) -> mpq | str:
    """A number, so that 1, 1.0 and True are one class. Other text stays as it is given."""
    if isinstance(label, Iterable) and not isinstance(label, str | bytes):
        raise InputError(f"{place} is {excerpt(repr(label))}: give y as a flat list")
    try:
        return rational(label)
    except InputError:
        text = str(label)
    if label is None or text.strip().lower() in _MISSING:
        raise InputError(f"{place} is missing: fill it in, or drop its row")
    return {"false": mpq(0), "true": mpq(1)}.get(text.lower(), text)


def _positive(classes: set[mpq | str], positive: object) -> mpq | str:
    numbers = sorted(label for label in classes if isinstance(label, mpq))
    words = sorted(label for label in classes if isinstance(label, str))
    ordered: list[mpq | str] = [*numbers, *words]
    listed = excerpt(", ".join(map(str, ordered)))
    if positive is not None:
        chosen = _label("positive", positive)
        if classes and chosen not in classes:
            raise InputError(f"positive is {positive!r}: name one of the classes {listed}")
        return chosen
    if classes <= {mpq(0), mpq(1)} or classes <= {mpq(-1), mpq(1)}:
        return mpq(1)
    if len(classes) != 2:
        raise InputError(f"y needs two classes and has {listed}: name one with positive=")
    return ordered[-1]
