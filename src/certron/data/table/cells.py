"""What one cell means: a number, a missing value or text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from numbers import Rational, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._support import Indices, InputError, fold, mpq, option, show
from certron._support.text import single_spaced
from certron._tables.matrix import refuse_flushed
from certron.verified.boundary.number import DECIMAL, FRACTION, MAX_CHARACTERS, rational

Cells: TypeAlias = NDArray[Any]  # one column, of any dtype; bytes are UTF-8
Meaning: TypeAlias = mpq | str | None  # None is a missing value

MARKERS = ("?", "NA", "N/A", "#N/A", "<NA>", "null")
_GUESSED_MARKERS = frozenset(map(fold, MARKERS[1:]))
_SPREADSHEET_ERROR = re.compile(r"#(?:(?:VALUE|REF|DIV/0|NUM|NULL|SPILL|CALC)!|NAME\?)|Err:5\d\d")
_NOT_FINITE = re.compile(r"[+-]?(?:nan|inf|infinity|∞)", re.IGNORECASE)

_TO_ASCII = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {
    ord("\N{MINUS SIGN}"): ord("-")
}
_SPACES = " '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}([%s])[0-9]{3}(?:\1[0-9]{3})*(?:[%s][0-9]*)?"
_GROUPED = {point: re.compile(_THOUSANDS % (mark + _SPACES, point)) for point, mark in (".,", ",.")}


def numeral(text: str, decimal: str) -> str | None:
    """A number's text as `rational` reads it, or None if it is not a number.

    >>> numeral("1.234,5", ","), numeral("1.5", ",")
    ('1234.5', None)
    """
    text = text.strip().translate(_TO_ASCII)
    if grouped := _GROUPED[decimal].fullmatch(text):
        text = text.replace(grouped[1], "")
    if decimal == ",":
        if "." in text:
            return None
        text = text.replace(",", ".")
    return text if DECIMAL.fullmatch(text) or FRACTION.fullmatch(text) else None


@dataclass(frozen=True)
class Notation:
    """How a table writes its numbers and its missing values."""

    decimal: str = "."
    markers: frozenset[str] = frozenset()  # folded
    in_file: bool = False

    def meaning(self, cell: object, *, declared: bool = False) -> Meaning:
        """Where the format has `declared` text, no text is an error, and "NA" is not missing."""
        if isinstance(cell, str | bytes):
            return (self._read_declared if declared else self._read)(text_of(cell))
        if isinstance(cell, Rational | np.bool_):
            return rational(cell)
        if isinstance(cell, Real | Decimal):
            return None if _NOT_FINITE.search(str(cell)) else rational(cell)
        return None if cell is None or str(cell) in ("<NA>", "NaT") else str(cell)

    def lacks(self, cell: object, *, declared: bool = False) -> bool:
        """Whether the cell is a missing value. One that cannot be read is not."""
        with suppress(InputError):
            return self.meaning(cell, declared=declared) is None
        return False

    def is_missing(self, text: str) -> bool:
        folded = fold(text)
        return not folded or folded in self.markers or bool(_NOT_FINITE.fullmatch(folded))

    def _read(self, text: str) -> Meaning:
        if len(text) > MAX_CHARACTERS:
            raise InputError(too_long(len(text)))
        if self.is_missing(text):
            return None
        if self.in_file and _SPREADSHEET_ERROR.fullmatch(text.strip()):
            raise InputError(
                f"{show(text)} is not a number or a category, but a spreadsheet's error: correct "
                f"the formula, or take it for a missing value with {option('missing', [text])}"
            )
        number = numeral(text, self.decimal)
        return single_spaced(text) if number is None else rational(number)

    def _read_declared(self, text: str) -> Meaning:
        if not text.strip() or fold(text) in self.markers - _GUESSED_MARKERS:
            return None
        return text.strip() if (number := self.number(text)) is None else number

    def number(self, text: str) -> mpq | None:
        with suppress(InputError):
            return rational(numeral(text, self.decimal))
        return None


USUAL = Notation(".", frozenset(map(fold, MARKERS)), in_file=True)


def too_long(length: int) -> str:
    return f"a cell has {length:,} characters and the limit is {MAX_CHARACTERS:,}: shorten it"


def factorize(cells: Cells) -> tuple[list[object], Indices]:
    """The distinct cells, and each cell's index among them."""
    refuse_flushed(cells)
    if cells.dtype.kind not in "OT" and len(cells):
        codes = (cells != cells[0]).astype(np.intp)
        values = cells[[0, codes.argmax()]]
        if not np.array_equal(codes, cells == values[1]):  # two classes need no sorting
            values, codes = np.unique(cells, return_inverse=True)
        return list(values if values.dtype.kind in "Mm" else values.tolist()), codes
    items = cells.tolist()
    # Equal objects of two types can mean different numbers: 0.1 == Fraction(0.1).
    mixed = len(set(map(type, items))) > 1
    keys = list(zip(map(type, items), items, strict=True)) if mixed else items
    try:
        index = {key: k for k, key in enumerate(dict.fromkeys(keys))}
    except TypeError as error:
        raise InputError(f"each cell must hold one number or text ({error})") from None
    codes = np.fromiter(map(index.__getitem__, keys), np.intp, len(keys))
    return [key[1] for key in index] if mixed else list(index), codes


def objects(values: Iterable[object]) -> Cells:
    """A column of Python objects, which NumPy neither converts nor looks into."""
    return np.fromiter(values, dtype=object)


def text_of(cell: object) -> str:
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def is_number(text: str) -> bool:
    return numeral(text, ".") is not None or numeral(text, ",") is not None


def require_number(cell: str, place: str) -> None:
    """Refuse text where the format declares a number. A missing value is reported later."""
    try:
        if isinstance(USUAL.meaning(cell), str) or "," in cell:
            raise InputError(f"{show(cell)} is not a number. Write it like -0.5 or 1e-9")
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
