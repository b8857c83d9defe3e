"""A column as levels and codes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from certron._support import Indices, fold, mpq, option, some
from certron._support.text import single_spaced
from certron._tables.cells import TRUTH, Meaning, Notation, number_in, text_of
from certron._tables.reading import Ambiguous
from certron._tables.spelling import are_one_value, level_name, tidy


@dataclass(frozen=True, eq=False)
class Category:
    """Each row's level. The levels are as declared, or else sorted as formulaic sorts them."""

    levels: tuple[object, ...]
    codes: Indices  # each row's position in `levels`
    is_ordered: bool = False  # whether that order means something: as numbers, or as declared
    merged: tuple[object, ...] = ()  # the spellings that were taken for another level's


def category_of(
    cells: Sequence[object],
    meanings: Sequence[Meaning],
    codes: Indices,
    notation: Notation,
    order: Sequence[object] = (),
) -> Category:
    """The category of a column with these distinct cells, none missing, and a declared order."""
    groups = _spellings(cells, meanings, codes, notation)
    labels = list(cells)
    if notation.kind == "written":
        labels = [_written_label(*pair, notation) for pair in zip(cells, meanings, strict=True)]
    levels = [labels[group[0]] for group in groups]
    others = (labels[v] for group in groups for v in group[1:])
    merged = tuple(dict.fromkeys(label for label in others if label not in levels))
    ranking, is_ordered = rank_levels(levels, order, notation.kind, merged)
    places = np.empty(len(cells), np.intp)
    for place, k in enumerate(ranking):
        places[groups[k]] = place
    return Category(tuple(levels[k] for k in ranking), places[codes], is_ordered, merged)


def _spellings(
    cells: Sequence[object], meanings: Sequence[Meaning], codes: Indices, notation: Notation
) -> list[list[int]]:
    """The cells that make each level, the commonest first. A doubtful clash is refused."""
    groups: dict[object, list[int]] = defaultdict(list)
    for v, (cell, meaning) in enumerate(zip(cells, meanings, strict=True)):
        if notation.spelling != "exact":
            groups[meaning if isinstance(meaning, mpq) else fold(text_of(cell))].append(v)
        elif notation.kind == "written":
            groups[tidy(text_of(cell))].append(v)
        else:
            groups[level_name(int(cell) if isinstance(cell, bool) else cell)].append(v)
    counts = np.bincount(codes).tolist() if len(groups) < len(cells) else []
    for group in (group for group in groups.values() if len(group) > 1):
        group.sort(key=lambda v: (-counts[v], text_of(cells[v]).strip()))
        texts = sorted({text_of(cells[v]).strip() for v in group})
        if notation.spelling == "words" and not are_one_value(texts):
            raise Ambiguous(
                f"{some(texts)} may be different values, or spellings of one: use "
                f"{option('spelling', 'exact')} to keep them apart, or "
                f"{option('spelling', 'loose')} to take them for one",
                "spelling",
            )
    return list(groups.values())


def _written_label(cell: object, meaning: Meaning, notation: Notation) -> object:
    """The value of a written cell: an int if it is one, and otherwise text."""
    text = single_spaced(text_of(cell))
    if isinstance(cell, bool) or not isinstance(meaning, mpq):
        return cell if isinstance(cell, bool) else text
    is_exact = notation.spelling == "exact"
    if meaning.denominator == 1 and abs(meaning) < 10**100:
        return text if is_exact and text != str(meaning) else int(meaning)
    spellings = text, text.replace(",", ".")
    return next((each for each in spellings if number_in(each) == meaning), str(meaning))


def rank_levels(
    levels: Sequence[object], order: Sequence[object], kind: str, merged: Sequence[object] = ()
) -> tuple[list[int], bool]:
    """The levels' positions in their sorted order, and whether that order means something.

    Where one word came in several cases, the case of the commonest must not decide the order.
    """
    every = range(len(levels))
    if order:
        place = {level_name(level): k for k, level in enumerate(order)}
        return sorted(every, key=lambda k: place.get(level_name(levels[k]), len(order))), True
    numbers = [x for level in levels if (x := _sorting_number(level, kind)) is not None]
    if len(numbers) == len(levels):
        return sorted(every, key=lambda k: (numbers[k], text_of(levels[k]))), True
    names = [level_name(level) for level in levels]
    own = set(map(tidy, names)) if merged else set()
    ignores_case = any(tidy(text_of(spelling)) not in own for spelling in merged)
    return sorted(every, key=lambda k: fold(names[k]) if ignores_case else names[k]), False


def _sorting_number(level: object, kind: str) -> mpq | None:
    if not isinstance(level, str | bytes):
        return number_in(level)
    return None if kind == "typed" else TRUTH.get(fold(text_of(level)), number_in(level))


def common_order(orders: Iterable[Sequence[object]]) -> tuple[object, ...]:
    """The one order that fits all these declared ones, or none if there is not just one."""
    steps = {step for order in orders for step in pairwise((None, *order))}
    sorter = TopologicalSorter[object]()
    for before, after in steps:
        sorter.add(after, before)
    with suppress(CycleError):
        if steps >= set(pairwise(found := tuple(sorter.static_order()))):
            return found[1:]
    return ()
