"""A spec and a data set as plain Python values, so that what is saved names no private class.

A spec's form is that of `data` in a certificate's file.
"""

from typing import Any

import numpy as np

from certron._design.families import Binary, Family, Multiclass, Polynomial, Regression
from certron._design.origin import Origin
from certron._design.spec import Encoded, Spec
from certron._support import Indices
from certron._support.csr import make_csr
from certron._tables.category import Category
from certron._tables.matrix import DenseMatrix, Matrix
from certron._tables.names import as_range
from certron._tables.reading import Reading
from certron._tables.sparse_matrix import SparseMatrix


def spec_state(spec: Spec) -> dict[str, Any]:
    reading = {name: value for name, value in vars(spec.reading).items() if value is not None}
    lists = {"drop": spec.drop, "levels": spec.levels, "file_columns": spec.layout}
    return {
        "columns": spec.columns,
        "named": spec.named,
        "intercept": spec.intercept,
        "label": spec.label,
        "positive": spec.positive,
        "negative": spec.negative,
        **({"against_rest": True} if spec.is_against_rest else {}),
        "reading": reading | {name: listed for name, listed in lists.items() if listed},
        "family": _family_state(spec),
    }


def _family_state(spec: Spec) -> dict[str, Any]:
    match spec.family:
        case Multiclass(classes):
            return {"name": "multiclass", "classes": classes}
        case Polynomial(_, degree, supports):
            return {"name": "kernel", "degree": degree, "supports": supports}
        case Regression(classes, kind, effects, absorbed):
            model: dict[str, Any] = {"name": "regression", "model": kind, "classes": classes}
            model |= {"effects": effects, "absorbed": absorbed} if effects or absorbed else {}
            return model | {"sides": dict(spec.sides), "terms": spec.terms}
    return {"name": "binary"}


def spec_from(state: dict[str, Any]) -> Spec:
    reading, family, columns = dict(state["reading"]), state["family"], state["columns"]
    drop, levels, layout = (reading.pop(name, ()) for name in ("drop", "levels", "file_columns"))
    return Spec(
        columns=columns if state["named"] else as_range(columns) or columns,
        levels=levels,
        named=state["named"],
        label=state["label"],
        family=_family_from(family, (state["negative"], state["positive"])),
        against_rest=state.get("against_rest", False),
        intercept=state["intercept"],
        terms=family.get("terms"),
        sides=tuple(family.get("sides", {}).items()),
        reading=Reading(**reading),
        drop=drop,
        layout=layout,
    )


def _family_from(state: dict[str, Any], two_classes: tuple[object, object]) -> Family:
    match state["name"]:
        case "multiclass":
            return Multiclass(state["classes"])
        case "kernel":
            return Polynomial(two_classes, state["degree"], state["supports"])
        case "regression":
            effects = state.get("effects", 0), state.get("absorbed", ())
            return Regression(state["classes"], state["model"], *effects)
    return Binary(two_classes)


def dataset_state(spec: Spec, cells: Encoded, matrix: Matrix, origin: Origin) -> dict[str, Any]:
    """`matrix` has the features, with each category as its indicators."""
    labels = cells.labels or Category(spec.family.classes or (0, 1), np.maximum(cells.y, 0))
    stored: object
    if isinstance(matrix, SparseMatrix):
        entries = matrix.csr.indptr, matrix.csr.indices, matrix.stored, matrix.shape[1]
        stored = [entries, matrix.long, matrix.max_cells]
    else:
        stored = matrix.dense().floats, matrix.dense().exact
    facts = {"spec": spec_state(spec), "matrix": stored, "sides": cells.sides}
    return facts | {
        "labels": (labels.levels, labels.codes, labels.is_ordered),
        "origin": vars(origin),
    }


def dataset_from(state: dict[str, Any]) -> tuple[Spec, Encoded, Origin]:
    spec, labels, matrix = (
        spec_from(state["spec"]),
        Category(*state["labels"]),
        _matrix(state["matrix"]),
    )
    codes = {name: np.zeros(matrix.shape[0], np.intp) for name, _ in spec.levels}
    if spec.levels:
        place = {factors[0]: j for j, (_, factors) in enumerate(spec.column_terms)}
        for name, known in spec.levels:
            codes[name] = _codes(matrix.select([place[name, level] for level in known[1:]]))
        matrix = matrix.select([j for (_, power), j in place.items() if power == 1])
    y = spec.outcomes(labels, state["sides"])
    return spec, Encoded(matrix, codes, y, state["sides"], labels), Origin(**state["origin"])


def _matrix(stored: Any) -> Matrix:
    if isinstance(stored, tuple):
        return DenseMatrix(*stored)
    (starts, columns, values, width), long, max_cells = stored
    return SparseMatrix(make_csr(values, columns, starts, width), long, max_cells)


def _codes(indicators: Matrix) -> Indices:
    """Each row's level, from the indicators of all levels but the first."""
    return indicators.sums_and_sizes(np.arange(1.0, indicators.shape[1] + 1))[0].astype(np.intp)
