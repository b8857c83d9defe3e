"""Fixed effects, many classes, sparse and late-entry Cox models, and a table of low rank.

Name some of the functions to run only those. Times are processor time, with certron's check.
"""

import resource
import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import sparse
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

import certron
from tests.benchmarks.families import separated_by_lp
from tests.benchmarks.harness import best_time, header, processor_time, row, seconds
from tests.benchmarks.synthetic import regression

LP_SECONDS = 90
timed = partial(best_time, clock=processor_time)


def compare(work, ours, peer, theirs):
    row(work, seconds(ours), peer, seconds(theirs), f"{ours / theirs:.2g}")


def trade_table(countries, years=10):
    """Flows by exporter, importer and year. About half are 0, as are all of some pairs."""
    random = np.random.default_rng(0)
    i, j, t = np.indices((countries, countries, years)).reshape(3, -1)
    sizes, pairs = random.normal(size=(2, countries, years)), random.normal(size=(countries,) * 2)
    frame = pd.DataFrame({"exporter": i, "importer": j, "year": t})
    frame["treaty"] = (random.integers(0, 3 * years, pairs.shape)[i, j] <= t) * 1
    frame["tariff"] = random.exponential(0.1, len(i)).round(4)
    scores = sizes[0, i, t] + sizes[1, j, t] + 1.5 * pairs[i, j] + frame["treaty"] / 2
    return frame.assign(flow=random.poisson(np.exp(scores - frame["tariff"] - 0.5)))[i != j]


def trade():
    factors = "exporter^year + importer^year + exporter^importer"
    for countries in (40, 100):
        frame = trade_table(countries)
        model = {"formula": f"flow ~ treaty + tariff | {factors}", "family": "poisson"}
        ours, result = timed(partial(certron.separate, frame, **model), repeats=1)
        fates, _ = timed(partial(getattr, result, "coefficients"), repeats=1)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        codes = [frame.groupby(each.split("^")).ngroup() for each in factors.split(" + ")]
        blocks = [sparse.csr_array((np.ones(len(k)), (np.arange(len(k)), k))) for k in codes]
        X = sparse.hstack([frame[["treaty", "tariff"]].to_numpy(), *blocks]).tocsr()
        lp = partial(separated_by_lp, X, frame["flow"].to_numpy(), time_limit=LP_SECONDS)
        theirs, rows = timed(lp, repeats=1)
        assert rows in (result.separated_rows, None)
        work = f"Three-way Poisson, {countries} countries ({peak:.1f} GB at most so far)"
        compare(work, ours, "a sparse LP" + ", stopped unfinished" * (rows is None), theirs)
        compare("Its two coefficients' fates", fates, "our verdict", ours)


def zipf(rows=20_000, levels=1600):
    """The reference level is the commonest, and then a rare one that is separated."""
    random = np.random.default_rng(0)
    chances = 1 / np.arange(1, levels + 1)
    g, x = random.choice(levels, rows, p=chances / chances.sum()), random.normal(size=rows).round(4)
    y = x + random.normal(size=levels)[g] + random.logistic(size=rows) > 0
    for name, frame in {
        "a common": pd.DataFrame({"x": x, "g": g, "y": y}),
        "a rare": pd.DataFrame({"x": x, "g": g.max() - g, "y": y | (g == g.max())}),
    }.items():
        run = partial(certron.separate, frame, formula="y ~ x + C(g)")
        ours, theirs = timed(partial(run, coefficients=True), repeats=2)[0], timed(run)[0]
        compare(f"Fates, {levels:,} Zipf levels, {name} reference", ours, "our verdict", theirs)


def many_classes(rows=5000, columns=10, classes=50):
    random = np.random.default_rng(0)
    X, weights = random.normal(size=(rows, columns)), random.normal(size=(columns, classes)) / 2
    y = (X @ weights + random.gumbel(size=(rows, classes))).argmax(axis=1)
    ours, _ = timed(partial(certron.separate, X, y, family="multinomial"), repeats=2)
    fit = LogisticRegression(C=np.inf, solver="newton-cholesky").fit
    work = f"Multinomial, {rows:,} x {columns} with {classes} classes"
    compare(work, ours, "scikit-learn's `newton-cholesky`", timed(partial(fit, X, y))[0])


def sparse_cox(rows=500, columns=2000):
    random = np.random.default_rng(0)
    X = sparse.random_array((rows, columns), density=5 / columns, random_state=random).tocsr()
    y, time = random.random(rows) < 0.7, random.exponential(size=rows)
    ours, _ = timed(partial(certron.separate, X, y, family="cox", time=time))
    theirs, _ = timed(partial(certron.separate, X, y))
    compare(f"Sparse Cox, {rows} x {columns:,}", ours, "our binary verdict", theirs)


def late_entry(rows=20_000):
    X, y, options = regression("cox", rows)
    entry = options["time"] * np.random.default_rng(1).random(rows)
    ours, _ = timed(partial(certron.separate, X, y, **options, entry=entry))
    theirs, _ = timed(lambda: sm.PHReg(options["time"], X, y, entry).fit(), repeats=1)
    compare(f"Cox with late entry, {rows:,} x 20", ours, "statsmodels' fit", theirs)


def low_rank(rows=1000, columns=100, rank=5):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, rank)) @ random.normal(size=(rank, columns))
    y = random.random(rows) < 0.5
    Z = np.c_[np.ones(rows), X] * np.where(y, 1, -1)[:, None]
    lp = partial(linprog, np.zeros(columns + 1), -Z, -np.ones(rows), bounds=(None, None))
    ours, _ = timed(partial(certron.separate, X, y))
    compare(f"{rows:,} x {columns} of rank {rank}, in doubles", ours, "linprog", timed(lp)[0])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    certron.separate(trade_table(4), formula="flow ~ tariff | year", family="poisson")  # imports
    header("Work", "certron", "Peer", "Its time", "Ratio")
    for run in (trade, zipf, many_classes, sparse_cox, late_entry, low_rank):
        if run.__name__ in sys.argv[1:] or not sys.argv[1:]:
            run()
