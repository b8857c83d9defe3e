"""Parquet files, through pyarrow."""

from dataclasses import replace

import numpy as np

from certron._tables.files import reporting_damage
from certron._tables.frames import frame_grid
from certron._tables.grid import Grid
from certron._tables.limits import check_size, check_unpacked
from certron._tables.reading import Reading


def read_parquet(content: bytes, reading: Reading, max_cells: int) -> Grid:
    import pyarrow.parquet

    with reporting_damage("a readable Parquet file", "write it again"):
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
        groups = [file.metadata.row_group(k) for k in range(file.metadata.num_row_groups)]
        rows = max(file.metadata.num_rows, sum(group.num_rows for group in groups))
        check_size(rows, max(1, file.metadata.num_columns), max_cells)
        size = sum(group.total_byte_size for group in groups)
        check_unpacked(len(content), size, "read it with pandas or Polars and pass the frame")
        grid = frame_grid(file.read(use_threads=False))
    return replace(grid, lines=np.arange(1, grid.numbers.shape[0] + 1), reading=reading)
