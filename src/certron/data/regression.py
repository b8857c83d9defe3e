"""From what a caller gives `separate` to a data set and the regression that it is for."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack, cast

from certron._support import InputError, mpq, option, show, some
from certron._support.text import single_spaced
from certron.data.dataset import Dataset
from certron.data.families import (
    TWO_CLASSES,
    WITHOUT_INTERCEPT,
)
from certron.data.formats import read_table
from certron.data.formats.source import blaming, read_source
from certron.data.formula import Formula, Level
from certron.data.memory.frames import is_frame
from certron.data.memory.joined import Joined
from certron.data.memory.models import is_statsmodels, model_table
from certron.data.outcome import Asked, Posed, with_family
from certron.data.reading import Options, Reading, Request
from certron.data.table.assemble import assemble
from certron.data.table.cells import Notation
from certron.data.table.labels import ANY_CLASSES, choose_positive, in_order
from certron.data.table.roles import Roles
from certron.data.table.table import Table


def pose(X: Any, y: Any, asked: Asked, drop_missing: bool, context: Mapping[str, object]) -> Posed:
    """`context` holds the caller's names, for a formula's functions."""
    if is_statsmodels(X):
        return _pose_model(X, y, asked)
    if asked.formula is not None and y is not None and is_frame(X):
        raise InputError(
            "the formula names the outcome: leave out y, and have it among X's columns"
        )
    joined = Joined(X, y, asked.sides, drop_missing)
    if isinstance(X, Dataset) and asked.positive is None and asked.family in TWO_CLASSES:
        asked = replace(asked, positive=X.positive)
    if asked.formula is None:
        posed = with_family(joined.dataset(), asked, joined.sides, None)
    else:
        posed = _pose_formula(joined, asked, context)
    if not (is_frame(X) and hasattr(X, "loc")):
        return posed
    return posed._replace(labels=X.index.delete(list(posed.data.left_out_lines)).tolist())


def _pose_model(model: Any, y: Any, asked: Asked) -> Posed:
    if y is not None or replace(asked, sides={}) != Asked() or asked.sides:
        raise InputError(
            "a statsmodels model has its own outcome, family and columns: give it alone"
        )
    found = model_table(model)
    joined = Joined(found.design, found.y, found.sides)
    data = joined.dataset()
    data = replace(data, orders={data.label: found.order}, notes=())
    posed = with_family(data, Asked(found.family, intercept=False), joined.sides, None)
    return posed._replace(labels=None if found.index is None else found.index.tolist())


def _pose_formula(joined: Joined, asked: Asked, context: Mapping[str, object]) -> Posed:
    formula, structure, computed = _parsed(asked, joined.table, joined.sides), None, {}
    if formula.transforms:
        structure, columns = formula.computed(joined.frame(), context)
        computed = {single_spaced(name): columns[name] for name in columns}
        joined = joined.with_columns(computed)
    roles = _roles(formula, joined.sides, list(computed))
    if is_frame(joined.X):
        roles = _with_text_as_categories(roles, joined.table)
    data = joined.dataset(formula.responses[0], roles)
    return _with_terms(data, asked, roles, formula, joined.table, structure)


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
    label, roles, formula = model_columns(table, label, asked)
    data = assemble(table, request, label, ANY_CLASSES, roles=roles)
    if formula is not None:
        return _with_terms(data, asked, roles, formula, table, None)
    if label is None and len(data.classes) == 1:  # a guess that may well be wrong
        choose_positive(data.classes, None, data.label)
    return with_family(data, asked, roles.sides, None, data.label)


def model_columns(
    table: Table, label: str | None, asked: Asked
) -> tuple[str | None, Roles, Formula | None]:
    """The outcome's column if it is named, the others that the model reads, and its formula."""
    table.require_rows()
    sides = tuple((side, table.names[table.column(v, side)]) for side, v in asked.sides.items())
    if asked.formula is None:
        return label, Roles(sides), None
    formula = _parsed(asked, table, sides)
    if label is not None and table.find(formula.responses[0]) != table.column(label, "label"):
        raise InputError(f"the formula names the outcome: leave out {option('label')}")
    if formula.transforms:
        raise InputError(
            "a file, a folder or a Dask table takes products, whole powers and C(...), and not "
            f"{some(formula.transforms)}: add that as a column, or call certron.separate in Python "
            "on a frame in memory"
        )
    roles = _with_text_as_categories(_roles(formula, sides, []), table)
    return formula.responses[0], roles, formula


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
            f"the formula has the outcome {show(formula.responses[0])} on both sides: "
            "take it out of the terms"
        )
    categories = tuple(factor.powers[0][0] for factor in factors if factor.is_category)
    sides = (*sides, *(("failures", name) for name in formula.responses[1:]))
    names = dict.fromkeys([*features, *computed])
    return Roles(sides, tuple(names), categories)


def _with_terms(
    data: Dataset, asked: Asked, roles: Roles, formula: Formula, table: Table, structure: Any
) -> Posed:
    """`structure` is formulaic's account of the terms, if it has computed some of them."""
    levels, categories = _levels(data, roles, table)
    formula.mark_categories(categories)
    asked = replace(asked, intercept=asked.intercept and formula.intercept)
    coded_with_one = asked.intercept or asked.family in WITHOUT_INTERCEPT  # as if it had one
    if structure is None:
        structure = formula.structure(coded_with_one)
    elif formula.intercept != coded_with_one:
        raise InputError(
            "write the formula with '- 1' to have no intercept, "
            "and without it for a family that has none"
        )
    terms = formula.expand(structure, levels)
    used = {table.find(column) for _, factors in terms for column, _ in factors}
    kept = tuple(pair for pair in data.reading.levels if table.find(pair[0]) in used)
    data = replace(data, reading=replace(data.reading, levels=kept))  # one level may give no term
    return with_family(data, asked, roles.sides, terms, None if table.lines is None else data.label)


def _levels(data: Dataset, roles: Roles, table: Table) -> tuple[dict[str, list[Level]], set[str]]:
    """The levels of each column that has them, and those that are categories even without `C`."""
    known, levels, categories = dict(data.reading.levels), {}, set()
    for name in roles.features or ():
        if (column := table.names[j := table.column(name, "formula")]) in known:
            is_float = table.is_typed and table.cells(j).dtype.kind == "f"
            ordered = in_order(known[column], data.orders.get(column, ()))
            levels[name] = [Level(str(k), str(float(str(k)) if is_float else k)) for k in ordered]
            are_numbers = all(isinstance(Notation().meaning(k), mpq) for k in ordered)
            is_declared = j in table.categorical or _is_text(table, name)
            if is_declared or not are_numbers or name not in roles.categories:
                categories.add(name)
    return levels, categories


def _is_text(table: Table, name: str) -> bool:
    if not table.is_typed or (j := table.find(name)) is None:
        return False
    return (cells := table.cells(j)).dtype == object and str in set(map(type, cells))


def _with_text_as_categories(roles: Roles, table: Table) -> Roles:
    """As for formulaic, a column of text is a category even if it spells numbers."""
    texts = (name for name in roles.features or () if _is_text(table, name))
    return replace(roles, categories=(*roles.categories, *texts))
