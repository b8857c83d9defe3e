"""What one cell means: a number, a missing value or text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Rational, Real
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._support import Indices, InputError, fold, mpq, option, show
from certron._support.text import single_spaced
from certron._tables.floats import doubles, is_numeric
from certron._tables.matrix import refuse_flushed
from certron.verified.boundary.number import DECIMAL, FRACTION, MAX_CHARACTERS, rational

Cells: TypeAlias = NDArray[Any]  # one column, of any dtype; a file's bytes are UTF-8
Meaning: TypeAlias = mpq | str | None  # None is a missing value

MARKERS = ("?", "NA", "N/A", "#N/A", "<NA>", "null", ".")
TRUTH = {"false": mpq(0), "true": mpq(1)}
_SPREADSHEET_ERROR = re.compile(r"#(?:(?:VALUE|REF|DIV/0|NUM|NULL|SPILL|CALC)!|NAME\?)|Err:5\d\d")
_NOT_FINITE = re.compile(r"[+-]?(?:nan|inf|infinity|∞)", re.IGNORECASE)

_TO_ASCII = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {
    ord("\N{MINUS SIGN}"): ord("-")
}
_SPACES = " '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}([%s])[0-9]{3}(?:\1[0-9]{3})*(?:[%s][0-9]*)?"
_GROUPED = {point: re.compile(_THOUSANDS % (mark + _SPACES, point)) for point, mark in (".,", ",.")}


def numeral(text: str, decimal: str | None) -> str | None:
    """A number's text as `rational` reads it, or None if it is not a number.

    Thousands may be grouped only if the decimal mark is known.

    >>> numeral("1.234,5", ","), numeral("1.5", ","), numeral("1,234", None)
    ('1234.5', None, None)
    """
    text = text.strip().translate(_TO_ASCII)
    if decimal and (grouped := _GROUPED[decimal].fullmatch(text)):
        text = text.replace(grouped[1], "")
    if decimal == ",":
        if "." in text:
            return None
        text = text.replace(",", ".")
    return text if DECIMAL.fullmatch(text) or FRACTION.fullmatch(text) else None


@dataclass(frozen=True)
class Notation:
    """How a table gives its numbers, its missing values and its words.

    Attributes:
        kind: Cells are "written" in a text file or a workbook, "listed" in a list or an array,
            and "typed" in a frame or a format with types. Typed text is text, whatever it spells.
        decimal: The decimal mark, if it is known.
        markers: The texts of a missing value, folded. Those that are numbers match by value.
        spelling: As `Reading.spelling_rule`.
    """

    kind: Literal["written", "listed", "typed"] = "listed"
    decimal: str | None = None
    markers: frozenset[str] = frozenset()
    spelling: str = "exact"

    def meaning(self, cell: object) -> Meaning:
        """The cell's number, if it is or spells one."""
        found: Meaning
        if isinstance(cell, str | bytes):
            found = self._read(text_of(cell))
        elif isinstance(cell, np.timedelta64):  # which NumPy counts among the integers
            found = None if np.isnat(cell) else str(cell)
        elif isinstance(cell, Rational | np.bool_):
            found = rational(cell)
        elif isinstance(cell, Real | Decimal):
            found = None if _NOT_FINITE.search(str(cell)) else rational(cell)
        else:
            found = None if cell is None or str(cell) in ("<NA>", "NaT") else str(cell)
        return None if found in self.marked_numbers else found

    @cached_property
    def marked_numbers(self) -> frozenset[mpq]:
        return frozenset(x for x in map(self.number, self.markers) if x is not None)

    def is_missing(self, text: str) -> bool:
        folded = fold(text)
        spells_nan = self.kind != "typed" and _NOT_FINITE.fullmatch(folded)
        return not folded or folded in self.markers or bool(spells_nan)

    def number(self, text: str) -> mpq | None:
        """The number that `text` spells, if it is one within the limits."""
        with suppress(InputError):
            return None if (found := numeral(text, self.decimal)) is None else rational(found)
        return None

    def _read(self, text: str) -> Meaning:
        if self.kind != "typed" and len(text) > MAX_CHARACTERS:
            raise InputError(too_long(len(text)))
        if self.is_missing(text):
            return None
        if self.kind == "typed":
            return text if (number := self.number(text)) is None else number
        if self.kind == "written" and _SPREADSHEET_ERROR.fullmatch(text.strip()):
            raise InputError(
                f"{show(text)} is not a number or a category, but a spreadsheet's error: correct "
                f"the formula, or take it for a missing value with {option('missing', [text])}"
            )
        found = numeral(text, self.decimal)
        return single_spaced(text) if found is None else rational(found)


USUAL = Notation("written", ".", frozenset(map(fold, MARKERS)), "words")
_AS_GIVEN = Notation("typed")


def number_in(label: object) -> mpq | None:
    """The number that a label or a level is, or spells."""
    return found if isinstance(found := _AS_GIVEN.meaning(label), mpq) else None


def too_long(length: int) -> str:
    return f"a cell has {length:,} characters and the limit is {MAX_CHARACTERS:,}: shorten it"


def factorize(cells: Cells) -> tuple[list[object], Indices]:
    """The distinct cells, sorted unless they are objects, and each cell's index among them."""
    refuse_flushed(cells)
    if cells.dtype.kind not in "OT" and len(cells):
        values = np.sort(cells[[0, (cells != cells[0]).argmax()]])
        codes = (cells != values[0]).astype(np.intp)
        if not np.array_equal(codes, cells == values[1]):  # two classes need no sorting
            values, codes = np.unique(cells, return_inverse=True)
        return as_levels(values), codes
    items = cells.tolist()
    # Equal objects of two types can mean different numbers: 0.1 == Fraction(0.1).
    mixed = len(set(map(type, items))) > 1
    keys = list(zip(map(type, items), items, strict=True)) if mixed else items
    index = {key: k for k, key in enumerate(dict.fromkeys(keys))}
    codes = np.fromiter(map(index.__getitem__, keys), np.intp, len(keys))
    return [key[1] for key in index] if mixed else list(index), codes


def as_levels(cells: Cells) -> list[object]:
    """The cells as Python's values, except times: `tolist` would make integers of some."""
    cells = doubles(cells) if cells.dtype.kind == "f" and is_numeric(cells) else cells
    return list(cells if cells.dtype.kind in "Mm" else cells.tolist())


def objects(values: Iterable[object]) -> Cells:
    """A column of Python objects, which NumPy neither converts nor looks into."""
    return np.fromiter(values, dtype=object)


def text_of(cell: object) -> str:
    """The cell as text. Bytes that are not UTF-8 stay apart, as escapes."""
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)


def is_number(text: str) -> bool:
    return numeral(text, ".") is not None or numeral(text, ",") is not None


def require_number(cell: str, place: str) -> None:
    """Refuse text where the format declares a number. A missing value is reported later."""
    try:
        if isinstance(USUAL.meaning(cell), str) or "," in cell:
            raise InputError(f"{show(cell)} is not a number. Write it like -0.5 or 1e-9")
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
