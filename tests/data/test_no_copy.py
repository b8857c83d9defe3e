"""A float64 array reaches the searches and the check as it is."""

import numpy as np
import pytest

import certron
from certron._design.rows import DenseRows
from certron.estimators import CertifiedPerceptron

X = np.random.default_rng(0).standard_normal((5000, 3))
X.flags.writeable = False
y = X[:, 0] > 0

CALLS = {
    "separate": lambda: certron.separate(X, y),
    "overlap": lambda: certron.separate(X, np.arange(len(X)) % 2, intercept=False),
    "check": lambda: certron.check(X, y, certificate=certron.separate(X, y).certificate),
    "certify": lambda: certron.certify(X, y, model=[0, 1, 0, 0]),
    "max_margin": lambda: certron.max_margin(X, y),
    "train": lambda: certron.train(X, y, epochs=2),
    "estimator": lambda: CertifiedPerceptron(epochs=2, shuffle=False).fit(X, y),
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", CALLS)
def test_the_rows_are_the_callers_own_array(name, monkeypatch):
    matrices, build = [], DenseRows.__init__

    def recording(rows, matrix, *others, **named):
        matrices.append(matrix.floats)
        build(rows, matrix, *others, **named)

    monkeypatch.setattr(DenseRows, "__init__", recording)
    monkeypatch.setattr("certron._support.arrays.BLOCK_CELLS", 512)  # one block may be copied
    CALLS[name]()
    whole = [floats for floats in matrices if floats.shape == X.shape]
    assert whole
    assert all(np.shares_memory(floats, X) for floats in whole)
