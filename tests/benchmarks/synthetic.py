"""Generated X and y: the three sets of the RCD experiments, and tables with a known verdict."""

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


VERDICTS = ("complete", "quasi-complete", "overlap")


def problem(verdict, rows, columns, places=4):
    """Normal features with so many decimal places (None for all), labelled by a hyperplane.

    For overlap, three labels are flipped. For quasi-complete separation the last column is
    then made to mark a category that 1% of the rows have, all of them positive.
    """
    random = np.random.default_rng(0)
    X = random.standard_normal((rows, columns))
    if places is not None:
        X.round(places, out=X)
    weights = random.standard_normal(columns)
    if verdict == "quasi-complete":
        weights[-1] = 0
    y = X @ weights > 0.3
    if verdict != "complete":
        y[random.choice(rows, 3, replace=False)] ^= True
    if verdict == "quasi-complete":
        X[:, -1] = y & (random.random(rows) < 0.02)
    return X, y


def ties_on_a_plane(rows, columns):
    """Quasi-complete separation that involves all columns: 200 rows lie on the hyperplane."""
    random = np.random.default_rng(0)
    X = random.integers(-10_000, 10_000, (rows, columns))
    weights = np.append(1, random.integers(-9, 10, columns - 1))
    X[:200, 0] -= X[:200] @ weights
    y = np.where(X @ weights == 0, random.random(rows) < 0.5, X @ weights > 0)
    order = random.permutation(rows)
    return X[order] / 10_000, y[order]


def regression(family, n, d=20):
    """Normal features with all 17 digits, an outcome drawn from the model, and its options."""
    random = np.random.default_rng(0)
    X, options = random.standard_normal((n, d)), {"family": family}
    score = X @ random.standard_normal(d) / 4
    if family == "multinomial":
        y = (X @ random.standard_normal((d, 5)) / 4 + random.gumbel(size=(n, 5))).argmax(axis=1)
    elif family == "ordinal":
        y = np.digitize(score + random.logistic(size=n), [-2, -0.5, 0.5, 2])
    elif family == "poisson":
        y = random.poisson(np.exp(score / 2))
    else:
        options["time"], y = random.exponential(np.exp(-score)), random.random(n) < 0.7
    return X, y, options


def fixed_effects(n=15_000, count=600):
    """A frame of counts y, with the covariates a and b and an effect for each group g."""
    import pandas as pd

    random = np.random.default_rng(0)
    g, a, b = np.arange(n) % count, random.standard_normal(n), random.standard_normal(n)
    y = random.poisson(np.exp(random.normal(-1.5, 1.2, count)[g] + a / 3))
    return pd.DataFrame({"g": g, "a": a, "b": b, "y": y})
