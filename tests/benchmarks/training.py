"""`train` against scikit-learn's perceptron at equal epochs: contracts on, after compilation."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import Perceptron

from certron.data import load
from certron.training import train
from tests.benchmarks.harness import best_time, header, peak_bytes, row, seconds

ROWS, FEATURES, EPOCHS = 100_000, 100, 50


def gaussian(rows, decimals):
    """Standard normal rows, labelled by a random hyperplane."""
    random = np.random.default_rng(0)
    normal, X = random.standard_normal(FEATURES), random.standard_normal((rows, FEATURES))
    if decimals is not None:
        X.round(decimals, out=X)
    return X, X @ normal > 0


def compare(work, X, y, epochs, target):
    train(X, y, epochs=epochs)  # compiles
    ours, result = best_time(lambda: train(X, y, epochs=epochs), repeats=5)
    peer = Perceptron(shuffle=False, tol=None, max_iter=result.epochs)
    theirs, _ = best_time(lambda: peer.fit(X, y), repeats=2)
    work = f"{work}, {result.epochs:,} epochs"
    row(work, seconds(ours), seconds(theirs), f"{theirs / ours:.1f}x faster", target)


def memory(work, X, y, target):
    peak = peak_bytes(lambda: train(X, y, epochs=EPOCHS))
    sizes = f"{peak / 1e6:.0f} MB", f"the array: {X.nbytes / 1e6:.0f} MB"
    row(f"{work}, peak memory beside the array", *sizes, f"{peak / X.nbytes:.2f}x", target)


def growth():
    times = {}
    for rows in (ROWS // 10, ROWS, ROWS * 10):
        X, y = gaussian(rows, 4)
        times[rows], result = best_time(lambda X=X, y=y: train(X, y, epochs=EPOCHS))
        assert result.epochs == EPOCHS
        if before := times.get(rows // 10):
            work = f"ten times the rows, {rows // 10:,} to {rows:,}"
            ratio = f"{times[rows] / before:.1f}x the time"
            row(work, seconds(times[rows]), f"ours: {seconds(before)}", ratio, "at most 12x")


def whole_process():
    def command_time(*command):
        return best_time(lambda: subprocess.run(command, check=True, capture_output=True), 5)[0]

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
    compare("sonar", X, y, 10**6, "20x faster, toward 60x")
    for work, decimals, target in (
        (f"{ROWS:,} x {FEATURES}, four decimals", 4, "2x faster"),
        (f"{ROWS:,} x {FEATURES}, full precision", None, "at most 3x slower, toward parity"),
    ):
        X, y = gaussian(ROWS, decimals)
        compare(work, X, y, EPOCHS, target)
        memory(work, X, y, "within 3x")
    growth()
    whole_process()


if __name__ == "__main__":
    main()
