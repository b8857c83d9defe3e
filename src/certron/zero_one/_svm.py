"""A soft-margin linear SVM, by LIBLINEAR's dual coordinate descent."""

import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from threading import Thread

import numpy as np

from certron.data._matrix import Floats
from certron.zero_one._problem import Problem


def svm(problem: Problem, C: float, epochs: int, rng: np.random.Generator) -> tuple[int, Floats]:
    """The passes made, and the w that minimises |w|² / 2 + C Σ size · max(0, 1 - w·z)."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    # Only z matters to the loss. The solver wants two classes, so half of row 0 is mirrored.
    z, sizes = np.vstack([problem.z, -problem.z[0]]), np.append(problem.sizes, 0)
    sizes[[0, -1]] = problem.sizes[0] / 2
    solver = LinearSVC(
        C=float(C),
        loss="hinge",
        dual=True,
        fit_intercept=False,
        max_iter=min(epochs, 2**31 - 1),
        random_state=int(rng.integers(2**31)),
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the epochs are a budget
        labels, sizes = np.arange(len(z)) < len(z) - 1, np.maximum(sizes, 1e-300)
        _interruptibly(lambda: solver.fit(z, labels, sample_weight=sizes))
    return int(solver.n_iter_), solver.coef_[0]


def _interruptibly(work: Callable[[], object]) -> None:
    """LIBLINEAR ignores Ctrl-C but frees the GIL, so it gets a thread that can be abandoned."""
    outcome = Future[object]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=copy_context().run, args=(run,), daemon=True).start()
    while not outcome.done():
        wait([outcome], timeout=0.1)
    outcome.result()
