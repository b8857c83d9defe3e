"""Names for kinds of array, and ways to go through a table's rows."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Signs: TypeAlias = NDArray[np.int8]
Integers: TypeAlias = NDArray[Any]  # int64, or Python's own where that is too short

BLOCK_CELLS = 1 << 16  # whole-table work goes through blocks that fit the processor's cache


def blocks(rows: int, columns: int) -> list[slice]:
    """Slices that cover `rows` rows, each of about BLOCK_CELLS cells."""
    step = max(1, BLOCK_CELLS // max(1, columns))
    return [slice(start, min(rows, start + step)) for start in range(0, rows, step)]


def sample_rows(total: int, count: int) -> Indices:
    """About `count` of `total` rows, scattered so that neither order nor a period misleads."""
    if total <= count:
        return np.arange(total)
    return np.unique((np.arange(count) * 0.6180339887498949 % 1 * total).astype(np.intp))


def largest_integer(integers: Integers) -> int:
    """The greatest size of any, and at least 1."""
    return max(int(integers.max(initial=1)), -int(integers.min(initial=0)))


def as_integers(values: object) -> Integers:
    """A table of whole numbers, as int64 if all fit."""
    try:
        return np.array(values, np.int64, ndmin=2)
    except OverflowError:
        return np.array(values, object, ndmin=2)


def as_sparse(cells: NDArray[Any]) -> Any:
    """SciPy's copy of a table A, if that repays loading SciPy when AᵀA is wanted. Else None."""
    if cells.size * cells.shape[1] < 5e8 or np.count_nonzero(cells[::16]) * 400 > cells.size:
        return None
    from scipy.sparse import csr_array

    filled = np.nonzero(cells != 0)
    return csr_array((cells[filled], filled), cells.shape)


def map_in_threads(work: Callable[[Any], T], items: Sequence[object], cells: int) -> list[T]:
    """Share work on so many cells among the cores, if that pays. It should release the GIL."""
    if cells < 4 * BLOCK_CELLS:
        return list(map(work, items))
    from multiprocessing.pool import ThreadPool  # an executor refuses once the main thread ends

    with ThreadPool() as pool:
        return pool.map(work, items)
