"""MIRA on a table. Each update is `verified`'s, on whole numbers, which need no long gcd."""

from collections.abc import Iterator
from math import inf

import numpy as np

from certron._cone.rows import SearchRows
from certron._support import InputError, Progress, Reporter, Vector, mpq
from certron._support.rationals import bounded_denominator, dot
from certron._support.wide import square_length
from certron.training._lemmas import PerceptronRun
from certron.training.bound import least_score, upper_constant
from certron.verified.learners.mira import MIRA_step

MAX_CELLS, MAX_MISTAKES = 1_000_000, 20_000
MAX_DIGITS, MAX_TOTAL_DIGITS = 20_000, 1_000_000  # of the denominator, and that times the width


def run_mira(
    rows: SearchRows, initial: Vector, epochs: int, *, budget: float = inf, progress: Reporter
) -> PerceptronRun:
    """At most `epochs` epochs. Weights that grow too long end a budget, and else are refused."""
    if (cells := len(rows) * rows.width) > MAX_CELLS:
        raise InputError(
            f"MIRA takes at most {MAX_CELLS:,} cells, and the table has {cells:,}: use fewer "
            "rows or columns, or the algorithm 'margin'"
        )
    digits = min(MAX_DIGITS, MAX_TOTAL_DIGITS // rows.width)
    scaled, scale, counts = initial, 1, np.zeros(len(rows), np.int64)
    passes, done, converged, spent = _epochs(rows, initial, 10**digits), 0, False, 0.0
    while done < epochs and spent < budget and not converged:
        if (epoch := next(passes, None)) is None:
            if done and budget < inf:
                break
            raise InputError(
                f"MIRA's exact weights grow with each mistake, and in epoch {done + 1:,} it passes "
                f"its limit of {digits:,} digits or {MAX_MISTAKES:,} mistakes: "
                f"{f'give epochs={done}, ' * (done > 0)}round the features, or use 'margin'"
            )
        scaled, scale, mistakes = epoch
        counts[mistakes] += 1
        done, converged = done + 1, not mistakes
        spent += cells * (200 + scale.bit_length() / 20)
        if progress:
            progress(Progress(done, epochs if budget == inf else None, "epochs"))
    weights = tuple(w / scale for w in scaled)
    return PerceptronRun(converged, done, int(counts.sum()), weights, initial, counts)


def _epochs(rows: SearchRows, w: Vector, limit: int) -> Iterator[tuple[Vector, int, list[int]]]:
    """After each epoch, the weights times a scale, that scale, and the rows that were mistakes.

    It ends when the scale reaches `limit`, or the mistakes theirs.
    """
    whole_rows, scale, total = rows.whole()[0].tolist(), 1, 0
    while True:
        mistakes = []
        for i, row in enumerate(whole_rows):
            if dot(w, row) <= 0:
                # The step that makes w·z = 1 is, at this scale, the one that makes w·z = scale.
                moved = MIRA_step(w, rows.z(i), mpq(scale))
                factor = bounded_denominator(moved)
                w, scale, total = tuple(factor * a for a in moved), factor * scale, total + 1
                if scale >= limit or total > MAX_MISTAKES:
                    return
                mistakes.append(i)
        yield w, scale, mistakes


def mira_bound(rows: SearchRows, initial: Vector, separator: Vector) -> int:
    """⌊M |w₀ - w* / a|²⌋, the most mistakes by a separator w* whose least score is a."""
    least = least_score(rows, separator, above=0)
    gap = tuple(w - target / least for w, target in zip(initial, separator, strict=True))
    return int(upper_constant(rows, (mpq(0),) * rows.width) * square_length(gap))
