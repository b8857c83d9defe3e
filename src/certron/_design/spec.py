"""`Spec`: how a table becomes a model's columns. It is decided once, and a certificate keeps it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certron._design.categories import chosen_categories
from certron._design.families import (
    WITHOUT_INTERCEPT,
    Family,
    Regression,
    all_but,
    is_all_but,
    require_sides,
)
from certron._design.formula import Formula
from certron._design.outcome import Asked, family_of
from certron._design.sides import above_zero, read_sides
from certron._design.summary import Summary
from certron._design.terms import Term, indicator_name, require_small_degree, term_text
from certron._support import Bools, Indices, InputError, listing, plural, show, some
from certron._tables.category import Category
from certron._tables.cells import number_in
from certron._tables.column import Column
from certron._tables.matrix import Matrix
from certron._tables.names import Names, name_at, spelt_out
from certron._tables.reading import Reading
from certron._tables.spelling import level_name, looser, match_levels
from certron._tables.table import Table


class Misfit(InputError):
    """A table can be read, but lacks a column, or has a level or a class, unlike the model's."""


class Encoded(NamedTuple):
    """A table's rows in the terms of a `Spec`. Categories are still codes."""

    numbers: Matrix
    codes: Mapping[str, Indices]  # each row's position among the levels of each category
    y: Indices  # each row's class as a position, or whether its count is above 0; -1 if weightless
    sides: Mapping[str, Indices]  # as `read_sides` gives them
    labels: Category | None  # the outcome's own values, before any were set against the rest

    def groups(self, categories: Sequence[str]) -> Indices:
        """Numbers from 0 that rows share if they have the same level of all these categories."""
        groups = np.zeros(len(self.y), np.intp)
        for codes in (self.codes[name] for name in categories if name in self.codes):
            groups = np.unique(groups * (codes.max(initial=0) + 1) + codes, return_inverse=True)[1]
        return groups


@dataclass(frozen=True, kw_only=True)
class Spec:
    """What a model reads of a table. With no `terms`, it reads each of `columns` as it is."""

    columns: Names  # each column of numbers, and an indicator for each level but a category's first
    levels: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each category's, by name
    named: bool = False  # whether the names came with the data, or were made up from positions
    label: str = "y"
    family: Family
    against_rest: bool = False  # whether the negative class is no one label, but all the others
    intercept: bool = True
    terms: tuple[Term, ...] | None = None  # a formula's, without the intercept
    sides: tuple[tuple[str, str], ...] = ()  # a role such as "time" or "strata", and its column
    reading: Reading = field(default_factory=Reading)
    drop: tuple[str, ...] = ()  # the table's columns that were left out
    layout: tuple[str, ...] = ()  # all its columns in order, unless it has features and then label

    @classmethod
    def infer(cls, head: Table, summary: Summary, asked: Asked, formula: Formula | None) -> "Spec":
        """The spec of a table that has only the model's columns, with the others apart."""
        found = chosen_categories(summary, head.rows, formula)
        by_name = {head.name(j): each for j, each in found.items()}
        levels = {name: tuple(map(level_name, each.values)) for name, each in by_name.items()}
        sides = {role: column.name for role, column in head.apart.items() if role != "label"}
        if not summary.weightless:  # such weights change nothing
            sides.pop("example_weights", None)
        label, is_plain = head.apart["label"], formula is None and not sides
        family = family_of(summary, asked, None if label.title else label.name, is_plain=is_plain)
        intercept = asked.intercept and (formula is None or formula.intercept)
        has_own_one = asked.family in WITHOUT_INTERCEPT
        labels = summary.labels.values if summary.labels else ()
        return cls(
            columns=_with_indicators(head.names, levels),
            levels=tuple(levels.items()),
            named=head.named,
            label=label.name,
            family=family,
            against_rest=len(family.classes) == 2 and {*family.classes} != {*labels},
            intercept=intercept and not has_own_one,
            terms=formula.expand(by_name, intercept or has_own_one) if formula else None,
            sides=tuple(sides.items()),
            reading=head.request.reading,
        )

    @property
    def rivals(self) -> str:
        """What a claim about every model of this kind calls one, such as "hyperplane"."""
        return self.family.rivals(self.intercept)

    def apply(self, table: Table) -> Encoded:
        """Encode a table that has the model's columns under its names, and only complete rows."""
        places = {name: j for name, _ in self.levels if (j := table.find(name)) is not None}
        codes = {
            name: self._codes(table.column(places[name]), known)
            for name, known in self.levels
            if name in places  # a category of one level has no indicator, and may be absent
        }
        numbers = table.select(table.without({*places.values()})) if places else table
        if (label := table.apart.get("label")) is None:
            return Encoded(numbers.matrix(), codes, np.arange(0), {}, None)
        sides = read_sides({role: table.apart[role] for role, _ in self.sides})
        if self.family.classes:
            labels, y = (
                label.category,
                self.outcomes(label.category, sides, label.notation.spelling),
            )
        else:
            labels, y = None, np.where(_is_weighty(sides), above_zero("label", label), -1)
        return Encoded(numbers.matrix(), codes, y, sides, labels)

    def _codes(self, column: Column, known: Sequence[str]) -> Indices:
        found = column.category
        places = self.match(found.levels, known, column.notation.spelling)
        if None in places:
            i = int(np.isin(found.codes, [k for k, p in enumerate(places) if p is None]).argmax())
            raise Misfit(
                f"{column.place(i)}: the model has not seen the category {show(column.cells[i])}. "
                f"It knows {some(known)}: correct the cell, or train again with such rows"
            )
        return np.array(places, np.intp)[found.codes]

    def outcomes(
        self, labels: Category, sides: Mapping[str, Indices], spelling: str = "exact"
    ) -> Indices:
        """What `Encoded.y` holds for rows with these labels."""
        classes, is_weighty = self.family.classes, _is_weighty(sides)
        if not classes:
            is_above_zero = np.array([bool(number_in(label)) for label in labels.levels], np.intp)
            return np.where(is_weighty, is_above_zero[labels.codes], -1)
        places = self.match(labels.levels, classes, spelling)
        unknown = 0 if self.is_against_rest else -1
        y = np.array([unknown if k is None else k for k in places], np.intp)[labels.codes]
        if None in places and len(strangers := np.unique(labels.codes[(y < 0) & is_weighty])):
            raise Misfit(
                f"the labels include {some([labels.levels[k] for k in strangers])}, and the "
                f"model's classes are {some(classes)}: spell the labels as in training, and leave "
                "out rows of other classes"
            )
        return y if is_weighty is True else np.where(is_weighty, y, -1)

    def match(
        self, found: Sequence[object], known: Sequence[object], spelling: str
    ) -> list[int | None]:
        """Which of the model's levels each value is, in a table with this rule of spelling."""
        return match_levels(found, known, looser(spelling, self.reading.spelling_rule))

    @cached_property
    def column_terms(self) -> tuple[Term, ...]:
        """`columns` as the terms of the formula "all columns"."""
        origin = {
            indicator_name(name, level): (name, level)
            for name, known in self.levels
            for level in known[1:]
        }
        return tuple((name, (origin.get(name, (name, 1)),)) for name in spelt_out(self.columns))

    @cached_property
    def features(self) -> Names:
        """The table's columns from which `columns` are made, in order."""
        if not self.levels:
            return self.columns
        return tuple(dict.fromkeys(factors[0][0] for _, factors in self.column_terms))

    @property
    def numeric(self) -> Names:
        """Those of `features` that are not categories."""
        categories = dict(self.levels)
        return (
            tuple(n for n in spelt_out(self.features) if n not in categories)
            if categories
            else self.columns
        )

    @property
    def positive(self) -> object:
        """The last class. For a count it is 1, which stands for any above 0."""
        return (self.family.classes or (1,))[-1]

    @property
    def negative(self) -> object:
        """The other class, or a name for all the others."""
        classes = self.family.classes or (0, 1)
        return classes[0] if len(classes) == 2 else all_but(self.positive)

    @property
    def is_against_rest(self) -> bool:
        """Whether its classes are "not a" and a, and any label but a counts as the first."""
        classes = self.family.classes
        return self.against_rest and len(classes) == 2 and is_all_but(*classes)

    @property
    def width(self) -> int:
        """How many weights the model has."""
        own = len(self.columns if self.terms is None else self.terms)
        return self.family.width(self.intercept + own)

    @property
    def absorbed(self) -> tuple[str, ...]:
        """The categories of the factor that is taken out, if one is."""
        return self.family.absorbed if isinstance(self.family, Regression) else ()

    def shown_weights(self) -> Sequence[int]:
        """All the weights, but for fixed effects and the intercept that goes with them."""
        effects = self.family.effects if isinstance(self.family, Regression) else 0
        if not (effects or self.absorbed):
            return range(self.width)
        entries = self.intercept + len(self.terms or ())
        shown, entry_of = range(self.intercept, entries - effects), self.family.entry_of
        places = ((j, entry_of(j, entries)) for j in range(self.width))
        return [j for j, k in places if k in shown or (k < 0 and not self.absorbed)]

    def weight_names(self, places: Iterable[int] | None = None) -> tuple[str, ...]:
        """A name for each weight, or for some of them."""
        entries = self.intercept + len(self.columns if self.terms is None else self.terms)
        places = range(self.width) if places is None else places
        return tuple(self.family.weight_name(j, entries, self.entry_name) for j in places)

    def entry_name(self, j: int) -> str:
        """The name of an entry of (1, x), or of x without an intercept."""
        if j < self.intercept:
            return "(intercept)" if self.terms is None else "Intercept"
        k = j - self.intercept
        return name_at(self.columns, k) if self.terms is None else self.terms[k][0]

    def outline(self, *, with_terms: bool = False) -> str:
        """A regression's family, classes and sides, in words."""
        parts = [str(self.family)]
        parts += [f"{role.replace('_', ' ')} in {show(name)}" for role, name in self.sides]
        parts += [f"an effect for each {show('^'.join(self.absorbed))}"] * bool(self.absorbed)
        if effects := getattr(self.family, "effects", 0):
            parts.append(f"fixed effects in its last {plural(effects, 'term')}")
        if with_terms and self.terms is not None:
            terms = listing(map(term_text, self.terms), len(self.terms), 30)
            parts.append(f"the terms {terms or 'none'}")
        return "; ".join(parts)

    def require_sense(self) -> None:
        """Refuse a spec that no table could give. A saved one may come from anyone."""
        levels = dict(self.levels)
        if len(levels) < len(self.levels) or any(
            not 0 < len(v) == len({*v}) for v in levels.values()
        ):
            raise InputError("the remembered categories are empty or repeat: save the result again")
        for names in (self.layout, self.columns):
            if isinstance(names, tuple) and len(set(names)) < len(names):
                raise InputError("the remembered columns repeat: save the result again")
        if levels and {*_with_indicators(self.features, levels)} != {*spelt_out(self.columns)}:
            raise InputError("the columns are not those of the remembered categories")
        if isinstance(self.family, Regression):
            require_sides(self.family.kind, [role for role, _ in self.sides])
            last = (self.terms or ())[::-1][: self.family.effects]
            count = sum(all(isinstance(k, str) for _, k in factors) for _, factors in last)
            if count < self.family.effects or {*self.absorbed} - levels.keys():
                raise InputError("the fixed effects are not indicators of the categories")
        known = {name: {*found} for name, found in levels.items()}
        for name, factors in map(require_small_degree, self.terms or ()):
            for column, k in factors:
                if not (k in known.get(column, ()) if isinstance(k, str) else column in self._read):
                    raise InputError(
                        f"the term {show(name)} has a factor that is not among the columns"
                    )
        if self.terms is not None and self.reading.drop_missing:  # its gaps would hide rows
            used = {column for _, factors in self.terms for column, _ in factors}
            used.update(self.absorbed)
            if idle := [name for name in spelt_out(self.features) if name not in used]:
                raise InputError(f"the column {show(idle[0])} is in none of the terms")

    @cached_property
    def _read(self) -> frozenset[str]:
        return frozenset([*spelt_out(self.features), *dict(self.levels)])


def _is_weighty(sides: Mapping[str, Indices]) -> Bools | bool:
    return sides["example_weights"] > 0 if "example_weights" in sides else True


def _with_indicators(features: Names, levels: Mapping[str, Sequence[str]]) -> Names:
    if not levels:
        return features
    columns: list[str] = []
    for name in spelt_out(features):
        known = levels.get(name)
        columns += [name] if known is None else [indicator_name(name, k) for k in known[1:]]
    for clash in (name for name, count in Counter(columns).items() if count > 1):
        raise InputError(f"{show(clash)} names a column and an indicator: rename the column")
    return tuple(columns)
