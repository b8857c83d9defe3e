"""The multiclass perceptron, which is the plain one on Kesler's rows.

W has one vector of weights for each class, and a class is its position in W. Laid end to end they
are one vector w, and w·z on a row of Kesler's is the true class's score less a rival's.
"""

from typing import TypeAlias

from icontract import ensure, require

from certron.verified.claims.oracle import Vectors
from certron.verified.definitions import consb
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.learners.margin import margin_run
from certron.verified.shapes import Vector
from certron.verified.vectors import dot, scale

MulticlassSet: TypeAlias = tuple[tuple[Vector, int], ...]  # features x, and the class


def kesler_row(x: Vector, label: int, rival: int, classes: int) -> Vector:
    """(1, x) in the label's block, its negative in the rival's, and 0 in the others."""
    signs = tuple(1 if c == label else -1 if c == rival else 0 for c in range(classes))
    return tuple(a for sign in signs for a in scale(mpq(sign), consb(x)))


def kesler_rows(T: MulticlassSet, classes: int) -> Vectors:
    """For each example in turn, a row for each of its rivals in turn."""
    return tuple(
        kesler_row(x, label, rival, classes)
        for x, label in T
        for rival in range(classes)
        if rival != label
    )


def classes_fit(T: MulticlassSet, W: Vectors) -> bool:
    """Each label is a position in W, and each vector of W has a bias and a weight per feature."""
    return all(len(u) == len(v) for u in W for v in W) and all(
        0 <= label < len(W) and all(len(v) == len(x) + 1 for v in W) for x, label in T
    )


def multiclass_soundness(T: MulticlassSet, result: Vectors | None) -> bool:
    """If the run converges, each example scores more for its own class than for any other."""
    return result is None or all(
        dot(result[label], consb(x)) > dot(result[rival], consb(x))
        for x, label in T
        for rival in range(len(result))
        if rival != label
    )


@exact
@require(classes_fit, enabled=True)
@ensure(multiclass_soundness)
def multiclass_perceptron(E: int, T: MulticlassSet, W: Vectors) -> Vectors | None:
    """Weights under which each example's class outscores all others, or None if fuel runs out."""
    end_to_end = tuple(a for v in W for a in v)
    _, w, converged = margin_run(E, kesler_rows(T, len(W)), end_to_end, mpq(0))
    return tuple(w[c * len(v) :][: len(v)] for c, v in enumerate(W)) if converged else None
