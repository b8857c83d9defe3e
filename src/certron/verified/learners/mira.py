"""MIRA (Crammer and Singer, 2003): a mistake is mended by the shortest step that makes w·z = 1."""

from icontract import ensure, require

from certron.verified.boundary.contracts import invariant
from certron.verified.definitions import fits
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.learners.family_lemmas import MIRA_mistakes_bounded, mistake_count, reached
from certron.verified.learners.row_bounds import Trace, progress, rows_of, squared_distance
from certron.verified.lemmas import soundness
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, dot, normsq, scale


def MIRA_step(w: Vector, z: Vector, level: mpq) -> Vector:
    """The nearest weights to w that score `level` on z."""
    return add(w, scale((level - dot(w, z)) / normsq(z), z))


@exact
@require(lambda T, u, M: u is None or all(dot(u, z) >= 1 and normsq(z) <= M for z in rows_of(T)))
@require(lambda u, M: u is None or M >= 0)
@require(lambda w, u: u is None or len(u) == len(w))
@require(fits)
@ensure(
    lambda w, u, M, result: (
        u is None
        or mistake_count(result)
        <= M * (squared_distance(w, u) - squared_distance(reached(result), u))
    ),
    "MIRA_comes_nearer",
)
def MIRA_epochs(E: int, T: TrainingSet, w: Vector, u: Vector | None, M: mpq) -> Trace:
    """Up to E epochs, with the AC argument as their invariants. Only those read u and M.

    A mistake adds t z with t ≥ 1 / M. That moves w at least t along the separator u, if one is
    given, and adds at most t to |w|². No row is 0, as each starts with its label.
    """
    start = w
    mistakes: list[Vector] = []
    for _ in range(E):
        invariant(u is None or len(mistakes) <= M * progress(u, start, w))
        invariant(u is None or normsq(w) - normsq(start) <= progress(u, start, w))
        erred = False
        for z in rows_of(T):
            invariant(u is None or len(mistakes) <= M * progress(u, start, w))
            invariant(
                u is None or normsq(w) - normsq(start) <= progress(u, start, w), "slow_growth"
            )
            if dot(w, z) <= 0:
                assert u is None or M * (1 - dot(w, z)) / normsq(z) >= 1, "long_step"
                w, erred = MIRA_step(w, z, mpq(1)), True
                mistakes.append(z)
        if not erred:
            return tuple(mistakes), w, True
    return tuple(mistakes), w, False


@exact
@require(fits)
@ensure(lambda T, w, result: MIRA_mistakes_bounded(T, w, reached(result), result))
def MIRA_run(E: int, T: TrainingSet, w: Vector) -> Trace:
    """Up to E epochs, with no separator known."""
    return MIRA_epochs(E, T, w, None, mpq(0))


@exact
@require(fits)
@ensure(soundness, "MIRA_soundness")
def MIRA(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    """Weights that separate T, or None if the fuel runs out."""
    _, w, converged = MIRA_run(E, T, w)
    return w if converged else None
