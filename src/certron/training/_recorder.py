"""What follows a run, and hears of each of its mistakes."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._cone.rows import SearchRows
from certron._support import Vector

Counts: TypeAlias = NDArray[np.int64]


class Recorder:
    """Follows a run. This one keeps nothing, as the plain perceptron needs only the counts."""

    ticks = 0.0  # what each mistake adds to the work

    def start(self, rows: SearchRows, initial: Vector) -> None:
        """Forget what was heard: a run begins, or begins again in compiled code."""
        self.rows, self.initial = rows, initial

    def record_mistakes(self, log: Counts) -> None:
        """Take in the next visits that were mistakes."""
