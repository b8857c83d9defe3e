"""The two ends of the bracket, and the climb of the lower one."""

from collections.abc import Generator, Iterator
from functools import cached_property
from math import inf
from time import monotonic
from typing import NamedTuple

import numpy as np

from certron._cone.rows import SearchQuestion
from certron._kernel.claims import Leaf, LowerBound
from certron._kernel.gate import Checked
from certron._support import Vector, mpq, public
from certron.zero_one.bracket._rough import is_large, rough_search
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


class Ends(NamedTuple):
    weights: Vector
    errors: int
    lower_bound: int
    checked: Checked | None  # the claim of that bound. A large table has none for 0


class Bracket:
    """`state` is replaced whole, so it is valid wherever Ctrl-C strikes."""

    def __init__(self, question: SearchQuestion, started: float, deadline: float) -> None:
        self.question, self.started, self.deadline = question, started, deadline
        self.halfway, rows = (started + deadline) / 2, question.rows
        self.step = 0
        self.history: list[Moment] = []
        self.rough = rough_search(rows) if is_large(rows) else None
        if self.rough:
            weights = next(self.rough) or (mpq(0),) * rows.width
            self._move(Ends(weights, self._errors(weights), 0, None))
            return
        weights = self.problem.exact(fisher(self.problem)) if rows.width else ()
        nothing = Checked(question, None, (LowerBound(0, (), (Leaf({}),)),))
        self._move(Ends(weights, self._errors(weights), 0, nothing))

    @cached_property
    def problem(self) -> DistinctRows:
        return DistinctRows.of(self.question.rows.dense())

    def _errors(self, weights: Vector) -> int:
        if self.rough:
            return int(np.count_nonzero(self.question.rows.signs(weights) <= 0))
        return int(self.problem.error(weights))

    @property
    def closed(self) -> bool:
        return self.state.errors == self.state.lower_bound

    def offer(self, weights: Vector | None) -> None:
        if weights is not None and (errors := self._errors(weights)) < self.state.errors:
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
            checked = Checked(self.question, None, (claim,))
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

    def _move(self, state: Ends) -> None:
        self.state = state
        seconds = monotonic() - self.started
        self.history.append(Moment(self.step, state.lower_bound, state.errors, seconds))


def _size(claim: LowerBound) -> int:
    """A count that the checker's time is about proportional to."""
    uses = sum(len(node.uses) for node in claim.tree if isinstance(node, Leaf))
    return uses + sum(map(len, claim.witnesses))
