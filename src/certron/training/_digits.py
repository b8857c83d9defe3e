"""Exact sums of many doubles, each read as its shortest decimal, without making text of them."""

from collections.abc import Sequence
from operator import mul

import numpy as np
from numba.extending import register_jitable

from certron._cone.compilation import compiled
from certron._cone.rows import SearchRows
from certron._support import Bools, Floats, Indices, Integers, mpq, rational
from certron._support.csr import filled_columns
from certron._support.wide import shared_fractions
from certron.training._recorder import Counts

_LIMB = 29  # a double's 17 digits take two such limbs
_TILE_CELLS, _TILE_COLUMNS = 1 << 18, 256
MOST_PLACES = 22  # 10**22 is the last power of ten that is a double
_GUARD = 1e-9  # far above the rounding below; closer calls are left to `rational`

# For doubles that are 2**-e apart: the least k with 10**k ≥ 2**e, and half that gap times 10**k.
PLACES = np.array([next(k for k in range(MOST_PLACES + 1) if 10**k >= 2**e) for e in range(74)])
_TEN = np.array([float(10 ** int(k)) for k in PLACES])
_REACH = _TEN / 2.0 ** np.arange(1, 75)


@register_jitable  # without fast-math, which would break Dekker's product
def shortest_digits(size: float, e: int, lopsided: bool) -> int:
    """N such that N / 10**k is the shortest decimal of `size`, or -1 if that is a close call.

    The decimals that read back as `size` lie within _REACH[e], between 1/2 and 5, of size · 10**k.
    So at most one multiple of 10 is among them, which is then the shortest. Otherwise the nearest
    integer is. Below a power of two the reach is half as long.
    """
    ten = _TEN[e]
    high = size * ten  # at least 2**52, so an integer
    a, b = size * (2.0**27 + 1), ten * (2.0**27 + 1)  # Dekker's product: high + low is exact
    a, b = a - (a - size), b - (b - ten)
    low = a * b - high + a * (ten - b) + (size - a) * b + (size - a) * (ten - b)
    tens = np.int64(high) // 10 * 10
    rest = np.int64(high) - tens + low
    coarse, fine = np.rint(rest * 0.1) * 10, np.rint(rest)
    spare = _REACH[e] * (1 - 0.5 * lopsided) - abs(rest - coarse)
    is_close = (spare <= _GUARD) & (
        lopsided | (spare >= -_GUARD) | (abs(rest - fine) >= 0.5 - _GUARD)
    )
    digits = tens + np.int64(fine + (coarse - fine) * (spare > 0))
    return -1 if is_close else int(digits)


_Entries = tuple[Integers, Integers, Floats]  # the starts, columns and values of a CSR matrix


@compiled
def _add_digits(entries: _Entries, factors: Counts, bins: Counts, left: Bools) -> None:
    """Add each entry times its row's factor to its column's bin for its power of ten.

    A close call is marked as `left` instead.
    """
    starts, columns, values = entries
    for i, factor in enumerate(factors):
        for k in range(starts[i], starts[i + 1]):
            bits = int(np.float64(values[k]).view(np.int64))
            e, lopsided = 1075 - (bits >> 52 & 2047), bits & (2**52 - 1) == 0
            digits = shortest_digits(abs(values[k]), e, lopsided) if 0 <= e < len(PLACES) else -1
            left[k] = digits < 0 and values[k] != 0
            if digits >= 0:
                signed = factor * (1 | bits >> 63)
                bins[PLACES[e], 0, columns[k]] += signed * (digits & (2**_LIMB - 1))
                bins[PLACES[e], 1, columns[k]] += signed * (digits >> _LIMB)


@compiled
def _add_whole(entries: _Entries, used: Indices, factors: Counts, sums: Counts) -> bool:
    """Add the rows times their factors, unless an entry is not a whole number below 2**22."""
    starts, columns, values = entries
    for i, factor in zip(used, factors):  # noqa: B905 (numba takes no `strict`)
        for k in range(starts[i], starts[i + 1]):
            if not (abs(values[k]) < 2**22 and values[k] == np.rint(values[k])):
                return False
            sums[columns[k]] += factor * np.int64(values[k])
    return True


def sum_sparse(
    rows: SearchRows, used: Indices, times: Sequence[int]
) -> tuple[Sequence[int], Sequence[mpq]]:
    """The columns in which Σ times · z may not be 0, and its entries there. No cell is long."""
    csr, whole = rows.csr(), np.zeros(rows.width, np.int64)
    entries = csr.indptr, csr.indices, csr.data
    if sum(map(abs, times)) < 2**40 and _add_whole(entries, used, np.array(times, np.int64), whole):
        filled = np.flatnonzero(whole)
        return filled.tolist(), shared_fractions(whole[filled]).tolist()
    csr = csr[used]
    filled = filled_columns(csr)
    csr = csr if len(filled) > rows.width // 2 else csr[:, filled]
    sums = _column_sums((csr.indptr, csr.indices, csr.data), times, csr.shape[1])
    return range(rows.width) if len(sums) == rows.width else filled.tolist(), sums


def sum_dense(
    rows: SearchRows, used: Indices, times: Sequence[int]
) -> tuple[Sequence[int], Sequence[mpq]]:
    """Every column, and Σ times · z over the rows `used`."""
    (cells, flips, lead), long = rows.packed(), rows.long_columns()
    factors = list(map(mul, times, flips[used].tolist()))
    total = [mpq(sum(factors))] * lead + [mpq(0)] * cells.shape[1]
    plain = [j for j in range(cells.shape[1]) if j + lead not in long]
    for first in range(0, len(plain), _TILE_COLUMNS):
        columns = plain[first : first + _TILE_COLUMNS]
        step = _TILE_CELLS // len(columns)
        for start in range(0, len(used), step):
            tile = cells[used[start : start + step, None], columns]
            places = np.tile(np.arange(len(columns), dtype=np.int32), len(tile))
            starts = np.arange(len(tile) + 1, dtype=np.int32) * len(columns)
            entries = starts, places, tile.ravel()
            parts = _column_sums(entries, factors[start : start + step], len(columns))
            for j, part in zip(columns, parts, strict=True):
                total[j + lead] += part
    others = rows.take(used) if long else rows
    for j in long:
        total[j] = others.select([j]).combine(dict(enumerate(map(mpq, times))))[0]
    return range(rows.width), total


def _column_sums(entries: _Entries, factors: Sequence[int], width: int) -> list[mpq]:
    """Σ factor · row. Factors go in by pieces so short that no bin overflows."""
    (starts, columns, values), piece = entries, 62 - _LIMB - len(factors).bit_length()
    numerators, left = np.zeros(width, object), np.zeros(len(values), np.bool_)
    for shift in range(0, max(map(abs, factors)).bit_length(), piece):
        pieces = [(abs(f) >> shift & (2**piece - 1)) * (1 if f > 0 else -1) for f in factors]
        bins = np.zeros((MOST_PLACES + 1, 2, width), np.int64)
        _add_digits(entries, np.array(pieces, np.int64), bins, left)
        for k, limb in np.argwhere(bins.any(axis=2)).tolist():
            worth = 10 ** (MOST_PLACES - k) << (shift + limb * _LIMB)
            filled = np.flatnonzero(bins[k, limb])
            numerators[filled] += bins[k, limb, filled].astype(object) * worth
    sums: list[mpq] = shared_fractions(numerators, 10**MOST_PLACES).tolist()
    for k in np.flatnonzero(left).tolist():
        i = int(np.searchsorted(starts, k, "right")) - 1
        sums[columns[k]] += factors[i] * rational(float(values[k]))
    return sums
