"""Arrays of numbers as the doubles of what their cells mean."""

import numpy as np

from certron._support import Floats
from certron.data._cells import Cells, refuse_flushed

POWERS = np.array([float(10**k) for k in range(23)])  # each is exactly a double
_BLOCK = 1 << 14


def is_numeric(cells: Cells) -> bool:
    return cells.dtype.kind in "biuf" and cells.dtype.itemsize <= 8


def doubles(cells: Cells) -> Floats:
    """The nearest doubles, in C order. A narrow float means the decimal that NumPy prints."""
    refuse_flushed(cells)
    if cells.dtype.kind != "f" or cells.dtype.itemsize == 8:
        return np.ascontiguousarray(cells, dtype=np.float64)
    flat = cells.ravel()
    if cells.dtype.itemsize == 2:
        values, codes = np.unique(flat, return_inverse=True)
        return _by_text(values)[codes].reshape(cells.shape)
    result = np.empty(len(flat))
    for start in range(0, len(flat), _BLOCK):
        with np.errstate(all="ignore"):
            result[start : start + _BLOCK] = _shortest(flat[start : start + _BLOCK])
    return result.reshape(cells.shape)


def wide_columns(cells: Cells) -> list[int]:
    """The columns with an integer that a double may not tell from its neighbours."""
    if cells.dtype.kind not in "iu" or cells.dtype.itemsize < 8 or not cells.size:
        return []
    if int(cells.min()) > -(2**53) and int(cells.max()) < 2**53:
        return []
    sizes = np.abs(np.array([cells.min(axis=0), cells.max(axis=0)], dtype=np.float64))
    return [int(j) for j in np.flatnonzero(sizes.max(axis=0) >= 2**53)]


def _by_text(cells: Cells) -> Floats:
    return cells.astype("S32").astype(np.float64)


def _shortest(singles: Cells) -> Floats:
    """Round to 6, 7, 8 and 9 digits, and keep the first decimal that reads back as the float32.

    Decimals of up to 6 digits all read back, so shorter ones need no pass of their own. NumPy's
    printer gets the cases where this could differ from it: a near tie between two decimals, a
    decimal midway between two floats, a power of two (whose neighbours are unevenly far), and sizes
    for which the powers of ten are not doubles.
    """
    exact = singles.astype(np.float64)
    result = exact.copy()
    size = np.abs(exact)
    usual = (size >= 1e-13) & (size < 2**24)
    doubtful = ~usual & (size != 0)
    todo = np.flatnonzero(usual)
    places = 5 - np.floor(np.log10(size[todo])).astype(np.intp)
    for digits in range(6, 10):
        values, power = exact[todo], POWERS[np.maximum(places, 0)]
        scaled = values * power
        rounded = np.rint(scaled)
        result[todo] = decimal = rounded / power
        fits = decimal.astype(np.float32) == values
        doubt = (decimal.view(np.int64) & (2**29 - 1)) == 2**28
        doubt |= fits & (np.abs(scaled - rounded) > 0.499999)
        if digits == 7:
            doubt |= (values.view(np.int64) & (2**52 - 1)) == 0
        doubtful[todo[doubt]] = True
        again = np.flatnonzero(~fits)
        todo, places = todo[again], places[again] + 1
    doubtful[todo] = True
    result[doubtful] = _by_text(singles[doubtful])
    return result
