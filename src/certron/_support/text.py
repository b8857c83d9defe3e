"""Pieces of error messages and notes."""

from collections.abc import Iterable, Sequence
from itertools import islice
from unicodedata import normalize

from certron.verified.boundary.number import excerpt


def option(name: str, value: object = ...) -> str:
    """An option as the command line spells it, and as Python does.

    >>> option("drop_missing", True), option("drop", ["id"])
    ('--drop-missing (drop_missing=True)', "--drop id (drop=['id'])")
    """
    flag = name.replace("_", "-")
    if value is ...:
        return f"--{flag} ({name}=)"
    if isinstance(value, bool):
        return f"--{'' if value else 'no-'}{flag} ({name}={value})"
    word = str(value[0] if isinstance(value, list) else value)
    word = word if word.isidentifier() or word.isdigit() else show(word)
    return f"--{flag} {word} ({name}={excerpt(repr(value))})"


def show(value: object) -> str:
    """A user's name or cell on one short line, with control characters escaped."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return repr(excerpt(str(value))) if isinstance(value, str) else excerpt(str(value))


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that a name cannot forge or hide a line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def some(values: Sequence[object], limit: int = 8) -> str:
    """The first few values, and how many more there are."""
    more = f" and {len(values) - limit:,} more" if len(values) > limit else ""
    return ", ".join(map(show, values[:limit])) + more


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def either(values: Iterable[str]) -> str:
    *rest, last = values
    return f"{', '.join(rest)} or {last}" if rest else last


def listing(items: Iterable[str], count: int, most: int = 8) -> str:
    """The first few of `count` items, and how many more there are."""
    shown = ", ".join(islice(items, most))
    return shown if count <= most else f"{shown}, ... ({count - most:,} more)"


def hyperplane(intercept: bool) -> str:
    """What a claim about all classifiers ranges over."""
    return "hyperplane" if intercept else "hyperplane through the origin"


def fold(text: str) -> str:
    """`text` without the differences of letter case, spaces and Unicode form."""
    return "".join(normalize("NFKC", text).split()).casefold()
