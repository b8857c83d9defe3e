"""What every input becomes: columns of numbers, and the other columns beside them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from certron._support import Indices, InputError, blocks, fold, option, show, some
from certron._tables.column import Column, RowNumbers
from certron._tables.matrix import DenseMatrix, Matrix
from certron._tables.names import Names, name_at
from certron._tables.reading import Request
from certron._tables.sparse_matrix import side_by_side

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Table:
    """Rows in memory: a whole table, or one part of a table in shards. It is also a `Source`."""

    names: Names
    named: bool  # whether they came with the data, or were made up from positions
    numbers: Matrix  # holds every column that is not among `others`, with no value missing
    slots: Sequence[int]  # for each column, its position in `numbers` if it is there
    others: Mapping[int, Column]
    as_column: Callable[[int], Column]  # one of `numbers`, by its slot, as it was given
    later_names: tuple[str, ...] = ()  # of columns after those of `names`, which may be a range
    apart: Mapping[str, Column] = field(default_factory=dict)  # by role: "label", "time", ...
    rows: RowNumbers = field(default_factory=RowNumbers)
    index: Any = None  # pandas' labels for the rows
    row_names: frozenset[int] = frozenset()  # the columns that only name the rows
    skipped: tuple[int, ...] = ()  # title and comment lines, and rows of empty cells
    incomplete: "Table | None" = None  # the rows that were left out for a missing value
    request: Request = field(default_factory=Request)  # with all that was guessed filled in
    guesses: tuple[tuple[str, str], ...] | None = ()  # for a note; None for a bundled set
    notes: tuple[str, ...] = ()
    part: tuple[int, int] | None = None  # in shards, its piece and its block of that piece

    def __len__(self) -> int:
        return self.numbers.shape[0]

    @property
    def width(self) -> int:
        return len(self.slots)

    @property
    def head(self) -> "Table":
        return self

    def map(self, change: Callable[["Table"], "Table"]) -> "Table":
        return change(self)

    def fold(self, work: Callable[["Table"], T], merge: Callable[[T, T], T], doing: str) -> T:
        return work(self)

    def name(self, j: int) -> str:
        count = len(self.names)
        return name_at(self.names, j) if j < count else self.later_names[j - count]

    def names_at(self, columns: Sequence[int]) -> Names:
        if isinstance(columns, range) and columns.stop <= len(self.names):
            return self.names[columns.start : columns.stop]
        return tuple(map(self.name, columns))

    def some_names(self) -> str:
        first = some(list(map(self.name, range(min(8, self.width)))))
        return f"{first} and {self.width - 8:,} more" if self.width > 8 else first

    def find(self, name: str, *, loosely: bool = False) -> int | None:
        """The column of this name. Of a written header, the only one that is nearly so."""
        loosely |= self.request.reading.is_written
        exact, folded = self._positions
        if isinstance(self.names, range) and (digits := name.lower().removeprefix("x")) != name:
            is_number = digits.isascii() and digits.isdecimal() and len(digits) < 19
            if is_number and digits == str(int(digits)) and int(digits) in self.names:
                return self.names.index(int(digits))
        close = folded.get(fold(name), []) if loosely and name not in exact else []
        return exact.get(name, close[0] if len(close) == 1 else None)

    @cached_property
    def _positions(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        listed = range(len(self.names) if isinstance(self.names, range) else 0, self.width)
        exact, folded = {self.name(j): j for j in listed}, dict[str, list[int]]()
        for name, j in exact.items():
            folded.setdefault(fold(name), []).append(j)
        return exact, folded

    def position(self, wanted: str | int, purpose: str) -> int:
        """The column that the option `purpose` means by a name, or by a position from 1."""
        if isinstance(wanted, str) and (found := self.find(wanted)) is not None:
            return found
        text = str(wanted).strip()
        if text.isdecimal() and len(text) < 12 and 1 <= int(text) <= self.width:
            return int(text) - 1
        raise InputError(
            f"there is no column {show(wanted)} for {option(purpose)}: give one of "
            f"{self.some_names()}, or a position from 1 to {self.width:,}"
        )

    def positions(self, wanted: Iterable[str | int], purpose: str) -> set[int]:
        """Likewise for a list, in which "a,b" stands for two columns unless one has that name."""
        found: set[int] = set()
        for item in wanted:
            whole = not isinstance(item, str) or self.find(item) is not None
            parts = [item] if whole else [part for part in str(item).split(",") if part]
            found |= {self.position(part, purpose) for part in parts}
        return found

    def without(self, left_out: Collection[int]) -> Sequence[int]:
        """The other columns. They are a range if they can be, which costs nothing for each."""
        kept = range(self.width - len(left_out))
        if not any(j in kept for j in left_out):
            return kept
        return [j for j in range(self.width) if j not in left_out]

    def column(self, j: int) -> Column:
        return self.others[j] if j in self.others else self.as_column(self.slots[j])

    def others_among(self, columns: Sequence[int]) -> dict[int, Column]:
        """Those of the columns that are not just numbers, by their positions among them."""
        if not isinstance(columns, range):
            return {k: self.others[j] for k, j in enumerate(columns) if j in self.others}
        return {columns.index(j): self.others[j] for j in sorted(self.others) if j in columns}

    def select(self, columns: Sequence[int]) -> "Table":
        """Only these columns, in this order. No cell is copied."""
        slots = self.slots
        if isinstance(columns, range):
            slots = slots[columns.start : columns.stop]
        else:
            slots = [slots[j] for j in columns]
        row_names = frozenset(columns.index(j) for j in self.row_names if j in columns)
        chosen = replace(self, names=self.names_at(columns), later_names=(), row_names=row_names)
        return replace(chosen, slots=slots, others=self.others_among(columns))

    def take(self, rows: Indices) -> "Table":
        return replace(
            self,
            numbers=self.numbers.take(rows),
            others={j: column.take(rows) for j, column in self.others.items()},
            as_column=lambda slot: self.as_column(slot).take(rows),
            apart={role: column.take(rows) for role, column in self.apart.items()},
            rows=self.rows.take(rows),
            index=None if self.index is None else self.index[rows],
        )

    def with_columns(self, columns: Sequence[Column]) -> "Table":
        """The same table with these columns after its own."""
        names = (*self.later_names, *(column.name for column in columns))
        others = {**self.others, **dict(enumerate(columns, self.width))}
        slots = [*self.slots, *[-1] * len(columns)]
        return replace(self, later_names=names, slots=slots, others=others)

    def matrix(self) -> Matrix:
        """All the columns as numbers. An array that needs no change is not copied."""
        numbers, is_dense = self.numbers, isinstance(self.numbers, DenseMatrix)
        is_as_stored = not self.others and self.slots == range(numbers.shape[1])
        if is_as_stored and (not is_dense or numbers.stored.flags.c_contiguous):
            return numbers
        listed = self.slots
        slots = (
            np.arange(listed.start, listed.stop)
            if isinstance(listed, range)
            else np.array(listed, np.intp)
        )
        if isinstance(numbers, DenseMatrix):
            return self._copied(numbers, slots)
        if not self.others:
            return numbers.select(slots)
        plain = np.delete(np.arange(self.width), list(self.others))
        read = (side_by_side(len(self), [column.numbers()]) for column in self.others.values())
        joined = side_by_side(len(self), [numbers.select(slots[plain]), *read])
        return joined.select(np.argsort(np.append(plain, list(self.others))))

    def _copied(self, numbers: DenseMatrix, slots: Indices) -> DenseMatrix:
        floats = np.empty((len(self), self.width))
        for block in blocks(*floats.shape) if len(self.others) < self.width else ():
            floats[block] = numbers.floats[block, slots]  # readers fill theirs column by column
        long = np.flatnonzero(np.isin(slots, list(numbers.exact))).tolist()
        exact = {j: numbers.exact[int(slots[j])] for j in long if j not in self.others}
        for j, column in self.others.items():
            read = column.numbers()
            floats[:, j] = read.floats[:, 0]
            exact |= {j: read.exact[0]} if read.exact else {}
        return DenseMatrix(floats, exact)
