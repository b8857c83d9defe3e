"""The pocket algorithm with ratchet (Gallant, 1990)."""

from collections.abc import Iterator

import numpy as np

from certron._cone.compilation import Loop
from certron._support import Floats
from certron.zero_one._lines import NOISE
from certron.zero_one._vectors import dot, move, project
from certron.zero_one.distinct_rows import DistinctRows

BATCH_DRAWS = 1 << 15
BATCH_WORK = 50_000_000  # multiplications spent on judging weights before a batch ends early
RUN, POCKET_RUN, POCKET_ERROR, JUDGED, MISTAKES = range(5)  # the places in a run's state


def pocket(
    problem: DistinctRows, w: Floats, epochs: int, rng: np.random.Generator
) -> Iterator[tuple[int, Floats, int]]:
    """The epochs done, the pocket's weights and the mistakes, after each batch of draws."""
    sizes, w, kept = problem.whole_sizes(), w.copy(), w.copy()
    state = np.zeros(5)
    state[POCKET_ERROR] = sizes @ (problem.z @ w <= NOISE)
    state[POCKET_RUN] = sizes.sum() / max(state[POCKET_ERROR], 1) - 1  # the run to expect of w
    ends, n, drawn = np.cumsum(sizes), len(sizes), 0
    luck = np.zeros(0)
    while drawn < epochs * n and state[POCKET_ERROR] > 0:
        if not len(luck):
            luck = rng.random(min(epochs * n - drawn, 64 * n, BATCH_DRAWS))
        run = _run.for_work(len(luck) * (len(w) + 2))
        count = run(problem.z, problem.columns, sizes, ends, luck, w, kept, state)
        drawn, luck = drawn + count, luck[count:]
        yield -(-drawn // n), kept, int(state[MISTAKES])


def _visit(
    z: Floats,
    columns: Floats,
    sizes: Floats,
    ends: Floats,
    luck: Floats,
    w: Floats,
    kept: Floats,
    state: Floats,
) -> int:
    """Run the perceptron on rows drawn by size, and return how many were drawn.

    Weights that outlast the pocket's run of successes are judged on all rows, once. The ratchet
    lets them into the pocket only if their error is lower.
    """
    scores, work = np.empty(len(sizes)), 0
    for visit in range(len(luck)):
        row = z[_drawn(ends, luck[visit] * ends[-1])]
        if dot(row, w) <= NOISE:
            move(w, row, 1.0, 1.0)
            state[RUN], state[JUDGED], state[MISTAKES] = 0, 0, state[MISTAKES] + 1
            continue
        state[RUN] += 1
        if state[RUN] > state[POCKET_RUN] and not state[JUDGED]:
            project(columns, w, scores)
            error, state[JUDGED] = 0.0, 1
            for i in range(len(sizes)):
                error += sizes[i] * (scores[i] <= NOISE)
            if error < state[POCKET_ERROR]:
                move(kept, w, 0.0, 1.0)
                state[POCKET_RUN], state[POCKET_ERROR] = state[RUN], error
            work += z.size
            if error == 0 or work > BATCH_WORK:
                return visit + 1
    return len(luck)


def _drawn(ends: Floats, place: float) -> int:
    """The first row whose end lies beyond `place`."""
    low, count = 0, len(ends)
    while count > 1:
        half = count // 2
        low += half * int(ends[low + half - 1] <= place)
        count -= half
    return low


_run = Loop(_visit, _drawn, dot, move, project)
