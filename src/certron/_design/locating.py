"""Where a saved model's columns are in a table: by name if both have names, or by position."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from certron._design.roles import Places, one_column
from certron._design.spec import Misfit, Spec
from certron._support import InputError, fold, option, plural, show, some
from certron._tables.names import spelt_out
from certron._tables.table import Table

_MADE_UP = re.compile(r"x[0-9]+")


def locate(
    spec: Spec, table: Table, named: Mapping[str, str | int], *, with_outcome: bool
) -> tuple[Spec, Places]:
    """The places, and the spec for them: one with no categories if the table has the indicators.

    `named` has the caller's column for some roles. For a prediction, those are only passed over.
    """
    placed = {role: table.position(name, role) for role, name in named.items()}
    dropped = table.positions(table.request.drop, "drop")
    wanted = dict([*spec.sides, ("label", spec.label)])
    if with_outcome and table.width == 1 and "label" not in table.apart and spec.columns:
        raise one_column(table)
    is_by_name = table.named and has_names(spec)
    for role in wanted.keys() - {*placed, *table.apart}:
        if (j := _own_column(spec, table, role, wanted[role], is_by_name)) is not None:
            placed[role] = j
    unplaced = [role for role in wanted if with_outcome and role not in (*placed, *table.apart)]
    if _has_indicators(spec, table):
        spec = replace(spec, levels=())
    if is_by_name:
        features = _by_name(spec, table, dropped)
        taken = {*features, *placed.values()} if unplaced else set()
        placed |= {role: _by_default(spec, table, role, taken) for role in unplaced}
    else:
        features, found = _by_position(spec, table, {*dropped, *placed.values()}, unplaced)
        placed |= found
        _require_own_names(spec, table, features)
    if placed.get("label") in features:
        raise InputError(
            f"the model reads the label {show(table.name(placed['label']))} as one of its columns, "
            "and the label is never a feature: choose another label, or another model"
        )
    places = _with_categories(spec, table, features, placed if with_outcome else {})
    if dropped & {*places.roles.values()}:
        raise InputError(
            f"the label or another outcome is among those of {option('drop')}: keep it"
        )
    asked = table.positions(table.request.categorical, "categorical") - places.categories
    if numeric := [table.name(j) for j in sorted(asked) if j in features]:
        raise Misfit(f"the model reads {some(numeric)} as numbers, and not as categories")
    return spec, places


def has_names(spec: Spec) -> bool:
    """Whether its columns have other names than their positions, whatever it says of them."""
    made_up = isinstance(spec.features, range) or all(map(_MADE_UP.fullmatch, spec.features))
    return spec.named or not made_up


def _own_column(spec: Spec, table: Table, role: str, name: str, is_by_name: bool) -> int | None:
    """The column for a role, if its name tells, or if the format fixes the label's place."""
    if role == "label" and table.later_names and not table.named:
        is_moved = _MADE_UP.fullmatch(name) and spec.reading.format == table.request.reading.format
        return None if is_moved else table.width - 1
    if is_by_name or (table.named and not _MADE_UP.fullmatch(name)):
        j = table.find(name, loosely=spec.reading.spelling_rule != "exact")
        if j is None or not (role == "label" and _has_made_up_label(spec)):
            return j if is_by_name or table.width > len(spec.features) else None
        # The labels had no name, so a column that is called y may well be a feature.
        if is_by_name:
            return None if fold(table.name(j)) in map(fold, spelt_out(spec.features)) else j
        return j if j == table.width - 1 >= len(spec.features) + len(table.row_names) else None
    return None


def _has_made_up_label(spec: Spec) -> bool:
    return spec.label == "y" and not spec.reading.format


def _has_indicators(spec: Spec, table: Table) -> bool:
    if not spec.levels or spec.terms is not None or spec.features == spec.columns:
        return False
    if table.named:
        return all(table.find(name) is not None for name in spelt_out(spec.columns))
    has_text = any(not column.holds_numbers for column in table.others.values())
    return not (table.rows.in_file or has_text) and table.width == len(spec.columns)


def _by_name(spec: Spec, table: Table, dropped: set[int]) -> Sequence[int]:
    names, loosely = spelt_out(spec.features), spec.reading.spelling_rule != "exact"
    found = [table.find(name, loosely=loosely) for name in names]
    places = [j for j in found if j is not None and j not in dropped]
    if lacking := [n for n, j in zip(names, found, strict=True) if j is None or j in dropped]:
        raise Misfit(
            f"the model needs {some(lacking)}, and the columns here are {table.some_names()}: "
            "add or rename them"
        )
    if len(set(places)) < len(places):
        raise Misfit("one column matches two of the model's: spell their names exactly")
    return range(len(places)) if places == list(range(len(places))) else places


def _by_default(spec: Spec, table: Table, role: str, taken: set[int]) -> int:
    """Labels that had no name of their own are taken to be the last column, if it is free."""
    if role != "label":
        raise InputError(f"the certificate is about {role} too: give {role}=, or add its column")
    is_made_up = _has_made_up_label(spec) and "y" not in spec.layout
    if is_made_up and table.width - 1 not in taken:
        return table.width - 1
    return table.position(spec.label, "label")


def _by_position(
    spec: Spec, table: Table, taken: set[int], unplaced: list[str]
) -> tuple[Sequence[int], dict[str, int]]:
    """As in the table that the model came from, with or without its label, or just the features."""
    names, count = dict([*spec.sides, ("label", spec.label)]), len(spec.features)
    absent = {name for role, name in names.items() if role not in unplaced}
    layouts = [spec.layout, tuple(name for name in spec.layout if name not in absent)]
    is_like_its_own = table.rows.in_file or spec.terms is not None or unplaced or spec.levels
    if not (is_like_its_own and spec.layout and {*spec.layout} >= {*spelt_out(spec.features)}):
        layouts = []
    _require_same_order(spec, table)
    for left_out in (taken | table.row_names, taken):
        rest = table.without(left_out)
        for layout in layouts:
            if len(layout) == len(rest) and all(names[role] in layout for role in unplaced):
                at = dict(zip(layout, rest, strict=True))
                features = [at[name] for name in spelt_out(spec.features)]
                return features, {role: at[names[role]] for role in unplaced}
        if unplaced and layouts and len(rest) == count + len(unplaced) == len(spec.layout) - 1:
            raise InputError(
                "these may be the columns of the training table without its label, or the model's "
                f"with it: name the label's column with {option('label')}"
            )
        may_have_label = table.rows.in_file and spec.reading.format and not (layouts or taken)
        if len(rest) == count + len(unplaced) or (may_have_label and len(rest) == count + 1):
            return rest[:count], dict(zip(unplaced, rest[count:], strict=False))
    if unplaced and not table.rows.in_file:
        name = "y" if unplaced == ["label"] else unplaced[0]
        raise InputError(f"the certificate is about {name} too: give {name}=")
    found = max(0, len(table.without(taken | table.row_names)) - len(unplaced))
    if not table.rows.in_file:
        raise Misfit(
            f"X has {plural(found, 'feature')} and the model has {len(spec.columns):,}: "
            "give the columns that it was fitted on"
        )
    raise Misfit(
        f"there are {plural(found, 'column')} to match by position and the model needs {count:,} "
        f"({some(spelt_out(spec.features[:9])[:8])}): give just those, or leave out the others "
        f"with {option('drop')}"
    )


def _require_own_names(spec: Spec, table: Table, features: Sequence[int]) -> None:
    """A model that goes by position does not read one column under the name of another."""
    if table.named:
        found = (table.find(name) for name in spelt_out(spec.features))
        if any(k not in (None, j) for k, j in zip(found, features, strict=True)):
            raise Misfit(
                f"the model goes by position, and the header has its "
                f"{some(spelt_out(spec.features))} in another order: put the columns in that order"
            )


def _require_same_order(spec: Spec, table: Table) -> None:
    """Names that were made up from positions stand at those positions."""
    if not has_names(spec):
        first = int(not (spec.reading.format == "libsvm" and spec.layout[:1] == ("x0",)))
        named = ((k, name) for k, name in enumerate(spec.layout, first) if _MADE_UP.fullmatch(name))
        listed = () if isinstance(spec.features, range) else spec.features
        numbers = [int(name[1:]) for name in listed]
        if any(name != f"x{k}" for k, name in named) or numbers != sorted(numbers):
            raise Misfit("the model goes by position, and names its columns in another order")
    is_from_0 = (
        table.request.reading.format == "libsvm" == spec.reading.format and table.names[0] == 0
    )
    if is_from_0 and "x0" not in (*spec.layout[:1], *spelt_out(spec.columns[:1])):
        raise Misfit("the model has not seen the index 0: number the features from 1")


def _with_categories(
    spec: Spec, table: Table, features: Sequence[int], roles: Mapping[str, int]
) -> Places:
    """A category of one level has no indicator. It is read if the table has it."""
    if not spec.levels:
        return Places(features, spec.features, roles)
    at = dict(zip(spelt_out(spec.features), features, strict=True))
    dropped = table.positions(table.request.drop, "drop")
    for name, known in spec.levels:
        j = table.find(name) if len(known) == 1 and table.named else None
        at |= {} if j is None or j in (*features, *dropped, roles.get("label")) else {name: j}
    categories = frozenset(at[name] for name, _ in spec.levels if name in at)
    return Places(list(at.values()), tuple(at), roles, categories)
