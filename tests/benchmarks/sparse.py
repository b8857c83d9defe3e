"""Sparse tables beside the tools that people would use: python -m tests.benchmarks.sparse

Times are the least of three runs in seconds of processor time, and certron's include its check.
"""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

import certron
from tests.benchmarks.harness import best_time, header, peak_bytes, processor_time, row, seconds
from tests.benchmarks.sparse_tables import (
    panel,
    planted_labels,
    random_labels,
    with_contradictions,
    words,
)

least_time = partial(best_time, clock=processor_time)


def signed(X, y):
    ones = np.ones((len(y), 1))
    return sparse.csr_array(sparse.hstack([ones, X]) * (2.0 * y - 1)[:, None])


def separable_by_lp(X, y):
    Z = signed(X, y)
    return linprog(np.zeros(Z.shape[1]), -Z, -np.ones(len(y)), bounds=(None, None)).status == 0


def separated_by_lp(X, y):
    """The most Σ t with 0 ≤ t ≤ 1 and t ≤ Z w."""
    Z, n = signed(X, y), len(y)
    bounds = [(None, None)] * Z.shape[1] + [(0, 1)] * n
    costs = np.append(np.zeros(Z.shape[1]), -np.ones(n))
    found = linprog(costs, sparse.hstack([-Z, sparse.eye_array(n)]), np.zeros(n), bounds=bounds)
    return tuple(np.flatnonzero(found.x[-n:] > 0.5).tolist())


def compare(work, name, ours, theirs):
    row(work, name, seconds(ours), seconds(theirs), f"{ours / theirs:.2g}")


def deciding():
    header("`separate`", "Peer", "certron", "Peer's time", "Ratio")
    X = words(2000, 5000, 30)
    y = random_labels(X)
    ours, result = least_time(lambda: certron.separate(X, y))
    theirs, is_separable = least_time(lambda: separable_by_lp(X, y))
    assert is_separable == (result.verdict == "complete")
    compare("Bag of words, 2,000 x 5,000", "sparse `linprog`", ours, theirs)
    for kind, (X, y) in newsgroups().items():
        ours, result = least_time(lambda: certron.separate(X, y))  # noqa: B023
        theirs, _ = least_time(lambda: LinearSVC().fit(X, y))  # noqa: B023
        assert len(result.separated_rows) == len(y) - 40
        compare(f"11,314 x 130,107, {kind}, 20 contradictions", "`LinearSVC`", ours, theirs)
    X, y = panel(1000, 10)
    ours, result = least_time(lambda: certron.separate(X, y))
    theirs, separated = least_time(lambda: separated_by_lp(X, y))
    assert separated == result.separated_rows
    compare("Logit with 1,000 groups on 10,000 rows", "sparse `linprog`", ours, theirs)


def newsgroups():
    """The shape of the 20 Newsgroups' counts, with 1.7 to 1.8 million non-zeros."""
    tables = {
        "Zipf's law": words(11314, 130107, 200),
        "even words": words(11314, 130107, 160, zipf=False),
    }
    return {kind: with_contradictions(X, planted_labels(X), 20) for kind, X in tables.items()}


def memory():
    header("`separate` on 11,314 x 130,107", "Matrix", "Peak", "Ratio", "Certificate")
    for kind, (X, y) in newsgroups().items():
        size = X.data.nbytes + X.indices.nbytes + X.indptr.nbytes
        peak = peak_bytes(lambda: certron.separate(X, y))  # noqa: B023
        with tempfile.TemporaryDirectory() as folder:
            certron.separate(X, y).save(path := Path(folder, "saved.json"))
            saved = f"{path.stat().st_size / 1e3:.0f} kB"
        row(kind, f"{size / 1e6:.0f} MB", f"{peak / 1e6:.0f} MB", f"{peak / size:.2g}", saved)


def perceptron():
    header("The perceptron on 20,000 x 50,000", "Epochs", "certron", "scikit-learn", "Ratio")
    counts = words(20000, 50000, 100)
    y = random_labels(counts)
    for kind, X in {"counts": counts, "rows of length 1": normalize(counts)}.items():
        for most in (5, 20, 100):
            ours, run = least_time(lambda: certron.train(X, y, epochs=most))  # noqa: B023
            peer = Perceptron(max_iter=run.epochs, tol=None, shuffle=False)
            theirs, _ = least_time(lambda: peer.fit(X, y))  # noqa: B023
            compare(f"{kind}, {run.status}", run.epochs, ours, theirs)


def growth():
    header("`separate` on ten times the rows", "Rows", "Time", "Time at ten times", "Ratio")
    tables = {
        "Bag of words, 200,000 columns": lambda n: (X := words(n, 200_000, 30), random_labels(X)),
        "Planted labels, 5,000 columns": lambda n: (X := words(n, 5000, 30), planted_labels(X)),
        "Logit with 200 groups": lambda n: panel(200, n // 200),
    }
    for name, table in tables.items():
        few, many = (
            least_time(lambda: certron.separate(*data))[0]  # noqa: B023
            for data in (table(5000), table(50_000))
        )
        row(name, "5,000", seconds(few), seconds(many), f"{many / few:.2g}")


def empty_columns():
    header("`certron separate` on four svmlight rows", "Time", "Peak memory", "Certificate")
    script = (
        "import re, sys, time; from certron.cli import main\n"
        "try: main()\n"
        "finally: peak = re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]; "
        "print(time.process_time(), peak, file=sys.stderr)"
    )
    for index in (9, 999_999):
        with tempfile.TemporaryDirectory() as folder:
            data, saved = Path(folder, "four.svm"), Path(folder, "saved.json")
            data.write_text(f"1 1:1 {index}:1\n0 1:2 2:1\n1 2:3\n0 1:1 3:1\n")
            command = [sys.executable, "-c", script, "separate", data, "-o", saved]
            runs = [subprocess.run(command, capture_output=True, check=True) for _ in range(3)]
            taken, peak = min([*map(float, run.stderr.split()[-2:])] for run in runs)
            size = f"{saved.stat().st_size} bytes"
        row(f"Highest index {index:,}", seconds(taken), f"{peak / 1e3:.0f} MB", size)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parts = (empty_columns, deciding, memory, perceptron, growth)
    for part in parts:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
