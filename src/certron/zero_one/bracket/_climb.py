"""The two ends of the bracket, and the climb of the lower one."""

from collections.abc import Generator, Iterator
from math import inf
from time import monotonic
from typing import NamedTuple

import numpy as np

from certron._kernel.claims import Leaf, LowerBound
from certron._kernel.gate import Checked, Question
from certron._support import Vector, public
from certron.zero_one.bracket._tree import BoundSearch
from certron.zero_one.distinct_rows import DistinctRows
from certron.zero_one.learners.rcd import fisher


@public("certron.zero_one")
class Moment(NamedTuple):
    """The bracket after one of its ends moved."""

    step: int
    lower_bound: int
    errors: int
    seconds: float


class Bounds(NamedTuple):
    weights: Vector
    errors: int
    lower_bound: int
    checked: Checked  # the claim of that bound


class Bracket:
    """`state` is replaced whole, so it is valid wherever Ctrl-C strikes."""

    def __init__(self, question: Question, started: float, deadline: float) -> None:
        self.question, self.started, self.deadline = question, started, deadline
        rows = question.rows
        self.problem = DistinctRows.of(rows)
        self.step = 0
        self.history: list[Moment] = []
        weights = self.problem.exact(fisher(self.problem)) if rows.width else ()
        nothing = Checked(question, None, LowerBound(0, (), (Leaf({}),)))
        self._move(Bounds(weights, int(self.problem.error(weights)), 0, nothing))

    @property
    def closed(self) -> bool:
        return self.state.errors == self.state.lower_bound

    def offer(self, weights: Vector | None) -> None:
        if weights is not None and (errors := int(self.problem.error(weights))) < self.state.errors:
            self._move(self.state._replace(weights=weights, errors=errors))

    def climb(self, rng: np.random.Generator) -> Iterator[None]:
        """Certify ever higher bounds, in short pieces of work. It ends when no more can be checked.

        Each tree is made and checked afresh, so the stride aims at about four times the last
        one's work: then all the earlier trees together cost a fraction of the last.
        """
        search = BoundSearch(self.problem, rng, self.offer)
        stride, last_work, check_rate = 1, 10, 0.0
        while not self.closed:
            floor, work, began = self.state.lower_bound, search.work, monotonic()
            target = min(floor + stride, self.state.errors)
            limit = work + 12 * last_work + 200 if target > floor + 1 else inf
            claim = yield from self._attempt(search, target, limit)
            if claim is None:
                stride = max(1, (target - floor) // 2)
                continue
            size = _size(claim)
            if (before := monotonic()) + check_rate * size > self.deadline:
                return
            checked = Checked(self.question, None, claim)
            self._move(self.state._replace(lower_bound=claim.errors, checked=checked))
            check_rate = (monotonic() - before) / max(size, 2000)
            work, stride = search.work - work, claim.errors - floor
            if claim.errors < target:
                stride = 1
            elif work > 6 * last_work or 5 * (monotonic() - began) > self.deadline - monotonic():
                stride = max(1, stride // 2)
            elif work < 2.5 * last_work:
                stride *= 2
            last_work = max(work, 10)

    def _attempt(
        self, search: BoundSearch, target: int, limit: float
    ) -> Generator[None, None, LowerBound | None]:
        """A tree, unless it takes the search past `limit` or the target turns out false."""
        attempt = search.find_bound(target, self.state.lower_bound)
        while search.work < limit and target <= self.state.errors:
            try:
                yield next(attempt)
            except StopIteration as end:
                claim: LowerBound | None = end.value
                return claim
        return None

    def _move(self, state: Bounds) -> None:
        self.state = state
        seconds = monotonic() - self.started
        self.history.append(Moment(self.step, state.lower_bound, state.errors, seconds))


def _size(claim: LowerBound) -> int:
    """A count that the checker's time is about proportional to."""
    uses = sum(len(node.uses) for node in claim.tree if isinstance(node, Leaf))
    return uses + sum(map(len, claim.witnesses))
