"""What a user of the second release can save, and the tables that it is about.

The folder 705fc0d holds what that release made of these. So no table here may change.
"""

from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import certron
from certron import estimators, plots, separation, testing, training, zero_one
from certron.certificates import Progress
from tests.released.saved import LINE, QUASI, THREE, XOR, gives_up

FOLDER = Path(__file__).with_name("705fc0d")
TABLES = FOLDER / "tables"
NEW_POINTS = [[0, 0], [3, 3.5], [-1, 8], [6, 4], [2.5, 0.1]]

WARDS = pd.DataFrame(
    {
        "age": [40, 52, 61, 45, 70, 38, 66, 59, 47, 52, 33, 71],
        "dose": [0.1, 0.3, 0.2, 0.1, 0.7, 0.3, 0.2, 0.5, 0.4, 0.3, 0.6, 0.1],
        "ward": list("aaabbccabbac"),
        "ill": ["no", "yes", "no", "yes", "no", "no", "no", "yes", "yes", "no", "yes", "no"],
        "visits": [3, 1, 0, 2, 4, 0, 0, 2, 1, 0, 5, 0],
        "misses": [1, 0, 2, 2, 1, 3, 1, 0, 4, 2, 1, 1],
        "grade": ["low", "mid", "low", "high", "mid", "low", "low", *["high", "mid"] * 2, "low"],
        "days": [5, 3, 9, 3, 8, 12, 11, 2, 6, 7, 1, 10],
        "pair": [1, 1, 2, 2, 3, 4, 5, 3, 4, 6, 5, 6],
        "share": [1, 2, 1, 0, 1, 1, 0.5, 1, 1, 0, 3, 1],
    },
    index=[f"p{k}" for k in range(12)],
)
NEW_WARDS = pd.DataFrame({"ward": list("cab"), "dose": [0.2, 0.9, 0.1], "age": [30, 50, 44]})
FEATURES = ["age", "dose", "ward"]


def wards(label="ill", **changes):
    table = WARDS.assign(**changes)
    return table[FEATURES], table[label]


def whole(**changes):
    return (WARDS.assign(**changes),)


def scattered(rows, width, classes=2):
    """A table that is stored sparse. Its first two rows are equal, with different labels."""
    cells = {
        (i, (i * i * 37 + k * 11) % width): (i + k) % 4 - 1.5
        for i in range(2, rows)
        for k in (0, 1)
    }
    cells |= {(0, width - 1): 0.1, (1, width - 1): 0.1}
    X = sparse.coo_array((list(cells.values()), tuple(zip(*cells, strict=True))), (rows, width))
    return X.tocsr(), np.arange(rows) % classes


def separable_scattered(classes=2):
    X, y = scattered(50, 1100, classes)
    return X[1:], y[1:]


def long_scattered():
    X, y = scattered(50, 1100)
    X.data = np.where(np.arange(X.nnz) % 9 == 5, 2**60 + 1, (2 * X.data).astype(np.int64) | 1)
    return X, y


def overlapping():
    """So wide that `separate` gives the claim "overlap", and finds a witness only if asked."""
    X = np.vstack([np.eye(42), np.eye(42) * 2, np.eye(42) * 3, np.zeros((2, 42))])
    return X, [0] * 42 + [1] * 42 + [0] * 42 + [0, 1]


def logit():
    import statsmodels.formula.api as smf

    return (smf.logit("I((ill == 'yes') * 1) ~ dose + ward", WARDS),)


def hazards():
    from statsmodels.duration.hazard_regression import PHReg

    return (PHReg(WARDS["days"], WARDS[["age", "dose"]], status=(WARDS["ill"] == "yes") * 1),)


def evaluated(X, y, *, on, **options):
    return certron.evaluate(X, y, model=certron.train(*on, epochs=5, **options), confidence=0.9)


def case(table, function=certron.separate, new=None, sides=None, **options):
    """The table, the call that makes a result of it, new rows, and what `check` needs besides."""
    return table, partial(function, **options, **(sides or {})), new, sides or {}


train, GRADES = certron.train, pd.Categorical(WARDS["grade"], ["low", "mid", "high"], ordered=True)
SPELT = ["AA", "aa", "Aa", "B", "b", "c", "c", "AA", "B", "B", "aa", "c"]
NUMBERS = WARDS[["age", "dose"]]

RESULTS = {
    "perceptron": case(LINE, train, NEW_POINTS),
    "proved": case(LINE, train, NEW_POINTS, proved=True, initial_weights=[1, "1/3", 0]),
    "inseparable": case(XOR, train, NEW_POINTS),
    "out-of-fuel": case(LINE, train, NEW_POINTS, epochs=1),
    "averaged": case(wards, train, NEW_WARDS, algorithm="averaged", epochs=4),
    "voted": case(XOR, train, NEW_POINTS, algorithm="voted", epochs=2),
    "pocket": case(XOR, train, NEW_POINTS, algorithm="pocket", epochs=5, intercept=False),
    "rcd": case(XOR, train, NEW_POINTS, algorithm="rcd", epochs=9, example_weights=[1, 2] * 4),
    "adaboost": case(XOR, train, NEW_POINTS, algorithm=zero_one.AdaBoost(rounds=3), epochs=5),
    "one-against-rest": case(THREE, train, NEW_POINTS, positive="b"),
    "multiclass": case(THREE, train, NEW_POINTS, algorithm="multiclass"),
    "multiclass-frame": case(partial(wards, "grade"), train, NEW_WARDS, algorithm="multiclass"),
    "kernel": case(
        (XOR[0][:4], XOR[1][:4]), train, NEW_POINTS, algorithm=training.Kernel(degree=2)
    ),
    "kernel-inseparable": case(XOR, train, NEW_POINTS, algorithm="kernel"),
    "complete": case(LINE, new=NEW_POINTS, coefficients=True),
    "quasi-complete": case(QUASI),
    "fragile": case(([[0.1], [0.3], [0.1 + 0.2], [0.5]], [0, 1, 0, 1])),
    "long-numbers": case(
        ([[Fraction(1, 3), 10**400], [2**60 + 1, 0], [1, 1]], [True, False, True])
    ),
    "singles": case((np.array(XOR[0], np.float32) / 10, XOR[1])),
    "overlap": case(overlapping),
    "overlap-fates": case(overlapping, coefficients=True),
    "frame": case(wards, coefficients=True),
    "frame-spellings": case(
        partial(wards, ward=SPELT), train, NEW_WARDS.assign(ward=["aa", "b", "AA"]), epochs=3
    ),
    "frame-declared": case(
        partial(wards, ward=pd.Categorical(WARDS["ward"], list("cba"))), train, NEW_WARDS, epochs=3
    ),
    "frame-text-numbers": case(partial(wards, ward=["01", "1", "2"] * 4)),
    "frame-missing": case(partial(wards, dose=[None, *WARDS["dose"][1:]]), drop_missing=True),
    "formula": case(whole, formula="ill ~ dose * ward + I(age**2)", coefficients=True),
    "formula-levels": case(whole, formula="ill ~ C(pair) + C(ward, Treatment('b')):dose"),
    "formula-no-intercept": case(whole, formula="ill ~ ward + I(age * dose) - 1", positive="no"),
    "formula-weights": case(whole, formula="ill ~ dose + ward", sides={"example_weights": "share"}),
    "weights": case(wards, sides={"example_weights": list(WARDS["share"])}),
    "binomial": case(whole, family="binomial", formula="visits + misses ~ age + ward"),
    "binomial-arrays": case(
        (NUMBERS.to_numpy(), list(WARDS["visits"])),
        family="binomial",
        sides={"failures": list(WARDS["misses"])},
    ),
    "poisson": case(whole, family="poisson", formula="visits ~ age + ward", coefficients=True),
    "multinomial": case(THREE, family="multinomial", coefficients=True),
    "multinomial-declared": case(
        partial(whole, grade=GRADES), family="multinomial", formula="grade ~ dose"
    ),
    "ordinal": case(partial(whole, grade=GRADES), family="ordinal", formula="grade ~ dose + ward"),
    "ordinal-sorted-text": case(partial(wards, "grade"), family="ordinal"),
    "cox": case(whole, family="cox", formula="ill ~ dose + ward", sides={"time": "days"}),
    "cox-strata": case(
        (NUMBERS, WARDS["ill"].map({"yes": "DECEASED", "no": "LIVING"})),
        family="cox",
        sides={"time": list(WARDS["days"]), "strata": list(WARDS["ward"])},
    ),
    "conditional": case(
        whole, family="conditional", formula="ill ~ dose + age", sides={"strata": "pair"}
    ),
    "statsmodels-logit": case(logit),
    "statsmodels-cox": case(hazards),
    "certified": case(LINE, certron.certify, NEW_POINTS, model=[-3, 1, 0]),
    "refuted": case(LINE, certron.certify, NEW_POINTS, model=[-4, 1, 0]),
    "evaluation": case(XOR, evaluated, NEW_POINTS, on=LINE),
    "evaluation-frame": case(
        lambda: [part[:5] for part in wards()], evaluated, NEW_WARDS, on=wards()
    ),
    "evaluation-multiclass": case(
        (NEW_POINTS, list("abcba")), evaluated, NEW_POINTS, on=THREE, algorithm="multiclass"
    ),
    "margin": case(LINE, certron.max_margin, NEW_POINTS),
    "no-margin": case(XOR, certron.max_margin),
    "bracket": case(XOR, certron.minimize_errors, NEW_POINTS, steps=20),
    "sparse": case(partial(scattered, 50, 1100), coefficients=True),
    "sparse-long": case(long_scattered),
    "sparse-multinomial": case(partial(scattered, 50, 1100, 3), family="multinomial"),
    "sparse-perceptron": case(separable_scattered, train, scattered(9, 1100)[0]),
    "sparse-wide": case(partial(scattered, 3, 100_001), train, scattered(4, 100_001)[0], epochs=2),
}

# name: (the table, the estimator's class, new rows)
ESTIMATORS = {
    f"{name}-{title}": (table, getattr(estimators, name), new)
    for name in (
        *("AdaBoostRCD", "AveragedPerceptron", "CertifiedPerceptron", "KernelPerceptron"),
        *("MaxMarginClassifier", "MinimumErrorClassifier", "MulticlassPerceptron"),
        *("PocketPerceptron", "RCDClassifier", "VotedPerceptron"),
    )
    for title, (table, new) in {
        "two": (XOR, NEW_POINTS),
        "three": (
            (pd.DataFrame(THREE[0], columns=["u", "v"]), pd.Series(THREE[1], name="kind")),
            pd.DataFrame(NEW_POINTS, columns=["u", "v"]),
        ),
    }.items()
} | {
    f"{name}-sparse": (
        partial(separable_scattered, classes),
        getattr(estimators, name),
        scattered(9, 1100)[0],
    )
    for name, classes in {"CertifiedPerceptron": 2, "AveragedPerceptron": 3}.items()
}

# name: (a file in TABLES, the options for reading it)
FILES = {
    "clinic": ("clinic.csv", {"drop": ["id"], "drop_missing": True}),
    "spellings": ("spellings.csv", {}),
    "options": (
        "options.txt",
        {"format": "delimited", "separator": "bar", "decimal": ",", "encoding": "cp1252"}
        | {"skip_rows": 1, "header": True, "row_names": True, "missing": ["-99"]}
        | {"drop_missing": True, "categorical": ["zone"], "label": "état", "positive": "malade"},
    ),
    "no-header": ("no-header.csv", {"header": False, "label": 1, "drop": [3]}),
    "workbook": ("workbook.xlsx", {"sheet": "second"}),
    "arff": ("weather.arff", {}),
    "libsvm": ("pairs.libsvm", {}),
    "libsvm-sparse": ("scattered.libsvm", {}),
    "parquet": ("folder/year=2020/part.0.parquet", {}),
}

# name: (the command, its table in TABLES, its other words)
COMMANDS = {
    "command-formula": (
        "separate",
        "wards.csv",
        "--family",
        "poisson",
        "--formula",
        "visits ~ age * ward",
    ),
    "command-cox": (
        "separate",
        "wards.csv",
        "--family",
        "cox",
        "--formula",
        "ill ~ dose",
        "--time",
        "days",
        "--strata",
        "ward",
    ),
    "command-spellings": ("separate", "spellings.csv", "--coefficients"),
    "command-evaluation": ("evaluate", FOLDER / "file-spellings.json", "spellings.csv"),
    "folder": ("separate", "folder"),
    "folder-fates": ("separate", "folder", "--coefficients", "--formula", "click ~ hour + site"),
    "folder-multinomial": ("separate", "folder", "--family", "multinomial", "--label", "site"),
    "folder-certified": (
        "certify",
        "folder",
        TABLES / "weights.txt",
        "--drop",
        "site",
        "--drop",
        "year",
    ),
    "folder-evaluation": ("evaluate", FOLDER / "file-parquet.json", "folder"),
}


def fully_read():
    """A result whose late answers were all found before it was pickled."""
    result = certron.separate(*wards())
    for name in ("coefficients", "separating_columns", "contradictions"):
        getattr(result, name)
    return result


def partly_fitted():
    return estimators.CertifiedPerceptron().partial_fit(*XOR, classes=[0, 1])


OTHERS = {
    "dataset-array": lambda: certron.load(np.column_stack(LINE)),
    "dataset-frame": lambda: certron.load(
        WARDS.assign(grade=GRADES), label="grade", positive="mid"
    ),
    "dataset-separable": lambda: certron.data.separable(6, 2),
    "dataset-wide": lambda: certron.load(
        sparse.hstack([scattered(3, 100_001)[0], [[0], [1], [1]]])
    ),
    "fully-read": fully_read,
    "partly-fitted": partly_fitted,
    "unfitted": lambda: estimators.AdaBoostRCD(fit_intercept=False),
    "certificate": lambda: certron.max_margin(*LINE).certificate,
    "check": lambda: certron.check(*wards(), certificate=certron.separate(*wards())),
    "check-failed": lambda: certron.check(LINE[0], [0, 1, 0, 1], certificate=train(*LINE)),
    "check-regression": lambda: certron.check(
        *THREE, certificate=certron.separate(*THREE, family="ordinal")
    ),
    "float-run": lambda: separation.float_perceptron(*LINE),
    "settings": lambda: [
        zero_one.AdaBoost(learner=zero_one.LinearSVM(C=2)),
        zero_one.RCD(start="zero"),
        zero_one.Pocket(),
        training.Kernel(degree=3),
    ],
    "progress": lambda: Progress(1, 2, "epochs"),
    "report": lambda: testing.check_learner(gives_up),
    "report-passed": lambda: testing.check_learner(certron.verified.perceptron),
    "replay": lambda: plots.Replay("<p>a page</p>", "A summary."),
    "errors": lambda: [certron.InputError("bad"), estimators.InseparableWarning("no")],
}
