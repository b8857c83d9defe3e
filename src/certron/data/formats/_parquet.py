"""Parquet files, through pyarrow."""

from dataclasses import replace

import numpy as np

from certron._support import InputError
from certron._support.text import show
from certron.data._limits import check_size, check_unpacked
from certron.data._table import Table
from certron.data.frames import frame_table
from certron.data.reading import Reading
from certron.verified.errors import CertronError, MissingExtraError


def read_parquet(content: bytes, reading: Reading, max_cells: int) -> Table:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise MissingExtraError.needs("reading Parquet", "formats") from None
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content))
        groups = [file.metadata.row_group(k) for k in range(file.metadata.num_row_groups)]
        rows = max(file.metadata.num_rows, sum(group.num_rows for group in groups))
        check_size(rows, max(1, file.metadata.num_columns), max_cells)
        size = sum(group.total_byte_size for group in groups)
        check_unpacked(len(content), size, "read it with pandas or Polars and pass the frame")
        table = frame_table(file.read(use_threads=False))
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    except (CertronError, MemoryError):
        raise
    except Exception as error:  # damage shows as Arrow's errors, OSError, UnicodeError and more
        raise InputError(
            f"this is not a readable Parquet file ({show(str(error))}): write it again"
        ) from None
    # pandas stores its index last, where it would pass for the label. A CSV has it first.
    table = table.select(sorted(range(len(table.names)), key=lambda j: table.names[j] not in index))
    lines = np.arange(1, len(table) + 1)
    return replace(table, lines=lines, reading=replace(reading, decimal=reading.decimal or "."))
