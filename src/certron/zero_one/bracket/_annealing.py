"""Simulated annealing over the vertices of the planes w·z = margin.

The fewest errors lie in thin cells, which a random line seldom meets. But every cell has vertices,
and RCD's line search along the edges between them finds those.
"""

from collections.abc import Iterator
from math import exp, sqrt

import numpy as np

from certron._cone.compilation import Loop
from certron._support import Floats, Indices
from certron.zero_one._lines import NOISE, merge_sort, sweep
from certron.zero_one._vectors import dot, exchange, move, project
from certron.zero_one.distinct_rows import DistinctRows, normalised

BATCH_WORK = 20_000_000  # multiplications between two looks at the outside world
LEAST_PIVOT = 1e-5
COLDEST = 0.2


def anneal(
    problem: DistinctRows, w: Floats, heat: float, moves: int, rng: np.random.Generator
) -> Iterator[Floats]:
    """The best vertex of each batch of moves, as the temperature falls from `heat` rows."""
    z, (n, width) = problem.z, problem.z.shape
    scores = z @ (w := normalised(w))
    w = w * (2 / max(scores.min(where=scores > NOISE, initial=1), 1e-4))
    margins = rng.uniform(1, 2, n)  # unequal, so that no more planes than needed meet at a vertex
    basis, edges = np.full(width, -1), np.eye(width)
    batch = min(1000, max(4, BATCH_WORK // (n * (width + 20) + 3 * width**2)))
    for done in range(0, moves, batch):
        temperature = (heat + (COLDEST - heat) * done / moves) * float(np.median(problem.sizes))
        surplus, best = z @ w - margins, w.copy()
        tight = basis[basis >= 0]
        if not np.abs(surplus[tight]).max(initial=0) < 0.01:  # rounding errors have grown
            basis, edges = np.full(width, -1), np.eye(width)
        else:
            surplus[tight] = 1
        luck = rng.random((batch, 2))
        walk = _make_moves.for_work(batch * n * (width + 6))
        walk(problem.columns, problem.sizes, w, surplus, basis, edges, luck, temperature, best)
        if not np.abs(w).max() < 1e12:
            return
        yield best


def _moves(
    columns: Floats,
    sizes: Floats,
    w: Floats,
    surplus: Floats,
    basis: Indices,
    edges: Floats,
    luck: Floats,
    temperature: float,
    best: Floats,
) -> None:
    """Make one move for each row of `luck`, and leave the best vertex in `best`.

    `surplus` is w·z less the margin, but 1 on the rows of `basis` (where -1 is an empty place),
    which lie on their planes and so are right. A move frees one and goes along that edge.
    """
    at, deltas = np.empty(len(sizes)), np.empty(len(sizes))
    direction, shares = np.zeros(len(w)), np.zeros(len(w))
    least = np.inf
    for step in range(len(luck)):
        k = int(luck[step, 0] * len(w))
        freed, scale = basis[k], sqrt(dot(w, w)) + 1
        move(direction, edges[k], 0.0, scale / sqrt(dot(edges[k], edges[k])))
        project(columns, direction, deltas)
        for i in basis:
            if i == freed and i >= 0:
                surplus[i] = 0.0
            elif i >= 0:
                deltas[i] = 0.0
        rows, level = sweep(surplus, deltas, sizes, 2 * temperature, at)
        limits = (freed, LEAST_PIVOT * scale, temperature)
        chosen, error = _draw(rows, level, at, deltas, sizes, limits, luck[step, 1])
        if chosen >= 0:
            t = -surplus[chosen] / deltas[chosen]
            move(w, direction, 1.0, t)
            move(surplus, deltas, 1.0, t)
            move(direction, columns[:, chosen], 0.0, 1.0)
            for j in range(len(w)):
                shares[j] = dot(edges[j], direction)
            exchange(edges, k, shares)
            basis[k] = chosen
            if error < least:
                least = error
                move(best, w, 0.0, 1.0)
        if basis[k] >= 0:
            surplus[basis[k]] = 1.0


def _draw(
    rows: Indices,
    level: float,
    at: Floats,
    deltas: Floats,
    sizes: Floats,
    limits: tuple[int, float, float],
    luck: float,
) -> tuple[int, float]:
    """Another vertex of the edge and its error, drawn with odds exp(-error / temperature)."""
    current, least_delta, temperature = limits
    errors, lowest = np.empty(len(rows)), np.inf
    for k, i in enumerate(rows):
        after = level + (sizes[i] if deltas[i] < 0 else -sizes[i])
        usable = i != current and abs(deltas[i]) > least_delta and abs(at[i]) < 0.99
        errors[k] = min(level, after) if usable else np.inf
        lowest, level = min(lowest, errors[k]), after
    chosen, error, total = -1, 0.0, 0.0
    for k, i in enumerate(rows):
        if errors[k] < lowest + 5 * temperature:
            odds = exp((lowest - errors[k]) / temperature)
            total += odds
            share = odds / total
            if luck < share:  # what is left of `luck` is uniform again
                chosen, error, luck = i, errors[k], luck / share
            else:
                luck = (luck - share) / (1 - share)
    return chosen, error


_make_moves = Loop(_moves, _draw, sweep, merge_sort, dot, exchange, move, project)
