"""One candidate on one case: the answers that the theorems ask for, each computed once."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

from certron.testing._answers import Reader, WrongShape
from certron.testing._candidate import Candidate
from certron.testing._strategies import Problem
from certron.verified import Run, TrainingSet, Vector

R = TypeVar("R")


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

    def ask(self, role: str, read: Callable[[object], R], *arguments: object) -> R:
        call = Call(role, arguments)
        if call not in self.asked:
            self.asked.append(call)
        if call not in self.answers:
            self.answers[call] = self._answer(call, read)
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
            raise Malformed(f"{name} {self.candidate.describe_crash(call.role, error)}") from error
        self.candidate.met_floats |= self.read.met_floats
        return answer
