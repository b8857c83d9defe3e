"""Rows that are counted, of which only the first may be listed."""

from collections.abc import Iterator, Sequence
from typing import Any

from certron._support import Indices, InputError, listing, public

MOST_LISTED = 1000


@public("certron.data")
class FirstRows(Sequence[int]):
    """Rows of a table in shards. `len` counts them all, and `first` has the first thousand."""

    def __init__(self, total: int = 0, first: tuple[int, ...] = ()) -> None:
        self.total, self.first = total, first

    @classmethod
    def of(cls, rows: Indices, *, in_shards: bool) -> "FirstRows":
        """These rows, which increase. Those of a table in memory are all listed."""
        return cls(len(rows), tuple((rows[:MOST_LISTED] if in_shards else rows).tolist()))

    def shifted(self, by: int) -> "FirstRows":
        return FirstRows(self.total, tuple(i + by for i in self.first))

    def followed_by(self, later: "FirstRows") -> "FirstRows":
        return FirstRows(self.total + later.total, (self.first + later.first)[:MOST_LISTED])

    def plain(self) -> Sequence[int]:
        """A tuple, if all are listed."""
        return self.first if self.total == len(self.first) else self

    def __len__(self) -> int:
        return self.total

    def __getitem__(self, place: Any) -> Any:
        places = range(self.total)[place]
        if isinstance(places, int):
            return self[places : places + 1][0]
        if places and max(places[0], places[-1]) >= len(self.first):
            raise InputError(
                f"only the first {len(self.first):,} of these {self.total:,} rows are listed, in "
                ".first: score the table with the result's weights to find the others"
            )
        return tuple(self.first[k] for k in places)

    def __iter__(self) -> Iterator[int]:
        return map(self.__getitem__, range(self.total))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FirstRows) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.total, self.first))

    def __repr__(self) -> str:
        return f"({listing(map(str, self.first), self.total)})"
