"""The digest of an exact table, as docs/certificates.md defines it."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import repeat
from operator import add
from typing import NamedTuple

import numpy as np

from certron._support import Bools, Indices, Integers, blocks, to_float
from certron._support.arrays import map_in_threads
from certron._support.csr import entry_rows, row_blocks
from certron._tables.matrix import DenseMatrix, Matrix, is_plain
from certron._tables.sparse_matrix import SparseMatrix

_CELL = np.dtype([("column", "<u4"), ("bits", "<i8")])
_HEAD = np.dtype([("row", "<u8"), ("label", "?"), ("count", "<u4")])  # of cells that are not 0
_LONG = -1  # the bits of a cell that is no double's shortest decimal

# Some rows, how many cells each has that are not 0, those cells, and by row the long ones as text.
_PackedRows = tuple[slice, Indices, bytes, dict[int, bytes]]


class RowHashes(NamedTuple):
    """The sums of the hashes of some rows. Those of a table's parts add up to its own."""

    rows: int
    widths: tuple[int, ...]  # of the features, and of what else the family reads, if anything
    sums: tuple[int, ...]

    @classmethod
    def of(cls, features: Matrix, outcomes: Bools | Sequence[Indices], first: int) -> "RowHashes":
        """`outcomes` is whether each label is +1, or else the columns that the family reads."""
        tables, positive = [features], np.ones(features.shape[0], np.bool_)
        if isinstance(outcomes, np.ndarray):
            positive = outcomes
        else:
            tables.append(DenseMatrix(np.column_stack(outcomes).astype(np.float64)))
        sums = tuple(_sum_of_row_hashes(table, positive, first) for table in tables)
        return cls(len(positive), tuple(table.shape[1] for table in tables), sums)

    def followed_by(self, later: "RowHashes") -> "RowHashes":
        return RowHashes(self.rows + later.rows, self.widths, (*map(add, self.sums, later.sums),))

    def digest(self) -> str:
        pairs = zip(self.widths, self.sums, strict=True)
        each = [_hash(f"{self.rows},{width},{total % 2**256:064x}") for width, total in pairs]
        return each[0] if len(each) == 1 else _hash(",".join(each))


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _sum_of_row_hashes(matrix: Matrix, positive: Bools, first: int) -> int:
    """The sum for rows that are numbered from `first`."""
    parts = _sparse(matrix) if isinstance(matrix, SparseMatrix) else _dense(matrix.dense())
    total = 0
    for block, counts, packed, texts in parts:
        heads = np.empty(len(counts), _HEAD)
        heads["row"] = np.arange(first + block.start, first + block.stop)
        heads["label"], heads["count"] = positive[block], counts
        ends = (_CELL.itemsize * np.cumsum(counts)).tolist()
        cells = map(packed.__getitem__, map(slice, [0, *ends], ends))
        records = map(add, heads.view(f"V{_HEAD.itemsize}").tolist(), cells)
        if texts:
            records = map(add, records, map(texts.get, range(block.start, block.stop), repeat(b"")))
        hashes = b"".join([sha256(record).digest() for record in records])
        words = np.frombuffer(hashes, ">u4").reshape(-1, 8).sum(axis=0, dtype=np.uint64)
        total += sum(word << 32 * k for k, word in enumerate(words[::-1].tolist()))
    return total


def _sparse(matrix: SparseMatrix) -> Iterator[_PackedRows]:
    for block in row_blocks(matrix.csr):
        part, texts = matrix.take(block), dict[int, bytes]()
        cells, rows = np.empty(len(part.stored), _CELL), entry_rows(part.csr) + block.start
        cells["column"], cells["bits"] = part.csr.indices, part.stored.view(np.int64)
        for k, value in part.long_cells().items():
            i = int(rows[k])
            cells["bits"][k], texts[i] = _LONG, texts.get(i, b"") + f"{value},".encode()
        yield block, np.diff(part.csr.indptr), cells.tobytes(), texts


def _dense(matrix: DenseMatrix) -> Iterator[_PackedRows]:
    all_bits, texts = _long_cells(matrix)
    for block in blocks(matrix.shape[0], matrix.shape[1] // 8):
        bits = all_bits[block]
        filled = bits << 1 != 0
        cells = np.empty(bits.shape, _CELL)
        cells["column"], cells["bits"] = np.arange(bits.shape[1]), bits
        packed = (cells if filled.all() else cells.view("V12")[filled]).tobytes()
        yield block, filled.sum(axis=1), packed, texts


def _long_cells(matrix: DenseMatrix) -> tuple[Integers, dict[int, bytes]]:
    """The bits of each cell, and for each row that has long cells, those as text."""
    bits, texts = matrix.floats.view(np.int64), dict[int, bytes]()
    if not matrix.exact:
        return bits, texts
    bits, columns = bits.copy(), sorted(matrix.exact)
    doubtful = map_in_threads(matrix.doubtful_rows, columns, bits.size)
    for j, rows in zip(columns, doubtful, strict=True):
        for i, value in zip(rows.tolist(), matrix.select([j]).take(rows).column(0), strict=True):
            if is_plain(value):
                bits[i, j] = np.float64(to_float(value)).view(np.int64)
            else:
                bits[i, j], texts[i] = _LONG, texts.get(i, b"") + f"{value},".encode()
    return bits, texts
