"""NumPy's numbers as doubles. A narrower float stands for its shortest decimal."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron._support import Floats, blocks
from certron._support.arrays import map_in_threads
from certron._tables.matrix import refuse_flushed

# By the exponent's bits: the finest grid of decimals whose steps exceed the float's own. Up to
# 10**12, a product with a float32 is exact in doubles. Bits of 0 are for the number 0.
_PLACES = np.ceil((150 - np.arange(256)) * np.log10(2)) - 1
_GRIDS = np.where((_PLACES >= 0) & (_PLACES < 12), np.rint(10**_PLACES), np.nan)
_GRIDS[0] = 1


def is_numeric(cells: NDArray[Any]) -> bool:
    return cells.dtype.kind in "biuf" and cells.dtype.itemsize <= 8


def doubles(cells: NDArray[Any]) -> Floats:
    """The nearest doubles, in C order. A narrow float means its shortest decimal."""
    refuse_flushed(cells)
    if cells.dtype.kind != "f" or cells.dtype.itemsize == 8:
        return np.ascontiguousarray(cells, dtype=np.float64)
    flat = cells.astype(cells.dtype.type, copy=False).ravel()  # in native byte order
    if cells.dtype.itemsize == 2:
        values, codes = np.unique(flat, return_inverse=True)
        result = np.array([float(np.format_float_scientific(value)) for value in values])[codes]
        return result.reshape(cells.shape)
    return widened(flat).reshape(cells.shape)


def wide_columns(cells: NDArray[Any]) -> list[int]:
    """The columns with an integer that a double may not tell from its neighbours."""
    if cells.dtype.kind not in "iu" or cells.dtype.itemsize < 8 or not cells.size:
        return []
    if int(cells.min()) > -(2**53) and int(cells.max()) < 2**53:
        return []
    sizes = np.abs(np.array([cells.min(axis=0), cells.max(axis=0)], dtype=np.float64))
    return [int(j) for j in np.flatnonzero(sizes.max(axis=0) >= 2**53)]


def widened(singles: NDArray[np.float32]) -> Floats:
    """The double nearest to each one's shortest decimal. The array is flat, in native order."""
    result = np.empty(singles.size)

    def convert(block: slice) -> None:
        part = singles[block]
        with np.errstate(all="ignore"):
            result[block] = _on_grids(part)
            missed = np.flatnonzero(result[block].astype(np.float32) != part)
        if len(missed):
            result[block][missed] = _through_text(part[missed])

    map_in_threads(convert, blocks(singles.size, 2), singles.size)
    return result


def _on_grids(singles: NDArray[np.float32]) -> Floats:
    """At most one point of the grid reads back as the float. If none does, take the next grid's.

    The result is right wherever it reads back, which in range fails only at a power of two.
    """
    grids = _GRIDS.take((singles.view(np.uint32) >> 23).astype(np.uint8))
    scaled = singles * grids
    coarse, fine = np.rint(scaled) / grids, np.rint(scaled * 10) / (grids * 10)
    return np.where(coarse.astype(np.float32) == singles, coarse, fine)


def _through_text(singles: NDArray[np.float32]) -> NDArray[Any]:
    if len(singles) < 100:
        return np.array([float(np.format_float_scientific(value)) for value in singles])
    from certron._tables.arrow import to_arrow, to_numpy

    return to_numpy(to_arrow(singles).cast("string").cast("double"))
