"""The pictures on long runs and many rows: `python -m tests.benchmarks.plots`.

A figure's time covers its search and its PNG. The peer draws the same rows with no search at all.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import Perceptron

import certron
from certron import plots
from certron.plots.canvas import save_figure
from tests.benchmarks.harness import best_time, header, row, seconds

ROWS = 100_000


def drawing_time(path, figure, *data):
    return best_time(lambda: save_figure(lambda ax: figure(*data, ax=ax), path), 2)[0]


def scatter(X, y, *, ax):
    ax.scatter(X[:, 0], X[:, 1], c=y, s=2)


def report(work, ours, peer, theirs):
    row(work, seconds(ours), f"{peer}: {seconds(theirs)}", f"{ours / theirs:.2f}", "none")


def main(path):
    header("work", "ours", "peer", "ours / peer", "target")
    sonar = certron.load("sonar")
    learner = Perceptron(shuffle=False, tol=None, max_iter=certron.train(sonar).epochs)
    fit, _ = best_time(partial(learner.fit, sonar.floats(), sonar.labels()), 1)
    peer = "scikit-learn's run alone"
    report("ac_bound, sonar", drawing_time(path, plots.ac_bound, sonar), peer, fit)
    report("replay, sonar", best_time(partial(plots.replay, sonar), 2)[0], peer, fit)
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, ROWS)
    for features, figures in (
        (2, (plots.boundary, plots.witness)),
        (50, (plots.witness, plots.scores, plots.line_search)),
    ):
        X = rng.normal(size=(ROWS, features)) + y[:, None] * 2 / features**0.5
        plain = drawing_time(path, scatter, X, y)
        for figure in figures:
            work = f"{figure.__name__}, {ROWS:,} x {features}"
            report(work, drawing_time(path, figure, X, y), "Matplotlib's scatter", plain)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "figure.png")
