"""A soft-margin linear SVM, by LIBLINEAR's dual coordinate descent."""

import warnings
from functools import partial

import numpy as np

from certron._support import Floats, run_interruptibly
from certron.zero_one.distinct_rows import DistinctRows


def svm(
    problem: DistinctRows, C: float, epochs: int, rng: np.random.Generator
) -> tuple[int, Floats]:
    """The passes made, and the w that minimises |w|² / 2 + C Σ size · max(0, 1 - w·z)."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    # Only z matters to the loss. The solver wants two classes, so half of row 0 is mirrored.
    z, sizes = np.vstack([problem.z, -problem.z[0]]), np.append(problem.sizes, 0)
    sizes[[0, -1]] = problem.sizes[0] / 2
    hinge = partial(LinearSVC, loss="hinge", dual=True, fit_intercept=False, C=float(C))
    solver = hinge(max_iter=min(epochs, 2**31 - 1), random_state=int(rng.integers(2**31)))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it is a budget
        labels, sizes = np.arange(len(z)) < len(z) - 1, np.maximum(sizes, 1e-300)
        run_interruptibly(lambda: solver.fit(z, labels, sample_weight=sizes), daemon=True)
    return int(solver.n_iter_), solver.coef_[0]
