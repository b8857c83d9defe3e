"""The lemmas of the dual perceptron that are too long to stand in its contracts."""

from typing import TypeAlias

from certron.verified.claims.oracle import Ints, IntVectors
from certron.verified.guards import typed
from certron.verified.learners.gram import lifted
from certron.verified.shapes import Run, TrainingSet

DualRun: TypeAlias = tuple[Ints, Ints, bool]  # the visits that erred; the scores; converged


def largest_entry(v: Ints) -> int:
    """The greatest absolute value, or 0 if there is none."""
    largest = 0
    for a in v:
        largest = max(largest, max(a, -a))
    return largest


@typed
def scores_bounded(G: IntVectors, start: Ints, result: DualRun) -> bool:
    """After k mistakes, no score is larger in size than max |start| + k max |G|."""
    mistakes, scores, _ = result
    step = largest_entry(tuple(a for row in G for a in row))
    return largest_entry(scores) <= largest_entry(start) + len(mistakes) * step


@typed
def kernel_eq_lifted_perceptron(degree: int, run: Run | None, result: TrainingSet | None) -> bool:
    """The kernel perceptron is perceptron_MCE on tensor powers: same end, same mistakes."""
    if run is None:
        return result is None
    return result is not None and lifted(result, degree) == run[0]
