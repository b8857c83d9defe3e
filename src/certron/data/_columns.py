"""One column of a table, read as numbers or as categories."""

import re
from dataclasses import dataclass

import numpy as np

from certron._support import Bools, Floats, Indices, InputError, mpq
from certron._support.rationals import to_float
from certron._support.text import fold, option, plural, show, some
from certron.data._cells import Cells, Meaning, Notation, is_plain, objects, text_of
from certron.data._table import Table
from certron.data.labels import Classes, from_file, group, key

_TRUTH = {"false": mpq(0), "true": mpq(1)}
_QUANTITY = re.compile(r"[-+(]?[$€£¥]? ?[-+]?[0-9][0-9.,' ]*[%$€£¥]?\)?")


@dataclass(frozen=True, eq=False)
class Survey:
    """The cells of a column that its reader left unread. `codes` has an entry for each row."""

    rows: Indices
    meanings: list[Meaning]
    codes: Indices

    @classmethod
    def of(cls, table: Table, j: int, *, every_cell: bool) -> "Survey":
        rows = np.flatnonzero(np.isnan(table.floats[:, j]) | every_cell)
        _, meanings, codes = table.distinct(j, rows)
        return cls(rows, meanings, codes)

    def where(self, kind: type) -> Indices:
        """The rows whose cell means a value of this type."""
        chosen = np.array([isinstance(meaning, kind) for meaning in self.meanings], dtype=bool)
        return self.rows.compress(chosen[self.codes])

    def keep(self, kept: Bools) -> "Survey":
        """The survey of the table that has only the rows marked in `kept`."""
        stays = kept[self.rows]
        used, codes = np.unique(self.codes[stays], return_inverse=True)
        rows = (np.cumsum(kept) - 1)[self.rows[stays]]
        return Survey(rows, [self.meanings[v] for v in used], codes)

    def is_text(self, table: Table) -> bool:
        """Whether the column has no numbers. True and false count as 1 and 0, as in an array."""
        texts = [meaning for meaning in self.meanings if isinstance(meaning, str)]
        return (
            len(self.rows) == len(table)
            and len(texts) == len(self.meanings)
            and not all(fold(text) in _TRUTH for text in texts)
            and not all(map(_QUANTITY.fullmatch, texts))
        )


def numbers(table: Table, j: int, survey: Survey | None) -> tuple[Floats | None, Cells | None]:
    """A column's doubles if `table.floats` lacks any, and its exact cells unless it is plain."""
    if survey is None:
        return None, _exact(table, j) if j in table.long else None
    values = [_TRUTH.get(fold(m), m) if isinstance(m, str) else m for m in survey.meanings]
    found = [value for value in values if isinstance(value, mpq)]
    if len(found) < len(values):
        raise _stray_text(table, j, Survey(survey.rows, values, survey.codes))
    floats = table.floats[:, j].copy()
    floats[survey.rows] = np.array(list(map(to_float, found)))[survey.codes]
    if j not in table.long and all(map(is_plain, found)):
        return floats, None
    exact = (_exact(table, j) if j in table.long else floats).astype(object)
    exact[survey.rows] = objects(found)[survey.codes]
    return floats, exact


def _exact(table: Table, j: int) -> Cells:
    cells = table.cells(j)
    if table.notation.decimal == ".":
        return cells
    if cells.dtype.kind == "S":
        return np.strings.replace(cells, b",", b".")
    return objects(cell.replace(b",", b".") if isinstance(cell, bytes) else cell for cell in cells)


def _stray_text(table: Table, j: int, survey: Survey) -> InputError:
    rows, name = survey.where(str), table.names[j]
    others = f" (nor {plural(len(rows) - 1, 'other cell')} there)" if len(rows) > 1 else ""
    remedy = table.advice("categorical", [name], "give the column a categorical dtype")
    return InputError(
        f"{table.place(rows[0], j)}: {show(table.cells(j)[rows[0]])} is not a number{others}. "
        f"Correct it, or if the column holds categories, {remedy}{_units(table, rows[0])}"
    )


def classes_of(table: Table, j: int) -> Classes:
    values, meanings, codes = table.distinct(j)
    labels = list(map(from_file, values, meanings))
    classes = group(labels, meanings, codes, typed=table.lines is not None)
    if j not in table.texts or len(classes.values) == len(set(values)):
        return classes
    texts = list(map(text_of, values))
    order = sorted(range(len(values)), key=lambda v: (key(meanings[v]), texts[v]))
    return Classes(tuple(texts[v] for v in order), np.argsort(order)[codes], ())  # as declared


def refuse_identifier(table: Table, j: int, levels: int) -> None:
    if levels > 2 and 10 * levels >= 9 * len(table):
        name = table.names[j]
        keep = table.advice("categorical", [name], "give it a categorical dtype")
        raise InputError(
            f"column {show(name)} has {levels:,} different texts in {len(table):,} rows, such as "
            f"{show(table.cells(j)[0])}, so as categories it would separate any labels: "
            f"{table.advice('drop', [name], 'drop it')}, or to keep it, {keep}"
        )


def known_levels(table: Table, j: int, levels: tuple[str, ...]) -> Indices:
    """Each row's index among the levels that a model was fitted on."""
    values, meanings, codes = table.distinct(j)
    exact = {level: k for k, level in enumerate(levels)}
    index = {key(Notation().meaning(level, declared=True)): k for level, k in exact.items()}
    spaceless = {fold(level): k for level, k in exact.items()}
    found = [
        exact.get(text_of(v), index.get(key(m), spaceless.get(fold(str(m)), -1)))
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


def missing_error(table: Table, missing: dict[int, Indices], *, may_drop: bool) -> InputError:
    i, j = min((int(rows[0]), j) for j, rows in missing.items())
    cells, rows = sum(map(len, missing.values())), np.unique(np.concatenate([*missing.values()]))
    remedy = "Fill in or remove those rows"
    if may_drop:
        remedy = f"Leave out those rows with {option('drop_missing', True)}"
        if len(missing[j]) == len(table):
            remedy = f"The column is empty: leave it out with {option('drop', [table.names[j]])}"
    return InputError(
        f"{table.place(i, j)}: {show(table.cells(j)[i])} is a missing value, NaN or infinity "
        f"({plural(cells, 'such cell')} in {plural(len(rows), 'row')}). {remedy}{_units(table, i)}"
    )


def _units(table: Table, i: int) -> str:
    """A hint, if row i is the first, with words and no number in the columns of numbers."""
    numeric = np.flatnonzero(np.isfinite(table.floats[1:20]).any(axis=0))
    if i or not table.named or np.isfinite(table.floats[0, numeric]).any():
        return ""
    units = [
        unit
        for j in numeric[:4]
        if not table.notation.is_missing(unit := text_of(table.cells(j)[0]))
    ]
    return f". If this is a row of units ({some(units)}), remove it" if units else ""
