"""How much is read. What is too large is refused before anything is allocated for it."""

from certron._support import InputError, option, plural

MAX_CELLS = 500_000_000
MAX_COLUMNS = 1_000_000  # a column costs a name and a weight, however few rows there are
SAMPLE_ROWS = 200  # that decide a table's layout

# Compressed input may unpack to FREE_BYTES, and beyond that to MAX_RATIO times its own size.
FREE_BYTES = 32 << 20
MAX_RATIO = 100


def check_size(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    if rows * columns > max_cells:
        raise InputError(
            f"a dense table of {plural(rows, 'row')} and {plural(columns, 'column')} is over the "
            f"limit of {max_cells:,} cells: use less data, or load it with a higher "
            f"{option('max_cells')}"
        )
    max_columns = MAX_COLUMNS * max(1, max_cells // MAX_CELLS)
    if columns > max_columns:
        raise InputError(
            f"{columns:,} columns are over the limit of {max_columns:,}: use fewer features, "
            f"or load them with a higher {option('max_cells')}"
        )


def check_unpacked(packed: int, unpacked: int, remedy: str) -> None:
    if unpacked > FREE_BYTES + MAX_RATIO * packed:
        raise InputError(
            f"the file unpacks to over {MAX_RATIO} times its size, which is past the limit for "
            f"compressed input: if you trust it, {remedy}"
        )
