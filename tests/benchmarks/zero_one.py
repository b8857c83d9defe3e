"""RCD and minimize_errors against their targets: python -m tests.benchmarks.zero_one FOLDER

FOLDER holds the public sets as NAME.csv, at any depth.
"""

import argparse
from functools import partial
from pathlib import Path

import highspy
import numpy as np

from certron import load, minimize_errors, train
from certron.zero_one import RCD
from certron.zero_one.distinct_rows import DistinctRows
from certron.zero_one.learners.rcd import fisher
from tests.benchmarks.harness import best_time, header, row, seconds

# Mean training errors of Ling Li's own C++: RCD-bias from Fisher's start, 2,000 epochs, 20 runs.
LI_RCD = {
    "australian": 70.8,
    "breast": 12.6,
    "cleveland": 32.5,
    "german": 192.5,
    "heart": 27.3,
    "ionosphere": 17.9,
    "pima": 152.3,
    "sonar": 9.2,
    "votes84": 7.2,
}
# The fewest errors that floating-point searches had found before.
BEST_SEEN = dict(zip(LI_RCD, (67, 11, 30, 175, 26, 6, 148, 0, 5), strict=True))
BEST_SEEN |= {"banknote": 7, "haberman": 66}
PROOF_SECONDS = {"banknote": 10, "votes84": 10, "breast": 60, "ionosphere": None, "haberman": None}
EPOCHS = 2000


def find(folder, name):
    for path in sorted(folder.rglob(f"{name}.csv")):
        return load(path)
    raise SystemExit(f"there is no {name}.csv under {folder}")


def numpy_rcd(z, sizes, w, rng):
    """The peer: RCD-bias with each line search vectorised."""
    scores, width = z @ w, len(w)
    for epoch in range(EPOCHS):
        d = rng.uniform(-1, 1, width) if epoch % width else np.zeros(width)
        d[0] = epoch % width == 0
        deltas = z @ d
        moving = np.flatnonzero(deltas)
        crossings = -scores[moving] / deltas[moving]
        order = np.argsort(crossings)
        ends = crossings[order]
        ends = np.concatenate([[ends[0] - 2], ends, [ends[-1] + 2]])
        changes = np.copysign(sizes[moving], -deltas[moving])[order]
        levels = np.concatenate([[0], np.cumsum(changes)])
        k = np.argmin(np.where(ends[1:] > ends[:-1], levels, np.inf))
        step = (ends[k] + ends[k + 1]) / 2
        w, scores = w + step * d, scores + step * deltas
    return w


def big_m(z, sizes):
    """The peer: min Σ size · b, with w·z + M b ≥ 1, |w| ≤ 1000 and b binary. Its optimum."""
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("time_limit", 60.0)
    w = solver.addVariables(z.shape[1], lb=-1000, ub=1000)
    wrong = solver.addBinaries(len(z))
    for cells, b in zip(z, wrong, strict=True):
        solver.addConstr((w * cells).sum() + (1 + 1000 * np.abs(cells).sum()) * b >= 1)
    solver.minimize((wrong * sizes).sum())
    return round(solver.getInfo().objective_function_value)


def rcd_table(folder):
    header("RCD", "errors", "time", "rcd-bias", "time", "Li's", "NumPy", "faster by", "target")
    for name, li in LI_RCD.items():
        data, cells = find(folder, name), []
        for settings in (RCD(), RCD(directions="rcd-bias")):
            fit = partial(train, data, algorithm=settings, epochs=EPOCHS)
            errors = np.mean([fit(seed=seed).errors for seed in range(20)])
            ours, _ = best_time(fit)
            cells += f"{errors:.1f}", seconds(ours)
        problem, rng = DistinctRows.of(data.examples(True)), np.random.default_rng(0)
        peer, _ = best_time(partial(numpy_rcd, problem.z, problem.sizes, fisher(problem), rng))
        row(name, *cells, li, seconds(peer), f"{peer / ours:.1f}x", f"≤ {li + 2:.1f} errors, 2x")


def scaling_table():
    rng, times = np.random.default_rng(0), []
    for rows in (10_000, 100_000):
        X = rng.normal(size=(rows, 20)).round(4)
        y = X @ np.ones(20) + rng.normal(0, 2, rows) > 0
        times.append(best_time(partial(train, X, y, algorithm="rcd", epochs=EPOCHS))[0])
    header("RCD, 20 columns", "10,000 rows", "100,000 rows", "ratio", "target")
    row(f"{EPOCHS:,} epochs", *map(seconds, times), f"{times[1] / times[0]:.1f}x", "≤ 14x")


def bracket_table(folder):
    header("minimize, 10 s", "errors", "found after", "lower bound", "stopped after", "target")
    for name, target in BEST_SEEN.items():
        spent, best = best_time(partial(minimize_errors, find(folder, name)), repeats=1)
        found = min(moment.seconds for moment in best.history if moment.errors == best.errors)
        row(name, best.errors, seconds(found), best.lower_bound, seconds(spent), f"≤ {target}")


def proof_table(folder, patience):
    header("Certified optimal", "bracket", "ours", "nodes", "witnesses", "target")
    times = {}
    for name, target in PROOF_SECONDS.items():
        work = partial(minimize_errors, find(folder, name), time_limit=target or patience)
        times[name], best = best_time(work, repeats=1)
        proof = best.certificate.claims[1]
        sizes = f"{len(proof.tree):,}", f"{len(proof.witnesses):,}"
        bracket = f"{best.lower_bound} to {best.errors}"
        row(name, bracket, seconds(times[name]), *sizes, f"{target} s" if target else "none")
    problem = DistinctRows.of(find(folder, "banknote").examples(True))
    peer, errors = best_time(partial(big_m, problem.z, problem.sizes), repeats=1)
    header("Against big-M in HiGHS", "ours", "peer", "its errors", "faster by", "target")
    ours = times["banknote"]
    row("banknote", seconds(ours), seconds(peer), errors, f"{peer / ours:.0f}x", "5x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--patience", type=float, default=90, help="seconds for the hard proofs")
    options = parser.parse_args()
    minimize_errors(load("ionosphere"), steps=40)  # compile or load every kernel, untimed
    rcd_table(options.folder)
    scaling_table()
    bracket_table(options.folder)
    proof_table(options.folder, options.patience)


if __name__ == "__main__":
    main()
