"""Rows that are counted, of which only the first are listed."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

from certron._support import Indices, InputError, listing

MOST_LISTED = 1000


class Tally(NamedTuple):
    total: int = 0
    first: tuple[int, ...] = ()

    @classmethod
    def of(cls, rows: Indices) -> "Tally":
        """Of rows that increase."""
        return cls(len(rows), tuple(rows[:MOST_LISTED].tolist()))

    def shifted(self, by: int) -> "Tally":
        return Tally(self.total, tuple(i + by for i in self.first))

    def followed_by(self, later: "Tally") -> "Tally":
        return Tally(self.total + later.total, (self.first + later.first)[:MOST_LISTED])

    def rows(self) -> tuple[int, ...]:
        """For a result's field: a tuple if it can list them all, and else what stands for one."""
        if self.total == len(self.first):
            return self.first
        return cast(tuple[int, ...], FirstRows(self.total, self.first))


class FirstRows(Sequence[int]):
    """Too many rows to list. `len` counts them all, and `first` has the first thousand."""

    def __init__(self, total: int, first: tuple[int, ...]) -> None:
        self.total, self.first = total, first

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
