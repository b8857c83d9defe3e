"""Arrays of numbers as the doubles of what their cells mean."""

import numpy as np

from certron._support import Floats, blocks
from certron.data._cells import Cells, refuse_flushed


def is_numeric(cells: Cells) -> bool:
    return cells.dtype.kind in "biuf" and cells.dtype.itemsize <= 8


def doubles(cells: Cells) -> Floats:
    """The nearest doubles, in C order. A narrow float means its shortest decimal."""
    refuse_flushed(cells)
    if cells.dtype.kind != "f" or cells.dtype.itemsize == 8:
        return np.ascontiguousarray(cells, dtype=np.float64)
    flat = cells.astype(cells.dtype.type, copy=False).ravel()  # in native byte order
    if cells.dtype.itemsize == 2:
        values, codes = np.unique(flat, return_inverse=True)
        result = np.array([float(np.format_float_scientific(value)) for value in values])[codes]
        return result.reshape(cells.shape)
    from certron.data._arrow import map_in_threads, to_arrow, to_numpy

    result = np.empty(cells.size)

    def convert(block: slice) -> None:
        result[block] = to_numpy(to_arrow(flat[block]).cast("string").cast("double"))

    map_in_threads(convert, blocks(cells.size, 1), cells.size)
    return result.reshape(cells.shape)


def wide_columns(cells: Cells) -> list[int]:
    """The columns with an integer that a double may not tell from its neighbours."""
    if cells.dtype.kind not in "iu" or cells.dtype.itemsize < 8 or not cells.size:
        return []
    if int(cells.min()) > -(2**53) and int(cells.max()) < 2**53:
        return []
    sizes = np.abs(np.array([cells.min(axis=0), cells.max(axis=0)], dtype=np.float64))
    return [int(j) for j in np.flatnonzero(sizes.max(axis=0) >= 2**53)]
