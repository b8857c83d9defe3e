"""The plain, averaged and voted perceptrons. They make the same run and keep different records."""

import numpy as np

from certron._cone.rows import SearchRows
from certron._kernel.models import Linear, Voted
from certron._support import Vector
from certron.training._lemmas import PerceptronRun
from certron.training._recorder import Counts, Recorder
from certron.training._sums import plus_rows


class Last(Recorder):
    """The plain perceptron: the last weights are the model."""

    def model(self, run: PerceptronRun) -> Linear | Voted:
        return Linear(run.weights)


class Average(Last):
    """(w_1 + ... + w_N) / (N + 1) over N visits.

    A mistake at visit t, counted from 0, is in N - t of those vectors. So each row needs only the
    sum of its t. That outgrows 64 bits, and is kept as the sums of the high and the low bits.
    """

    ticks = 5.0

    def start(self, rows: SearchRows, initial: Vector) -> None:
        super().start(rows, initial)
        self.high, self.low = np.zeros((2, len(rows)), np.int64)
        self.uncarried = 0

    def record_mistakes(self, log: Counts) -> None:
        n = len(self.rows)
        wrong = log - log // n * n
        np.add.at(self.high, wrong, log >> 28)
        np.add.at(self.low, wrong, log & (2**28 - 1))
        self.uncarried += len(log)
        if self.uncarried > n:  # carrying now and then keeps the low sums small
            self.uncarried = 0
            self.high += self.low >> 28
            self.low &= 2**28 - 1

    def model(self, run: PerceptronRun) -> Linear:
        visits, used = run.epochs * len(self.rows), np.flatnonzero(run.counts)
        columns = (column[used].tolist() for column in (run.counts, self.high, self.low))
        times = [k * visits - (high << 28) - low for k, high, low in zip(*columns, strict=True)]
        total = plus_rows(tuple(w and w * visits for w in self.initial), self.rows, used, times)
        return Linear(tuple(w and w / (visits + 1) for w in total))


class Voting(Last):
    """Every weight vector, with a vote for each visit after which it was the current one."""

    def start(self, rows: SearchRows, initial: Vector) -> None:
        super().start(rows, initial)
        self.logs = [np.empty(0, np.int64)]
        self.ticks = 1500 + 2 * len(rows) + 10 * rows.width  # each voter is checked on every row

    def record_mistakes(self, log: Counts) -> None:
        self.logs.append(log)

    def model(self, run: PerceptronRun) -> Voted:
        visits, n = np.concatenate(self.logs), len(self.rows)
        updates = tuple(map(self.rows.z, np.flatnonzero(run.counts).tolist()))
        places = np.cumsum(run.counts > 0, dtype=np.int64) - 1
        survivals = np.diff(visits, prepend=0, append=run.epochs * n)
        return Voted(self.initial, updates, places[visits % n], survivals)


VARIANTS: dict[str, type[Last]] = {"perceptron": Last, "averaged": Average, "voted": Voting}
