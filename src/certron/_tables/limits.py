"""How much is read. What is too large is refused before anything is allocated for it."""

from certron._support import InputError, option, plural

MAX_CELLS = 500_000_000
MAX_COLUMNS = 1_000_000  # a column costs a name and a weight, however few rows there are
MAX_SPARSE_COLUMNS = 20_000_000  # an empty one costs only its place in a tuple of weights
SAMPLE_ROWS = 200  # that decide a table's layout

# A table is stored sparse if it has more cells than this, and at most one in so many is not 0.
SMALL_CELLS = 50_000
CELLS_PER_ENTRY = 10

# Compressed input may unpack to FREE_BYTES, and beyond that to MAX_RATIO times its own size.
FREE_BYTES = 32 << 20
MAX_RATIO = 100


def stays_sparse(rows: int, columns: int, entries: int, max_cells: int = MAX_CELLS) -> bool:
    """Whether to store only the entries. Either way, the table is within the limits."""
    cells = rows * columns
    worth_it = cells > SMALL_CELLS and CELLS_PER_ENTRY * entries <= cells
    if not (worth_it or (entries <= max_cells < cells and cells > SMALL_CELLS)):
        check_size(rows, columns, max_cells)
        return False
    if max(entries, rows) > max_cells:
        raise InputError(
            f"a sparse table of {plural(rows, 'row')} and {plural(entries, 'non-zero')} is over "
            f"the limit of {max_cells:,} of either: use less data, or load it with a higher "
            f"{option('max_cells')}"
        )
    if columns > MAX_SPARSE_COLUMNS:
        raise InputError(
            f"{columns:,} columns are over the limit of {MAX_SPARSE_COLUMNS:,} for a sparse "
            "table: number the features without gaps, or hash them to fewer"
        )
    return True


def check_size(
    rows: int, columns: int, max_cells: int = MAX_CELLS, *, of_sparse: bool = False
) -> None:
    max_columns = MAX_COLUMNS * max(1, max_cells // MAX_CELLS)
    if of_sparse and (rows * columns > max_cells or columns > max_columns):
        raise InputError(
            f"this needs a dense table, and {plural(rows, 'row')} of {plural(columns, 'column')} "
            f"are over the limit of {max_cells:,} cells and {max_columns:,} columns: use less "
            "data. Only separate, certify, check, predict, evaluate, and the plain and averaged "
            "perceptrons keep a table sparse"
        )
    if rows * columns > max_cells:
        raise InputError(
            f"a dense table of {plural(rows, 'row')} and {plural(columns, 'column')} is over the "
            f"limit of {max_cells:,} cells: use less data, or load it with a higher "
            f"{option('max_cells')}"
        )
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
