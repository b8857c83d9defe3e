"""Seeded tables that are wide, or nearly of low rank."""

import numpy as np


def embeddings(rows, columns, noise=1.5, dtype=np.float32):
    """Standard normal cells, labelled by a random plane plus noise."""
    random = np.random.default_rng(0)
    X = random.standard_normal((rows, columns)).astype(dtype)
    scores = X @ random.standard_normal(columns) / np.sqrt(columns)
    return X, scores + noise * random.standard_normal(rows) > 0


def low_rank(rows, columns, rank):
    """A product in doubles, so that the columns depend on each other only up to rounding."""
    random = np.random.default_rng(0)
    X = random.standard_normal((rows, rank)) @ random.standard_normal((rank, columns))
    return X, random.random(rows) < 0.5


def polynomial(rows, degree):
    random = np.random.default_rng(0)
    x = random.random(rows)
    return x[:, None] ** np.arange(1, degree + 1), np.sin(9 * x) + random.normal(0, 0.5, rows) > 0


def fixed_effects(groups, periods):
    """An indicator for each group and each period, and one normal column."""
    random = np.random.default_rng(0)
    group, period = np.divmod(np.arange(groups * periods), periods)
    x = random.standard_normal(len(group))
    scores = random.standard_normal(groups)[group] + x + random.logistic(size=len(x))
    return np.column_stack([x, np.eye(groups)[group], np.eye(periods)[period]]), scores > 0


def huge_exponents(rows, columns, most):
    """Cells as text, such as 7e-3912."""
    random = np.random.default_rng(0)
    digits, powers = (random.integers(-k, k + 1, (rows, columns)) for k in (9, most))
    cells = np.char.add(np.char.add(digits.astype(str), "e"), powers.astype(str))
    return cells.tolist(), random.random(rows) < 0.5
