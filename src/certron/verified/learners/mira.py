"""MIRA (Crammer and Singer, 2003): a mistake is mended by the shortest step that makes w·z = 1."""

from icontract import ensure, require

from certron.verified.definitions import fits
from certron.verified.guards import exact
from certron.verified.learners.family_lemmas import MIRA_mistakes_bounded, reached
from certron.verified.learners.row_bounds import Trace, rows_of
from certron.verified.lemmas import soundness
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, dot, normsq, scale


@exact
@require(fits)
@ensure(lambda T, w, result: MIRA_mistakes_bounded(T, w, reached(result), result))
def MIRA_run(E: int, T: TrainingSet, w: Vector) -> Trace:
    """Up to E epochs. No row is 0, as each starts with its label."""
    mistakes: list[Vector] = []
    for _ in range(E):
        erred = False
        for z in rows_of(T):
            if dot(w, z) <= 0:
                w, erred = add(w, scale((1 - dot(w, z)) / normsq(z), z)), True
                mistakes.append(z)
        if not erred:
            return tuple(mistakes), w, True
    return tuple(mistakes), w, False


@exact
@require(fits)
@ensure(soundness, "MIRA_soundness")
def MIRA(E: int, T: TrainingSet, w: Vector) -> Vector | None:
    """Weights that separate T, or None if the fuel runs out."""
    _, w, converged = MIRA_run(E, T, w)
    return w if converged else None
