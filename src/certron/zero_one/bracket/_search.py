"""The search for a classifier with few errors: the upper end of the bracket."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from certron._support import Floats, Vector
from certron.zero_one._lines import NOISE
from certron.zero_one.bracket._annealing import anneal
from certron.zero_one.distinct_rows import DistinctRows, normalised
from certron.zero_one.learners.rcd import fisher, rcd

HEATS = (0.4, 1.0, 0.6, 1.6)  # starting temperatures, taken in turn
MOST_ROWS = 2000  # of more, a sample is peeled
BATCH_WORK = 20_000_000


def search(problem: DistinctRows, rng: np.random.Generator) -> Iterator[Vector | None]:
    """An endless run of short steps. Each yields exact weights if they are the best so far."""
    best, least = fisher(problem), np.inf
    for w in _candidates(problem, rng, best):
        error = float(problem.sizes @ (normalised(w) @ problem.columns <= NOISE))
        if error < least:
            best[:], least = w, error
            yield problem.exact(best)
        else:
            yield None


def _candidates(problem: DistinctRows, rng: np.random.Generator, best: Floats) -> Iterator[Floats]:
    """RCD, then peeling, then RCD and annealing in turn: twice from the best, once from zero.

    The caller keeps `best` up to date.
    """
    yield from (w for _, w in rcd(problem, best, "adaptive", 256, rng))
    yield from drop_worst_rows(problem, rng)
    for restart in count():
        w, epochs = (best * 0, 2048) if restart % 3 == 2 else (best, 256)
        yield w  # a step ends even when nothing can move
        for _, reached in rcd(problem, w, "adaptive", epochs, rng):
            yield (w := reached)
        if len(w) <= len(problem.sizes):  # or else the planes meet in no vertex
            moves = 200 * len(w) * min(restart + 1, 12)
            yield from anneal(problem, w, HEATS[restart % len(HEATS)], moves, rng)


def drop_worst_rows(problem: DistinctRows, rng: np.random.Generator) -> Iterator[Floats]:
    """The weights after each solve, until the rows that are left separate.

    HiGHS gets the dual, max Σ λ with Σ λ z = 0 and 0 ≤ λ ≤ size. Its basis is as small as a row,
    and stays a warm start when a row is dropped by fixing its λ at 0.
    """
    from highspy import Highs, HighsModelStatus

    chosen = rng.permutation(len(problem.sizes))[:MOST_ROWS]
    z, sizes = problem.z[chosen], problem.sizes[chosen]
    n, width = z.shape
    new_solver: Callable[[], Highs] = Highs  # its constructor has no annotations
    solver, zeros, empty = new_solver(), np.zeros(max(n, width)), np.zeros(0, dtype=np.int32)
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("simplex_iteration_limit", max(20, BATCH_WORK // z.size))
    solver.addRows(width, zeros, zeros, 0, empty, empty, zeros)
    starts = np.arange(0, z.size, width, dtype=np.int32)
    places = np.tile(np.arange(width, dtype=np.int32), n)
    solver.addCols(n, -np.ones(n), zeros, sizes, z.size, starts, places, z.ravel())
    kept = np.ones(n, dtype=np.bool_)
    for _ in range(n):
        solver.run()
        yield (w := -np.array(solver.getSolution().row_dual))
        if solver.getModelStatus() == HighsModelStatus.kIterationLimit:
            continue
        losses = np.where(kept, 1 - z @ w, 0)
        wrong = np.count_nonzero(losses > 0.999)
        if not wrong:
            return
        worst = np.sort(np.argsort(-losses / np.sqrt(sizes), kind="stable")[: 1 + wrong // 40])
        kept[worst] = False
        solver.changeColsBounds(len(worst), worst.astype(np.int32), zeros, zeros)
