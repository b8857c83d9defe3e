"""`train(proved=True)` against scikit-learn and the default engine, and `evaluate`."""

from functools import partial

import numpy as np
from sklearn.linear_model import Perceptron

from certron.data import load
from certron.separation import evaluate
from certron.training import train
from tests.benchmarks.harness import best_time, header, row, seconds

# Rows, features, decimals (None for all 17 digits) and epochs.
SHAPES = (
    (12, 2, 2, 500_000),
    (50, 10, 2, 100_000),
    (200, 20, 2, 10_000),
    (1000, 20, 2, 1000),
    (5000, 20, 2, 20),
    (200, 20, None, 200),
)


def both_ways(X, y, epochs):
    """The times of the proved loop and of the default engine, after compilation, and the result."""
    times, results = [], []
    for proved in (True, False):
        run = partial(train, X, y, epochs=epochs, proved=proved)
        run()
        time, result = best_time(run, repeats=5)
        times.append(time)
        results.append(result)
    assert results[0] == results[1]
    return *times, results[0]


def sonar():
    data = load("sonar", positive="R")
    X, y = data.floats(), np.array(data.labels())
    proved, default, result = both_ways(X, y, 10**6)
    peer = Perceptron(shuffle=False, tol=None, max_iter=result.epochs)
    theirs, _ = best_time(lambda: peer.fit(X, y), repeats=2)
    header(f"sonar, {result.epochs:,} epochs", "certron", "scikit-learn", "Ratio", "Target")
    for work, ours, target in (
        ("`proved=True`", proved, "20x faster"),
        ("the default engine", default, "toward 60x"),
    ):
        row(work, seconds(ours), seconds(theirs), f"{theirs / ours:.1f}x faster", target)


def random_labels():
    header("Random labels", "Mistakes", "`proved=True`", "Default engine", "Ratio")
    for n, d, decimals, epochs in SHAPES:
        random = np.random.default_rng(0)
        X = random.standard_normal((n, d))
        X = X if decimals is None else X.round(decimals)
        proved, default, result = both_ways(X, np.arange(n) % 2, epochs)
        work = f"{n:,} x {d}, {'full precision' if decimals is None else f'{decimals} decimals'}"
        ratio = f"{proved / default:,.1f}x the time"
        row(work, f"{result.mistakes:,}", seconds(proved), seconds(default), ratio)


def new_rows():
    header("100,000 x 50", "`evaluate`", "`predict`", "Ratio", "Target")
    random = np.random.default_rng(0)
    X = random.standard_normal((101_000, 50))
    scores = X @ random.standard_normal((50, 5)) + random.standard_normal((len(X), 5))
    for algorithm, y in (("averaged", scores[:, 0] > 0), ("multiclass", scores.argmax(axis=1))):
        model = train(X[:1000], y[:1000], algorithm=algorithm, epochs=20)
        ours, result = best_time(partial(evaluate, X[1000:], y[1000:], model=model), repeats=5)
        theirs, _ = best_time(partial(model.predict, X[1000:]), repeats=5)
        work, ratio = f"{algorithm}, {result.errors:,} errors", f"{ours / theirs:.1f}x the time"
        row(work, seconds(ours), seconds(theirs), ratio, "at most 10x")


if __name__ == "__main__":
    sonar()
    random_labels()
    new_rows()
