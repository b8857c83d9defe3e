"""Which columns of text are categories, and the notes on their levels."""

from collections.abc import Mapping
from itertools import islice

from certron._design.formula import Formula
from certron._design.summary import Levels, Summary
from certron._support import InputError, option, plural, show, some
from certron._tables.cells import number_in
from certron._tables.column import RowNumbers
from certron._tables.spelling import level_name


def chosen_categories(
    summary: Summary, rows: RowNumbers, formula: Formula | None
) -> dict[int, Levels]:
    """The columns to take for categories. Any other text must be numbers, or else is refused."""
    chosen = {}
    for j, levels in summary.categories.items():
        if levels.is_declared or (formula and not formula.has_dot):
            chosen[j] = levels
        elif formula or not _spells_numbers(levels, rows):
            _refuse_identifier(levels, summary.rows, rows)
            chosen[j] = levels
    return chosen


def _spells_numbers(levels: Levels, rows: RowNumbers) -> bool:
    """Whether some of a typed column's text does. If all does, it may as well be codes."""
    numerals = [isinstance(v, str | bytes) and number_in(v) is not None for v in levels.values]
    if all(numerals):
        keep = rows.advice("categorical", [levels.name], "give it a categorical dtype")
        as_numbers = f"use {option('decimal', '.')}" if rows.in_file else "convert it to numbers"
        raise InputError(
            f"column {show(levels.name)} is text that spells numbers, such as "
            f"{show(levels.values[0])}. For amounts, {as_numbers}. For codes, {keep}"
        )
    return any(numerals)


def _refuse_identifier(levels: Levels, height: int, rows: RowNumbers) -> None:
    if (count := len(levels.values)) > 2 and 10 * count >= 9 * height:
        name = levels.name
        keep = rows.advice("categorical", [name], "give it a categorical dtype")
        raise InputError(
            f"column {show(name)} has {count:,} different texts in {height:,} rows, such as "
            f"{show(levels.values[0])}, so as categories it would separate any labels: "
            f"{rows.advice('drop', [name], 'drop it')}, or to keep it, {keep}"
        )


def level_notes(levels: Levels) -> list[str]:
    """What became of the spellings and the levels that are not among a column's own."""
    names, notes = set(map(level_name, levels.values if levels.unused else ())), []
    if levels.merged:
        notes.append(f"took {some(levels.merged)} as other spellings of its values")
    if unused := [value for value in levels.unused if level_name(value) not in names]:
        notes.append(f"no row that is used has {some(unused)}, so leave that out of your fit too")
    return [f"{show(levels.name)}: {note}" for note in notes]


def indicator_notes(levels: Mapping[str, tuple[str, ...]]) -> list[str]:
    parts = [
        f"{show(name)} ({plural(len(known), 'level')}, without {show(known[0])})"
        for name, known in islice(levels.items(), 4)
    ]
    more = f" and {len(levels) - 4:,} more" if len(levels) > 4 else ""
    return [f"categories became indicator columns: {', '.join(parts)}{more}"] if parts else []
