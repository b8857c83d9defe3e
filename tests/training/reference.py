"""What `certron.verified` says about a run, and ways to force the engine down one path."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import numpy as np

from certron import verified
from certron._design.rows import DenseRows
from certron._tables.memory import exact_matrix
from certron.training import _exact, _rounded, _run, _sums
from certron.training._variants import Average, Voting
from certron.training.engine import run_perceptron
from certron.verified import qvec
from certron.verified.gmp import mpq

COMPILED = ["rows", "screened rows", "gram", "whole rows", "whole gram"]
COMPILED += ["enlarged screened rows", "enlarged gram"]
PATHS = ["exact", *COMPILED, "short calls"]


def examples(X, y, intercept=True):
    cells = [qvec(row) for row in X]
    matrix = exact_matrix(cells or np.empty((0, 1)))
    return DenseRows(matrix, np.array(y, dtype=bool), intercept)


@contextmanager
def forced(path):
    """Run on `path`, however short the run is and however often it is in doubt."""
    rounded, call = _exact.ExactWeights.rounded, _rounded.Rounded.run

    def chosen(exact, visit, doubts):
        exact.fears_ties = "whole" in path or "enlarged" in path
        return rounded(exact, exact.n**2 if "gram" in path else 0, 0)

    changes = [(_run, "python_allowance", lambda: np.inf if path == "exact" else 0)]
    changes.append((_sums, "_FEW_CELLS", np.inf if path == "exact" else 0))
    changes += [(_run, "_CALL_TICKS", 0), (_run, "_ROUNDING_TICKS", 0)]
    if path == "short calls":
        changes += [(_run, "LONGEST_SLICE", 1000), (_run, "MOST_MISTAKES", 3)]
    else:
        changes += [(_exact.ExactWeights, "rounded", chosen), (_rounded, "_LEAST_SCREENED", 0)]
        changes.append((_rounded.Rounded, "run", lambda *a: call(*a[:-1], "screened" in path)))
    if "gram" not in path and path != "short calls":
        changes.append((_exact, "_MOST_GRAM_ROWS", 0))
    if "whole" not in path and path != "short calls":
        changes.append((_exact, "denominator", lambda *_: 0))
    with ExitStack() as stack:
        for change in changes:
            stack.enter_context(patch.object(*change))
        yield


def by_definition(rows, w, epochs, threshold=0):
    """The mistakes' visits and the weights after each visit. It needs no intercept, unlike MCE."""
    Z, visits, history = [rows.z(i) for i in range(len(rows))], [], []
    for epoch in range(epochs):
        before = len(visits)
        for z in Z:
            if verified.dot(w, z) <= threshold:
                w = verified.add(w, z)
                visits.append(len(history))
            history.append(w)
        if len(visits) == before:
            return True, epoch + 1, visits, history
    return False, epochs, visits, history


def assert_equals_reference(rows, w, epochs):
    """All three variants, out of fuel too, against the definition and against `verified`."""
    converged, ran, visits, history = by_definition(rows, w, epochs)
    average, votes = Average(), Voting()
    for recorder in (average, votes):
        run = run_perceptron(rows, w, epochs, recorder=recorder)
        assert (run.converged, run.epochs, run.mistakes) == (converged, ran, len(visits))
        assert run.weights == (history[-1] if history else w)
    mean = tuple(sum((v[j] for v in history), mpq(0)) / (len(history) + 1) for j in range(len(w)))
    assert average.model(run).weights == mean
    voted = votes.model(run)
    assert [voted.updates[k] for k in voted.sequence] == [rows.z(t % len(rows)) for t in visits]
    assert voted.survivals.tolist() == np.diff([0, *visits, len(history)]).tolist()
    if rows.intercept:
        T = tuple((rows.matrix.row(i), bool(rows.positive[i])) for i in range(len(rows)))
        mistakes = tuple(T[t % len(T)] for t in visits)
        assert verified.MCE(epochs, T, w) == mistakes
        assert verified.perceptron(ran, T, w) == (run.weights if converged else None)
        if converged:
            assert verified.perceptron(ran - 1, T, w) is None
            assert verified.averaged_perceptron(ran, T, w) == mean
            assert verified.voted_perceptron(ran, T, w) == (mistakes, tuple(voted.survivals))
    return run
