"""Nearest points by row generation: solve on a pool of rows, add the worst of the others, repeat.

Each search either writes a target as Σ λ z with λ ≥ 0, or ends with a residual whose opposite u
scores at least 0 on every row (Farkas). Strict separation is the case of the *lifted* rows (z, 1)
and the target (0, 1): then λ is a witness, or u scores above 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from certron._cone._active_set import ExactCone, FloatCone
from certron._cone.rows import SearchRows
from certron._cone.subspace import Subspace
from certron._cone.watch import checkpoint
from certron._support import Floats, Indices, Vector, mpq, sample_rows
from certron._support.rationals import dot, largest_size, primitive, scale_to_doubles

_CELLS_PER_STEP = 100_000  # a look at so many cells costs about what a step does


class Guess(NamedTuple):
    """Where a floating-point search ended."""

    u: Floats | None  # None if the target seems to lie in the cone
    support: list[int]
    pool: Indices


class Solution(NamedTuple):
    """The exact u, or else independent rows that make the target with positive multipliers."""

    u: Vector | None
    support: list[int]


def batch_size(width: int) -> int:
    """How many rows join a pool at a time."""
    return 4 * width + 40


def lowest(scores: Floats, count: int) -> Indices:
    """The places of the `count` lowest scores."""
    return np.argpartition(scores, count)[:count] if len(scores) > count else np.arange(len(scores))


def approach_target(cone: FloatCone[int], atoms: Floats, slack: float = 0, looks: int = 0) -> bool:
    """Step until the target is reached or no atom is worth a step. False if the steps stall.

    A look at many atoms costs more than a step, so the best few of one look serve for some steps.
    `looks` limits the looks, which by default are more than it should ever need.
    """
    for _ in range(looks or 100 + 30 * min(atoms.shape)):
        checkpoint("searching in doubles")
        gains = atoms.dot(cone.residual)
        best = int(gains.argmax())
        if cone.reached or gains[best] <= cone.enough(slack):
            return True
        if not cone.enter(best, atoms[best]):
            break
        if more := atoms.size // _CELLS_PER_STEP:
            few = atoms[places := lowest(-gains, 3 * more + 1)]
            for _ in range(more):
                k = int((gains := few.dot(cone.residual)).argmax())
                if cone.reached or gains[k] <= cone.enough(slack):
                    break
                if not cone.enter(int(places[k]), few[k]):
                    return False
    return False


def float_search(space: Subspace, target: Floats | None, pool: Indices | None = None) -> Guess:
    """Search for a target, or for strict separation if there is none."""
    lifted = target is None
    # A separator need not be the widest. The slack is the share of the margin that may be lost.
    slack, outer_slack = (0.3, 0.8) if lifted else (0, 0)
    goal = np.append(np.zeros(space.width), 1) if target is None else target
    cone = FloatCone[int](goal, len(space), space.scaling.noise)
    batch = batch_size(space.width)
    pool = sample_rows(len(space), 2 * batch) if pool is None else pool
    atoms = _atoms(space, pool, lifted)
    while approach_target(cone, atoms, slack) and not cone.reached and len(pool) < len(space):
        scores = space.scores(-cone.residual[: space.width] / cone.distance)
        scores[pool] = np.inf
        worst = lowest(scores, min(batch, len(space) - len(pool)))
        more = _atoms(space, worst, lifted)
        if not (more @ cone.residual).max() > cone.enough(outer_slack):
            break
        pool, atoms = np.concatenate([pool, worst]), np.concatenate([atoms, more])
    u = -cone.residual[: space.width] / cone.distance
    found = not cone.reached and np.isfinite(u).all()
    return Guess(u if found else None, pool[cone.support()].tolist(), pool)


def _atoms(space: Subspace, chosen: Indices, lifted: bool) -> Floats:
    rows, _ = space.floats(chosen)
    return np.column_stack([rows, np.ones(len(rows))]) if lifted else rows


def exact_search(space: Subspace, target: Vector | None, start: Sequence[int]) -> Solution:
    """Search exactly for a target, or else for strict separation, from the rows `start`."""
    lift = (mpq(1),) if target is None else ()
    least_sign = 1 if target is None else 0
    goal = (mpq(0),) * space.width + lift if target is None else target

    def atom(i: int) -> Vector:
        """In integers, whose products need no reducing. A cone does not mind the factor."""
        return primitive(space.exact(space.rows.z(i)) + lift)

    pool = {i: atom(i) for i in start}
    cone = ExactCone(goal, pool)
    while any(residual := cone.residual()):
        checkpoint("searching in rationals")
        inside = cone.weights  # the residual is normal to these
        gains = {i: dot(each, residual) for i, each in pool.items() if i not in inside}
        if useful := [i for i in gains if gains[i] > 0]:
            best = max(useful, key=lambda i: gains[i] / largest_size(pool[i]))
            cone.enter(best, pool[best])
            continue
        u = tuple(-x for x in residual[: space.width])
        wrong = some_wrong(space.rows, space.weights(u), least_sign=least_sign)
        if not len(wrong):
            return Solution(u, [])
        if len(wrong) > space.width + 10:
            wrong = wrong[lowest(space.scores(scale_to_doubles(u))[wrong], space.width + 10)]
        pool |= {i: atom(i) for i in wrong.tolist()}
    return Solution(None, list(cone.weights))


def some_wrong(rows: SearchRows, weights: Vector, *, least_sign: int) -> Indices:
    """Some rows whose score has too low a sign, unless there are none.

    Where doubles fail, every sign costs exact arithmetic. So samples go first.
    """
    size = 64
    while 8 * size < len(rows):
        sample = sample_rows(len(rows), size)
        if len(wrong := sample[rows.take(sample).signs(weights) < least_sign]):
            return wrong
        size *= 8
    return np.flatnonzero(rows.signs(weights) < least_sign)
