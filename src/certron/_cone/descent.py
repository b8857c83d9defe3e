"""The loss Σ √(1 + s²) - s over the rows' scores s, and cheap steps down it.

It falls with each score, as the logistic loss does, but its slopes stay much further from 0.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from certron._support import Floats


def descent(cells: Any) -> Iterator[tuple[Floats, Floats]]:
    """Each point of the conjugate gradient method, with its scores. The cells may be sparse."""
    u, s = np.zeros(cells.shape[1]), np.zeros(cells.shape[0])
    step, last = u, np.ones_like(u)
    while True:
        gradient = slopes_at(s) @ cells
        step = gradient + max(gradient @ (gradient - last) / (last @ last), 0) * step
        change = cells @ step
        length = (gradient @ step) / ((1 + s * s) ** -1.5 @ change**2)
        length *= step_length(s, length * change)
        u, s, last = u + length * step, s + length * change, gradient
        if not np.isfinite(u).all():
            return
        yield u, s


def slopes_at(scores: Floats) -> Floats:
    """1 - s / √(1 + s²), without cancellation."""
    root = np.sqrt(1 + scores * scores)
    return np.where(scores > 0, 1 / (root * (root + np.abs(scores))), 1 - scores / root)


def step_length(scores: Floats, change: Floats) -> float:
    """About where the loss stops falling, which is far off when rows are being separated."""

    def falls(length: float) -> bool:
        return bool(slopes_at(scores + length * change) @ change > 0)

    low = 1.0
    while low < 1000 and falls(2 * low):
        low *= 2
    while low > 1e-9 and not falls(low):
        low /= 2
    for share in (1.4, 1.2):
        low *= share if falls(low * share) else 1
    return low
