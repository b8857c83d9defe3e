"""One column of a table, read as numbers or as categories."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from certron._support import (
    Bools,
    Floats,
    Indices,
    InputError,
    fold,
    mpq,
    option,
    plural,
    show,
    some,
)
from certron._support.rationals import to_float
from certron._tables.matrix import is_plain
from certron.data.table.cells import Cells, Meaning, Notation, objects, text_of
from certron.data.table.labels import Classes, class_rank, from_file, into_classes
from certron.data.table.table import Table

_TRUTH = {"false": mpq(0), "true": mpq(1)}
_QUANTITY = re.compile(r"[-+(]?[$€£¥]? ?[-+]?[0-9][0-9.,' ]*[%$€£¥]?\)?")


class SlowCells(NamedTuple):
    """The cells of a column that its reader left unread. `codes` has an entry for each row."""

    rows: Indices
    meanings: list[Meaning]
    codes: Indices

    def where(self, kind: type) -> Indices:
        """The rows whose cell means a value of this type."""
        chosen = np.array([isinstance(meaning, kind) for meaning in self.meanings], dtype=bool)
        return self.rows.compress(chosen[self.codes])

    def is_text(self, table: Table) -> bool:
        """Whether the column has no numbers. True and false count as 1 and 0, as in an array."""
        texts = [meaning for meaning in self.meanings if isinstance(meaning, str)]
        like_numbers = set(map(fold, texts)) <= set(_TRUTH) or all(map(_QUANTITY.fullmatch, texts))
        all_texts = len(self.rows) == len(table) and len(texts) == len(self.meanings)
        return all_texts and not like_numbers


def read_slow_cells(table: Table, columns: Collection[int]) -> dict[int, SlowCells]:
    """Look at the cells that are still unread, in those of the columns that have any."""
    every_cell = any(map(str.isdigit, "".join(table.reading.missing or ())))
    if every_cell and len(table) and table.by_column is None:  # a sparse table has marked them
        rows = dict.fromkeys(columns, np.arange(len(table)))
    else:
        rows = table.unread(columns)
    return {j: SlowCells(rows[j], *table.distinct(j, rows[j])[1:]) for j in rows}


def missing_cells(slow_by_column: Mapping[int, SlowCells]) -> dict[int, Indices]:
    return {j: rows for j, found in slow_by_column.items() if len(rows := found.where(type(None)))}


def are_complete(rows: int, missing: Mapping[int, Indices]) -> Bools:
    """For each of so many rows, whether it has none of the `missing_cells`."""
    complete = np.ones(rows, np.bool_)
    for incomplete in missing.values():
        complete[incomplete] = False
    return complete


def numbers(table: Table, j: int, slow: SlowCells | None) -> tuple[Floats | None, Cells | None]:
    """A column's doubles if `table.floats` lacks any, and its exact cells unless it is plain."""
    if slow is None:
        return None, table.long.get(j)
    values = [_TRUTH.get(fold(m), m) if isinstance(m, str) else m for m in slow.meanings]
    found = [value for value in values if isinstance(value, mpq)]
    if len(found) < len(values):
        raise _stray_text(table, j, SlowCells(slow.rows, values, slow.codes))
    floats = np.empty(len(table)) if len(slow.rows) == len(table) else table.floats[:, j].copy()
    floats[slow.rows] = np.array(list(map(to_float, found)))[slow.codes]
    if j not in table.long and all(map(is_plain, found)):
        return floats, None
    exact = np.asarray(table.long.get(j, floats)).astype(object)
    exact[slow.rows] = objects(found)[slow.codes]
    return floats, exact


def _stray_text(table: Table, j: int, slow: SlowCells) -> InputError:
    rows, name = slow.where(str), table.names[j]
    others = f" (nor {plural(len(rows) - 1, 'other cell')} there)" if len(rows) > 1 else ""
    remedy = table.advice("categorical", [name], "give the column a categorical dtype")
    return InputError(
        f"{table.place(rows[0], j)}: {show(table.cells(j)[rows[0]])} is not a number{others}. "
        f"Correct it, or if the column holds categories, {remedy}{_units(table, rows[0])}"
    )


def classes_of(table: Table, j: int) -> Classes:
    values, meanings, codes = table.distinct(j)
    labels = list(map(from_file, values, meanings))
    classes = into_classes(labels, meanings, codes, typed=table.lines is not None)
    if j not in table.texts or len(classes.values) == len(set(values)):
        return classes
    texts = list(map(text_of, values))
    order = sorted(range(len(values)), key=lambda v: (class_rank(meanings[v]), texts[v]))
    return Classes(tuple(texts[v] for v in order), np.argsort(order)[codes], ())  # as declared


def known_levels(table: Table, j: int, levels: tuple[str, ...]) -> Indices:
    """Each row's index among the levels that a model was fitted on."""
    values, meanings, codes = table.distinct(j)
    exact = {level: k for k, level in enumerate(levels)}
    index = {class_rank(Notation().meaning(level, declared=True)): k for level, k in exact.items()}
    spaceless = {fold(level): k for level, k in exact.items()}
    found = [
        exact.get(text_of(v), index.get(class_rank(m), spaceless.get(fold(str(m)), -1)))
        for v, m in zip(values, meanings, strict=True)
    ]
    result: Indices = np.array(found, dtype=np.intp)[codes]
    if (result < 0).any():
        i = int(result.argmin())
        raise InputError(
            f"{table.place(i, j)}: the model has not seen the category {show(values[codes[i]])}. "
            f"It knows {some(levels)}: correct the cell, or train again with such rows"
        )
    return result


def read_complete_columns(
    table: Table, columns: Collection[int], *, may_drop: bool
) -> dict[int, SlowCells]:
    """As `read_slow_cells`, where a missing cell is an error."""
    if not (missing := missing_cells(slow_by_column := read_slow_cells(table, columns))):
        return slow_by_column
    i, j = min((int(rows[0]), j) for j, rows in missing.items())
    cells, rows = sum(map(len, missing.values())), np.unique(np.concatenate([*missing.values()]))
    remedy = "Fill in or remove those rows"
    if may_drop:
        remedy = f"Leave out those rows with {option('drop_missing', True)}"
        if len(missing[j]) == len(table):
            remedy = f"The column is empty: leave it out with {option('drop', [table.names[j]])}"
    raise InputError(
        f"{table.place(i, j)}: {show(table.cells(j)[i])} is a missing value, NaN or infinity "
        f"({plural(cells, 'such cell')} in {plural(len(rows), 'row')}). {remedy}{_units(table, i)}"
    )


def _units(table: Table, i: int) -> str:
    """A hint, if row i is the first, with words and no number in the columns of numbers."""
    numeric = np.flatnonzero(np.isfinite(table.floats[1:20]).any(axis=0))
    if i or not table.named or np.isfinite(table.floats[0, numeric]).any():
        return ""
    texts = (text_of(table.cells(j)[0]) for j in numeric[:4])
    units = [text for text in texts if not table.notation.is_missing(text)]
    return f". If this is a row of units ({some(units)}), remove it" if units else ""
