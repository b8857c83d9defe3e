"""The perceptron in fixed point: after each update, every weight is rounded to a grid."""

from icontract import ensure, require

from certron.verified.definitions import fits
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.learners.family_lemmas import reached, rounded_mistakes_bounded
from certron.verified.learners.row_bounds import Trace, rows_of
from certron.verified.lemmas import soundness
from certron.verified.shapes import TrainingSet, Vector
from certron.verified.vectors import add, dot


@exact
@require(lambda grid: grid > 0, enabled=True)
@require(fits)
@ensure(lambda T, w, grid, result: rounded_mistakes_bounded(T, w, grid, reached(result), result))
def rounded_run(E: int, T: TrainingSet, w: Vector, grid: mpq) -> Trace:
    """Up to E epochs. A weight goes to the nearest multiple of grid, and up at a tie."""
    mistakes: list[Vector] = []
    for _ in range(E):
        erred = False
        for z in rows_of(T):
            if dot(w, z) <= 0:
                w, erred = tuple(grid * ((a + grid / 2) // grid) for a in add(w, z)), True
                mistakes.append(z)
        if not erred:
            return tuple(mistakes), w, True
    return tuple(mistakes), w, False


@exact
@require(lambda grid: grid > 0, enabled=True)
@require(fits)
@ensure(soundness, "rounded_soundness")
def rounded_perceptron(E: int, T: TrainingSet, w: Vector, grid: mpq) -> Vector | None:
    """Weights that separate T, or None if the fuel runs out, as any fuel may on a coarse grid."""
    _, w, converged = rounded_run(E, T, w, grid)
    return w if converged else None
