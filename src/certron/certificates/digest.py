"""The digest of an exact table, as docs/certificates.md defines it."""

import struct
from functools import partial
from hashlib import sha256

import numpy as np

from certron._support import Indices, Integers, blocks, to_float
from certron._support.arrays import map_in_threads
from certron.data.arrow import to_arrow, to_bytes
from certron.data.matrix import Matrix, is_plain
from certron.data.rows import DenseRows

_CELL = np.dtype([("column", "<u4"), ("bits", "<i8")])
_HEAD = struct.Struct("<Q?I")  # a row's number, its label, and how many of its cells are not 0
_LONG = -1  # the bits of a cell that is no double's shortest decimal


def table_digest(rows: DenseRows) -> str | None:
    """None if the caller has changed its array, so that the table is no longer to be had."""
    if rows.matrix.has_changed():
        return None
    total, (all_bits, texts) = 0, _long_cells(rows.matrix)
    for block in blocks(len(rows), rows.width // 8):
        bits = all_bits[block]
        filled = bits << 1 != 0
        cells = np.empty(bits.shape, _CELL)
        cells["column"], cells["bits"] = np.arange(bits.shape[1]), bits
        packed, start = cells.view("V12")[filled].tobytes(), 0
        counts, labels = filled.sum(axis=1).tolist(), rows.positive[block].tolist()
        for i, (count, label) in enumerate(zip(counts, labels, strict=True)):
            record = _HEAD.pack(block.start + i, label, count) + packed[start : start + 12 * count]
            total += int.from_bytes(sha256(record + texts.get(block.start + i, b"")).digest())
            start += 12 * count
    summary = f"{len(rows)},{rows.matrix.shape[1]},{total % 2**256:064x}"
    return sha256(summary.encode()).hexdigest()


def _long_cells(matrix: Matrix) -> tuple[Integers, dict[int, bytes]]:
    """The bits of each cell, and for each row that has long cells, those as text."""
    bits, texts = matrix.floats.view(np.int64), dict[int, bytes]()
    if not matrix.exact:
        return bits, texts
    bits, columns = bits.copy(), sorted(matrix.exact)
    doubtful = map_in_threads(partial(_doubtful_rows, matrix), columns, bits.size)
    for j, rows in zip(columns, doubtful, strict=True):
        for i, value in zip(rows.tolist(), matrix.select([j]).take(rows).column(0), strict=True):
            if is_plain(value):
                bits[i, j] = np.float64(to_float(value)).view(np.int64)
            else:
                bits[i, j], texts[i] = _LONG, texts.get(i, b"") + f"{value},".encode()
    return bits, texts


def _doubtful_rows(matrix: Matrix, j: int) -> Indices:
    """Text of 17 digits is nearly always its double's shortest decimal. The rows not seen to be."""
    cells = np.asarray(matrix.exact[j])
    if cells.dtype.kind != "S":
        return np.arange(len(cells))
    shortest = to_bytes(to_arrow(matrix.floats[:, j]).cast("string"))
    others = np.flatnonzero(cells != shortest)
    return others.compress(np.strings.add(shortest[others], b".0") != cells[others])
