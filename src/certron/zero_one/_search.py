"""The search for a classifier with few errors: the upper end of the bracket."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from certron.data._matrix import Floats, Vector
from certron.zero_one._lines import NOISE
from certron.zero_one._peel import peel
from certron.zero_one._problem import Problem, unit
from certron.zero_one._rcd import fisher, rcd
from certron.zero_one._walk import anneal

HEATS = (0.4, 1.0, 0.6, 1.6)


class Search:
    """An endless run of short steps. It depends on nothing but the problem and the seed."""

    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        self.problem, self.rng = problem, rng
        self.best = fisher(problem)
        self.error = self._error(self.best)

    def steps(self) -> Iterator[Vector | None]:
        """After each step, exact weights if they are the best so far."""
        for w in self._candidates():
            if (error := self._error(w)) < self.error:
                self.best, self.error = w.copy(), error
                yield self.problem.exact(w)
            else:
                yield None

    def _error(self, w: Floats) -> float:
        return float(self.problem.sizes @ (unit(w) @ self.problem.columns <= NOISE))

    def _candidates(self) -> Iterator[Floats]:
        problem, rng = self.problem, self.rng
        yield from self._descent(self.best, 256)
        yield from peel(problem, rng)
        for restart in count():
            afresh = restart % 3 == 2
            w = np.zeros_like(self.best) if afresh else self.best
            for reached in self._descent(w, 2048 if afresh else 256):
                yield (w := reached)
            if len(w) <= len(problem.sizes):  # or else the planes meet in no vertex
                moves = 200 * len(w) * min(restart + 1, 12)
                yield from anneal(problem, w, HEATS[restart % len(HEATS)], moves, rng)
            yield self.best  # a step ends even when nothing could move

    def _descent(self, w: Floats, epochs: int) -> Iterator[Floats]:
        return (w for _, w in rcd(self.problem, w, "rcd-bias", epochs, self.rng))
