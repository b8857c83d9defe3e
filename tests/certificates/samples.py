"""One real certificate of each kind, with its data."""

import json
from functools import cache

import certron
from certron.certificates.certificate import certificate_text
from certron.zero_one import AdaBoost

LINE = [[1, 5], [2, 3], [4, 4], [5, 1]], [0, 0, 1, 1]
XOR = [[0, 0], [1, 1], [0, 1], [1, 0], [1, 1], [2, 0], [3, 3], [0, 3]], [0, 0, 1, 1, 1, 0, 1, 0]
QUASI = [[x, int(x > 17), 2 * x] for x in range(20)], [*[0, 1] * 9, 1, 1]
LONG = QUASI[0] * 13, QUASI[1] * 13  # too many cells for an exact balance

FIRST_KINDS = {  # those that version 1 had
    "separator": (LINE, certron.train, {}),
    "margin": (LINE, certron.max_margin, {}),
    "fates": (QUASI, certron.separate, {"coefficients": True}),
    "overlap": (XOR, certron.separate, {}),
    "no-intercept": (XOR, certron.separate, {"intercept": False}),
    "voted": (XOR, certron.train, {"algorithm": "voted", "epochs": 2}),
    "ensemble": (XOR, certron.train, {"algorithm": AdaBoost(rounds=3), "epochs": 5}),
    "bracket": (XOR, certron.minimize_errors, {"steps": 20}),
}
MAKERS = FIRST_KINDS | {
    "near": (LONG, certron.separate, {}),
    "near-fates": (LONG, certron.separate, {"coefficients": True}),
}


@cache
def _text(name):
    (X, y), finder, options = MAKERS[name]
    return certificate_text(finder(X, y, **options).certificate)


def sample(name):
    """X, y and a fresh copy of the certificate's JSON."""
    return *MAKERS[name][0], json.loads(_text(name))


def places(value):
    """Every (container, key) inside a JSON value."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])
