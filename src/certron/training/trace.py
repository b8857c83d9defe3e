"""A sample of a run's updates, for pictures of it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from certron._cone.rows import SearchRows
from certron._support import Vector, mpq
from certron.training._recorder import Counts, Recorder
from certron.training._sums import plus_counts
from certron.training.engine import run_perceptron


@dataclass(frozen=True)
class Step:
    """Mistake number k, made on `row` in `epoch`. Mistakes and epochs count from 1, rows from 0."""

    k: int
    epoch: int
    row: int
    before: Vector
    after: Vector


def trace(
    rows: SearchRows, initial: Vector, epochs: int, wanted: Sequence[int]
) -> tuple[Step, ...]:
    """Run for `epochs`, and give the updates numbered in `wanted`, which must increase."""
    sampler = _Sampler(wanted)
    run_perceptron(rows, initial, epochs, recorder=sampler)
    return tuple(sampler.steps)


class _Sampler(Recorder):
    def __init__(self, wanted: Sequence[int]) -> None:
        self.wanted = wanted

    def start(self, rows: SearchRows, initial: Vector) -> None:
        super().start(rows, initial)
        self.steps: list[Step] = []
        self.heard = 0
        self.since = np.zeros(len(rows), np.int64)  # the counts since the last step

    def record_mistakes(self, log: Counts) -> None:
        wrong, done = log % len(self.rows), 0
        for k in self.wanted[len(self.steps) : bisect_right(self.wanted, self.heard + len(log))]:
            np.add.at(self.since, wrong[done : k - self.heard], 1)
            done = k - self.heard
            self._step(k, int(log[done - 1]))
        np.add.at(self.since, wrong[done:], 1)
        self.heard += len(log)

    def _step(self, k: int, visit: int) -> None:
        epoch, row = divmod(visit, len(self.rows))
        previous = self.steps[-1].after if self.steps else self.initial
        after = plus_counts(previous, self.rows, self.since)
        before = tuple(map(mpq.__sub__, after, self.rows.z(row)))
        self.steps.append(Step(k, epoch + 1, row, before, after))
        self.since[:] = 0
