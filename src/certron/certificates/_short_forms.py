"""The short forms of long lists, so that the size of a file follows its non-zeros."""

from collections.abc import Callable, Sequence
from itertools import compress, count, repeat
from operator import is_not
from typing import Any, TypeVar, cast

from msgspec import UNSET, Struct
from msgspec.structs import astuple

from certron._support import InputError, sample_rows
from certron.certificates._schema import (
    MAX_SHORT_LENGTH,
    MAX_SPELT_OUT,
    SavedNames,
    SavedTexts,
    Short,
)
from certron.data.names import as_numbered, numbered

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


def long_form_length(record: object) -> int:
    """How many items the short forms in a record stand for."""
    if isinstance(record, Short | SavedNames):
        if record.length > MAX_SHORT_LENGTH:
            raise InputError(
                f"a short form would stand for {record.length:,} items, and the limit is "
                f"{MAX_SHORT_LENGTH:,}"
            )
        return record.length
    if isinstance(record, Struct):
        return sum(map(long_form_length, astuple(record)))
    is_nested = isinstance(record, tuple) and record and isinstance(record[0], Struct | tuple)
    return sum(map(long_form_length, cast("tuple[object, ...]", record))) if is_nested else 0


def refuse_too_long(record: object) -> None:
    if (length := long_form_length(record)) > MAX_SPELT_OUT:
        raise InputError(
            f"its short forms stand for {length:,} items, and the limit is {MAX_SPELT_OUT:,}"
        )


def saved_names(names: Sequence[str]) -> SavedTexts | SavedNames:
    if len(names) <= LONGEST_LISTED or not (found := as_numbered(names)) or len(found.rest) > 1:
        return tuple(names)
    return SavedNames(len(found), found.numbers.start, *found.rest)


def listed_names(saved: SavedTexts | SavedNames) -> Sequence[str]:
    if not isinstance(saved, SavedNames):
        return saved
    rest = () if saved.last is UNSET else (saved.last,)
    return numbered(range(saved.first, saved.first + saved.length - len(rest)), *rest)
