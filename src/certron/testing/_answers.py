"""Whatever somebody's function returned, read as the exact value that the lemmas speak of."""

from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from numbers import Rational

from certron._support import InputError, mpq
from certron.verified import Example, Run, TrainingSet, Vector, Votes
from certron.verified.number import excerpt, rational


class WrongShape(Exception):
    """An answer cannot be read. The message says what was expected instead."""


class Reader:
    """Reads answers about a problem whose weights have `width` entries."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.met_floats = False

    def number(self, value: object) -> mpq:
        try:
            exact = rational(value)
        except InputError:
            raise WrongShape(f"{excerpt(repr(value))} is not a finite number") from None
        self.met_floats |= not isinstance(value, Rational | Decimal | str)
        return exact

    def count(self, value: object) -> int:
        exact = self.number(value)
        if exact.denominator != 1:
            raise WrongShape(f"{excerpt(str(exact))} is not a whole number")
        return int(exact)

    def three_counts(self, value: object) -> tuple[int, int, int]:
        A, B, C = _items(value, "three whole numbers A, B, C", 3)
        return self.count(A), self.count(B), self.count(C)

    def weights(self, value: object) -> Vector | None:
        return None if value is None else self._weights(value)

    def examples(self, value: object) -> TrainingSet:
        return tuple(map(self._example, _items(value, "a list of examples (x, label)")))

    def run(self, value: object) -> Run | None:
        if value is None:
            return None
        mistakes, weights = _items(value, "None or a pair (mistakes, weights)", 2)
        return self.examples(mistakes), self._weights(weights)

    def votes(self, value: object) -> Votes | None:
        if value is None:
            return None
        mistakes, votes = _items(value, "None or a pair (mistakes, votes)", 2)
        return self.examples(mistakes), tuple(map(self.count, _items(votes, "a list of votes")))

    def _weights(self, value: object) -> Vector:
        expected = f"a vector of length {self.width}, the bias first (None means out of fuel)"
        return tuple(map(self.number, _items(value, expected, self.width)))

    def _example(self, value: object) -> Example:
        x, label = _items(value, "an example (x, label) as it stands in T", 2)
        expected = f"features of length {self.width - 1}, without the leading 1"
        return tuple(map(self.number, _items(x, expected, self.width - 1))), self.number(label) > 0


def _items(value: object, expected: str, length: int | None = None) -> list[object]:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set):
        items = list(value)
        if length in (None, len(items)):
            return items
    raise WrongShape(f"expected {expected}, and found {excerpt(repr(value))}")
