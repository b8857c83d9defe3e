"""A model's family and classes, from the caller's options and the outcome's values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from certron._design.families import (
    FAMILIES,
    MANY_CLASSES,
    TWO_CLASSES,
    Binary,
    Family,
    Multiclass,
    Regression,
    all_but,
)
from certron._design.summary import Levels, Summary
from certron._support import InputError, either, fold, mpq, option, plural, show, some
from certron._tables.cells import TRUTH, number_in
from certron._tables.spelling import find_level, level_name, match_levels

_ALL_CLASSES = (
    f"To keep them all, train takes {option('algorithm', 'multiclass')}, and separate takes "
    f"{option('family')} multinomial, ordinal or poisson"
)
_EVENT_CODES = ({0, 1}, {1, 2}, {0}, {1})  # the higher code is the event, or the case


@dataclass(frozen=True)
class Asked:
    """The options that say which model is meant."""

    family: str = "binary"  # a regression's, or "multiclass"
    formula: str | None = None
    positive: object = None
    order: Sequence[object] | None = None
    intercept: bool = True
    takes_one_class: bool = False  # as `separate` does, where a learner needs two
    context: Mapping[str, Any] | None = field(default=None, repr=False)  # a formula's functions

    def __post_init__(self) -> None:
        if not isinstance(self.family, str) or self.family not in (*FAMILIES, "multiclass"):
            raise InputError(f"{option('family')} is {show(self.family)}: give {either(FAMILIES)}")
        for name, families in (("positive", TWO_CLASSES), ("order", MANY_CLASSES)):
            if getattr(self, name) is not None and self.family not in families:
                raise InputError(
                    f"{option(name)} does not apply to the family {self.family!r}: leave it out"
                )
        if isinstance(self.order, str):
            raise InputError(
                f"order is {show(self.order)}: give a list of the grades, lowest first"
            )

    @property
    def has_classes(self) -> bool:
        """Whether the outcome is a category, and not a count."""
        return self.family not in ("binomial", "poisson")


def family_of(summary: Summary, asked: Asked, column: str | None, *, is_plain: bool) -> Family:
    """`column` names the labels if they came in the table. A plain model has no terms or sides."""
    if len(summary.weightless) == summary.rows:
        raise InputError("example_weights are all zero: give some row a weight above zero")
    if (labels := summary.labels) is None:
        return Regression((), asked.family)
    if len(labels.values) < 2 and not asked.takes_one_class:
        raise InputError(
            f"{_holder(column)} has only one class, {some(labels.values)}: add rows of a second "
            f"class{_other_column(column)}"
        )
    if asked.family == "multiclass":
        return Multiclass(labels.values)
    if asked.family in MANY_CLASSES:
        return Regression(classes_in_order(summary, asked.family, asked.order), asked.family)
    classes = two_classes(labels.values, asked, column)
    is_classifier = asked.family == "binary" and is_plain and len(labels.values) > 1
    return Binary(classes) if is_classifier else Regression(classes, asked.family)


def classes_in_order(
    summary: Summary, family: str, order: Sequence[object] | None
) -> tuple[object, ...]:
    """The labels of the rows of a weight above 0. Text is never sorted into grades."""
    labels = summary.labels
    assert labels is not None
    weighty = set(match_levels([*summary.weighty], labels.values, labels.spelling))
    classes = [v for k, v in enumerate(labels.values) if not weighty or k in weighty]
    if order is not None:
        return _as_ordered(classes, list(order))
    if family == "ordinal" and not labels.is_ordered and len(classes) > 1:
        raise InputError(f"{_unordered(labels)}: list them from the lowest, with {option('order')}")
    return tuple(classes)


def _unordered(labels: Levels) -> str:
    grades = f"the grades of {show(labels.name)}, {some(labels.values)},"
    if labels.orders:
        return f"{grades} are declared in orders that do not make one"
    return f"{grades} are text with no declared order"


def _as_ordered(classes: list[object], order: list[object]) -> tuple[object, ...]:
    places = match_levels(classes, order, "loose")
    if len(set(map(level_name, order))) < len(order) or len({*places} - {None}) < len(classes):
        raise InputError(
            f"{option('order')} lists {some(order)}, and the outcome has {some(classes)}: "
            "list each of those once"
        )
    return tuple(classes[places.index(k)] for k in range(len(order)) if k in places)


def two_classes(labels: Sequence[object], asked: Asked, column: str | None) -> tuple[object, ...]:
    """The negative class and the positive one."""
    if asked.positive is None:
        _require_evident_positive(labels, asked, column)
        return _paired(labels[0]) if len(labels) == 1 else (labels[0], labels[1])
    if (k := find_level(labels, asked.positive)) is None:
        if len(labels) == 1:
            return labels[0], asked.positive
        wanted = f"give one of {some(labels)} as {option('positive')}"
        raise InputError(f"no row has the label {show(asked.positive)}: {wanted}")
    return Binary.against_rest(labels, k).classes


def _require_evident_positive(labels: Sequence[object], asked: Asked, column: str | None) -> None:
    holder = _holder(column)
    if len(labels) > 2:
        advice = _families_that_fit(labels) if asked.takes_one_class else _ALL_CLASSES
        advice = f". {advice}" if advice and asked.family == "binary" else ""
        raise InputError(
            f"{holder} has {plural(len(labels), 'class')} ({some(labels)}): set one against the "
            f"rest with {option('positive', labels[0])}{_other_column(column)}{advice}"
        )
    codes = {_code(label) for label in labels}
    if asked.family != "binary" and codes not in _EVENT_CODES:
        meaning = "the event" if asked.family == "cox" else "a case"
        raise InputError(
            f"{holder} has {some(labels)}: say which is {meaning} with {option('positive')}"
        )
    if all(x is not None and 0 <= x <= 1 for x in codes) and not codes <= {0, 1}:
        raise InputError(
            f"{holder} has {some(labels)}, which looks like a proportion: for that, give "
            f"{option('family', 'binomial')} with the successes and the failures. For two "
            f"classes, name one with {option('positive')}"
        )


def _code(label: object) -> mpq | None:
    return TRUTH.get(fold(label), number_in(label)) if isinstance(label, str) else number_in(label)


def _paired(only: object) -> tuple[object, object]:
    """Two classes for an outcome of a single value, which is paired as 0 and 1 are."""
    if _code(only) in (-1, 0):
        return only, True if only is False else 1
    if _code(only) == 1:
        return False if only is True else 0, only
    return all_but(only), only


def _holder(column: str | None) -> str:
    return "y" if column is None else f"the label column {show(column)}"


def _other_column(column: str | None) -> str:
    return "" if column is None else f", or choose another column with {option('label')}"


def _families_that_fit(classes: Sequence[object]) -> str:
    fits = []
    if all((x := number_in(label)) is not None and x >= 0 for label in (classes[0], classes[-1])):
        fits += ["poisson for counts or amounts", "binomial for successes, with failures"]
    if len(classes) <= 50:
        fits += ["ordinal for grades in order", "multinomial for other classes"]
    return f"To model the outcome as it is, give {option('family')}: {either(fits)}" if fits else ""
