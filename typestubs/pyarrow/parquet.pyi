from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pyarrow import BufferReader, Table

class RowGroupMetaData:
    num_rows: int
    total_byte_size: int

class FileMetaData:
    num_rows: int
    num_columns: int
    num_row_groups: int
    def row_group(self, i: int) -> RowGroupMetaData: ...

class ParquetFile:
    metadata: FileMetaData
    schema_arrow: Any
    def __init__(self, source: BufferReader | Path, **options: object) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *error: object) -> None: ...
    def iter_batches(
        self, batch_size: int, row_groups: list[int], columns: list[str], *, use_threads: bool
    ) -> Iterator[Any]: ...
    def read(self, *, use_threads: bool = ...) -> Table: ...
