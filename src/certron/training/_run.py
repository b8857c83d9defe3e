"""One run: calls of the proved loop, with exact visits wherever it stops in doubt.

It is taken in slices, so that it can be metered, reported on and interrupted. Work is counted in
*ticks*, of about a nanosecond each. They are reckoned from the run alone, and never from a clock.
"""

from collections.abc import Callable
from math import inf
from time import monotonic
from typing import Generic, TypeVar

import numpy as np
from icontract import ensure

from certron._cone.compilation import python_allowance
from certron._support import sample_rows
from certron._support.progress import Progress, Reporter
from certron.training._exact import Exact
from certron.training._recorder import Counts, Recorder
from certron.training._rounded import MOST_MISTAKES, Rounded
from certron.verified.boundary.contracts import explained

E = TypeVar("E", bound=Exact)

SHORTEST_SLICE, LONGEST_SLICE = 0.2e6, 20e6  # Ctrl-C is heard between slices
_CALL_TICKS, _ROUNDING_TICKS = 30_000, 60_000
_SECONDS_BETWEEN_REPORTS = 0.1


def weights_give_scores(exact: Exact, rounded: Rounded | None) -> bool:
    """On a sample of rows, the weights from the counts have the scores that the loop holds."""
    rows = sample_rows(exact.n, 5)
    return rounded is None or rounded.gives(rows, list(map(exact.score, rows.tolist())))


class Run(Generic[E]):
    """At most `epochs` epochs and about `budget` ticks. Visit t, from 0, is to row t mod n."""

    def __init__(self, exact: E, epochs: int, budget: float, recorder: Recorder) -> None:
        self.exact, self.epochs, self.budget, self.recorder = exact, epochs, budget, recorder
        self.n, self.spent = exact.n, 0.0
        self.counts = np.zeros(self.n, np.int64)  # the mistakes on each row
        self.known = self.counts.copy()  # those of them that the exact weights have taken in
        self.visit, self.last, self.mistakes = 0, -1, 0  # the next visit; the latest mistake
        self.rounded: Rounded | None = None
        self.doubts = self.resumed_at = 0
        self.due, self.stretch = 0, 1  # exact visits: those still to make, and those last asked for

    @property
    def is_over(self) -> bool:
        return self.visit >= self._end

    @property
    def _end(self) -> int:
        """After n visits with no mistake, the weights are right on every row."""
        return min(self.epochs * self.n, self.last + 1 + self.n)

    @property
    def converged(self) -> bool:
        return self._epochs_needed <= self.epochs

    @property
    def _epochs_needed(self) -> int:
        """With no more mistakes, and the final clean epoch included."""
        return self.last // self.n + 2 if self.mistakes else 1

    def ending(self) -> tuple[bool, int, int]:
        """Whether the run converged, its epochs and its mistakes."""
        return self.converged, min(self._epochs_needed, self.epochs), self.mistakes

    def take_slice(self, exactly: bool) -> None:
        """Go on for a short while. Once the budget is spent, the run is cut to a whole epoch."""
        ticks = min(max(self.spent, SHORTEST_SLICE), LONGEST_SLICE)
        if exactly or self.due:
            self._visit_exactly(ticks, self.due or 16 + self.visit)
        else:
            self._call_loop(ticks)
        if self.spent >= self.budget and not self.is_over:
            self.epochs = min(self.epochs, _round_up(-(-self.visit // self.n)))

    def _call_loop(self, ticks: float) -> None:
        n, start = self.n, self.visit
        if self.rounded is None or start >= self.rounded.until:
            self.catch_up()
            self.rounded, self.resumed_at = self.exact.rounded(start, self.doubts), start
        if (rounded := self.rounded) is None:
            return self._doubt()
        screened = start >= n and 8 * self.mistakes < start  # a screen slows each mistake
        per_visit, per_mistake = rounded.prices(screened)
        epochs = min(self.epochs, start // n + 1 + int(ticks / per_visit / n))
        allowed = min(MOST_MISTAKES, 1 + int(ticks / (per_mistake + self.recorder.ticks)))
        found = rounded.run(n, self.exact.threshold, start, epochs, allowed, screened)
        log, visit, in_doubt = found or (np.empty(0, np.int64), start, True)
        self.spent += _CALL_TICKS + (visit - start) * per_visit + len(log) * per_mistake
        self._record(log, visit, self.counts)
        return self._doubt() if in_doubt else None

    def _doubt(self) -> None:
        """Ask for an exact visit. While the loop does not repay its rounding, ask for ever more."""
        self.rounded, self.doubts = None, self.doubts + 1
        self.catch_up()
        price = self.exact.visit_ticks(self.visit % self.n, self.visit < self.n)
        cost = _ROUNDING_TICKS + 3 * self.n + 3 * price
        is_futile = (self.visit - self.resumed_at + 1) * price < _CALL_TICKS + cost
        self.due = self.stretch = min(2 * self.stretch, 1 << 14) if is_futile else 1
        self.spent += cost

    def _visit_exactly(self, ticks: float, most: int) -> None:
        n, start, visit_row = self.n, self.visit, self.exact.visit
        price = self.exact.visit_ticks(start % n, start < n)
        visit, end, log = start, self._end, []
        stop = min(self.epochs * n, start + min(most, 1 + int(ticks / price)))
        while visit < stop and visit < end:
            if visit_row(visit % n):
                log.append(visit)
                end = visit + 1 + n
            visit += 1
        self.due = max(0, self.due - (visit - start))
        self.spent += price * (visit - start + 0.7 * len(log))
        self._record(np.array(log, np.int64), visit, self.counts, self.known)

    def _record(self, log: Counts, visit: int, *counts: Counts) -> None:
        self.visit = visit
        if len(log):
            for each in counts:
                np.add.at(each, log - log // self.n * self.n, 1)
            self.last, self.mistakes = int(log[-1]), self.mistakes + len(log)
            self.spent += len(log) * self.recorder.ticks
            self.recorder.record_mistakes(log)

    def catch_up(self) -> None:
        if len(used := np.flatnonzero(self.counts != self.known)):
            self.spent += self.exact.add(used, (self.counts[used] - self.known[used]).tolist())
            self.known[used] = self.counts[used]


def _round_up(epochs: int) -> int:
    """To two digits, so that the end of a budget seldom depends on how a processor rounds."""
    unit: int = 10 ** max(0, len(str(epochs)) - 2)
    return -(-epochs // unit) * unit


@explained
@ensure(lambda result: weights_give_scores(result.exact, result.rounded))
def finished_run(start: Callable[[], Run[E]], least_ticks: float, progress: Reporter) -> Run[E]:
    """A run to its end, with its exact weights up to date. An exact epoch takes `least_ticks`.

    One that is too short to repay loading numba is all exact visits. Any other starts afresh, so
    that its count of work is the same whether or not numba was loaded before.
    """
    run, allowance = start(), python_allowance()
    if least_ticks <= allowance:
        while not run.is_over and run.spent < allowance:
            run.take_slice(exactly=True)
        run = run if run.is_over else start()
    reported_at = -inf
    while not run.is_over:
        run.take_slice(exactly=False)
        if progress and monotonic() - reported_at >= _SECONDS_BETWEEN_REPORTS:
            reported_at, total = monotonic(), run.epochs if run.budget == inf else None
            progress(Progress(run.visit // run.n, total, "epochs", f"{run.mistakes:,} mistakes"))
    run.catch_up()
    return run
