"""`separate` on each family, against statsmodels' fit, a sparse LP and R's detectseparation."""

import shutil
import subprocess
import tempfile
import warnings
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import sparse
from scipy.optimize import linprog
from statsmodels.miscmodels.ordinal_model import OrderedModel

import certron
from tests.benchmarks.harness import best_time, header, peak_bytes, row, seconds
from tests.benchmarks.synthetic import fixed_effects, regression
from tests.shared import DATA

R_PROGRAM = """
library(detectseparation)
d <- read.csv(commandArgs(TRUE)[1]); X <- cbind(1, as.matrix(d[-ncol(d)]))
cat(system.time(detect_separation(X, d[[ncol(d)]], family = binomial()))[["elapsed"]])
"""


FITS = {
    "multinomial": lambda X, y, _: sm.MNLogit(y, sm.add_constant(X)).fit(disp=0),
    "ordinal": lambda X, y, _: OrderedModel(y, X, distr="logit").fit(method="bfgs", disp=0),
    "poisson": lambda X, y, _: sm.Poisson(y, sm.add_constant(X)).fit(disp=0),
    "cox": lambda X, y, options: sm.PHReg(options["time"], X, status=y).fit(),
}


def against_the_fit():
    header("100,000 x 20", "certron", "statsmodels", "Ratio", "From 10,000 rows: time", "Memory")
    for family, fit in FITS.items():
        times, peaks = [], []
        for n in (10_000, 100_000):
            X, y, options = regression(family, n)
            run = partial(certron.separate, X, y, **options)
            assert run().verdict == "overlap"
            times.append(best_time(run)[0])
            peaks.append(peak_bytes(run))
        theirs, _ = best_time(partial(fit, X, y, options), repeats=1)
        growth = (f"{after / before:.1f}x" for before, after in (times, peaks))
        row(family, seconds(times[1]), seconds(theirs), f"{theirs / times[1]:.1f}x faster", *growth)


def separated_by_lp(X, y, **options):
    """The zero counts whose fitted mean can fall to 0: maximise Σ s with 0 ≤ s ≤ min(1, -x·w)."""
    zeros, width = int((y == 0).sum()), X.shape[1]
    found = linprog(
        np.r_[np.zeros(width), -np.ones(zeros)],
        sparse.hstack([X[y == 0], sparse.eye(zeros)]),
        np.zeros(zeros),
        sparse.hstack([X[y > 0], sparse.csr_array((len(y) - zeros, zeros))]),
        np.zeros(len(y) - zeros),
        [(None, None)] * width + [(0, 1)] * zeros,
        options=options,
    )
    return tuple(np.flatnonzero(y == 0)[found.x[width:] > 0.5]) if found.success else None


def groups(n=15_000, count=600):
    frame = fixed_effects(n, count)
    X = sparse.hstack(
        [frame[["a", "b"]].to_numpy(), sparse.csr_array((np.ones(n), (np.arange(n), frame["g"])))]
    ).tocsr()
    run = partial(certron.separate, frame, formula="y ~ a + b + C(g)", family="poisson")
    run()
    (ours, result), (theirs, rows) = (
        best_time(run),
        best_time(lambda: separated_by_lp(X, frame["y"].to_numpy())),
    )
    assert result.separated_rows == rows
    header("Poisson", "Separated", "certron", "A sparse LP", "Ratio")
    row(
        f"{n:,} rows, {count} groups",
        len(rows),
        seconds(ours),
        seconds(theirs),
        f"{ours / theirs:.1f}x the time",
    )


def against_r():
    if not shutil.which("Rscript"):
        print("\nSkipped the comparison with R: put conda-forge's r-detectseparation on the PATH.")
        return
    random = np.random.default_rng(0)
    X, rare = random.standard_normal((10_000, 20)), np.arange(10_000) % 50 == 0
    quasi = pd.DataFrame(np.c_[X, rare]).assign(
        y=(rare | (X[:, 0] + random.logistic(size=10_000) > 0)) * 1
    )
    tables = {"10,000 x 21, quasi-complete": quasi}
    if (path := DATA / "separation" / "spambase.csv").exists():
        tables["spambase"] = pd.read_csv(path)
    header("With fates", "certron", "detectseparation", "Ratio")
    for name, frame in tables.items():
        X, y = frame.iloc[:, :-1].to_numpy(float), frame.iloc[:, -1].to_numpy()
        run = partial(certron.separate, X, y, coefficients=True)
        run()
        ours, _ = best_time(run, repeats=5)
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            frame.to_csv(file.name, index=False)
            theirs = float(subprocess.check_output(["Rscript", "-e", R_PROGRAM, file.name]))
        row(name, seconds(ours), seconds(theirs), f"{theirs / ours:.0f}x faster")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    against_the_fit()
    groups()
    against_r()
