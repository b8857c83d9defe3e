"""Where a data set's rows and columns came from, and the notes on how they were read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from certron._design.categories import indicator_notes, level_notes
from certron._design.roles import Places
from certron._design.spec import Spec
from certron._design.summary import Summary
from certron._support import Floats, Indices, option, plural, show, some
from certron._tables.names import spelt_out
from certron._tables.table import Table
from certron._tables.tally import FirstRows


@dataclass(frozen=True, eq=False)
class Origin:
    """What an answer says of its table. No claim depends on it."""

    lines: Indices | None = None  # each row's in its file
    index: Any = None  # or its label in a frame, or its position if some were left out
    left_out_columns: tuple[str, ...] = ()
    left_out_lines: Sequence[int] = ()  # titles, incomplete rows and rows of weight 0
    notes: tuple[str, ...] = ()
    read_as: Mapping[str, object] = field(default_factory=dict)
    counts: Floats | None = None  # in memory, a column of those, and one of any failures
    has_chosen_positive: bool = False  # whether the caller named the positive class


def origin_of(
    given: Table, places: Places, used: Table, summary: Summary, spec: Spec, guessed_label: bool
) -> Origin:
    """`given` is the table as it was opened, and `used` has only the model's rows and columns."""
    left_out, in_memory = places.left_out(given), used.part is None
    lost = summary.incomplete, summary.weightless
    lines = sorted([*given.skipped, *lost[0].first, *lost[1].first])
    listed = FirstRows.of(np.array(lines, np.intp), in_shards=not in_memory).first
    notes = reading_notes(given, spec, guessed_label)
    if row_names := [given.name(j) for j in left_out if j in given.row_names]:
        keep = f"; keep with {option('row_names', False)}" if given.rows.in_file else ""
        notes.append(f"left out the row names in {some(row_names)}{keep}")
    if summary.incomplete:
        where = f", at {_numbered(given, summary.incomplete.first)}" if in_memory else ""
        notes.append(
            f"left out {plural(len(summary.incomplete), 'row')} with missing values{where}"
        )
    levels = dict(spec.levels)
    categories = (each for j, each in summary.categories.items() if used.name(j) in levels)
    notes += [note for each in categories for note in level_notes(each)]
    notes += indicator_notes(levels)
    notes += [f"took out the effects of {show('^'.join(spec.absorbed))}"] * bool(spec.absorbed)
    notes += level_notes(summary.labels) if summary.labels else []
    numbers = used.rows.numbers if in_memory else None
    return Origin(
        lines=numbers if given.rows.in_file else None,
        index=numbers if used.index is None or not in_memory else used.index,
        left_out_columns=tuple(map(given.name, left_out)),
        left_out_lines=FirstRows(len(given.skipped) + sum(map(len, lost)), listed).plain(),
        notes=tuple(notes),
        read_as=_read_as(given, places, spec),
    )


def reading_notes(table: Table, spec: Spec, guessed_label: bool = False) -> list[str]:
    """One line for the guesses, each under the name of its option, and any for what was skipped."""
    settings = [*(table.guesses or ())]
    if guessed_label and table.guesses is not None:
        settings.append(("guessed", f"label={show(spec.label)}"))
    parts = {
        how: [text for each, text in settings if each == how] for how in ("remembered", "guessed")
    }
    guesses = "; ".join(f"{how} {', '.join(texts)}" for how, texts in parts.items() if texts)
    remedy = f"see {option('skip_rows')} and {option('header')}"
    unread = table.skipped and f"did not read {_numbered(table, table.skipped)} as data: {remedy}"
    notes = [note for note in (guesses, unread, *table.notes) if note]
    if spec.named and table.rows.in_file and not table.named:
        notes.append(f"matched the columns by position, as {some(spelt_out(spec.features))}")
    return notes


def _numbered(table: Table, lines: Sequence[int]) -> str:
    return f"{table.rows.unit}{'s' * (len(lines) > 1)} {some(lines)}"


def _read_as(table: Table, places: Places, spec: Spec) -> dict[str, object]:
    """The choices that turned the cells into these numbers."""
    names = ("format", "sheet", "encoding", "separator", "decimal", "header", "missing", "spelling")
    facts = {name: getattr(table.request.reading, name) for name in names}
    facts["label_column"] = places.roles["label"] + 1 if "label" in places.roles else None
    facts["categories"] = tuple(name for name, _ in spec.levels) or None
    return {name: value for name, value in facts.items() if value is not None}
