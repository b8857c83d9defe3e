"""A large table as pieces, each of which a worker can read without the others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from certron.data.formats.source import blaming
from certron.data.table.columns import are_complete, missing_cells, read_slow_cells
from certron.data.table.table import Table


class Piece(NamedTuple):
    """`read` takes what Dask makes of the `inputs`, and gives the rows in blocks."""

    name: str
    read: Callable[..., Iterator[Table]]
    inputs: tuple[Any, ...] = ()
    first: int = 0  # the number that its first row has in messages


def without_incomplete_rows(piece: Piece, columns: Sequence[str]) -> Piece:
    """Each block then has as `skipped` the places, from 0, of the rows that it has lost."""
    return piece._replace(read=partial(_read_complete, piece.name, piece.read, columns))


def _read_complete(
    name: str, read: Callable[..., Iterator[Table]], columns: Sequence[str], *inputs: Any
) -> Iterator[Table]:
    for table in read(*inputs):
        with blaming(name):
            slow = read_slow_cells(table, table.columns(columns, "drop_missing"))
        kept = are_complete(len(table), missing_cells(slow))
        lost = tuple(np.flatnonzero(~kept).tolist())
        yield replace(table.take(np.flatnonzero(kept)), skipped=lost) if lost else table
