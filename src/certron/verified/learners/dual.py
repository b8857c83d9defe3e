"""The fourth layer: the perceptron without weights, on the Gram matrix G = Z Zᵀ.

Adding row i to the weights adds row i of G to the scores, and only the scores' signs steer a run.
So `dual_loop` keeps the scores alone, as integers.
"""

from typing import TypeAlias

from icontract import ensure, require

from certron.verified.claims.oracle import Ints, IntVectors, Vectors, common_denominator
from certron.verified.definitions import fits, signed, sum_class
from certron.verified.guards import exact, typed
from certron.verified.layers import MCE, perceptron, perceptron_MCE
from certron.verified.learners.gram import gram, lifted, polynomial_gram
from certron.verified.shapes import Run, TrainingSet, Vector
from certron.verified.vectors import dot, zero

DualRun: TypeAlias = tuple[Ints, Ints, bool]  # the visits that erred; the scores; converged


@exact
@require(
    lambda G, start: len(G) == len(start) and all(len(row) == len(start) for row in G),
    "G has a row and a column for each score",
    enabled=True,
)
def dual_loop(E: int, G: IntVectors, start: Ints) -> DualRun:
    """At most E epochs from the scores `start`. Visits count from 0: visit t is to row t mod n."""
    n = len(start)
    scores = list(start)
    mistakes: list[int] = []
    for epoch in range(E):
        before = len(mistakes)
        for i in range(n):
            if scores[i] <= 0:
                for j in range(n):
                    scores[j] += G[i][j]
                mistakes.append(epoch * n + i)
        if len(mistakes) == before:
            return tuple(mistakes), tuple(scores), True
    return tuple(mistakes), tuple(scores), False


def _numerators(common: int, v: Vector) -> Ints:
    return tuple(int((a * common).numerator) for a in v)


def _dual_run(E: int, T: TrainingSet, K: Vectors, scores: Vector) -> tuple[TrainingSet, bool]:
    """The mistakes, and whether the run converged. Clearing denominators changes no sign."""
    common = common_denominator(tuple(a for row in (scores, *K) for a in row))
    G = tuple(_numerators(common, row) for row in K)
    visits, _, converged = dual_loop(E, G, _numerators(common, scores))
    return tuple(T[t % len(T)] for t in visits), converged


def _scores(T: TrainingSet, w: Vector) -> Vector:
    return tuple(dot(w, signed(x, label)) for x, label in T)


@exact
@require(lambda E: E >= 0)
@require(fits)
@ensure(lambda E, T, w, result: result == MCE(E, T, w), "dual_MCE_eq_MCE")
def dual_MCE(E: int, T: TrainingSet, w: Vector) -> TrainingSet:
    """The mistakes of the first E epochs, in order and with repeats."""
    return _dual_run(E, T, gram(T), _scores(T, w))[0]


@exact
@require(lambda E: E >= 0)
@require(fits)
@ensure(lambda E, T, w, result: result == perceptron(E, T, w), "dual_perceptron_eq_perceptron")
def dual_perceptron(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    """Weights that separate T, or None if the fuel runs out."""
    mistakes, converged = _dual_run(E, T, gram(T), _scores(T, w))
    return sum_class(w, mistakes) if converged else None


def _lifted_run(E: int, T: TrainingSet, degree: int) -> Run | None:
    powers = lifted(T, degree)
    return perceptron_MCE(E, powers, zero(1 + len(powers[0][0]) if len(powers) > 0 else 1))


@typed
def kernel_eq_lifted_perceptron(degree: int, run: Run | None, result: TrainingSet | None) -> bool:
    """The kernel perceptron is perceptron_MCE on tensor powers: same end, same mistakes."""
    if run is None:
        return result is None
    return result is not None and lifted(result, degree) == run[0]


@exact
@require(lambda T: all(len(x) == len(T[0][0]) for x, _ in T))
@ensure(
    lambda E, T, degree, result: kernel_eq_lifted_perceptron(
        degree, _lifted_run(E, T, degree), result
    )
)
def kernel_perceptron(E: int, T: TrainingSet, degree: int) -> TrainingSet | None:
    """The mistakes under the polynomial kernel, or None if the fuel runs out.

    They are the model: its score on v is Σ label · (1 + x·v)^degree over them. The contract writes
    out the tensor powers, so its cost is exponential in the degree. The run's is not.
    """
    mistakes, converged = _dual_run(E, T, polynomial_gram(T, degree), zero(len(T)))
    return mistakes if converged else None
