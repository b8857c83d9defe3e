"""Small tables, awkward ones included, and a model of every family on each."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tests.separation.brute import exact

_X = [1, 2, 3, 4, 5, 6, 2, 3, 5, 1, 4, 6]
_OUTCOMES = {
    "ill": ["no", "yes", "no", "yes", "yes", "no", "yes", "no", "yes", "yes", "yes", "yes"],
    "won": [1, 0, 2, 1, 3, 0, 1, 2, 0, 0, 0, 0],
    "lost": [1, 2, 0, 1, 1, 2, 0, 1, 3, 1, 2, 1],
    "grade": ["low", "high", "mid", "low", "mid", "high", "mid", "low", "high", "high"]
    + ["high"] * 2,
    "days": [3, 1.5, 4, 1.5, 5, 9, 2, 6, 5, 0.5, 0.25, 0.75],
    "ward": ["1.1", "1.1", "1.10", "1.10", "2", "2", "1.1", "1.10", "2", "1.1", "1.10", "2"],
    "weight": [1, 2, 1, 0, 1, 1, 0.5, 1, 1, 0, 1, 1],
}


def _groups(first, second, third):
    """The third level has only the last rows, which so are separated in most families."""
    return [first, second] * 4 + [first] + [third] * 3


class Case(NamedTuple):
    features: dict
    refused_as_text: bool = False  # it has spellings that a CSV or a workbook cannot tell apart
    options: dict = {}  # for every form  # noqa: RUF012

    def frame(self, model):
        columns = [*model.sides.values(), model.label]
        return pd.DataFrame(self.features | {name: _OUTCOMES[name] for name in columns})


TABLES = {
    "numbers": Case({"x": _X, "z": [0] * 9 + [1] * 3}),
    "tenths that doubles miss": Case(
        {"x": [x / 10 for x in _X], "z": [round(0.7 - x / 10, 1) for x in _X[:9]] + [0.9] * 3}
    ),
    "words": Case({"x": _X, "g": _groups("north", "south", "west")}),
    "capitals sort first": Case({"x": _X, "g": _groups("apple", "Banana", "cherry")}),
    "genotypes": Case({"x": _X, "g": _groups("AA", "Aa", "aa")}, refused_as_text=True),
    "names that differ in case": Case({"t": _X, "T": [0] * 9 + [1] * 3}),
    "a single level": Case({"x": _X, "g": ["here"] * 12}),
    "missing values": Case(
        {"x": [*_X[:4], np.nan, *_X[5:]], "g": [None, *_groups("north", "south", "west")[1:]]},
        options={"drop_missing": True},
    ),
}


class Model(NamedTuple):
    family: str
    label: str
    sides: dict = {}  # noqa: RUF012
    options: dict = {}  # noqa: RUF012


MODELS = {
    "binary": Model("binary", "ill"),
    "weighted": Model("binary", "ill", {"example_weights": "weight"}),
    "binomial": Model("binomial", "won", {"failures": "lost"}),
    "poisson": Model("poisson", "won"),
    "multinomial": Model("multinomial", "grade"),
    "ordinal": Model("ordinal", "grade", {}, {"order": ["low", "mid", "high"]}),
    "cox": Model("cox", "ill", {"time": "days", "strata": "ward"}, {"positive": "yes"}),
    "conditional": Model("conditional", "ill", {"strata": "ward"}, {"positive": "yes"}),
}


def design(frame, case):
    """The features as numbers, by pandas alone."""
    return pd.get_dummies(frame[list(case.features)], drop_first=True, dtype=float)


def inequalities(frame, case, model):
    """Each model's inequalities, straight from its definition: pairs of a table row and its z."""
    has_one = model.family not in ("ordinal", "cox", "conditional")
    X = [
        np.array([1] * has_one + [*map(exact, row)])
        for row in design(frame, case).to_numpy().tolist()
    ]
    y, side = frame[model.label].tolist(), {k: frame[v].tolist() for k, v in model.sides.items()}
    for i, x in enumerate(X):
        if side.get("example_weights", [1] * len(X))[i]:
            yield from ((i, tuple(z)) for z in _rows_of(i, x, X, y, side, model))


def _rows_of(i, x, X, y, side, model):
    match model.family:
        case "binary":
            return [x if y[i] == "yes" else -x]
        case "binomial":
            return [x] * (y[i] > 0) + [-x] * (side["failures"][i] > 0)
        case "poisson":
            return [x] * (y[i] > 0) + [-x]
        case "multinomial":
            classes = sorted(set(y))
            rivals = (rival for rival in classes if rival != y[i])
            return [
                np.concatenate([x * ((c == y[i]) - (c == r)) for c in classes[1:]]) for r in rivals
            ]
        case "ordinal":
            k, cuts = model.options["order"].index(y[i]), np.eye(2, dtype=int).astype(object)
            below = [np.append(cuts[k], -x)] if k < 2 else []
            return below + ([np.append(-cuts[k - 1], x)] if k else [])
    mates = [j for j in range(len(X)) if side["strata"][j] == side["strata"][i] and j != i]
    if model.family == "cox":
        return [x - X[j] for j in mates if y[i] == "yes" and side["time"][j] >= side["time"][i]]
    return [x - X[j] for j in mates if y[i] == "yes" and y[j] == "no"]
