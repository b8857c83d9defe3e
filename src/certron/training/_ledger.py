"""The record of a run, which every tier keeps in the same way."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._cone.rows import SearchRows
from certron._support import Vector

Counts: TypeAlias = NDArray[np.int64]

LOG_LENGTH = 1 << 16  # the most mistakes in one call of a compiled loop


class Recorder:
    """Follows a run. This one keeps nothing, as the plain perceptron needs only the counts."""

    ticks = 0.0  # what each mistake adds to the work

    def start(self, rows: SearchRows, initial: Vector) -> None:
        """Forget what was heard: a run begins, or begins again on another tier."""
        self.rows, self.initial = rows, initial

    def record_mistakes(self, log: Counts) -> None:
        """Take in the next visits that were mistakes. The array will be written over."""


@dataclass(eq=False)
class Ledger:
    """Visits are numbered from 0, so visit t is to row t mod n."""

    counts: Counts  # the mistakes on each row
    recorder: Recorder
    visit: int = 0  # the next one
    last: int = -1  # the latest mistake
    mistakes: int = 0

    @property
    def clean_at(self) -> int:
        """With no more mistakes before this visit, the weights are right on every row."""
        return self.last + 1 + len(self.counts)

    def record(self, log: Counts, visit: int) -> None:
        """Move on to `visit`, past the mistakes in `log`. The tier has added them to `counts`."""
        self.visit = visit
        if len(log):
            self.last = int(log[-1])
            self.mistakes += len(log)
            self.recorder.record_mistakes(log)
