"""One candidate on one case: each answer that the theorems ask for, read once and exactly."""

import time
from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal
from numbers import Rational
from typing import NamedTuple, TypeVar, cast

from certron._support import InputError, excerpt, mpq, rational
from certron.testing._candidate import Candidate, describe_crash
from certron.testing._strategies import Problem
from certron.verified import Example, Run, TrainingSet, Vector, Votes

R = TypeVar("R")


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


class Case(NamedTuple):
    E: int
    problem: Problem


class Call(NamedTuple):
    role: str
    arguments: tuple[object, ...]


class Malformed(Exception):
    """A function gave no answer that a lemma could judge."""


class Trial:
    def __init__(self, candidate: Candidate, case: Case) -> None:
        self.candidate, self.E = candidate, case.E
        self.T, self.w0, self.w_star = case.problem.T, case.problem.w0, case.problem.separator
        self.read = Reader(len(self.w0))
        self.answers: dict[Call, object] = {}
        self.asked: list[Call] = []  # by the theorem that is running, for its report
        self.longest_call = 0.0  # in seconds of processor time
        self.fuels_tried: set[int] = set()  # in the search for enough

    def ask(self, role: str, read: Callable[[object], R], *arguments: object) -> R:
        call = Call(role, arguments)
        if call not in self.asked:
            self.asked.append(call)
        if call not in self.answers:
            began = time.process_time()
            self.answers[call] = self._answer(call, read)
            self.longest_call = max(self.longest_call, time.process_time() - began)
        return cast(R, self.answers[call])

    def perceptron(self, E: int) -> Vector | None:
        return self.ask("perceptron", self.read.weights, E, self.T, self.w0)

    def MCE(self, E: int) -> TrainingSet:
        return self.ask("MCE", self.read.examples, E, self.T, self.w0)

    def perceptron_MCE(self, E: int) -> Run | None:
        """The candidate's own, or else its perceptron's weights beside its MCE's mistakes."""
        if "perceptron_MCE" in self.candidate:
            return self.ask("perceptron_MCE", self.read.run, E, self.T, self.w0)
        weights = self.perceptron(E)
        return None if weights is None else (self.MCE(E), weights)

    def _answer(self, call: Call, read: Callable[[object], R]) -> R:
        if call.role not in self.candidate.tested:
            return read(self.candidate.call(*call))
        name = self.candidate.name(call.role)
        try:
            answer = read(self.candidate.call(*call))
        except WrongShape as error:
            raise Malformed(f"{name} returned the wrong shape: {error}") from None
        except (Exception, SystemExit) as error:
            raise Malformed(f"{name} {describe_crash(error)}") from error
        self.candidate.met_floats |= self.read.met_floats
        return answer
