from collections.abc import Mapping, Sequence

from pyarrow import BufferReader, Table

class ReadOptions:
    def __init__(
        self, *, column_names: Sequence[str], block_size: int, use_threads: bool
    ) -> None: ...

class ParseOptions:
    def __init__(self, *, delimiter: str, ignore_empty_lines: bool) -> None: ...

class ConvertOptions:
    def __init__(self, *, column_types: Mapping[str, str], check_utf8: bool) -> None: ...

def read_csv(
    input_file: BufferReader,
    read_options: ReadOptions,
    parse_options: ParseOptions,
    convert_options: ConvertOptions,
) -> Table: ...
