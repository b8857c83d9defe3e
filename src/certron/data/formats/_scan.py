"""Many decimals read at once, with NumPy, into the doubles that `float` gives.

`numpy.loadtxt` is too slow on long numbers, and does not say whether a double identifies its cell.
Whatever is not an ordinary decimal is left as NaN, for `Notation` to read one cell at a time.
Arithmetic is in place where it can be, as new arrays would cost more than the arithmetic does.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certron._support import Bools, Floats, Indices
from certron.data._cells import Cells
from certron.data._floats import POWERS
from certron.data.matrix import DIGITS

NARROW = 40  # the widest window
_PADDING = bytes(NARROW)
_WIDTH = 24  # the longest run of digits that is read here
_LARGE = 9 * 10**18  # smaller integers, and their doubles, fit an int64
_BLOCK = 1 << 15


class _Digits(NamedTuple):
    """Spans of text read as ±integer / 10**places."""

    valid: Bools
    negative: Bools
    integer: NDArray[np.uint64]  # 2**64 - 1 if it is too large
    places: Indices
    pointed: Bools


class Scanned(NamedTuple):
    floats: Floats
    long: Bools  # over 15 digits. A shorter decimal is the shortest one of its double
    digits: Cells  # the cells as DIGITS where `known`. Never touched before the first long cell
    known: Bools


def scan(text: bytes, bounds: Indices, decimal: str) -> Scanned:
    """The cells strictly between neighbouring bounds."""
    n = len(bounds) - 1
    found = Scanned(np.empty(n), np.empty(n, np.bool_), np.empty(n, DIGITS), np.zeros(n, np.bool_))
    any_long = False
    for first in range(0, n, _BLOCK):
        piece, part = _excise(text, bounds[first : first + _BLOCK + 1])
        block = slice(first, first + _BLOCK)
        found.floats[block], found.long[block], read = _scan(
            piece, part[:-1] + 1, part[1:], decimal
        )
        if any_long := any_long or bool(found.long[block].any()):
            found.digits["integer"][block] = read.integer.view(np.int64) * _signs(read)
            found.digits["places"][block] = read.places
            found.known[block] = read.valid & (read.integer < _LARGE)
    return found


def _signs(read: _Digits) -> NDArray[np.int8]:
    return np.int8(1) - np.int8(2) * read.negative.view(np.int8)


def _excise(text: bytes, bounds: Indices) -> tuple[bytes, Indices]:
    """The text of some cells with room for a window at each end, and their bounds in it."""
    start = bounds[0] + 1
    piece = b"".join([_PADDING, memoryview(text)[start : bounds[-1]], _PADDING])
    return piece, bounds + (NARROW - start)


def windows(text: bytes, starts: Indices, width: int) -> NDArray[np.uint8]:
    """A row of `width` bytes from each start."""
    every: Cells = np.ndarray((len(text) - width + 1,), f"V{width}", text, strides=(1,))
    return every[starts].view(np.uint8).reshape(len(starts), width)


def _scan(
    text: bytes, starts: Indices, ends: Indices, decimal: str
) -> tuple[Floats, Bools, _Digits]:
    read = _digits(text, starts, ends, decimal)
    valid, _, integer, places, _ = read
    rest = np.flatnonzero(~valid)
    marks = _exponent_marks(text, ends[rest])
    rest, marks = rest[marks > starts[rest]], marks[marks > starts[rest]]
    if len(rest):
        # One call for both sides of the "e", as on a few cells its fixed cost is all there is.
        both = _digits(
            text, np.append(starts[rest], marks + 1), np.append(marks, ends[rest]), decimal
        )
        left = _Digits._make(field[: len(rest)] for field in both)
        right = _Digits._make(field[len(rest) :] for field in both)
        exponent = np.minimum(right.integer, 999).astype(np.intp)
        valid[rest] = left.valid & right.valid & ~right.pointed & (exponent < 250)
        integer[rest] = left.integer
        places[rest] = left.places - np.where(right.negative, -exponent, exponent)
    power = POWERS.take(places, mode="clip")
    long = valid & (integer >= 10**15)
    floats = _quotient(integer, power) if long.any() else integer.view(np.int64) / power
    floats *= _signs(read)
    for i in np.flatnonzero(valid & ((places < 0) | (places > 22) | (integer >= _LARGE))).tolist():
        floats[i] = float(text[starts[i] : ends[i]].replace(b",", b"."))
    floats[~valid] = np.nan
    return floats, long, read


def _exponent_marks(text: bytes, ends: Indices) -> Indices:
    """Where an "e" stands among each cell's last 5 bytes, the final one aside, or else 0."""
    found = (windows(text, ends - 5, 4)[:, ::-1] | 32) == ord("e")
    return np.where(found.any(axis=1), ends - 2 - found.argmax(axis=1), 0)


def _digits(text: bytes, starts: Indices, ends: Indices, decimal: str) -> _Digits:
    first = np.frombuffer(text, np.uint8)[starts]
    negative = first == ord("-")
    lengths = np.minimum(ends - starts, 255).astype(np.uint8) - (negative | (first == ord("+")))
    width = min(_WIDTH, 8 * (1 + max(0, int(lengths.max()) - 1) // 8))
    characters = np.ascontiguousarray(windows(text, ends - width, width).T)
    from_end = np.arange(width, dtype=np.uint8)[::-1, None]
    inside = (from_end < lengths).view(np.uint8)
    points = (characters == ord(decimal)).view(np.uint8)
    points &= inside
    characters -= ord("0")
    digits = (characters < 10).view(np.uint8)
    digits &= inside
    n_points, n_digits = points.sum(axis=0, dtype=np.uint8), digits.sum(axis=0, dtype=np.uint8)
    valid = (n_digits + n_points == lengths) & (n_points <= 1) & (n_digits > 0)
    points *= from_end
    places = points.sum(axis=0, dtype=np.uint8).astype(np.intp)
    characters *= digits
    digits *= 9
    digits += 1
    integer = _horner(characters, digits)
    return _Digits(valid, negative, integer, places, n_points > 0)


def _horner(values: Cells, scales: Cells) -> NDArray[np.uint64]:
    """Each column's digits as one integer. A byte that is no digit has value 0 and scale 1."""
    for kind in (np.uint8, np.uint16, np.uint32):  # 2, 4 and 8 digits fit these
        merged = np.multiply(values[::2], scales[1::2], dtype=kind)
        merged += values[1::2]
        values, scales = merged, np.multiply(scales[::2], scales[1::2], dtype=kind)
    total: NDArray[np.uint64] = values[0].astype(np.uint64)
    for value, scale in zip(values[1:], scales[1:], strict=True):
        total *= scale
        total += value
    if len(values) == 3:
        large = np.flatnonzero(values[0] >= 1000)
        size = values[0, large].astype(np.float64) * scales[1, large] * scales[2, large]
        total[large[size >= 1e19]] = 2**64 - 1
    return total


def _quotient(integer: NDArray[np.uint64], power: Floats) -> Floats:
    """integer / power, corrected by the remainder of a first division.

    Dekker's product makes that remainder exact. The correction is about an ulp and has a relative
    error near 2**-52, so the sum rounds to the nearest double unless the true value is within
    2**-50 ulp of a tie. Then it may give the other neighbour, which `Matrix` allows.
    """
    whole = np.minimum(integer, _LARGE).view(np.int64)
    high = whole.astype(np.float64)
    low = whole - high.astype(np.int64)
    first: Floats = high / power
    product = first * power
    (a, b), (c, d) = _halves(first), _halves(power)
    lost = a * c
    lost -= product
    lost += np.multiply(a, d, out=a)
    lost += np.multiply(b, c, out=c)
    lost += np.multiply(b, d, out=d)
    high -= product
    high -= lost
    high += low
    high /= power
    high *= low != 0  # one division of two exact doubles is rounded correctly already
    first += high
    return first


def _halves(x: Floats) -> tuple[Floats, Floats]:
    high = x * (2.0**27 + 1)
    low = high - x
    high -= low
    return high, np.subtract(x, high, out=low)
