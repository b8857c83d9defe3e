"""Time wide, ill-conditioned and sparse tables, the exact check included.

    python -m tests.benchmarks.wide [FOLDER] [--only TEXT] [--cpu]

FOLDER holds spambase.csv, at any depth. Where no other tool gives the answer, the peer is the
first release, in a process of its own. With --cpu, times are the processor's and not the clock's.
"""

import argparse
import pickle
import subprocess
import sys
import tarfile
import tempfile
import time
import warnings
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression, SGDClassifier

import certron
from certron.estimators import AveragedPerceptron
from tests.benchmarks import shapes, sparse_tables
from tests.benchmarks.harness import header, row, seconds
from tests.shared import DATA, ROOT

FIRST_RELEASE = "0ad8800"
TIMED = """import pickle, sys, time, certron
X, y, clock, options = pickle.load(sys.stdin.buffer)
start = getattr(time, clock)()
certron.separate(X, y, **options)
print(getattr(time, clock)() - start)"""


def bag_of_words():
    X = sparse_tables.words(2000, 5000, 30)
    return X, sparse_tables.random_labels(X)


def newsgroups():
    X = sparse_tables.words(11_314, 130_107, 200)
    return sparse_tables.with_contradictions(X, sparse_tables.planted_labels(X), 20)


def far_index():
    return sparse.csr_array(([1.0] * 4, [0, 1, 2, 999_999], range(5))), [0, 1, 0, 1]


TABLES = {
    "3,000 x 768 float32": partial(shapes.embeddings, 3000, 768),
    "1,000 x 100 normal": partial(shapes.embeddings, 1000, 100, dtype=float),
    "1,000 x 100 of rank 5": partial(shapes.low_rank, 1000, 100, 5),
    "30 x 10, exponents to 4,000": partial(shapes.huge_exponents, 30, 10, 4000),
    "2,000 x 40 powers of x": partial(shapes.polynomial, 2000, 40),
    "2,420 x 384, separable": partial(shapes.embeddings, 2420, 384, 0),
    "2,420 x 384, inseparable": partial(shapes.embeddings, 2420, 384),
    "2,000 x 5,000 words": bag_of_words,
    "11,314 x 130,107 words": newsgroups,
    "1,000 groups, 10 periods": partial(sparse_tables.panel, 1000, 10),
    "4 x 1,000,000": far_index,
}


def signed_rows(X, y):
    Z = sparse.hstack([np.ones((X.shape[0], 1)), sparse.csr_array(X)])
    return sparse.diags_array(np.where(y, 1.0, -1.0)) @ Z


def feasibility(X, y):
    Z = signed_rows(X, y)
    return partial(linprog, np.zeros(Z.shape[1]), -Z, -np.ones(Z.shape[0]), bounds=(None, None))


def separated_rows(X, y):
    """Maximise Σ t, with Z w ≥ t and 0 ≤ t ≤ 1."""
    Z = signed_rows(X, y)
    (n, m), sides = Z.shape, sparse.hstack([-Z, sparse.eye_array(Z.shape[0])])
    costs, bounds = np.repeat([0, -1], [m, n]), [(None, None)] * m + [(0, 1)] * n
    return partial(linprog, costs, sides, np.zeros(n), bounds=bounds)


def newton_fit(X, y):
    return partial(LogisticRegression(C=np.inf, solver="newton-cholesky").fit, X, y)


def averaged_fit(X, y):
    options = {"penalty": None, "learning_rate": "constant", "eta0": 1, "tol": None}
    return partial(SGDClassifier("perceptron", average=True, max_iter=30, **options).fit, X, y)


def verdict(X, y):
    return certron.separate(X, y)


def fates(X, y):
    return certron.separate(X, y, coefficients=True)


def averaged(X, y):
    return AveragedPerceptron().fit(X, y)


def fewest_errors(X, y):
    return certron.minimize_errors(X, y)


def separate(X, y):
    return partial(certron.separate, X, y)


RACES = [
    (fates, "3,000 x 768 float32", newton_fit),
    (verdict, "spambase", feasibility),
    (verdict, "2,000 x 5,000 words", feasibility),
    (verdict, "1,000 groups, 10 periods", separated_rows),
    (verdict, "1,000 x 100 of rank 5", feasibility),
    (verdict, "4 x 1,000,000", feasibility),
    (averaged, "2,420 x 384, inseparable", averaged_fit),
    (fewest_errors, "2,420 x 384, separable", separate),
    (verdict, "1,000 x 100 of rank 5", None),
    (fates, "1,000 x 100 normal", None),
    (verdict, "30 x 10, exponents to 4,000", None),
]


def times(work, clock, repeats=5):
    """Of each call but the first, which loads and compiles."""
    found, result = [], work()
    for _ in range(repeats):
        start = clock()
        result = work()
        found.append(clock() - start)
    return found, result


def first_release(X, y, clock, options):
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "src"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        job, command = pickle.dumps((X, y, clock.__name__, options)), [sys.executable, "-c", TIMED]
        return [float(subprocess.check_output(command, input=job, cwd=Path(folder, "src")))]


def race(work, name, peer, table, clock):
    ours, result = times(partial(work, *table), clock)
    if peer is None:
        theirs = first_release(*table, clock, {"coefficients": work is fates})
    else:
        theirs, _ = times(peer(*table), clock)
    with tempfile.TemporaryDirectory() as folder:
        getattr(result, "certificate_", result).save(path := Path(folder, "saved.json"))
        size = f"{path.stat().st_size / 1e3:,.0f} kB"
    title = FIRST_RELEASE if peer is None else peer.__name__
    ratios = f"{min(ours) / min(theirs):.2g}", f"{max(ours) / min(theirs):.2g}"
    row(work.__name__, name, seconds(min(ours)), f"{title}: {seconds(min(theirs))}", *ratios, size)


def time_limits(tables):
    header("minimize_errors(time_limit=2)", "Returns after", "Lower bound", "Errors")
    certron.minimize_errors(*shapes.embeddings(3000, 20), steps=30)  # to compile
    for name, make in tables.items():
        X, y = make()
        start = time.perf_counter()
        found = certron.minimize_errors(X, y, time_limit=2)
        row(name, seconds(time.perf_counter() - start), found.lower_bound, found.errors)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    parser.add_argument("--only", default="", help="run the tables with this in their names")
    parser.add_argument("--cpu", action="store_true")
    options, tables = parser.parse_args(), dict(TABLES)
    warnings.simplefilter("ignore")
    for path in options.folder.rglob("spambase.csv"):
        data = certron.load(path)
        tables["spambase"] = partial(tuple, [data.floats(), np.array(data.labels()) > 0])
    tables = {name: make for name, make in tables.items() if options.only in name}
    clock = time.process_time if options.cpu else time.perf_counter
    header("Work", "Table", "Ours", "Peer", "Ours / peer", "Our worst / its best", "Certificate")
    for work, name, peer in RACES:
        if name in tables:
            race(work, name, peer, tables[name](), clock)
    time_limits(tables)


if __name__ == "__main__":
    main()
