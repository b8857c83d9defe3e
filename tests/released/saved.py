"""One of each thing that a user can save, and how a release writes them down.

    python -m tests.released.saved FOLDER

Run that once with a release installed. Its folder then stands for what that release's users have
saved, and is never made again.
"""

import dataclasses
import json
import pickle
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import certron
from certron import estimators, plots, separation, testing, zero_one
from certron.certificates import Progress, Result

CLINIC = Path(__file__).with_name("clinic.csv")
LINE = [[1, 5], [2, 3], [4, 4], [5, 1]], [0, 0, 1, 1]
XOR = [[0, 0], [1, 1], [0, 1], [1, 0], [1, 1], [2, 0], [3, 3], [0, 3]], [0, 0, 1, 1, 1, 0, 1, 0]
QUASI = [[x, int(x > 47), 2 * x] for x in range(50)], [*[0, 1] * 24, 1, 1]
THREE = [[0, 0], [1, 0], [5, 5], [6, 5], [0, 9], [1, 9]], list("aabbcc")
RCD_BIAS = zero_one.RCD(directions="rcd-bias")  # the default of that release
BOOSTED = zero_one.AdaBoost(learner=RCD_BIAS, rounds=3)
STAMPS = [[1_700_000_000 + k] for k in range(4)], [0.5, 0.5, 1.5, 1.5]


def clinic():
    return (certron.load(CLINIC, drop=["id"], drop_missing=True),)


# name: (the data, the function, its options)
RESULTS = {
    "perceptron": (LINE, certron.train, {}),
    "averaged": (LINE, certron.train, {"algorithm": "averaged"}),
    "voted": (XOR, certron.train, {"algorithm": "voted", "epochs": 2}),
    "inseparable": (XOR, certron.train, {}),
    "out-of-fuel": (STAMPS, certron.train, {}),
    "pocket": (XOR, certron.train, {"algorithm": "pocket", "epochs": 5}),
    "rcd": (XOR, certron.train, {"algorithm": RCD_BIAS, "epochs": 20}),
    "adaboost": (XOR, certron.train, {"algorithm": BOOSTED, "epochs": 5}),
    "complete": (LINE, certron.separate, {}),
    "quasi-complete": (QUASI, certron.separate, {}),
    "fates": (QUASI, certron.separate, {"coefficients": True}),
    "no-intercept": (XOR, certron.separate, {"intercept": False}),
    "from-a-file": (clinic, certron.separate, {}),
    "certified": (LINE, certron.certify, {"model": [-3, 1, 0]}),
    "refuted": (LINE, certron.certify, {"model": [-4, 1, 0]}),
    "margin": (LINE, certron.max_margin, {}),
    "no-margin": (XOR, certron.max_margin, {}),
    "bracket": (XOR, certron.minimize_errors, {"steps": 20}),
}
ESTIMATORS = {
    f"{name}-{title}": (data, getattr(estimators, name))
    for name in (
        *("AdaBoostRCD", "AveragedPerceptron", "CertifiedPerceptron", "MaxMarginClassifier"),
        *("MinimumErrorClassifier", "PocketPerceptron", "RCDClassifier", "VotedPerceptron"),
    )
    for title, data in {"two": XOR, "three": THREE}.items()
}
OTHERS = {
    "dataset": lambda: clinic()[0],
    "certificate": lambda: certron.max_margin(*LINE).certificate,
    "check": lambda: certron.check(*XOR, certificate=certron.separate(*XOR)),
    "float-run": lambda: separation.float_perceptron(*LINE),
    "settings": lambda: [
        zero_one.AdaBoost(learner=zero_one.LinearSVM(C=2)),
        zero_one.RCD(start="zero"),
        zero_one.Pocket(),
    ],
    "progress": lambda: Progress(1, 2, "epochs"),
    "report": lambda: testing.check_learner(gives_up),
    "replay": lambda: plots.Replay("<p>a page</p>", "A summary."),
    "errors": lambda: [certron.InputError("bad"), estimators.InseparableWarning("no")],
}


def gives_up(E, T, w):
    return None


def data_of(name):
    data = (RESULTS | ESTIMATORS)[name][0]
    return data() if callable(data) else data


def made(name):
    """The thing of this name, made by the installed certron."""
    if name in OTHERS:
        return OTHERS[name]()
    if name in RESULTS:
        _, function, options = RESULTS[name]
        return function(*data_of(name), **options)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ESTIMATORS[name][1]().fit(*data_of(name))


def facts(name, thing):
    """What a user can read off the thing, as text."""
    found = {"class": type(thing).__name__}
    if isinstance(thing, certron.Dataset):
        names = ["columns", "label", "classes", "positive", "negative", "lines", "notes"]
        names += ["left_out_columns", "left_out_lines"]
        found |= {"rows": repr(thing.rows()), "labels": repr(thing.labels())}
    elif name not in ESTIMATORS and dataclasses.is_dataclass(thing) and name != "certificate":
        names = [f.name for f in dataclasses.fields(thing) if not f.name.startswith("_")]
        names += ["coefficients"] * isinstance(thing, separation.Separation)
    elif name in ESTIMATORS:
        names = list(vars(thing))
        found["scores"] = repr(thing.decision_function(data_of(name)[0]).round(6).tolist())
    else:
        return found | {"repr": repr(thing)}
    if name in RESULTS or name in ESTIMATORS:
        with suppress(certron.InputError):  # some results hold no classifier
            found["predictions"] = repr(thing.predict(data_of(name)[0]).tolist())
    return found | {attribute: repr(getattr(thing, attribute)) for attribute in names}


NAMES = [*RESULTS, *ESTIMATORS, *OTHERS]

if __name__ == "__main__":
    folder, record = Path(sys.argv[1]), {}
    for name in NAMES:
        thing = made(name)
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(thing))
        if isinstance(thing, Result):
            thing.save(folder / f"{name}.json")
        record[name] = facts(name, thing)
    (folder / "facts.json").write_text(json.dumps(record, indent=1) + "\n")
