"""Wrong versions of the dual perceptron and of the polynomial kernel."""

from collections.abc import Callable

from certron.verified import TrainingSet, Vector, consb, dot, sum_class
from certron.verified.definitions import signed
from certron.verified.gmp import mpq
from certron.verified.learners.dual import dual_MCE


def _run(
    E: int, T: TrainingSet, scores: Vector, kernel: Callable[[Vector, Vector], mpq]
) -> tuple[TrainingSet, bool]:
    """A correct dual on any kernel: its mistakes, and whether it converged."""
    mistakes: TrainingSet = ()
    for _ in range(E):
        before = len(mistakes)
        for i, (x, label) in enumerate(T):
            if scores[i] <= 0:
                row = (kernel(x, v) * (1 if label == other else -1) for v, other in T)
                scores = tuple(a + b for a, b in zip(scores, row, strict=True))
                mistakes += ((x, label),)
        if len(mistakes) == before:
            return mistakes, True
    return mistakes, False


def _scores(T: TrainingSet, w: Vector) -> Vector:
    return tuple(dot(w, signed(x, label)) for x, label in T)


def gram_without_bias(E: int, T: TrainingSet, w: Vector) -> TrainingSet:
    return _run(E, T, _scores(T, w), dot)[0]


def scores_rounded_down(E: int, T: TrainingSet, w: Vector) -> TrainingSet:
    scores = tuple(mpq(int(score // 1)) for score in _scores(T, w))
    return _run(E, T, scores, lambda x, v: dot(consb(x), consb(v)))[0]


def each_row_counted_once(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    mistakes = dual_MCE(E, T, w)
    converged = E > 0 and mistakes == dual_MCE(E - 1, T, w)
    return sum_class(w, tuple(dict.fromkeys(mistakes))) if converged else None


def kernel_without_constant(E: int, T: TrainingSet, degree: int) -> TrainingSet | None:
    mistakes, converged = _run(E, T, (mpq(0),) * len(T), lambda x, v: dot(x, v) ** degree)
    return mistakes if converged else None


def constant_outside_the_power(E: int, T: TrainingSet, degree: int) -> TrainingSet | None:
    mistakes, converged = _run(E, T, (mpq(0),) * len(T), lambda x, v: 1 + dot(x, v) ** degree)
    return mistakes if converged else None
