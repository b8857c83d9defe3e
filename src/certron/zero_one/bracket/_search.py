"""The search for a classifier with few errors: the upper end of the bracket."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from certron._support import Floats, Vector
from certron.zero_one._lines import NOISE
from certron.zero_one.bracket._annealing import anneal
from certron.zero_one.bracket._peel import peel
from certron.zero_one.distinct_rows import DistinctRows, unit
from certron.zero_one.learners.rcd import fisher, rcd

HEATS = (0.4, 1.0, 0.6, 1.6)  # starting temperatures, taken in turn


def search(problem: DistinctRows, rng: np.random.Generator) -> Iterator[Vector | None]:
    """An endless run of short steps. Each yields exact weights if they are the best so far."""
    best, least = fisher(problem), np.inf
    for w in _candidates(problem, rng, best):
        error = float(problem.sizes @ (unit(w) @ problem.columns <= NOISE))
        if error < least:
            best[:], least = w, error
            yield problem.exact(best)
        else:
            yield None


def _candidates(problem: DistinctRows, rng: np.random.Generator, best: Floats) -> Iterator[Floats]:
    """RCD, then peeling, then RCD and annealing in turn: twice from the best, once from zero.

    The caller keeps `best` up to date.
    """
    yield from (w for _, w in rcd(problem, best, "rcd-bias", 256, rng))
    yield from peel(problem, rng)
    for restart in count():
        w, epochs = (best * 0, 2048) if restart % 3 == 2 else (best, 256)
        yield w  # a step ends even when nothing can move
        for _, reached in rcd(problem, w, "rcd-bias", epochs, rng):
            yield (w := reached)
        if len(w) <= len(problem.sizes):  # or else the planes meet in no vertex
            moves = 200 * len(w) * min(restart + 1, 12)
            yield from anneal(problem, w, HEATS[restart % len(HEATS)], moves, rng)
