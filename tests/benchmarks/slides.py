"""The experiments of Li and Lin's slides: python -m tests.benchmarks.slides FOLDER

FOLDER holds the nine real sets as NAME.csv, at any depth. docs/experiments-rcd.md has the protocol.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from typing import get_args

import numpy as np

from certron import train
from certron.zero_one import RCD, AdaBoost, LinearSVM, Pocket
from certron.zero_one.learners.settings import Directions
from tests.benchmarks.harness import header, row
from tests.benchmarks.synthetic import GENERATORS
from tests.benchmarks.zero_one import LI_RCD, find

GENERATED_ROWS = 750
EPOCHS = 2000
ROUNDS = EPOCHS_PER_ROUND = 100
SINGLE = ("RCD", "pocket", "averaged", "SVM")
BOOSTED = tuple(f"Ada-{name}" for name in SINGLE)


def data_sets(folder):
    real = {name: find(folder, name) for name in LI_RCD}
    sets = {name: (data.floats(), np.asarray(data.labels())) for name, data in real.items()}
    rng = np.random.default_rng(0)
    return sets | {name: make(GENERATED_ROWS, rng) for name, make in GENERATORS.items()}


def split(X, y, rng):
    """A random 80/20 split, scaled so that the training rows span [-1, 1]."""
    fitted, held = np.split(rng.permutation(len(y)), [round(0.8 * len(y))])
    low, high = X[fitted].min(axis=0), X[fitted].max(axis=0)
    X = ((2 * X - low - high) / np.where(high > low, high - low, 1)).round(4)
    return (X[fitted], y[fitted]), (X[held], y[held])


def error(result, X, y):
    return 100 * np.mean(result.predict(X) != y)


def tuned_svm(X, y):
    """The SVM whose C does best in three-fold cross-validation."""
    folds = [np.arange(len(y)) % 3 == k for k in range(3)]

    def held_out_error(svm):
        return sum(error(train(X[~f], y[~f], algorithm=svm), X[f], y[f]) for f in folds)

    return min((LinearSVM(C=C) for C in (0.1, 1, 10)), key=held_out_error)


def resampled_averaged(rng):
    """The averaged perceptron as a weighted learner: it gets rows drawn by their weights."""

    def learner(X, y, weights):
        drawn = rng.choice(len(y), len(y), p=weights / weights.sum())
        if len(set(y[drawn])) == 1:
            return [y[drawn[0]], *[0] * X.shape[1]]
        return train(X[drawn], y[drawn], algorithm="averaged", epochs=EPOCHS_PER_ROUND).weights

    return learner


def contestants(X, y, rng):
    """Each learner's name, algorithm and epochs."""
    svm = tuned_svm(X, y)
    bases = (RCD(directions="rcd-bias", start="zero"), Pocket(), resampled_averaged(rng), svm)
    singles = RCD(directions="rcd-bias"), Pocket(), "averaged", svm
    yield from zip(SINGLE, singles, [EPOCHS] * 4, strict=True)
    for name, base in zip(BOOSTED, bases, strict=True):
        epochs = EPOCHS if base is svm else EPOCHS_PER_ROUND
        yield name, AdaBoost(learner=base, rounds=ROUNDS), epochs


def run(X, y, splits):
    """For each learner, an array with a row per split: training error, test error, CPU seconds."""
    results = defaultdict(list)
    for seed in range(splits):
        rng = np.random.default_rng(seed)
        fitted, held = split(X, y, rng)
        for name, algorithm, epochs in contestants(*fitted, rng):
            start = time.process_time()
            result = train(*fitted, algorithm=algorithm, epochs=epochs, seed=seed)
            spent = time.process_time() - start
            results[name].append((error(result, *fitted), error(result, *held), spent))
    return {name: np.array(values) for name, values in results.items()}


def mean_and_error(values):
    return f"{values.mean():.1f} ± {standard_error(values):.1f}"


def standard_error(values):
    return values.std(ddof=1) / np.sqrt(len(values))


def print_errors(results):
    for column, title in enumerate(("Training error, %", "Test error, %")):
        header(title, *SINGLE, *BOOSTED)
        for name, runs in results.items():
            row(name, *(mean_and_error(values[:, column]) for values in runs.values()))
    header("CPU time", *SINGLE, *BOOSTED)
    times = [[np.median(values[:, 2]) for values in runs.values()] for runs in results.values()]
    row("ms a fit", *(f"{1000 * t:.0f}" for t in np.mean(times, axis=0)))


def print_comparisons(results):
    """Paired differences in test error, where they exceed twice their standard error."""

    def best_single(runs):
        return min(SINGLE, key=lambda name: runs[name][:, 1].mean())

    pairs = [("RCD", "SVM"), ("pocket", "SVM"), ("Ada-RCD", None), ("Ada-SVM", "SVM")]
    header("Test error", "Lower on", "Higher on")
    for first, second in [*pairs, *(("Ada-RCD", other) for other in BOOSTED[1:])]:
        sides = {True: [], False: []}
        for name, runs in results.items():
            gaps = runs[first][:, 1] - runs[second or best_single(runs)][:, 1]
            if abs(gaps.mean()) > 2 * standard_error(gaps):
                sides[bool(gaps.mean() < 0)].append(name)
        title = f"{first} against {second or 'the best single learner'}"
        row(title, *(", ".join(names) or "none" for names in sides.values()))


def print_directions(sets, seeds=5):
    """Whether ten times the epochs still help, on whole sets from Fisher's start."""
    header(f"Errors at {EPOCHS:,} → {10 * EPOCHS:,} epochs", *get_args(Directions))
    for name, (X, y) in sets.items():
        cells = []
        for directions in get_args(Directions):
            rcd = RCD(directions=directions)
            means = (
                np.mean([train(X, y, algorithm=rcd, epochs=e, seed=s).errors for s in range(seeds)])
                for e in (EPOCHS, 10 * EPOCHS)
            )
            cells.append(" → ".join(f"{mean:.1f}" for mean in means))
        row(name, *cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--splits", type=int, default=20)
    options = parser.parse_args()
    if options.splits < 2:
        parser.error("a standard error needs at least 2 splits")
    sets = data_sets(options.folder)
    results = {name: run(X, y, options.splits) for name, (X, y) in sets.items()}
    print_errors(results)
    print_comparisons(results)
    print_directions(sets)


if __name__ == "__main__":
    main()
