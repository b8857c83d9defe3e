"""Which of a table's columns are a new model's features, its outcome and its other columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from certron._design.formula import Formula
from certron._support import InputError, option, show
from certron._tables.gaps import complete_rows
from certron._tables.names import Names, name_at
from certron._tables.reading import Ambiguous
from certron._tables.table import Table


class Places(NamedTuple):
    """Where a model's columns are in a table."""

    features: Sequence[int]
    names: Names  # the model's own for those
    roles: Mapping[str, int]  # "label", "time", ..., unless they came apart
    categories: frozenset[int] = frozenset()  # the features that are such, whatever they hold

    def left_out(self, table: Table) -> list[int]:
        """The table's other columns."""
        others = {j for j in self.roles.values() if j not in self.features}
        if len(self.features) + len(others) == table.width:
            return []
        return sorted({*range(table.width)} - {*self.features, *others})


def model_columns(places: Places, table: Table) -> Table:
    """The table with only the model's features, the other columns apart, and no incomplete row."""
    label = places.roles.get("label")
    if twice := [role for role, j in places.roles.items() if j == label and role != "label"]:
        raise InputError(f"{option(twice[0])} names the label's column: choose another")
    apart = {**table.apart, **{role: table.column(j) for role, j in places.roles.items()}}
    if "label" in table.apart:
        _refuse_copy_of_label(table, places)
    asked = {j: replace(table.column(j), declared="category") for j in places.categories}
    chosen = replace(table, others={**table.others, **asked}).select(places.features)
    if not table.named:  # a message then calls a column what the model does
        renamed = {k: replace(c, name=name_at(places.names, k)) for k, c in chosen.others.items()}
        chosen = replace(chosen, others=renamed)
    return complete_rows(
        replace(chosen, names=places.names, apart=apart), may_drop="label" in apart
    )


def _refuse_copy_of_label(table: Table, places: Places) -> None:
    label = table.apart["label"]
    j = table.find(label.name) if table.named and len(table) else None
    if j in places.features and np.array_equal(table.column(j or 0).cells, label.cells):
        raise InputError(
            f"X has the labels in its column {show(label.name)}, and the label is never a feature: "
            "leave that column out"
        )


def choose_columns(
    table: Table, placed: Mapping[str, int], formula: Formula | None, family: str
) -> Places:
    """`placed` has the caller's column for some roles. The label is by default the last left."""
    request, roles = table.request, dict(placed)
    dropped = table.positions(request.drop, "drop")
    categories = table.positions(request.categorical, "categorical")
    features: Sequence[int] = ()
    if formula is not None:
        roles |= formula.roles(placed, family)
        features = formula.features()
        categories |= formula.categories()
    if clash := dropped & {*roles.values(), *features}:
        which = "the label column" if roles.get("label") in clash else "a column of the model"
        raise InputError(f"{which} is among those of {option('drop')}: keep it")
    if formula is None:
        left_out = {*dropped, *table.row_names, *roles.values()}
        if "label" not in (*roles, *table.apart):
            roles["label"] = _last_column(table, left_out)
        features = table.without({*left_out, *roles.values()})
        if table.width == 1 and "label" in roles:
            raise one_column(table)
    chosen = frozenset(j for j in categories if j in features)
    return Places(features, table.names_at(features), roles, chosen)


def _last_column(table: Table, left_out: set[int]) -> int:
    if not (kept := table.without(left_out)):
        raise InputError(f"the label column is among those of {option('drop')}: keep it")
    return kept[-1]


def one_column(table: Table) -> InputError:
    return Ambiguous(
        f"there is only one column, {show(table.name(0))}: give features and a label, or if the "
        f"file was misread, use {option('separator')} or {option('format')}",
        "separator",
        "format",
    )
