"""What a user can read off each thing that the second release saved, by public names alone.

    python -m tests.released.second

That was run once, with the release installed, to fill its folder. It is never run again.
"""

import dataclasses
import gzip
import io
import json
import pickle
import warnings
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from hashlib import sha256

import numpy as np

import certron
from certron.cli._main import run
from tests.released.second_cases import (
    COMMANDS,
    ESTIMATORS,
    FILES,
    FOLDER,
    OTHERS,
    RESULTS,
    TABLES,
)

_CHECKED = "valid same_table claims label positive negative intercept columns rows"
_CHECKED += " left_out_columns left_out_lines classes reported"

# The members that the release's manual lists. A name that ends in () is called.
MEMBERS = {
    "Training": "status weights epochs mistakes errors mistake_bound witness separator reason"
    " classes support_rows",
    "Separation": "verdict weights separated_rows witness coefficients fragile fragile_rows"
    " fragile_columns columns index separating_columns contradictions refit notes",
    "Certification": "__bool__() misclassified_rows tied_rows weights notes",
    "Evaluation": "errors rows error_bound confidence misclassified_rows notes",
    "MaxMargin": "weights lower upper lower_squared upper_squared support_rows witness",
    "Minimum": "errors lower_bound optimal weights misclassified_rows history interrupted",
    "Check": f"{_CHECKED} reason row read_as not_plain regression",
    "Dataset": "__len__() columns label classes positive negative lines left_out_columns"
    " left_out_lines notes rows() floats() labels()",
    "Certificate": "__repr__()",
}


def plain(value):
    """The value as JSON holds it. A long list becomes its length and a hash."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and len(value) > 40:
        filled = [[k, plain(item)] for k, item in enumerate(value) if item != 0]
        return f"{len(value)} items, {sha256(json.dumps(filled).encode()).hexdigest()[:16]}"
    if isinstance(value, Sequence):
        return list(map(plain, value))
    if isinstance(value, Exception):
        return [type(value).__name__, *value.args]
    if type(value).__name__ in MEMBERS or dataclasses.is_dataclass(value):
        return members(value)
    return str(value)


def members(thing):
    """The value of each public member."""
    kind = type(thing).__name__
    if kind in MEMBERS:
        names = MEMBERS[kind].split()
    elif hasattr(thing, "get_params"):
        names = [*thing.get_params(deep=False), *(n for n in vars(thing) if n.endswith("_"))]
    else:
        names = [field.name for field in dataclasses.fields(thing)]
    found = {"class": kind}
    for name in names:
        value = getattr(thing, name.removesuffix("()"))
        found[name] = plain(value() if name.endswith("()") else value)
    return found


def given(table):
    """The arguments that stand for the table."""
    return table() if callable(table) else table


def checked(table, certificate, **options):
    answer = certron.check(*given(table), certificate=certificate, **options)
    return {name: plain(getattr(answer, name)) for name in _CHECKED.split()}


def result_facts(name, holder, **options):
    """What a result, or its certificate, says of its table and of new rows."""
    table, _, new, sides = RESULTS[name]
    predictions = None if new is None else plain(holder.predict(new))
    return {"check": checked(table, holder, **sides, **options), "predictions": predictions}


def estimator_facts(name, estimator):
    table, _, new = ESTIMATORS[name]
    saved = estimator.certificate_
    return {
        "checks": [checked(table, c) for c in (saved if isinstance(saved, tuple) else [saved])],
        "predictions": plain(estimator.predict(new)),
        "scores": plain(estimator.decision_function(new).round(6)),
    }


def command(*words):
    """The fields that the command prints under --json."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        run([*map(str, words), "--json"])
    return json.loads(printed.getvalue())


def command_facts(table, path, *options, predicts):
    """What the commands make of a saved file, given its table."""
    answer = command("check", TABLES / table, path, *options)
    assert not answer.get("error"), answer["error"]
    found = {"check": {name: plain(answer[name]) for name in _CHECKED.split()}}
    if predicts:
        complete = TABLES / f"new-{table}"  # for a table with missing cells
        answer = command("predict", path, complete if complete.exists() else TABLES / table)
        assert not answer.get("error"), answer["error"]
        found["predictions"] = plain(answer["labels"])
    return found


def _save_all():
    facts = {}

    def keep(name, thing):
        content = pickle.dumps(thing)
        (FOLDER / f"{name}.pickle.gz").write_bytes(gzip.compress(content, mtime=0))
        facts[name] = {"members": plain(thing)}
        assert plain(pickle.loads(content)) == plain(thing), name
        return thing

    for name, (table, make, _, _) in RESULTS.items():
        result = keep(name, make(*given(table)))
        result.save(FOLDER / f"{name}.json")
        facts[name]["uses"] = result_facts(name, result)
    for name, (table, kind, _) in ESTIMATORS.items():
        estimator = keep(name, kind().fit(*given(table)))
        facts[name]["uses"] = estimator_facts(name, estimator)
    for name, make in OTHERS.items():
        keep(name, make())
    for name, (table, options) in FILES.items():
        data = keep(f"dataset-{name}", certron.load(TABLES / table, **options))
        keep(f"separation-{name}", certron.separate(data))
        path = FOLDER / f"file-{name}.json"
        keep(f"file-{name}", certron.train(data, algorithm="averaged", epochs=9)).save(path)
        facts[f"file-{name}"]["uses"] = command_facts(table, path, predicts=True)
    for name, (verb, *words) in COMMANDS.items():
        path, table = FOLDER / f"{name}.json", words[verb == "evaluate"]
        answer = command(verb, *[TABLES / w if w is table else w for w in words], "-o", path)
        assert not answer.get("error"), answer["error"]
        facts[name] = {"uses": command_facts(table, path, predicts=False)}
        if table == "folder":
            keep(f"certificate-{name}", certron.load_certificate(path))
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(facts[name])}" for name in facts)
    (FOLDER / "facts.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    _save_all()
