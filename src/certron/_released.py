"""All that opens what earlier releases saved: their pickles, and certificates of versions 1 and 2.

It turns their plain values into today's. No other module knows the old forms. `import certron`
loads it, so it stands outside the packages, and imports them only when it must.
"""

from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any, TypeAlias

State: TypeAlias = dict[str, Any]

# A module that the first release's pickles name, and the one that has its public classes now.
_MOVED = {
    "certron.certificates._certificate": "certron.certificates",
    "certron.certificates._check": "certron.certificates",
    "certron.certificates._claims": "certron._kernel.claims",
    "certron.certificates._models": "certron._kernel.models",
    "certron.certificates._result": "certron.certificates",
    "certron.data._dataset": "certron.data",
    "certron.data._matrix": "certron.data",
    "certron.data._reading": "certron.data",
    "certron.separation._certify": "certron.separation",
    "certron.separation._evaluate": "certron.separation",
    "certron.separation._oracle": "certron.separation",
    "certron.separation._separate": "certron.separation",
    "certron.zero_one._bracket": "certron.zero_one",
    "certron.zero_one._minimize": "certron.zero_one",
    "certron.zero_one._settings": "certron.zero_one",
}
_RENAMED = {"Margin": "MarginBounds"}
_GONE = ("Subject", "Matrix", "Reading")  # private records, which open as bare namespaces
_OLD_MARKERS = ("?", "NA", "N/A", "#N/A", "<NA>", "null")
_ORIGIN = ("lines", "left_out_columns", "left_out_lines", "notes")


class MovedModules(Loader):
    """An entry for `sys.meta_path` that gives an old module the classes of its new one."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        home = vars(import_module(_MOVED[module.__name__]))
        vars(module).update({name: v for name, v in home.items() if isinstance(v, type)})
        vars(module).update(dict.fromkeys(_GONE, SimpleNamespace))
        vars(module).update({old: home[new] for old, new in _RENAMED.items() if new in home})


def upgraded_spec(old: State) -> State:
    """A certificate's `data` of version 1 or 2, with what it takes to mean that release's rules."""
    from certron._design.families import is_all_but

    reading = {name: v for name, v in old["reading"].items() if v is not None}
    reading |= {"spelling": "loose", "drop_missing": reading.get("drop_missing") or None}
    reading |= {"all_digits": True} if reading.get("format") == "delimited" else {}
    family, levels = old.get("family") or {"name": "binary"}, dict(reading.get("levels", ()))
    values = [*family.get("classes", ()), old["positive"], old["negative"]]
    values += [level for known in levels.values() for level in known]
    lost_text = reading.get("format") == "parquet" and reading["drop_missing"]
    if "missing" not in reading and (lost_text or (reading.get("format") and "." in values)):
        reading["missing"] = _OLD_MARKERS  # Parquet's text could be missing, and "." could not
    if family.get("terms"):
        family = family | {"terms": _exactly_named(family["terms"], old["columns"], levels)}
    classes = family.get("classes", (old["negative"], old["positive"]))
    against_rest = len(classes) == 2 and is_all_but(*classes)
    return old | {"reading": reading, "family": family, "against_rest": against_rest}


def _exactly_named(terms: Any, columns: Any, levels: State) -> tuple[Any, ...]:
    """A term could spell a column's name in another case than the table did."""
    from certron._support import fold

    names = [*levels, *(name for name in columns if isinstance(name, str))]
    exact = {fold(name): name for name in names} | {name: name for name in names}
    return tuple(
        (title, tuple((exact.get(name, exact.get(fold(name), name)), k) for name, k in factors))
        for title, factors in terms
    )


def upgraded_certificate(state: State) -> State:
    """The state of a pickled `Certificate`. The first release's holds its claims as records."""
    if "subject" not in state:
        return state
    subject = _fields(state["subject"])
    rest = {name: value for name, value in state.items() if name != "subject"}
    return {"digest": None, "rows": subject["rows"], "spec": _pickled_spec(subject), **rest}


def upgraded_dataset(state: State) -> State:
    """The state of a pickled `Dataset`."""
    if "spec" in state:
        return state
    classes, positive = state["classes"], state["positive"]
    others = [label for label in classes if label != positive]
    negative = others[0] if len(others) == 1 else f"not {positive}"
    is_ordered = not any(isinstance(label, str) for label in classes)
    return {
        "spec": _pickled_spec(state | {"negative": negative, "intercept": True}),
        "matrix": _matrix(state["matrix"]),
        "sides": state.get("sides", {}),
        "labels": (classes, state["codes"], is_ordered),
        "origin": {name: state[name] for name in _ORIGIN} | {"has_chosen_positive": True},
    }


def upgraded_separation(state: State) -> State:
    """The state of a pickled `Separation`. Its data set did not know its model or its index."""
    if "_pool" in state:
        return state
    data, index = state["_data"], state.pop("_index", None)
    if index is None and data.lines is None:
        lost = set(data.left_out_lines)
        index = [i for i in range(len(data) + len(lost)) if i not in lost]
    known = {} if index is None else {"index": tuple(index)}
    return state | known | {"_data": data.under(state["certificate"].spec), "_pool": None}


def _pickled_spec(old: State) -> State:
    reading, family = _fields(old["reading"]), old.get("family")
    layout = reading["file_columns"]
    is_usual = isinstance(layout, dict) and isinstance(old["columns"], dict)  # features, then label
    reading = reading | {"file_columns": () if is_usual else _names(layout)}
    if family:
        kind, facts = family
        family = {"name": "kernel" if kind == "Polynomial" else kind.lower(), **facts}
        if kind == "Regression":
            family |= {
                "model": facts["kind"],
                "sides": dict(facts["sides"]),
                "terms": facts["formula"],
            }
    return upgraded_spec(
        old | {"reading": reading, "family": family, "columns": _names(old["columns"])}
    )


def _fields(record: Any) -> State:
    return record if isinstance(record, dict) else vars(record)


def _names(names: Any) -> Any:
    if not isinstance(names, dict):
        return tuple(names)
    return (
        (*(f"x{k}" for k in names["numbers"]), *names["rest"])
        if names["rest"]
        else names["numbers"]
    )


def _matrix(stored: Any) -> Any:
    import numpy as np

    from certron._support import mpq

    if isinstance(stored, list):
        return stored
    floats, exact = stored if isinstance(stored, tuple) else (stored.floats, stored.exact)
    for j, cells in exact.items():
        if cells.dtype.names:  # the first release kept a long decimal as its digits and places
            decimals = zip(cells["integer"].tolist(), cells["places"].tolist(), strict=True)
            exact[j] = np.array([whole * mpq(10) ** -places for whole, places in decimals], object)
    return floats, exact
