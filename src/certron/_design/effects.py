"""Fixed effects: an indicator for each level of a factor, unless that factor is taken out.

A factor is one category, or several whose levels are joined, as an exporter's with a year's.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np

from certron._cone.rows import MAX_TIED_COLUMNS
from certron._design.dataset import Dataset
from certron._design.families import SIGNED, Regression
from certron._design.spec import Encoded, Spec
from certron._design.terms import Term
from certron._tables.source import Source
from certron._tables.table import Table

Factor: TypeAlias = tuple[str, ...]
Sizes: TypeAlias = Counter[tuple[int, ...]]  # the rows at each joint level, by its codes
_PAIRS_PER_ROW = 25  # with more, two classes are better served by indicators


def with_effects(spec: Spec, factors: Sequence[Factor], source: Source) -> Spec:
    """The spec with these factors' effects. Of a table in memory, the largest may be taken out."""
    if not isinstance(family := spec.family, Regression):
        return spec
    may_absorb = family.kind in SIGNED and isinstance(source, Table)
    if not factors:
        return _without_largest_category(spec, family) if may_absorb else spec
    work = partial(_sizes_in, spec, factors)
    sizes = dict(zip(factors, source.fold(work, _added, "finding the groups"), strict=True))
    largest = max(sizes, key=lambda factor: len(sizes[factor]))
    groups, columns = sizes[largest], spec.width + sum(map(len, sizes.values()))
    has_few_pairs = sum(n * n for n in groups.values()) <= 4 * _PAIRS_PER_ROW * groups.total()
    if may_absorb and (family.kind == "poisson" or has_few_pairs or columns > MAX_TIED_COLUMNS):
        spec = replace(spec, family=replace(family, absorbed=largest), intercept=False)
        del sizes[largest]
    return _with_indicators(spec, sizes)


def in_full(data: Dataset) -> Dataset:
    """The same model, with indicators and an intercept for the factor that was taken out."""
    if not (isinstance(family := data.spec.family, Regression) and family.absorbed):
        return data
    spec = replace(data.spec, family=replace(family, absorbed=()), intercept=True)
    return data.under(
        _with_indicators(spec, {family.absorbed: _sizes(data.cells, family.absorbed)})
    )


def _without_largest_category(spec: Spec, family: Regression) -> Spec:
    """If the terms are too many to search, and those of one category are just its fixed effects."""
    if spec.width <= MAX_TIED_COLUMNS or not spec.levels:
        return spec
    name, levels = max(spec.levels, key=lambda category: len(category[1]))
    own, terms = {((name, level),) for level in levels}, spec.terms or spec.column_terms
    if len(own & {factors for _, factors in terms}) + spec.intercept < len(levels):
        return spec
    kept = tuple(term for term in terms if term[1] not in own)
    return replace(spec, terms=kept, family=replace(family, absorbed=(name,)), intercept=False)


def _with_indicators(spec: Spec, sizes: dict[Factor, Sizes]) -> Spec:
    """The first level of each factor gets none, as the model has some constant already."""
    assert isinstance(spec.family, Regression)
    levels, added = dict(spec.levels), list[Term]()
    for factor, found in sizes.items():
        for codes in sorted(found)[1:]:
            names = [levels[column][code] for column, code in zip(factor, codes, strict=True)]
            title = f"{'^'.join(factor)}[T.{'^'.join(names)}]"
            added.append((title, tuple(zip(factor, names, strict=True))))
    family = replace(spec.family, effects=spec.family.effects + len(added))
    return replace(spec, terms=(*(spec.terms or ()), *added), family=family)


def _sizes_in(spec: Spec, factors: Sequence[Factor], table: Table) -> list[Sizes]:
    cells = spec.apply(table)
    return [_sizes(cells, factor) for factor in factors]


def _sizes(cells: Encoded, factor: Factor) -> Sizes:
    _, first, counts = np.unique(cells.groups(factor), return_index=True, return_counts=True)
    codes = zip(*(cells.codes[column][first].tolist() for column in factor), strict=True)
    return Counter(dict(zip(codes, counts.tolist(), strict=True)))


def _added(earlier: list[Sizes], later: list[Sizes]) -> list[Sizes]:
    return [a + b for a, b in zip(earlier, later, strict=True)]
