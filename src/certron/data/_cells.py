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

from certron._support import Indices, InputError, mpq
from certron._support.rationals import to_float
from certron._support.text import fold, option, show
from certron.verified.number import (
    DECIMAL,
    FLUSHED,
    FRACTION,
    MAX_CHARACTERS,
    flushes_to_zero,
    rational,
)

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
_GROUPED = {
    point: re.compile(
        rf"[+-]?[1-9][0-9]{{0,2}}([{mark}{_SPACES}])[0-9]{{3}}(?:\1[0-9]{{3}})*(?:[{point}][0-9]*)?"
    )
    for point, mark in (".,", ",.")
}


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


def is_plain(value: mpq) -> bool:
    """Whether `value` is the shortest decimal of a double."""
    double = to_float(value)
    return abs(double) < np.inf and rational(double) == value


@dataclass(frozen=True)
class Notation:
    """How a table writes its numbers and its missing values."""

    decimal: str = "."
    markers: frozenset[str] = frozenset()  # folded
    in_file: bool = False

    @classmethod
    def of_file(cls, decimal: str | None, markers: Iterable[str] | None) -> "Notation":
        return cls(
            decimal or ".", frozenset(map(fold, MARKERS if markers is None else markers)), True
        )

    def meaning(self, cell: object, *, declared: bool = False) -> Meaning:
        """Where the format has `declared` text, no text is an error, and "NA" is not missing."""
        if isinstance(cell, str | bytes):
            return (self._read_declared if declared else self._read)(text_of(cell))
        if isinstance(cell, Rational | np.bool_):
            return rational(cell)
        if isinstance(cell, Real | Decimal):
            return None if _NOT_FINITE.search(str(cell)) else rational(cell)
        if cell is None or str(cell) in ("<NA>", "NaT"):
            return None
        return str(cell)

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
        return " ".join(text.split()) if number is None else rational(number)

    def _read_declared(self, text: str) -> Meaning:
        if not text.strip() or fold(text) in self.markers - _GUESSED_MARKERS:
            return None
        return text.strip() if (number := self.number(text)) is None else number

    def number(self, text: str) -> mpq | None:
        with suppress(InputError):
            return rational(numeral(text, self.decimal))
        return None


def too_long(length: int) -> str:
    return f"a cell has {length:,} characters and the limit is {MAX_CHARACTERS:,}: shorten it"


def factorize(cells: Cells) -> tuple[list[object], Indices]:
    """The distinct cells, and each cell's index among them."""
    refuse_flushed(cells)
    if cells.dtype.kind not in "OT" and len(cells):
        differs = cells != cells[0]
        second = cells[differs.argmax()]
        if np.array_equal(differs, cells == second):  # two classes need no sorting
            return _items(cells[[0, differs.argmax()]]), differs.astype(np.intp)
        values, codes = np.unique(cells, return_inverse=True)
        return _items(values), codes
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


def _items(values: Cells) -> list[object]:
    return list(values if values.dtype.kind in "Mm" else values.tolist())


def objects(values: Iterable[object]) -> Cells:
    """A column of Python objects, which NumPy neither converts nor looks into."""
    return np.fromiter(values, dtype=object)


def refuse_flushed(cells: Cells) -> None:
    """Refuse a subnormal cell if the processor would read it as 0. Only its bits can tell."""
    if flushes_to_zero():
        if cells.dtype == object:
            cells = np.array([cell for cell in cells.flat if isinstance(cell, float)])
        if cells.dtype.kind == "f" and cells.dtype.itemsize <= 8:
            bits = np.abs(cells).view(f"u{cells.dtype.itemsize}")
            if ((bits > 0) & (bits < 2 ** np.finfo(cells.dtype).nmant)).any():
                raise InputError(FLUSHED)


def require_number(cell: str, place: str) -> None:
    """Refuse text where the format declares a number. A missing value is reported later."""
    try:
        if isinstance(Notation.of_file(".", None).meaning(cell), str) or "," in cell:
            raise InputError(f"{show(cell)} is not a number. Write it like -0.5 or 1e-9")
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def text_of(cell: object) -> str:
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
