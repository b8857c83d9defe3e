"""Classifiers for a table so large that the time would go on preparing the usual search."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from certron._cone.descent import descent
from certron._cone.rows import SearchRows
from certron._cone.subspace import Subspace
from certron._support import Floats, Vector, mpq, sample_rows
from certron._support.csr import with_values

LARGE = 3_000_000  # cells
SECONDS_PER_CELL = 3e-7  # about what the usual search takes before its first step
MOST_DENSE_CELLS = 100_000_000  # of a sparse table
STEPS, BATCHES = 10, 100


def is_large(rows: SearchRows) -> bool:
    return len(rows) * rows.width > LARGE


def can_search(rows: SearchRows, seconds: float) -> bool:
    """Whether there is time and memory for the usual search."""
    cells = len(rows) * rows.width
    fits = not rows.is_sparse or cells <= MOST_DENSE_CELLS
    return not is_large(rows) or (fits and cells * SECONDS_PER_CELL < seconds)


def rough_search(rows: SearchRows) -> Iterator[Vector | None]:
    """Descend on a smooth loss. Each batch of steps yields weights if they are the best so far."""
    with np.errstate(all="ignore"):
        cells, exact = _scaled(rows)
    steps, least = descent(cells), np.inf
    for _ in range(BATCHES):
        with np.errstate(all="ignore"):
            batch = [(float(np.count_nonzero(s <= 0)), u) for u, s in islice(steps, STEPS)]
        errors, u = min(batch, key=lambda pair: pair[0], default=(np.inf, np.zeros(0)))
        yield exact(u * (1e6 / np.abs(u).max())) if errors < least and u.any() else None
        least = min(least, errors)


def _scaled(rows: SearchRows) -> tuple[Any, Callable[[Floats], Vector]]:
    """The rows with columns of like size, and the way back from a point to whole weights."""
    if not rows.is_sparse:
        space = Subspace.of(rows)
        cells, _ = space.floats(sample_rows(len(rows), 5 * LARGE // rows.width))
        return cells, lambda u: space.weights([mpq(round(x)) for x in u.tolist()])
    csr = rows.csr()
    values = np.clip(csr.data, -1e100, 1e100)
    sizes = np.sqrt(np.bincount(csr.indices, values * values, rows.width)) + 1e-100
    units = sizes.max() / sizes

    def exact(u: Floats) -> Vector:
        return tuple(map(mpq, map(round, (u * units).tolist())))

    return with_values(csr, values / sizes[csr.indices]), exact
