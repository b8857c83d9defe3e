"""One column that is not just numbers. It is read when first asked for, and only once."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from certron._support import Indices, InputError, fold, mpq, option, plural, show, to_float
from certron._tables.category import Category, category_of
from certron._tables.cells import TRUTH, Cells, Meaning, Notation, factorize, objects
from certron._tables.floats import is_numeric
from certron._tables.matrix import DenseMatrix, is_plain

_QUANTITY = re.compile(r"[-+(]?[$€£¥]? ?[-+]?[0-9][0-9.,' ]*[%$€£¥]?\)?")


class RowNumbers(NamedTuple):
    """What messages call a table's rows."""

    unit: str = "row"
    numbers: Indices | None = None  # None while they count from 0
    in_file: bool = False
    units: str = ""  # a hint for a fault in the first row, if that looks like a row of units

    def take(self, rows: Indices) -> "RowNumbers":
        numbers = rows if self.numbers is None else self.numbers[rows]
        return self._replace(numbers=numbers, units=self.units if 0 in rows[:1] else "")

    def name(self, i: int) -> str:
        return f"{self.unit} {i if self.numbers is None else self.numbers[i]}"

    def advice(self, name: str, value: object, otherwise: str) -> str:
        """The option to suggest for a file, or what to do instead with a frame."""
        for_frame = f"{otherwise}, or pass it to load with {name}={value!r}"
        return f"use {option(name, value)}" if self.in_file else for_frame


class _Distinct(NamedTuple):
    """The distinct cells of some rows, what each means, and each row's position among them."""

    rows: Indices
    cells: list[object]
    meanings: list[Meaning]
    codes: Indices

    def where(self, kind: type) -> Indices:
        """The rows whose cell means a value of this type."""
        chosen = np.array([isinstance(meaning, kind) for meaning in self.meanings], np.bool_)
        return self.rows[chosen[self.codes]]


@dataclass(frozen=True, eq=False)
class Column:
    """Cells as they were given, which may be asked for as numbers or as a category."""

    name: str
    read_cells: Callable[[], Cells]
    notation: Notation
    rows: RowNumbers
    quick: DenseMatrix | None = None  # the numbers that its reader saw at once, and NaN elsewhere
    declared: Literal["text", "category"] | None = None  # by its format
    order: tuple[object, ...] = ()  # of the levels, if that is declared
    known: Category | None = None  # if it has been read before
    title: str | None = None  # what follows a row's number in a message

    @classmethod
    def of_category(cls, name: str, category: Category, rows: RowNumbers) -> "Column":
        def cells() -> Cells:
            return objects(category.levels)[category.codes]

        order = category.levels if category.is_ordered else ()
        return cls(name, cells, Notation("typed"), rows, None, "category", order, category)

    @cached_property
    def cells(self) -> Cells:
        return self.read_cells()

    def take(self, rows: Indices) -> "Column":
        quick = self.quick and self.quick.take(rows)
        taken = replace(self, quick=quick, rows=self.rows.take(rows), known=None)
        return replace(taken, read_cells=lambda: self.cells[rows])

    def place(self, i: int) -> str:
        return self.rows.name(i) + (self.title or f", column {show(self.name)}")

    def hint(self, i: int) -> str:
        return "" if i else self.rows.units

    @cached_property
    def gaps(self) -> Indices:
        """The rows whose value is missing."""
        return np.arange(0) if self.known else self._unread.where(type(None))

    @property
    def holds_numbers(self) -> bool:
        """Whether it is meant for numbers, so that any other text in it is a fault."""
        if self.declared:
            return False
        if self.quick and len(self._unread.rows) < self.quick.shape[0]:
            return True
        _, cells, meanings, _ = self._unread
        texts = [meaning for meaning in meanings if isinstance(meaning, str)]
        numbers = (cell for cell, m in zip(cells, meanings, strict=True) if isinstance(m, mpq))
        if self.notation.kind == "typed":
            return any(not isinstance(cell, str | bytes) for cell in numbers)
        are_truths = set(map(fold, texts)) <= TRUTH.keys()
        return any(True for _ in numbers) or are_truths or all(map(_QUANTITY.fullmatch, texts))

    @property
    def words(self) -> Indices:
        """The rows whose cell is text that is no number."""
        return self._as_numbers.where(str)

    @cached_property
    def _as_numbers(self) -> _Distinct:
        meanings = self._unread.meanings
        values = [TRUTH.get(fold(m), m) if isinstance(m, str) else m for m in meanings]
        return self._unread._replace(meanings=values)

    def numbers(self) -> DenseMatrix:
        """The column as a matrix. True and false count as 1 and 0, and other text is refused."""
        unread = self._unread
        if self.quick and not len(unread.rows):
            return self.quick
        self.require_numbers()
        found = [value for value in self._as_numbers.meanings if isinstance(value, mpq)]
        quick = self.quick or DenseMatrix(np.empty((len(unread.rows), 1)))
        floats = quick.floats.copy()
        floats[unread.rows, 0] = np.array(list(map(to_float, found)))[unread.codes]
        if not quick.exact and all(map(is_plain, found)):
            return DenseMatrix(floats)
        exact = np.asarray(quick.exact.get(0, floats[:, 0])).astype(object)
        exact[unread.rows] = objects(found)[unread.codes]
        return DenseMatrix(floats, {0: exact})

    @cached_property
    def category(self) -> Category:
        """The column as levels and codes. It must have no gaps."""
        if self.known:
            return self.known
        if is_numeric(cells := self.cells) and not self.order:  # numbers have no spellings
            values, codes = factorize(cells)
            return Category(tuple(values), codes, is_ordered=True)
        is_all_unread = len(self._unread.rows) == len(cells)
        every = self._unread if is_all_unread else self._distinct(np.arange(len(cells)))
        try:
            return category_of(*every[1:], self.notation, self.order)
        except InputError as error:
            error.args = (f"column {show(self.name)}: {error}",)
            raise

    @cached_property
    def _unread(self) -> _Distinct:
        if self.quick is None:
            return self._distinct(np.arange(len(self.cells)))
        return self._distinct(np.flatnonzero(np.isnan(self.quick.floats[:, 0])))

    def _distinct(self, rows: Indices) -> _Distinct:
        if not len(rows):
            return _Distinct(rows, [], [], rows)
        try:
            found, codes = factorize(
                self.cells if len(rows) == len(self.cells) else self.cells[rows]
            )
        except TypeError:  # a cell such as a list
            i = next((i for i in rows if not isinstance(self.cells[i], Hashable)), rows[0])
            remedy = self.rows.advice("drop", [self.name], "drop the column")
            raise InputError(
                f"{self.place(i)}: {show(self.cells[i])} is not a number or text, and each cell "
                f"must hold one. Mend it, or {remedy}"
            ) from None
        meanings: list[Meaning] = []
        try:
            for cell in found:
                meanings.append(self.notation.meaning(cell))
        except InputError as error:
            i = rows[(codes == len(meanings)).argmax()]
            raise InputError(f"{self.place(i)}: {error}") from None
        return _Distinct(rows, list(map(_unwrapped, found)), meanings, codes)

    def require_numbers(self) -> None:
        if not len(rows := self.words):
            return
        others = f" (nor {plural(len(rows) - 1, 'other cell')} there)" if len(rows) > 1 else ""
        remedy = self.rows.advice("categorical", [self.name], "give the column a categorical dtype")
        raise InputError(
            f"{self.place(rows[0])}: {show(self.cells[rows[0]])} is not a number{others}. "
            f"Correct it, or if the column holds categories, {remedy}{self.hint(rows[0])}"
        )


def _unwrapped(cell: object) -> object:
    """Python's own value for one of NumPy's, where that is the same."""
    return cell.item() if isinstance(cell, np.integer | np.float64 | np.bool_ | np.str_) else cell
