"""Many decimals read at once, with NumPy, into the doubles that `float` gives.

`numpy.loadtxt` is too slow on long numbers, and does not say whether a double identifies its cell.
Whatever is not an ordinary decimal is left as NaN, for `Notation` to read one cell at a time.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certron.data._cells import Cells
from certron.data._matrix import Bools, Floats, Indices

POWERS = np.array([float(10**k) for k in range(23)])  # each is exactly a double

NARROW = 40  # the widest window
_PADDING = bytes(NARROW)
_WIDTH = 24  # the longest run of digits that is read here
_BLOCK = 1 << 14


class _Digits(NamedTuple):
    """Spans of text read as ±integer / 10**places."""

    valid: Bools
    negative: Bools
    integer: NDArray[np.uint64]  # 2**64 - 1 if it is too large
    places: Indices
    pointed: Bools


def scan(text: bytes, bounds: Indices, decimal: str) -> tuple[Floats, Bools]:
    """The cells strictly between neighbouring bounds as doubles, and which have over 15 digits.

    A shorter decimal is the shortest one of its double, so the double says all.
    """
    floats, long = np.empty(len(bounds) - 1), np.empty(len(bounds) - 1, dtype=bool)
    for first in range(0, len(floats), _BLOCK):
        piece, part = excise(text, bounds[first : first + _BLOCK + 1])
        block = slice(first, first + _BLOCK)
        floats[block], long[block] = _scan(piece, part[:-1] + 1, part[1:], decimal)
    return floats, long


def excise(text: bytes, bounds: Indices) -> tuple[bytes, Indices]:
    """The text of some cells with room for a window at each end, and their bounds in it."""
    start = bounds[0] + 1
    piece = b"".join([_PADDING, memoryview(text)[start : bounds[-1]], _PADDING])
    return piece, bounds + (NARROW - start)


def windows(text: bytes, starts: Indices, width: int) -> NDArray[np.uint8]:
    """A row of `width` bytes from each start."""
    every: Cells = np.ndarray((len(text) - width + 1,), f"V{width}", text, strides=(1,))
    return every[starts].view(np.uint8).reshape(len(starts), width)


def _scan(text: bytes, starts: Indices, ends: Indices, decimal: str) -> tuple[Floats, Bools]:
    valid, negative, integer, places, _ = _digits(text, starts, ends, decimal)
    rest = np.flatnonzero(~valid)
    marks = _exponent_marks(text, ends[rest])
    rest, marks = rest[marks > starts[rest]], marks[marks > starts[rest]]
    if len(rest):
        left = _digits(text, starts[rest], marks, decimal)
        right = _digits(text, marks + 1, ends[rest], decimal)
        exponent = np.minimum(right.integer, 999).astype(np.intp)
        valid[rest] = left.valid & right.valid & ~right.pointed & (exponent < 250)
        integer[rest] = left.integer
        places[rest] = left.places - np.where(right.negative, -exponent, exponent)
    power = POWERS.take(places, mode="clip")
    long = valid & (integer >= 10**15)
    floats = _quotient(integer, power) if long.any() else integer.view(np.int64) / power
    floats *= 1.0 - 2.0 * negative
    for i in np.flatnonzero(valid & ((places < 0) | (places > 22) | (integer >= 10**19))).tolist():
        floats[i] = float(text[starts[i] : ends[i]].replace(b",", b"."))
    floats[~valid] = np.nan
    return floats, long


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
    inside = from_end < lengths
    points = ((characters == ord(decimal)) & inside).view(np.uint8)
    characters -= ord("0")
    digits = ((characters < 10) & inside).view(np.uint8)
    n_points, n_digits = points.sum(axis=0, dtype=np.uint8), digits.sum(axis=0, dtype=np.uint8)
    valid = (n_digits + n_points == lengths) & (n_points <= 1) & (n_digits > 0)
    places = (points * from_end).sum(axis=0, dtype=np.uint8).astype(np.intp)
    integer = _horner(characters * digits, digits * np.uint8(9) + np.uint8(1))
    return _Digits(valid, negative, integer, places, n_points > 0)


def _horner(values: Cells, scales: Cells) -> NDArray[np.uint64]:
    """Each column's digits as one integer. A byte that is no digit has value 0 and scale 1."""
    for kind in (np.uint8, np.uint16, np.uint32):  # 2, 4 and 8 digits fit these
        values, scales = values.astype(kind, copy=False), scales.astype(kind, copy=False)
        values, scales = values[::2] * scales[1::2] + values[1::2], scales[::2] * scales[1::2]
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
    integer = np.minimum(integer, 10**19)
    high = integer.astype(np.float64)
    low = (integer - high.astype(np.uint64)).view(np.int64)
    first = high / power
    product = first * power
    (a, b), (c, d) = _halves(first), _halves(power)
    lost = ((a * c - product) + a * d + b * c) + b * d
    corrected: Floats = first + (((high - product) - lost) + low) / power
    return np.where(low == 0, first, corrected)


def _halves(x: Floats) -> tuple[Floats, Floats]:
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high
