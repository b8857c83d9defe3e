"""The three generated sets of the RCD experiments. Each gives X, and y as +1 and -1."""

import numpy as np

DIMENSIONS = 20


def ringnorm(rows, rng):
    """Breiman (1996): N(0, 4 I) against N((a, ..., a), I), with a = 1 / √20."""
    y, noise = rng.choice([1, -1], rows), rng.normal(size=(rows, DIMENSIONS))
    return np.where(y[:, None] > 0, 2 * noise, noise + DIMENSIONS**-0.5), y


def threenorm(rows, rng):
    """Breiman (1996): N(±(a, ..., a), I) against N((a, -a, a, ...), I), with a = 2 / √20."""
    y, noise = rng.choice([1, -1], rows), rng.normal(size=(rows, DIMENSIONS))
    signs = np.where(y[:, None] > 0, rng.choice([1, -1], (rows, 1)), (-1) ** np.arange(DIMENSIONS))
    return noise + signs * 2 * DIMENSIONS**-0.5, y


def yinyang(rows, rng):
    """Uniform points of the unit disc, coloured as the symbol, with eyes of radius 0.18."""
    points = np.sqrt(rng.random(rows)) * np.exp(2j * np.pi * rng.random(rows))
    right, left = np.abs(points - 0.5), np.abs(points + 0.5)
    body = (left <= 0.5) | ((points.imag > 0) & (right > 0.5))
    eye = np.minimum(left, right) <= 0.18
    return np.column_stack([points.real, points.imag]), np.where(body ^ eye, 1, -1)


GENERATORS = {"ringnorm": ringnorm, "threenorm": threenorm, "yinyang": yinyang}
