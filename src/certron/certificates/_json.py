"""Strict JSON: each value is asked for by type, and a mismatch names its place."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NoReturn, TypeVar

from certron.verified.errors import InputError
from certron.verified.gmp import mpq
from certron.verified.number import excerpt

T = TypeVar("T")

MAX_DIGITS = 1_000_000
MAX_COUNT = 2**53  # larger JSON numbers do not survive other languages' parsers

_RATIONAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:/[1-9][0-9]*)?")
_INDEX = re.compile(r"0|[1-9][0-9]{0,14}")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_json(text: str | bytes) -> "Node":
    try:
        return Node(json.loads(text, object_pairs_hook=_unique), "")
    except InputError:
        raise
    except RecursionError:
        raise InputError("the JSON is nested deeper than the format needs") from None
    except ValueError as error:
        raise InputError(f"it is not JSON ({excerpt(str(error), 100)})") from None


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"the key {excerpt(key)!r} occurs twice in one object")
        found[key] = value
    return found


@dataclass(frozen=True, slots=True)
class Node:
    """A JSON value and the path to it."""

    value: object
    path: str

    def refuse(self, expected: str) -> NoReturn:
        kinds: dict[type, str] = {list: "a list", dict: "an object"}
        found = kinds.get(type(self.value)) or excerpt(json.dumps(self.value, default=repr))
        raise InputError(f"{self.path or 'the top level'} is {found}, expected {expected}")

    def members(self) -> dict[str, "Node"]:
        if not isinstance(self.value, dict):
            self.refuse("an object")
        prefix = f"{self.path}." if self.path else ""
        keys = (Node(key, f"a key of {self.path or 'the top level'}").text() for key in self.value)
        return {key: Node(self.value[key], prefix + excerpt(key)) for key in keys}

    def record(self, *required: str, optional: Collection[str] = ()) -> dict[str, "Node"]:
        members = self.members()
        for key in required:
            if key not in members:
                self.refuse(f"one with the field {key!r}")
        for key in members:
            if key not in required and key not in optional:
                self.refuse(f"one without the unknown field {excerpt(key)!r}")
        return members

    def tag(self, key: str, choices: Collection[str]) -> str:
        """The field that says what kind of object this is."""
        return self.record(key, optional=self.members())[key].choice(choices)

    def each(self, read: Callable[["Node"], T]) -> tuple[T, ...]:
        if not isinstance(self.value, list):
            self.refuse("a list")
        return tuple(read(Node(item, f"{self.path}[{i}]")) for i, item in enumerate(self.value))

    def by_index(self, read: Callable[["Node"], T]) -> Mapping[int, T]:
        members = self.members()
        for key in members:
            if not _INDEX.fullmatch(key):
                self.refuse(f"one whose keys are indices, unlike {excerpt(key)!r}")
        return {int(key): read(node) for key, node in members.items()}

    def text(self) -> str:
        if not isinstance(self.value, str) or _SURROGATE.search(self.value):
            self.refuse("text")
        return self.value

    def choice(self, choices: Collection[str]) -> str:
        if not isinstance(self.value, str) or self.value not in choices:
            self.refuse(" or ".join(map(json.dumps, choices)))
        return self.value

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self.refuse("true or false")
        return self.value

    def count(self) -> int:
        if type(self.value) is not int or not 0 <= self.value < MAX_COUNT:
            self.refuse("a whole number from 0 to 2**53 - 1")
        return self.value

    def counts(self) -> tuple[int, ...]:
        """`each(Node.count)`, made quick for lists of millions."""
        items = self.value
        if (
            isinstance(items, list)
            and set(map(type, items)) == {int}
            and min(items) >= 0
            and max(items) < MAX_COUNT
        ):
            return tuple(items)
        return self.each(Node.count)

    def scalar(self) -> str | int:
        """Text, a truth value or a whole number."""
        if isinstance(self.value, int) and abs(self.value) < MAX_COUNT:
            return self.value
        return self.text()

    def rational(self) -> mpq:
        if isinstance(self.value, str) and len(self.value) > MAX_DIGITS:
            self.refuse(f"a number of at most {MAX_DIGITS:,} digits")
        if not isinstance(self.value, str) or not _RATIONAL.fullmatch(self.value):
            self.refuse('an integer or a fraction in quotes, such as "-13/10"')
        return mpq(self.value)
