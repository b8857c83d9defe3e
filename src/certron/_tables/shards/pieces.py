"""A large table as pieces, each of which a worker can read without the others."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from certron._support import InputError, some
from certron._tables.files import blaming
from certron._tables.names import spelt_out
from certron._tables.shards.passes import Piece, run_pass
from certron._tables.table import Table

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Shards:
    """A `Source` whose parts are the blocks of its pieces."""

    pieces: Sequence[Piece]
    head: Table  # it has no rows
    changes: tuple[Callable[[Table], Table], ...]
    diagnosing: Callable[[], AbstractContextManager[None]] = nullcontext  # what Dask raises
    passes: list[str] = field(default_factory=list)  # what each pass so far was doing

    @classmethod
    def of(cls, pieces: Sequence[Piece], head: Table, home: str) -> "Shards":
        """Every part is to have the columns of `head`, which is how `home` has them."""
        in_order = partial(_in_order, spelt_out(head.names), home)
        return cls(pieces, replace(head, part=(0, 0)), (in_order,))

    def map(self, change: Callable[[Table], Table]) -> "Shards":
        return replace(self, head=change(self.head), changes=(*self.changes, change))

    def fold(self, work: Callable[[Table], T], merge: Callable[[T, T], T], doing: str) -> T:
        self.passes.append(doing)
        names, present = [piece.name for piece in self.pieces], partial(_merge_present, merge)
        visit = partial(_visit, names, self.changes, work, present)
        with self.diagnosing():
            found: T | None = run_pass(
                self.pieces, visit, present, f"pass {len(self.passes)}: {doing}"
            )
        if found is None:
            raise InputError("there are no rows: give a table with one row for each example")
        return found


def _visit(
    names: Sequence[str],
    changes: Sequence[Callable[[Table], Table]],
    work: Callable[[Table], T],
    merge: Callable[[T | None, T | None], T | None],
    k: int,
    blocks: Iterator[Table],
) -> T | None:
    """The merged answers for the blocks of piece k, or None if it has no rows."""
    answer = None
    for b, block in enumerate(blocks):
        table = replace(block, part=(k, b))
        with blaming(names[k]):
            for change in changes:
                table = change(table)
            answer = merge(answer, work(table))
    return answer


def _merge_present(merge: Callable[[T, T], T], a: T | None, b: T | None) -> T | None:
    return b if a is None else a if b is None else merge(a, b)


def _in_order(names: tuple[str, ...], home: str, table: Table) -> Table:
    if (own := spelt_out(table.names)) == names:
        return table
    lacking, extra = [n for n in names if n not in own], [n for n in own if n not in names]
    if faults := [f"lacks {some(lacking)}"] * bool(lacking) + [f"has {some(extra)}"] * bool(extra):
        raise InputError(f"it {' and '.join(faults)}, unlike {home}: give all the same columns")
    return table.select(list(map(own.index, names)))
