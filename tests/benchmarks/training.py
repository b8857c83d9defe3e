"""`train` against scikit-learn's perceptron at equal epochs: contracts on, after compilation.

Times are processor time, and the two sides of a ratio take turns.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import normalize

from certron.data import load
from certron.training import train
from tests.benchmarks.harness import best_time, header, peak_bytes, processor_time, row, seconds
from tests.benchmarks.sparse_tables import random_labels, words

ROWS, FEATURES, EPOCHS = 100_000, 100, 50


def gaussian(rows, decimals):
    """Standard normal rows, labelled by a random hyperplane."""
    random = np.random.default_rng(0)
    normal, X = random.standard_normal(FEATURES), random.standard_normal((rows, FEATURES))
    if decimals is not None:
        X.round(decimals, out=X)
    return X, X @ normal > 0


def in_turns(*jobs, turns=3):
    """The least time of each job."""
    times = [[best_time(job, 1, processor_time)[0] for job in jobs] for _ in range(turns)]
    return np.min(times, axis=0)


def compare(work, X, y, epochs, target):
    ran = train(X, y, epochs=epochs).epochs  # compiles
    peer = Perceptron(shuffle=False, tol=None, max_iter=ran)
    ours, theirs = in_turns(lambda: train(X, y, epochs=epochs), lambda: peer.fit(X, y))
    ratio = f"{theirs / ours:.1f}x faster" if ours < theirs else f"{ours / theirs:.1f}x slower"
    row(f"{work}, {ran:,} epochs", seconds(ours), seconds(theirs), ratio, target)


def memory(work, X, y, target):
    peak = peak_bytes(lambda: train(X, y, epochs=EPOCHS))
    sizes = f"{peak / 1e6:.0f} MB", f"the array: {X.nbytes / 1e6:.0f} MB"
    row(f"{work}, peak memory beside the array", *sizes, f"{peak / X.nbytes:.2f}x", target)


def growth():
    for rows in (ROWS // 10, ROWS):
        jobs = (partial(train, *gaussian(n, 4), epochs=EPOCHS) for n in (rows, 10 * rows))
        few, many = in_turns(*jobs)
        work = f"ten times the rows, {rows:,} to {10 * rows:,}"
        ratio = f"{many / few:.1f}x the time"
        row(work, seconds(many), f"ours: {seconds(few)}", ratio, "at most 12x")


def whole_process():
    def command_time(*command):
        return in_turns(lambda: subprocess.run(command, check=True, capture_output=True))[0]

    certron = Path(sys.executable).with_name("certron")
    ours = command_time(certron, "train", "iris", "--positive", "setosa")
    theirs = command_time(sys.executable, "-c", "import sklearn.linear_model")
    row(
        "`certron train iris --positive setosa`, whole process",
        seconds(ours),
        f"`import sklearn.linear_model`: {seconds(theirs)}",
        f"{theirs / ours:.1f}x faster",
        "faster",
    )


def main():
    header("Work", "certron", "Peer", "Ratio", "Target")
    sonar = load("sonar", positive="R")
    X, y = sonar.floats(), np.array(sonar.labels())
    compare("sonar", X, y, 10**6, "30x faster, toward 60x")
    compare("sonar with 17-digit cells", X * (np.pi / 3), y, 10**6, "10x faster")
    for kind, decimals in (("four decimals", 4), ("full precision", None)):
        work, (X, y) = f"{ROWS:,} x {FEATURES}, {kind}", gaussian(ROWS, decimals)
        compare(work, X, y, EPOCHS, "2x faster, toward 4x")
        memory(work, X, y, "at most 0.5x")
    y = random_labels(counts := words(20_000, 50_000, 100))
    for kind, X in (("counts", counts), ("rows of length 1", normalize(counts))):
        compare(f"sparse 20,000 x 50,000, {kind}", X, y, 30, "at most 2x slower, toward level")
    growth()
    whole_process()


if __name__ == "__main__":
    main()
