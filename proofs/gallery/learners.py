"""Wrong perceptrons. Each differs from `Learner` in one step."""

from collections.abc import Iterable

from certron.verified import Example, Run, TrainingSet, Vector, add, scale, sum_class, zero
from certron.verified.boundary.number import rational
from certron.verified.gmp import mpq
from proofs.gallery.loop import Learner, score


class ZeroCountedCorrect(Learner):
    """Trains by equation 1, so it can stop with a positive example on the boundary."""

    def is_mistake(self, w: Vector, x: Vector, label: bool) -> bool:
        return (score(w, x) >= 0) != label


class FloatArithmetic(Learner):
    """Scores in doubles, where a score that is exactly 0 can come out on either side."""

    def is_mistake(self, w: Vector, x: Vector, label: bool) -> bool:
        rounded = float(w[0])
        for weight, value in zip(w[1:], x, strict=True):
            rounded += float(weight) * float(value)
        return rounded <= 0 if label else rounded >= 0


class WeightsRoundedToFloats(Learner):
    def update(self, w: Vector, x: Vector, label: bool) -> Vector:
        return tuple(rational(float(weight)) for weight in super().update(w, x, label))


class ToleranceForTinyScores(Learner):
    """Treats a score within 1e-9 of the boundary as a mistake, and so updates when it is right."""

    def is_mistake(self, w: Vector, x: Vector, label: bool) -> bool:
        return super().is_mistake(w, x, label) or abs(score(w, x)) < mpq(1, 10**9)


class BiasForgotten(Learner):
    def update(self, w: Vector, x: Vector, label: bool) -> Vector:
        return (w[0], *super().update(w, x, label)[1:])


class LabelIgnored(Learner):
    def update(self, w: Vector, x: Vector, label: bool) -> Vector:
        return super().update(w, x, True)


class UpdateSubtracted(Learner):
    def update(self, w: Vector, x: Vector, label: bool) -> Vector:
        return super().update(w, x, not label)


class StepDoubled(Learner):
    """It still converges, but its weights are not the sum of its mistakes."""

    def update(self, w: Vector, x: Vector, label: bool) -> Vector:
        return add(w, scale(mpq(2), super().update(zero(len(w)), x, label)))


class LastRowSkipped(Learner):
    def order(self, T: TrainingSet, epoch: int) -> Iterable[Example]:
        return T[:-1]


class UpdatesInBatches(Learner):
    """Judges a whole epoch by stale weights, so an update may be for an example already learned."""

    def epoch(self, examples: Iterable[Example], w: Vector) -> Run:
        mistakes = tuple((x, label) for x, label in examples if self.is_mistake(w, x, label))
        return mistakes, sum_class(w, mistakes)


class StopsWhenWeightsAreUnchanged(Learner):
    """The updates of one epoch can cancel."""

    def is_done(self, mistakes: TrainingSet, before: Vector, after: Vector) -> bool:
        return before == after


class FuelOneShort(Learner):
    def perceptron(self, E: int, T: TrainingSet, w: Vector) -> Vector | None:
        return super().perceptron(E - 1, T, w)


class FuelOneOver(Learner):
    def perceptron(self, E: int, T: TrainingSet, w: Vector) -> Vector | None:
        return super().perceptron(E + 1, T, w)


class GivesUpAfterAHundredEpochs(Learner):
    def perceptron(self, E: int, T: TrainingSet, w: Vector) -> Vector | None:
        return super().perceptron(min(E, 100), T, w)


class ReturnsWeightsWhenOutOfFuel(Learner):
    def perceptron(self, E: int, T: TrainingSet, w: Vector) -> Vector | None:
        return self.train(E, T, w)[1]


class InitialWeightsIgnored(Learner):
    def train(self, E: int, T: TrainingSet, w: Vector) -> tuple[TrainingSet, Vector, bool]:
        return super().train(E, T, zero(len(w)))


class MistakeDroppedFromTrace(Learner):
    def MCE(self, E: int, T: TrainingSet, w: Vector) -> TrainingSet:
        return super().MCE(E, T, w)[:-1]


class RepeatsDroppedFromTrace(Learner):
    """Keeps the mistakes as a set, although one example can be a mistake many times."""

    def MCE(self, E: int, T: TrainingSet, w: Vector) -> TrainingSet:
        return tuple(dict.fromkeys(super().MCE(E, T, w)))


class LabelsDroppedFromTrace(Learner):
    def MCE(self, E: int, T: TrainingSet, w: Vector) -> TrainingSet:
        return tuple((x, True) for x, _ in super().MCE(E, T, w))


class EveryVisitInTrace(Learner):
    def epoch(self, examples: Iterable[Example], w: Vector) -> Run:
        visited = tuple(examples)
        mistakes, w = super().epoch(visited, w)
        return (visited if mistakes else ()), w
