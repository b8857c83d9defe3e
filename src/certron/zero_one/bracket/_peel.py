"""LP peeling (after Chinneck, 2001): minimise the hinge loss, drop the worst rows, repeat."""

from collections.abc import Callable, Iterator

import numpy as np

from certron._support import Floats
from certron.zero_one.distinct_rows import DistinctRows

MOST_ROWS = 2000  # of more, a sample is peeled
BATCH_WORK = 20_000_000


def peel(problem: DistinctRows, rng: np.random.Generator) -> Iterator[Floats]:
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
