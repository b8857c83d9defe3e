"""Each float32 as the double nearest to its shortest decimal."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from certron._support import Floats, blocks
from certron._support.arrays import map_in_threads

# By the exponent's bits: the finest grid of decimals whose steps exceed the float's own. Up to
# 10**12, a product with a float32 is exact in doubles. Bits of 0 are for the number 0.
_PLACES = np.ceil((150 - np.arange(256)) * np.log10(2)) - 1
_GRIDS = np.where((_PLACES >= 0) & (_PLACES < 12), np.rint(10**_PLACES), np.nan)
_GRIDS[0] = 1


def widened(singles: NDArray[np.float32]) -> Floats:
    """Of a flat array, in native byte order."""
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
