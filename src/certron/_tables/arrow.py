"""Between NumPy and Arrow, by way of the buffers: Arrow's own converters import pandas."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from certron._support import Indices

_NARROW = 40  # longer cells are not padded to one width


def to_numpy(numbers: pa.ChunkedArray, out: NDArray[Any] | None = None) -> NDArray[Any]:
    return np.concatenate([*map(np.from_dlpack, numbers.chunks)] or [np.empty(0)], out=out)


def to_arrow(cells: NDArray[Any]) -> pa.ChunkedArray:
    kind = pa.from_numpy_dtype(cells.dtype)
    buffer = pa.py_buffer(np.ascontiguousarray(cells).view(np.uint8))
    return pa.chunked_array([pa.Array.from_buffers(kind, len(cells), [None, buffer])])


def to_bytes(texts: pa.ChunkedArray) -> NDArray[Any]:
    if (width := longest(texts)) > _NARROW:
        return np.array(texts.cast("binary").to_pylist(), dtype=object)
    chunks = pc.ascii_rpad(texts, width, "\0").chunks
    parts = [np.frombuffer(chunk.buffers()[2], f"S{width}", len(chunk)) for chunk in chunks]
    return np.concatenate(parts or [np.empty(0, "S1")])


def decimal_digits(doubles: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """(N, k) such that N / 10**k is each finite double's shortest decimal. A k may be negative."""
    texts = to_arrow(doubles.ravel()).cast("string")
    parts = pc.split_pattern(pc.replace_substring(texts, "+", ""), "e")
    plain, has_power = pc.list_element(parts, 0), to_numpy(pc.list_value_length(parts)) > 1
    digits = to_numpy(pc.replace_substring(plain, ".", "").cast("int64"))
    point = to_numpy(pc.find_substring(plain, "."))
    places = np.where(point < 0, 0, to_numpy(pc.binary_length(plain)) - point - 1)
    powers = pc.list_element(parts.take(to_arrow(np.flatnonzero(has_power))), 1)
    places[has_power] -= to_numpy(powers.cast("int32")).astype(np.int32)
    return digits.reshape(doubles.shape), places.reshape(doubles.shape)


def longest(texts: pa.ChunkedArray) -> int:
    return pc.max(pc.binary_length(texts)).as_py() or 1


@dataclass(frozen=True, eq=False)
class TextCells:
    """Stands for `to_bytes(texts)[rows]`. Few long cells are ever read, so none is copied."""

    texts: pa.ChunkedArray
    rows: Indices

    def __getitem__(self, rows: Any) -> Any:
        chosen = self.rows[rows]
        return TextCells(self.texts, chosen) if chosen.ndim else self.texts[chosen].as_py()

    def __array__(self, *_: object, **__: object) -> NDArray[Any]:
        return to_bytes(self.texts)[self.rows]

    def __reduce__(self) -> tuple[Any, ...]:
        return np.asarray, (np.asarray(self),)
