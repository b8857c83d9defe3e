"""Between NumPy and Arrow, by way of the buffers: Arrow's own converters import pandas."""

from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

T = TypeVar("T")
R = TypeVar("R")


def to_numpy(numbers: pa.ChunkedArray) -> NDArray[Any]:
    return np.concatenate([np.from_dlpack(chunk) for chunk in numbers.chunks] or [np.empty(0)])


def to_arrow(cells: NDArray[Any]) -> pa.ChunkedArray:
    kind = pa.from_numpy_dtype(cells.dtype)
    buffer = pa.py_buffer(np.ascontiguousarray(cells).view(np.uint8))
    return pa.chunked_array([pa.Array.from_buffers(kind, len(cells), [None, buffer])])


def map_in_threads(work: Callable[[T], R], items: Sequence[T], cells: int) -> list[R]:
    """Share Arrow's work on so many cells among the cores, if that pays."""
    if cells < 1 << 18:
        return list(map(work, items))
    with ThreadPool(pa.cpu_count()) as pool:  # an executor refuses work once the main thread ends
        return pool.map(work, items)


def to_bytes(texts: pa.ChunkedArray, width: int) -> NDArray[np.bytes_]:
    """Texts of at most `width` bytes."""
    chunks = pc.ascii_rpad(texts, width, "\0").chunks
    parts = [np.frombuffer(chunk.buffers()[2], f"S{width}", len(chunk)) for chunk in chunks]
    return np.concatenate(parts or [np.empty(0, "S1")])
