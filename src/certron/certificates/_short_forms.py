"""The short forms of long lists, so that the size of a file follows its non-zeros."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, repeat
from operator import is_not
from typing import Any, TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import astuple

from certron._support import InputError, sample_rows
from certron._tables.limits import MAX_COLUMNS
from certron._tables.names import Names, as_range, spelt_out
from certron.certificates._schema import (
    MAX_SHORT_LENGTH,
    MAX_SPELT_OUT,
    SavedNames,
    SavedTexts,
    Short,
)

T = TypeVar("T")

LONGEST_LISTED = 1000  # a list of up to so many items is always written in full
_SAMPLE = 15


def short_form(
    items: tuple[Any, ...], kind: Callable[..., T], to_record: Callable[[Any], Any]
) -> T | None:
    """A long list in its short form, if at least half of its items are the same."""
    if len(items) <= LONGEST_LISTED:
        return None
    sample = [items[k] for k in sample_rows(len(items), _SAMPLE).tolist()]
    usual = max(sample, key=sample.count)
    others = [k for k in compress(count(), map(is_not, items, repeat(usual))) if items[k] != usual]
    if 2 * len(others) > len(items):
        return None
    return kind(len(items), to_record(usual), {str(k): to_record(items[k]) for k in others})


def long_form(short: Short, from_record: Callable[[Any], T]) -> tuple[T, ...]:
    length, usual, others = astuple(short)
    items = [from_record(usual)] * length
    for k, item in others.items():
        items[int(k)] = from_record(item)
    return tuple(items)


def short_lengths(record: object) -> Iterator[int]:
    """How many items each short form in a record stands for."""
    if isinstance(record, Short):
        yield record.length
    elif isinstance(record, Struct):
        for part in astuple(record):
            yield from short_lengths(part)
    elif isinstance(record, tuple) and record and isinstance(record[0], Struct | tuple):
        for part in record:
            yield from short_lengths(part)


def require_short_enough(lengths: Sequence[int], longest: int) -> None:
    """Refuse short forms past the limits, or longer than any list that could be true."""
    for found, limit, words in (
        (max(lengths, default=0), MAX_SHORT_LENGTH, "a short form would stand for"),
        (sum(lengths), MAX_SPELT_OUT, "its short forms stand for"),
    ):
        if found > limit:
            raise InputError(f"{words} {found:,} items, and the limit is {limit:,}")
    if (found := max(lengths, default=0)) > max(longest, LONGEST_LISTED):
        raise InputError(f"a short form stands for {found:,} items, where {longest:,} are needed")


def saved_names(names: Names) -> SavedTexts | SavedNames:
    numbers = as_range(names) if len(names) > LONGEST_LISTED else None
    return spelt_out(names) if numbers is None else SavedNames(len(numbers), numbers.start)


def listed_names(saved: SavedTexts | SavedNames) -> Names:
    if not isinstance(saved, SavedNames):
        return saved
    require_short_enough([saved.length], MAX_SHORT_LENGTH if saved.last is UNSET else MAX_COLUMNS)
    numbers = range(saved.first, saved.first + saved.length)
    return numbers if saved.last is UNSET else (*spelt_out(numbers[:-1]), saved.last)
