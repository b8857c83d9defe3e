"""The two ends of the bracket, and the climb of the lower one."""

from collections.abc import Generator, Iterator
from math import inf
from time import monotonic
from typing import NamedTuple

import numpy as np

from certron.certificates._checker import check_claim
from certron.certificates._claims import Leaf, LowerBound
from certron.data._examples import Examples
from certron.data._matrix import Vector
from certron.zero_one._problem import Problem
from certron.zero_one._rcd import fisher
from certron.zero_one._tree import Prover


class Moment(NamedTuple):
    """The bracket after one of its ends moved."""

    step: int
    lower_bound: int
    errors: int
    seconds: float


class State(NamedTuple):
    weights: Vector
    errors: int
    proof: LowerBound  # it has passed the checker


class Bracket:
    """`state` is replaced whole, so it is valid wherever Ctrl-C strikes."""

    def __init__(self, rows: Examples, started: float, deadline: float) -> None:
        self.rows, self.started, self.deadline = rows, started, deadline
        self.problem = Problem.of(rows)
        self.step = 0
        self.history: list[Moment] = []
        weights = self.problem.exact(fisher(self.problem)) if rows.width else ()
        nothing = LowerBound(0, (), (Leaf({}),))
        self._move(State(weights, int(self.problem.error(weights)), nothing))

    @property
    def closed(self) -> bool:
        return self.state.errors == self.state.proof.errors

    def offer(self, weights: Vector | None) -> None:
        if weights is not None and (errors := int(self.problem.error(weights))) < self.state.errors:
            self._move(self.state._replace(weights=weights, errors=errors))

    def climb(self, rng: np.random.Generator) -> Iterator[None]:
        """Certify ever higher bounds, in short pieces of work. It ends when no more can be checked.

        Each proof is made and checked afresh, so the stride aims at about four times the last
        one's work: then all the earlier proofs together cost a fraction of the last.
        """
        prover = Prover(self.problem, rng, self.offer)
        stride, last_work, check_rate = 1, 10, 0.0
        while not self.closed:
            floor, work, began = self.state.proof.errors, prover.work, monotonic()
            target = min(floor + stride, self.state.errors)
            limit = work + 12 * last_work + 200 if target > floor + 1 else inf
            proof = yield from self._attempt(prover, target, limit)
            if proof is None:
                stride = max(1, (target - floor) // 2)
                continue
            size = _size(proof)
            if (before := monotonic()) + check_rate * size > self.deadline:
                return
            check_claim(proof, None, self.rows)
            self._move(self.state._replace(proof=proof))
            check_rate = (monotonic() - before) / max(size, 2000)
            work, stride = prover.work - work, proof.errors - floor
            if proof.errors < target:
                stride = 1
            elif work > 6 * last_work or 5 * (monotonic() - began) > self.deadline - monotonic():
                stride = max(1, stride // 2)
            elif work < 2.5 * last_work:
                stride *= 2
            last_work = max(work, 10)

    def _attempt(
        self, prover: Prover, target: int, limit: float
    ) -> Generator[None, None, LowerBound | None]:
        """A proof, unless it takes the prover past `limit` or the target turns out false."""
        attempt = prover.prove(target, self.state.proof.errors)
        while prover.work < limit and target <= self.state.errors:
            try:
                yield next(attempt)
            except StopIteration as end:
                proof: LowerBound | None = end.value
                return proof
        return None

    def _move(self, state: State) -> None:
        self.state = state
        seconds = monotonic() - self.started
        self.history.append(Moment(self.step, state.proof.errors, state.errors, seconds))


def _size(proof: LowerBound) -> int:
    """A count that the checker's time is about proportional to."""
    uses = sum(len(node.uses) for node in proof.tree if isinstance(node, Leaf))
    return uses + sum(map(len, proof.witnesses))
