"""Generated sparse tables: text, and fixed effects."""

import numpy as np
from scipy import sparse


def words(rows, columns, length, *, zipf=True, seed=0):
    """Counts of `length` tokens in each row, drawn by Zipf's law or else evenly."""
    random = np.random.default_rng(seed)
    shares = 1 / np.arange(1, columns + 1) if zipf else np.ones(columns)
    tokens = random.choice(columns, rows * length, p=shares / shares.sum()).astype(np.int32)
    owners = np.repeat(np.arange(rows, dtype=np.int32), length)
    return sparse.csr_array((np.ones(len(tokens)), (owners, tokens)), (rows, columns))


def random_labels(X, seed=1):
    return np.random.default_rng(seed).integers(0, 2, X.shape[0])


def planted_labels(X, seed=1):
    scores = X @ np.random.default_rng(seed).standard_normal(X.shape[1])
    return (scores > np.median(scores)).astype(int)


def with_contradictions(X, y, count):
    """The last `count` rows become copies of the first, with the other label."""
    return sparse.vstack([X[:-count], X[:count]], "csr"), np.append(y[:-count], 1 - y[:count])


def panel(groups, periods, seed=0):
    """A logit with two covariates, and an indicator for each group and period but the first."""
    random = np.random.default_rng(seed)
    group, period = np.divmod(np.arange(groups * periods), periods)
    x = random.standard_normal((len(group), 2)).round(3)
    scores = x @ [1, -0.5] + 1.5 * random.standard_normal(groups)[group] + 0.1 * period
    y = (random.random(len(group)) < 1 / (1 + np.exp(-scores))).astype(int)
    indicators = [sparse.eye_array(k.max() + 1, format="csr")[k][:, 1:] for k in (group, period)]
    return sparse.hstack([sparse.csr_array(x), *indicators], "csr"), y
