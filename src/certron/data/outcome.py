"""A regression's family and classes, from the caller's options and the outcome's values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast, get_args

import numpy as np

from certron._support import InputError, either, mpq, option, show
from certron.data.dataset import Dataset
from certron.data.families import (
    MANY_CLASSES,
    TWO_CLASSES,
    WITHOUT_INTERCEPT,
    FamilyName,
    Regression,
    Term,
    require_sides,
)
from certron.data.held_out import with_classes
from certron.data.table.cells import Notation
from certron.data.table.labels import all_but, choose_positive, find_class, in_order


@dataclass(frozen=True)
class Asked:
    """The options that say which model is meant."""

    family: str = "binary"
    formula: str | None = None
    sides: Mapping[str, Any] = field(default_factory=dict)  # each a column's name, or the values
    positive: object = None
    intercept: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.family, str) or self.family not in get_args(FamilyName):
            raise InputError(
                f"{option('family')} is {show(self.family)}: give {either(get_args(FamilyName))}"
            )
        if self.positive is not None and self.family not in TWO_CLASSES:
            raise InputError(
                f"{option('positive')} does not apply to the family {self.family!r}: leave it out"
            )


class Posed(NamedTuple):
    data: Dataset
    family: Regression | None  # None for two classes on the table's own columns
    intercept: bool
    labels: Sequence[object] | None = None  # each row's, in its frame's index


def with_family(
    data: Dataset,
    asked: Asked,
    sides: Sequence[tuple[str, str]],
    terms: tuple[Term, ...] | None,
    column: str | None = None,
) -> Posed:
    """`column` names the label's column, if it came from a file."""
    kind = cast(FamilyName, asked.family)
    require_sides(kind, [side for side, _ in sides])
    _require_weight(data)
    classes: tuple[object, ...] = ()
    if kind in TWO_CLASSES:
        is_usual = kind == "binary" and not sides and terms is None and len(data.classes) > 1
        data = _two_sided(data, asked, column)
        if is_usual:
            return Posed(data, None, asked.intercept)
        classes = data.negative, data.positive
    elif kind in MANY_CLASSES:
        classes = classes_with_weight(data)
    family = Regression(kind, classes, tuple(sides), terms)
    return Posed(data, family, asked.intercept and kind not in WITHOUT_INTERCEPT)


def _require_weight(data: Dataset) -> None:
    if "example_weights" in data.sides and not data.sides["example_weights"].any():
        raise InputError("example_weights are all zero: give some row a weight above zero")


def classes_with_weight(data: Dataset) -> tuple[object, ...]:
    """Those that some row of a weight above 0 has, in their order."""
    _require_weight(data)
    weighty = data.sides.get("example_weights")
    present = np.unique(data.codes if weighty is None else data.codes[weighty > 0]).tolist()
    return tuple(in_order([data.classes[k] for k in present], data.orders.get(data.label, ())))


def _two_sided(data: Dataset, asked: Asked, column: str | None) -> Dataset:
    """The data with its positive class. A single value is paired as 0 and 1 are."""
    if len(data.classes) == 1:
        (only,) = data.classes
        pair = {
            mpq(-1): (only, 1),
            mpq(0): (only, True if only is False else 1),
            mpq(1): (False if only is True else 0, only),
        }
        classes = pair.get(cast(mpq, Notation().meaning(only)), (all_but(only), only))
        if asked.positive is not None:
            is_it = find_class([only], asked.positive) is not None
            classes = (all_but(only), only) if is_it else (only, asked.positive)
        return with_classes(data, classes)
    positive = asked.positive
    if positive is None and len(data.classes) == 2 and asked.formula is not None:
        positive = in_order(data.classes, data.orders.get(data.label, ()))[-1]
    advice = _families_that_fit(data.classes) if asked.family == "binary" else ""
    return replace(data, positive=choose_positive(data.classes, positive, column, advice))


def _families_that_fit(classes: Sequence[object]) -> str:
    amounts = [Notation().meaning(label) for label in classes[:: max(1, len(classes) - 1)]]
    fits = []
    if all(isinstance(amount, mpq) and amount >= 0 for amount in amounts):  # the ends of the order
        fits.append("poisson for counts or amounts")
        fits.append("binomial for successes, with failures")
    if len(classes) <= 50:
        fits += ["ordinal for grades in order", "multinomial for other classes"]
    return f"To model the outcome as it is, give {option('family')}: {either(fits)}" if fits else ""
