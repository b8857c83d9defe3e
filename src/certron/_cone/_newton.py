"""Multipliers λ > 0 with Σ λ z nearly 0, from Newton's method on the loss of `descent`.

Where the loss is least, its slopes are such λ. There is no need to get that far: the slopes that a
Newton step predicts balance already, so the search ends once those are positive.
A separated row's score grows without end, and the row is then set aside.
"""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from certron._cone.descent import descent, slopes_at, step_length
from certron._cone.watch import checkpoint
from certron._support import Floats, Indices, mpq, rational
from certron._support.arrays import as_sparse

FAR = 2000.0  # a score at which a row's curvature nears the rounding error of the others'
MOST_STEPS = 150
WIDE = 128  # from this width, a step of Newton's costs as much as many plainer ones


class Balance(NamedTuple):
    """The rows that seem tied, with their multipliers and their scores."""

    kept: Indices
    multipliers: Floats
    scores: Floats
    separator: Floats | None = None  # if no row is kept, and the search has met one

    def rounded(self, names: Indices, sizes: Floats) -> dict[int, mpq]:
        """The multipliers, heaviest first, for the rows `names` before division by their sizes."""
        amounts = np.nan_to_num(self.multipliers / sizes[self.kept])
        order = np.argsort(-self.multipliers)
        return {int(names[self.kept[k]]): rational(f"{amounts[k]:.6g}") for k in order}


def gram_of(cells: Floats) -> Callable[[Floats], Floats]:
    """A function from a factor for each row to AᵀA, where A holds the rows times their factors."""
    sparse = as_sparse(cells)

    def gram(factors: Floats) -> Floats:
        scaled: Any = (cells if sparse is None else sparse) * factors[:, None]
        product = scaled.T @ scaled
        return np.asarray(product if sparse is None else product.toarray())

    return gram


def near_balance(cells: Floats, scores: Floats | None = None, *, far: float = FAR) -> Balance:
    """Find the rows that seem tied, from any scores. A larger `far` takes slower, finer steps."""
    u, alive = np.zeros(cells.shape[1]), np.ones(len(cells), np.bool_)
    s, gram = np.zeros(len(cells)) if scores is None else scores, gram_of(cells)
    if scores is None and cells.shape[1] >= WIDE:
        start = islice(descent(cells), cells.shape[1] // 64)  # cheaper than one step of Newton's
        for point, reached in start:
            if not reached.max() < 100:
                break
            u, s = point, reached
    for _ in range(MOST_STEPS):
        checkpoint("balancing the rows")
        slopes, roots = slopes_at(s) * alive, (1 + s * s) ** -0.75 * alive
        if far > FAR:
            step = np.linalg.lstsq(cells * roots[:, None], slopes / (roots + ~alive), 1e-14)[0]
        else:
            step = _solve(gram(roots), slopes @ cells)
        change = cells @ step
        predicted = (slopes - roots * roots * change)[alive]
        if (predicted > slopes[alive] / 4).all():
            return Balance(np.flatnonzero(alive), predicted, s[alive])
        length = step_length(s[alive], change[alive])
        u, s = u + length * step, s + length * change
        if not s[alive].min() <= 0:
            break
        alive &= s < far
    found = scores is None and s.min() > 0 and np.isfinite(u).all()
    return Balance(np.arange(0), s[:0], s[:0], u if found else None)


def _solve(curvature: Floats, gradient: Floats) -> Floats:
    """Newton's step. A slight ridge stands in for the removal of dependent columns."""
    sizes = np.sqrt(curvature.diagonal()) + 1e-100
    curvature /= sizes
    curvature /= sizes[:, None]
    np.fill_diagonal(curvature, 1 + 1e-13)
    return np.linalg.solve(curvature, gradient / sizes) / sizes
