"""Rows with a missing value: refused, or left out."""

from dataclasses import replace

import numpy as np

from certron._support import InputError, option, plural, show
from certron._tables.column import Column
from certron._tables.table import Table


def complete_rows(table: Table, *, may_drop: bool = True) -> Table:
    """The table without its incomplete rows, if that was asked for. Otherwise one is an error."""
    gappy = [c for c in (*table.others.values(), *table.apart.values()) if len(c.gaps)]
    if not gappy:
        return table
    incomplete = np.unique(np.concatenate([column.gaps for column in gappy]))
    if not (may_drop and table.request.reading.drop_missing):
        raise _refusal(gappy, len(incomplete), table, may_drop)
    if len(incomplete) == len(table) and table.part is None:
        worst = max(gappy, key=lambda column: len(column.gaps)).name
        raise InputError(
            f"every row has a missing value, most of them in column {show(worst)}: leave it out "
            f"with {option('drop', [worst])}"
        )
    kept = table.take(np.delete(np.arange(len(table)), incomplete))
    return replace(kept, incomplete=table.take(incomplete))


def _refusal(gappy: list[Column], incomplete: int, table: Table, may_drop: bool) -> InputError:
    first = min(gappy, key=lambda column: column.gaps[0])
    remedy = "Fill in or remove those rows"
    is_empty, drop = len(first.gaps) == len(table), option("drop", [first.name])
    if may_drop and is_empty and table.part is None:
        remedy = f"The column is empty: leave it out with {drop}"
    elif may_drop and not table.rows.in_file and table.part is None:  # train has no such option
        remedy += f", or give {option('drop_missing', True)} to load or separate"
    elif may_drop:
        remedy = f"Leave out those rows with {option('drop_missing', True)}"
        remedy += f", or the column with {drop}" if is_empty else ""
    rows = plural(incomplete, "row") + ("" if table.part is None else " of this part")
    i, cells = first.gaps[0], plural(sum(len(column.gaps) for column in gappy), "such cell")
    return InputError(
        f"{first.place(i)}: {show(first.cells[i])} is a missing value, NaN or infinity "
        f"({cells} in {rows}). {remedy}{first.hint(i)}"
    )
