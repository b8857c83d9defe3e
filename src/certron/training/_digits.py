"""Exact sums of many doubles, each read as its shortest decimal, without making text of them."""

from collections.abc import Callable, Sequence
from functools import partial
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


@register_jitable(inline="always")
def _add_cell(cell: float, bits: int, factor: int, bins: Counts, j: int) -> bool:
    """Add factor · cell to column j's bin for its power of ten, unless it is a close call."""
    e = 1075 - (bits >> 52 & 2047)
    lopsided = bits & (2**52 - 1) == 0
    digits = shortest_digits(abs(cell), e, lopsided) if 0 <= e < len(PLACES) else -1
    if digits >= 0:
        factor *= 1 | bits >> 63
        bins[PLACES[e], 0, j] += factor * (digits & (2**_LIMB - 1))
        bins[PLACES[e], 1, j] += factor * (digits >> _LIMB)
    return digits >= 0


@compiled
def _add_digits(cells: Floats, left: Bools, factors: Counts, bins: Counts) -> None:
    """Add each cell times its row's factor to the bins, or mark it as `left`."""
    bits = cells.view(np.int64)
    for i in range(cells.shape[0]):
        for j in range(cells.shape[1]):
            if cells[i, j] != 0 and not _add_cell(cells[i, j], bits[i, j], factors[i], bins, j):
                left[i, j] = True


_Entries = tuple[Integers, Integers, Floats]  # the starts, columns and values of a CSR matrix


@compiled
def _add_entries(entries: _Entries, left: Bools, factors: Counts, bins: Counts) -> None:
    starts, columns, values = entries
    bits = values.view(np.int64)
    for i in range(len(factors)):
        for k in range(starts[i], starts[i + 1]):
            left[k] = not _add_cell(values[k], bits[k], factors[i], bins, columns[k])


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
    csr = csr[:, filled]
    entries, left = (csr.indptr, csr.indices, csr.data), np.zeros(csr.nnz, np.bool_)
    sums = np.array(_numerators(partial(_add_entries, entries, left), times, len(filled)), object)
    total = shared_fractions(sums, 10**MOST_PLACES)
    for k in np.flatnonzero(left).tolist():
        i = int(np.searchsorted(csr.indptr, k, "right")) - 1
        total[csr.indices[k]] += times[i] * rational(float(csr.data[k]))
    return filled.tolist(), total.tolist()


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
            parts = _tile_sum(tile, factors[start : start + step])
            for j, part in zip(columns, parts, strict=True):
                total[j + lead] += part
    others = rows.take(used) if long else rows
    for j in long:
        total[j] = others.select([j]).combine(dict(enumerate(map(mpq, times))))[0]
    return range(rows.width), total


def _tile_sum(cells: Floats, factors: Sequence[int]) -> list[mpq]:
    left = np.zeros(cells.shape, np.bool_)
    numerators = _numerators(partial(_add_digits, cells, left), factors, cells.shape[1])
    total = [mpq(n, 10**MOST_PLACES) for n in numerators]
    for i, j in np.argwhere(left).tolist() if left.any() else ():
        total[j] += factors[i] * rational(float(cells[i, j]))
    return total


def _numerators(
    add: Callable[[Counts, Counts], None], factors: Sequence[int], width: int
) -> list[int]:
    """The sums times 10**MOST_PLACES. Factors go in by pieces so short that no bin overflows."""
    piece = 62 - _LIMB - len(factors).bit_length()
    total = np.zeros(width, object)
    for shift in range(0, max(map(abs, factors)).bit_length(), piece):
        pieces = [(abs(f) >> shift & (2**piece - 1)) * (1 if f > 0 else -1) for f in factors]
        bins = np.zeros((MOST_PLACES + 1, 2, width), np.int64)
        add(np.array(pieces, np.int64), bins)
        for k, limb in np.argwhere(bins.any(axis=2)).tolist():
            worth = 10 ** (MOST_PLACES - k) << (shift + limb * _LIMB)
            filled = np.flatnonzero(bins[k, limb])
            total[filled] += bins[k, limb, filled].astype(object) * worth
    return list(total)
