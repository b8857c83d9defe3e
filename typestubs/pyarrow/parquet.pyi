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
    def __init__(self, source: BufferReader) -> None: ...
    def read(self, *, use_threads: bool = ...) -> Table: ...
