"""Reduced row echelon form over the integers: the one thing that FLINT does for this package.

FLINT cannot be interrupted, so a long job runs this file in a child process, which can be. For
that reason the child imports nothing from certron.
"""

import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

LONG_JOB = 1e9  # in units of `_work`: a few tenths of a second


class Echelon(NamedTuple):
    """Row k holds `scale` in column pivots[k], 0 in the other pivots, and free[j][k] in j."""

    pivots: list[int]
    free: dict[int, list[int]]
    scale: int


def echelon(matrix: Sequence[Sequence[int]]) -> Echelon:
    """The form of a matrix with at least one row and one column."""
    if _work(matrix) < LONG_JOB or not sys.executable or getattr(sys, "frozen", False):
        return _reduce(matrix)
    with suppress(OSError):  # no room for the job's file, or no right to start a process
        if form := _reduce_in_child(matrix):
            return form
    return _reduce(matrix)  # an embedded interpreter, say, whose executable does not find FLINT


def _reduce_in_child(matrix: Sequence[Sequence[int]]) -> Echelon | None:
    """Ctrl-C or a deadline ends the child. -P keeps this folder's modules off its path."""
    from subprocess import DEVNULL, PIPE, TimeoutExpired
    from tempfile import TemporaryFile

    from certron._cone.watch import checkpoint
    from certron._support.children import child_process

    with TemporaryFile() as job:
        pickle.dump(matrix, job)
        job.seek(0)
        command = [sys.executable, "-P", __file__]
        with child_process(command, stdin=job, stdout=PIPE, stderr=DEVNULL) as child:
            while True:
                checkpoint("solving a linear system exactly")
                with suppress(TimeoutExpired):
                    answer, _ = child.communicate(timeout=0.05)
                    return None if child.returncode else Echelon(*pickle.loads(answer))


def _work(matrix: Sequence[Sequence[int]]) -> float:
    """An estimate of the cost. The result's entries are minors, so their size grows with rank."""
    height, width = len(matrix), len(matrix[0])
    rank = min(height, width)
    if rank < 4:
        return 0
    sample = matrix[:: 1 + height // 16]
    bits = sum(max(max(row), -min(row)).bit_length() + 2 for row in sample) / len(sample)
    lifting = rank**3 * bits * min(max(1, bits / 64), 30) * max(1, width - rank)
    return 10 * height * width * rank + lifting


def _reduce(matrix: Sequence[Sequence[int]]) -> Echelon:
    from flint import fmpz_mat

    reduced, scale, rank = fmpz_mat([list(row) for row in matrix]).rref()
    pivots: list[int] = []
    free = {}
    for j in range(len(matrix[0])):
        if len(pivots) < rank and reduced[len(pivots), j]:
            pivots.append(j)
        else:
            free[j] = [int(reduced[k, j]) for k in range(rank)]
    return Echelon(pivots, free, int(scale))


if __name__ == "__main__":
    pickle.dump(tuple(_reduce(pickle.load(sys.stdin.buffer))), sys.stdout.buffer)
