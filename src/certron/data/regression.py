"""From what a caller gives `separate` to a data set and the regression that it is for."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Unpack, cast, get_args

import numpy as np

from certron._support import InputError, either, mpq, option, show, some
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
from certron.data.formats import read_table
from certron.data.formats.source import blaming, read_source
from certron.data.formula import Formula, Level
from certron.data.held_out import with_classes
from certron.data.memory.frames import is_frame
from certron.data.memory.joined import Joined
from certron.data.memory.models import is_statsmodels, model_table
from certron.data.reading import Options, Reading, Request
from certron.data.table.assemble import assemble
from certron.data.table.cells import Notation
from certron.data.table.labels import ANY_CLASSES, choose_positive, find_class, in_order
from certron.data.table.roles import Roles
from certron.data.table.table import Table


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


def pose(X: Any, y: Any, asked: Asked, drop_missing: bool, context: Mapping[str, object]) -> Posed:
    """`context` holds the caller's names, for a formula's functions."""
    if is_statsmodels(X):
        if y is not None or replace(asked, sides={}) != Asked() or asked.sides:
            raise InputError(
                "a statsmodels model has its own outcome, family and columns: give it alone"
            )
        found = model_table(X)
        asked, joined = (
            Asked(found.family, intercept=False),
            Joined(found.design, found.y, found.sides),
        )
        data = joined.dataset()
        data = replace(data, orders={data.label: found.order}, notes=())
        return _with_family(data, asked, joined.sides, None)._replace(
            labels=None if found.index is None else found.index.tolist()
        )
    if asked.formula is not None and y is not None and is_frame(X):
        raise InputError(
            "the formula names the outcome: leave out y, and have it among X's columns"
        )
    joined = Joined(X, y, asked.sides, drop_missing)
    if isinstance(X, Dataset) and asked.positive is None and asked.family in TWO_CLASSES:
        asked = replace(asked, positive=X.positive)
    if asked.formula is None:
        posed = _with_family(joined.dataset(), asked, joined.sides, None)
    else:
        formula = _parsed(asked, joined.table, joined.sides)
        structure = None
        if formula.transforms:
            structure, computed = formula.computed(joined.frame(), context)
            joined = joined.with_columns(
                {" ".join(name.split()): computed[name] for name in computed}
            )
        roles = _roles(formula, joined.sides, [] if structure is None else list(computed))
        if is_frame(X):  # as for formulaic, a frame's text is a category even if it spells numbers
            texts = (name for name in roles.features or () if _is_text(joined.table, name))
            roles = replace(roles, categories=(*roles.categories, *texts))
        data = joined.dataset(formula.responses[0], roles)
        posed = _with_terms(data, asked, roles, formula, joined.table, structure)
    if not (is_frame(X) and hasattr(X, "loc")):
        return posed
    return posed._replace(labels=X.index.delete(list(posed.data.left_out_lines)).tolist())


def pose_file(
    path: str | os.PathLike[str], label: str | None, asked: Asked, **options: Unpack[Options]
) -> Posed:
    """Nothing in the formula is run, so it may have only what is built exactly."""
    source, request = read_source(path), Request.of(options, Reading())
    with blaming(source.name):
        posed = pose_table(read_table(source, request), request, label, asked)
    return posed._replace(data=replace(posed.data, notes=source.worth_saying(posed.data.notes)))


def pose_table(table: Table, request: Request, label: str | None, asked: Asked) -> Posed:
    """For a table that has the outcome and the sides among its columns."""
    table.require_rows()
    sides = tuple(
        (side, table.names[table.column(name, side)]) for side, name in asked.sides.items()
    )
    if asked.formula is None:
        data = assemble(table, request, label, ANY_CLASSES, roles=Roles(sides))
        if label is None and len(data.classes) == 1:  # a guess that may well be wrong
            choose_positive(data.classes, None, data.label)
        posed = _with_family(data, asked, sides, None, data.label)
    else:
        formula = _parsed(asked, table, sides)
        if label is not None and table.find(formula.responses[0]) != table.column(label, "label"):
            raise InputError(f"the formula names the outcome: leave out {option('label')}")
        if formula.transforms:
            raise InputError(
                "a file or a table in shards takes products, whole powers and C(...), and not "
                f"{some(formula.transforms)}: "
                "add that as a column, or call certron.separate in Python on a frame in memory"
            )
        roles = _roles(formula, sides, [])
        data = assemble(table, request, formula.responses[0], ANY_CLASSES, roles=roles)
        posed = _with_terms(data, asked, roles, formula, table, None)
    return posed


def _parsed(asked: Asked, table: Table, sides: Sequence[tuple[str, str]]) -> Formula:
    taken = {*dict(sides).values(), *table.index}
    formula = Formula(cast(str, asked.formula), [name for name in table.names if name not in taken])
    most = 2 if asked.family == "binomial" and "failures" not in dict(sides) else 1
    if not 0 < len(formula.responses) <= most:
        raise InputError(
            f"the formula has the outcomes {some(formula.responses) or 'none'}: give one, or "
            f"'successes + failures ~ ...' with {option('family', 'binomial')}"
        )
    table.require(formula.responses)
    return formula


def _roles(formula: Formula, sides: Sequence[tuple[str, str]], computed: Sequence[str]) -> Roles:
    factors = formula.exact_factors()
    features = [name for factor in factors for name, _ in factor.powers]
    if formula.responses[0] in features:
        raise InputError(
            f"the formula has the outcome {show(formula.responses[0])} on both sides: take it out "
            "of the terms"
        )
    categories = tuple(factor.powers[0][0] for factor in factors if factor.is_category)
    sides = (*sides, *(("failures", name) for name in formula.responses[1:]))
    names = dict.fromkeys([*features, *(" ".join(name.split()) for name in computed)])
    return Roles(sides, tuple(names), categories)


def _with_terms(
    data: Dataset, asked: Asked, roles: Roles, formula: Formula, table: Table, structure: Any
) -> Posed:
    known, levels, categories = dict(data.reading.levels), {}, set()
    for name in roles.features or ():
        if (column := table.names[j := table.column(name, "formula")]) in known:
            is_float = table.lines is None and table.cells(j).dtype.kind == "f"
            ordered = in_order(known[column], data.orders.get(column, ()))
            levels[name] = [Level(str(k), str(float(str(k)) if is_float else k)) for k in ordered]
            are_numbers = all(isinstance(Notation().meaning(k), mpq) for k in ordered)
            is_declared = j in table.categorical or _is_text(table, name)
            if is_declared or not are_numbers or name not in roles.categories:
                categories.add(name)
    formula.mark_categories(categories)
    if structure is None:  # a model with no intercept of its own is coded as if it had one
        coded_with_one = asked.family in WITHOUT_INTERCEPT or (
            formula.intercept and asked.intercept
        )
        structure = formula.structure(coded_with_one)
    elif formula.intercept != (
        asked.family in WITHOUT_INTERCEPT or (formula.intercept and asked.intercept)
    ):
        raise InputError(
            "write the formula with '- 1' to have no intercept, and without it for a family that "
            "has none"
        )
    asked = replace(asked, intercept=asked.intercept and formula.intercept)
    in_file = None if table.lines is None else data.label
    terms = formula.expand(structure, levels)
    used = {table.find(column) for _, factors in terms for column, _ in factors}
    kept = tuple(pair for pair in data.reading.levels if table.find(pair[0]) in used)
    data = replace(data, reading=replace(data.reading, levels=kept))  # one level may give no term
    return _with_family(data, asked, roles.sides, terms, in_file)


def _is_text(table: Table, name: str) -> bool:
    if table.lines is not None or (j := table.find(name)) is None:
        return False
    return (cells := table.cells(j)).dtype == object and str in set(map(type, cells))


def _with_family(
    data: Dataset,
    asked: Asked,
    sides: Sequence[tuple[str, str]],
    terms: tuple[Term, ...] | None,
    column: str | None = None,
) -> Posed:
    """`column` names the label's column, if it came from a file."""
    kind = cast(FamilyName, asked.family)
    require_sides(kind, [side for side, _ in sides])
    weighty = data.sides.get("example_weights")
    if weighty is not None and not weighty.any():
        raise InputError("example_weights are all zero: give some row a weight above zero")
    classes: tuple[object, ...] = ()
    if kind in TWO_CLASSES:
        is_usual = kind == "binary" and not sides and terms is None and len(data.classes) > 1
        data = _two_sided(data, asked, column)
        if is_usual:
            return Posed(data, None, asked.intercept)
        classes = data.negative, data.positive
    elif kind in MANY_CLASSES:
        present = np.unique(data.codes if weighty is None else data.codes[weighty > 0]).tolist()
        classes = tuple(
            in_order([data.classes[k] for k in present], data.orders.get(data.label, ()))
        )
    family = Regression(kind, classes, tuple(sides), terms)
    return Posed(data, family, asked.intercept and kind not in WITHOUT_INTERCEPT)


def _two_sided(data: Dataset, asked: Asked, column: str | None) -> Dataset:
    """The data with its positive class. A single value is paired as 0 and 1 are."""
    if len(data.classes) == 1:
        (only,) = data.classes
        pair = {
            mpq(-1): (only, 1),
            mpq(0): (only, True if only is False else 1),
            mpq(1): (False if only is True else 0, only),
        }
        classes = pair.get(cast(mpq, Notation().meaning(only)), (f"not {only}", only))
        if asked.positive is not None:
            is_it = find_class([only], asked.positive) is not None
            classes = (f"not {only}", only) if is_it else (only, asked.positive)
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
