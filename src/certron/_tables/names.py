"""The names of columns. A range of numbers stands for x1, x2, ..., which can be millions."""

from collections.abc import Sequence
from typing import TypeAlias

from certron._support.text import single_spaced

Names: TypeAlias = tuple[str, ...] | range


def by_number(width: int) -> range:
    """The names of so many columns that came with none."""
    return range(1, width + 1)


def name_at(names: Names, j: int) -> str:
    return name if isinstance(name := names[j], str) else f"x{name}"


def spelt_out(names: Names) -> tuple[str, ...]:
    return tuple([f"x{k}" for k in names]) if isinstance(names, range) else names


def as_range(names: Names) -> range | None:
    """The same names as a range, if they count up from x0 or x1."""
    if isinstance(names, range):
        return names
    first = 0 if names[:1] == ("x0",) else 1
    numbers = range(first, first + len(names))
    return numbers if all(map(str.__eq__, names, map("x{}".format, numbers))) else None


def unique_names(header: Sequence[str], *, tidy: bool = True) -> tuple[str, ...]:
    """A name for every column. Blanks and repeats get the names that pandas gives them."""
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for j, cell in enumerate(header):
        name = stem = (single_spaced(cell) if tidy else cell) or f"Unnamed: {j}"
        while name in names:
            repeats[stem] = repeats.get(stem, 0) + 1
            name = f"{stem}.{repeats[stem]}"
        names[name] = None
    return tuple(names)
