"""The names x1, x2, ... of columns that have only a number, at no cost for each."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from operator import eq
from typing import Any, overload

MOST_LISTED = 100_000  # up to here, names are a plain tuple

_NAME = re.compile(r"x(0|[1-9][0-9]{0,17})")


class Numbered(Sequence[str]):
    """Stands for the tuple of a name for each of `numbers`, followed by the names in `rest`."""

    def __init__(self, numbers: range, rest: tuple[str, ...] = ()) -> None:
        self.numbers, self.rest = numbers, rest

    def __len__(self) -> int:
        return len(self.numbers) + len(self.rest)

    def __iter__(self) -> Iterator[str]:
        return chain(map("x{}".format, self.numbers), self.rest)

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[str]: ...
    def __getitem__(self, place: int | slice) -> str | Sequence[str]:
        found, count = range(len(self))[place], len(self.numbers)
        if isinstance(found, int):
            return f"x{self.numbers[found]}" if found < count else self.rest[found - count]
        if found.step != 1:
            return tuple(map(self.__getitem__, found))
        rest = self.rest[max(0, found.start - count) : max(0, found.stop - count)]
        return numbered(self.numbers[found.start : found.stop], *rest)

    def find(self, name: object) -> int | None:
        if (match := _NAME.fullmatch(str(name))) and int(match[1]) in self.numbers:
            return self.numbers.index(int(match[1]))
        return len(self.numbers) + self.rest.index(name) if name in self.rest else None

    def __contains__(self, name: object) -> bool:
        return self.find(name) is not None

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        if (found := self.find(value)) is None or found not in range(len(self))[start:stop]:
            raise ValueError(f"{value!r} is not among the names")
        return found

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Numbered) and self.numbers == other.numbers:
            return self.rest == other.rest
        if not isinstance(other, Numbered | tuple):
            return NotImplemented
        return len(self) == len(other) and all(map(eq, self, other))

    def __hash__(self) -> int:
        return hash((len(self), self[-1]))  # unlike the tuple's, which would spell out every name

    def repeats(self) -> bool:
        return any(self.index(name) != k for k, name in enumerate(self.rest, len(self.numbers)))

    def __add__(self, other: tuple[str, ...]) -> "Numbered":
        return Numbered(self.numbers, (*self.rest, *other))

    def __radd__(self, other: tuple[str, ...]) -> tuple[str, ...]:
        return (*other, *self)

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (list(self),)  # a pickle names no private class

    def __deepcopy__(self, _: object) -> "Numbered":
        return self

    def __repr__(self) -> str:
        return f"({self[0]!r}, {self[1]!r}, ..., {self[-1]!r})"


def numbered(numbers: range, *rest: str) -> Sequence[str]:
    return Numbered(numbers, rest) if len(numbers) > MOST_LISTED else _listed(numbers) + rest


@lru_cache(maxsize=2)
def _listed(numbers: range) -> tuple[str, ...]:
    return tuple([f"x{k}" for k in numbers])


def pickled_names(names: Sequence[str]) -> object:
    return vars(names) if isinstance(names, Numbered) else names


def unpickled_names(state: Any) -> Sequence[str]:
    return Numbered(**state) if isinstance(state, dict) else tuple(state)


def as_numbered(names: Sequence[str]) -> Numbered | None:
    """The same names, if they count up from x0 or x1, but for the last one at most."""
    if isinstance(names, Numbered):
        return names
    if not names or names[0] not in ("x0", "x1"):
        return None
    first = int(names[0][1])
    count = len(names) - (names[-1] != f"x{first + len(names) - 1}")
    found = Numbered(range(first, first + count), tuple(names[count:]))
    return found if found == tuple(names) else None
