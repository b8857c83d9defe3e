"""Classes: which labels are the same, how they sort, and which one is positive."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from certron._support import Indices, InputError, fold, mpq, option, plural, show, some
from certron.data.table.cells import Meaning, Notation, text_of
from certron.verified.boundary.labels import class_key

Rank = tuple[int, mpq, str, str]

ANY_CLASSES = object()  # in the place of a positive class: the caller sets none against the rest
_ALL_CLASSES = (
    f"To keep them all, train takes {option('algorithm', 'multiclass')}, and separate takes "
    f"{option('family')} multinomial, ordinal or poisson"
)


class Classes(NamedTuple):
    values: tuple[object, ...]  # sorted
    codes: Indices  # each row's index into `values`
    merged: tuple[object, ...]  # the spellings that joined another's class


def class_rank(meaning: Meaning) -> Rank:
    """Equal for labels of one class. Numbers sort as numbers, and before text."""
    found = class_key("" if meaning is None else meaning)
    return (0, found, "", "") if isinstance(found, mpq) else (1, mpq(0), fold(found), found)


def all_but(label: object) -> str:
    """The name of the class that holds every other label."""
    return f"not {label}"


def is_against_rest(classes: Sequence[object]) -> bool:
    """Whether these are one class and, before it, all the others."""
    return tuple(classes) == (all_but(classes[-1]), classes[-1])


def into_classes(
    values: Sequence[object], meanings: Sequence[Meaning], codes: Indices, *, typed: bool = False
) -> Classes:
    """Sort distinct cells into classes, each known by its most common spelling.

    In what was `typed` into a file, a stray space is a slip, unless it alone parts the classes.
    """
    keys = list(map(class_rank, meanings))
    if typed and len({k[:3] for k in keys}) > 1:
        keys = [(*k[:3], "") for k in keys]
    rank = {k: position for position, k in enumerate(sorted(set(keys)))}
    ranks = np.array([rank[k] for k in keys], dtype=np.intp)
    order: Sequence[int] = range(len(values))
    if len(rank) < len(values):
        counts = np.bincount(codes).tolist()
        order = sorted(order, key=lambda v: (-counts[v], str(values[v])))
    spelling: dict[Rank, object] = {}
    for v in order:
        spelling.setdefault(keys[v], values[v])
    merged = {str(v): v for v, k in zip(values, keys, strict=True) if str(v) != str(spelling[k])}
    return Classes(tuple(spelling[k] for k in rank), ranks[codes], tuple(merged.values()))


def from_file(cell: object, meaning: Meaning) -> object:
    """The label that a file's cell stands for: an int if it is one, and otherwise text."""
    if isinstance(cell, bool):
        return cell
    if not isinstance(meaning, mpq):
        return meaning
    if meaning.denominator == 1 and abs(meaning) < 10**100:
        return int(meaning)
    text = text_of(cell).strip()
    for spelling in (text, text.replace(",", ".")):
        if Notation().meaning(spelling) == meaning:
            return spelling
    return str(meaning)


def find_class(classes: Sequence[object], label: object) -> int | None:
    """The index of the class that is given as a label or as its text, if there is one."""
    for spell in (str, lambda value: class_rank(Notation().meaning(value)), lambda v: fold(str(v))):
        with suppress(ValueError):
            return list(map(spell, classes)).index(spell(label))
    return None


def in_order(labels: Sequence[object], declared: Sequence[object]) -> list[object]:
    """As declared, and otherwise as they are."""
    exact = {str(label): k for k, label in enumerate(declared)}

    def place(label: object) -> int:
        found = exact.get(str(label))
        found = find_class(declared, label) if found is None else found
        return len(declared) if found is None else found

    return sorted(labels, key=place) if len(declared) else list(labels)


def positions(labels: Sequence[object], classes: Sequence[object]) -> Indices:
    """The index of each label among a model's classes."""
    found = [find_class(classes, label) for label in labels]
    if unknown := [label for label, k in zip(labels, found, strict=True) if k is None]:
        raise InputError(
            f"the labels include {some(unknown)}, and the model's classes are {some(classes)}: "
            "spell the labels as in training, and leave out rows of other classes"
        )
    return np.array(found, dtype=np.intp)


def choose_positive(
    classes: Sequence[object], positive: object, column: str | None, advice: str = _ALL_CLASSES
) -> object:
    """The positive class. `column` names the labels' column if they came from a file."""
    if positive is ANY_CLASSES:
        return classes[-1]
    holder = "y" if column is None else f"the label column {show(column)}"
    other = "" if column is None else f", or choose another column with {option('label')}"
    if len(classes) < 2:
        raise InputError(
            f"{holder} has only one class, {some(classes)}: add rows of a second class{other}"
        )
    if positive is not None:
        if (found := find_class(classes, positive)) is None:
            wanted = f"give one of {some(classes)} as {option('positive')}"
            raise InputError(f"no row has the label {show(positive)}: {wanted}")
        return classes[found]
    if len(classes) > 2:
        raise InputError(
            f"{holder} has {plural(len(classes), 'class')} ({some(classes)}): set one against "
            f"the rest with {option('positive', classes[0])}{other}{'. ' * bool(advice)}{advice}"
        )
    return classes[-1]


def merge_notes(name: str, classes: Classes) -> tuple[str, ...]:
    if not classes.merged:
        return ()
    return (f"{show(name)}: took {some(classes.merged)} as other spellings of its values",)
