"""The digest of an exact table, as docs/certificates.md defines it."""

import struct
from hashlib import sha256

import numpy as np

from certron._support import Bools, Floats, Integers, blocks
from certron._support.rationals import to_float
from certron.data._cells import Cells, is_plain
from certron.data.decimals import PLACES, shortest_digits
from certron.data.matrix import DIGITS, Matrix
from certron.data.rows import DenseRows

_CELL = np.dtype([("column", "<u4"), ("bits", "<i8")])
_HEAD = struct.Struct("<Q?I")  # a row's number, its label, and how many of its cells are not 0
_LONG = -1  # the bits of a cell that is no double's shortest decimal


def table_digest(rows: DenseRows) -> str | None:
    """None if the caller has changed its array, so that the table is no longer to be had."""
    if rows.matrix.has_changed():
        return None
    total = 0
    for block in blocks(len(rows), rows.width // 8):
        bits, texts = _cells(rows.matrix.take(block))
        filled = bits << 1 != 0
        cells = np.empty(bits.shape, _CELL)
        cells["column"], cells["bits"] = np.arange(bits.shape[1]), bits
        packed, start = cells.view("V12")[filled].tobytes(), 0
        counts, labels = filled.sum(axis=1).tolist(), rows.positive[block].tolist()
        for i, (count, label) in enumerate(zip(counts, labels, strict=True)):
            record = _HEAD.pack(block.start + i, label, count) + packed[start : start + 12 * count]
            total += int.from_bytes(sha256(record + texts.get(i, b"")).digest())
            start += 12 * count
    summary = f"{len(rows)},{rows.matrix.shape[1]},{total % 2**256:064x}"
    return sha256(summary.encode()).hexdigest()


def _cells(matrix: Matrix) -> tuple[Integers, dict[int, bytes]]:
    """The bits of each cell, and for each row that has long cells, those as text."""
    bits, texts = matrix.floats.view(np.int64).copy(), dict[int, bytes]()
    for j in sorted(matrix.exact):
        unsure = np.flatnonzero(~_seen_to_be_plain(matrix.floats[:, j], matrix.exact[j]))
        for i, value in zip(
            unsure.tolist(), matrix.select([j]).take(unsure).column(0), strict=True
        ):
            if is_plain(value):
                bits[i, j] = np.float64(to_float(value)).view(np.int64)
            else:
                bits[i, j], texts[i] = _LONG, texts.get(i, b"") + f"{value},".encode()
    return bits, texts


def _seen_to_be_plain(doubles: Floats, cells: Cells) -> Bools:
    """Text of 17 digits is nearly always its double's shortest decimal. See that in bulk."""
    if cells.dtype != DIGITS:
        return np.zeros(len(cells), np.bool_)
    bits, given = doubles.view(np.int64), np.abs(cells["integer"])
    e = 1075 - (bits >> 52 & 2047)
    usual = (e >= 0) & (e < len(PLACES))
    e, sizes = np.where(usual, e, 52), np.where(usual, np.abs(doubles), 1)
    digits, more = shortest_digits(sizes, e, bits & (2**52 - 1) == 0), PLACES[e] - cells["places"]
    same = digits * 10 ** np.clip(-more, 0, 18) == given * 10 ** np.clip(more, 0, 18)
    return np.asarray((given == 0) | (usual & (digits > 0) & same))
