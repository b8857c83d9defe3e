"""A correct perceptron in small steps, so that each wrong learner can get just one wrong."""

from collections.abc import Iterable

from certron.verified import Example, Run, TrainingSet, Vector
from certron.verified.gmp import mpq


def score(w: Vector, x: Vector) -> mpq:
    return sum((weight * value for weight, value in zip(w[1:], x, strict=True)), w[0])


class Learner:
    def order(self, T: TrainingSet, epoch: int) -> Iterable[Example]:
        return T

    def is_mistake(self, w: Vector, x: Vector, label: bool) -> bool:
        return score(w, x) <= 0 if label else score(w, x) >= 0

    def update(self, w: Vector, x: Vector, label: bool) -> Vector:
        sign = 1 if label else -1
        return tuple(a + sign * b for a, b in zip(w, (mpq(1), *x), strict=True))

    def epoch(self, examples: Iterable[Example], w: Vector) -> Run:
        mistakes = []
        for x, label in examples:
            if self.is_mistake(w, x, label):
                w = self.update(w, x, label)
                mistakes.append((x, label))
        return tuple(mistakes), w

    def is_done(self, mistakes: TrainingSet, before: Vector, after: Vector) -> bool:
        return not mistakes

    def train(self, E: int, T: TrainingSet, w: Vector) -> tuple[TrainingSet, Vector, bool]:
        """The mistakes, the weights reached, and whether the run converged."""
        trace: list[Example] = []
        for epoch in range(E):
            mistakes, after = self.epoch(self.order(T, epoch), w)
            trace += mistakes
            if self.is_done(mistakes, w, after):
                return tuple(trace), after, True
            w = after
        return tuple(trace), w, False

    def perceptron(self, E: int, T: TrainingSet, w: Vector) -> Vector | None:
        _, w, converged = self.train(E, T, w)
        return w if converged else None

    def MCE(self, E: int, T: TrainingSet, w: Vector) -> TrainingSet:
        return self.train(E, T, w)[0]
