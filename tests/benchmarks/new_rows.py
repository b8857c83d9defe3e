"""`evaluate` on new rows, against `predict`."""

from functools import partial

import numpy as np

from certron.separation import evaluate
from certron.training import train
from tests.benchmarks.harness import best_time, header, row, seconds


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
    new_rows()
