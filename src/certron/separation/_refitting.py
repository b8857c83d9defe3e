"""Some rows and columns of a model's table, in the form that statsmodels fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from certron._design.dataset import Dataset
from certron._support import Indices, InputError


def frames_for_fit(
    data: Dataset, rows: Indices, weights: Sequence[int], index: Sequence[object]
) -> tuple[Any, Any]:
    """The outcome, and the columns that these weights multiply. Of many classes, the first's."""
    import pandas

    spec, count = data.spec, data.spec.intercept + data.design.shape[1]
    is_in_blocks = getattr(spec.family, "kind", None) == "multinomial"
    chosen = (spec.family.entry_of(j, count) for j in weights if j < count or not is_in_blocks)
    entries = [k for k in chosen if k >= 0]
    own = [k - spec.intercept for k in entries if k >= spec.intercept]
    ones = np.ones((len(rows), len(entries) - len(own)))
    X = np.hstack([ones, data.design.take(rows).select(own).dense().floats])
    y = pandas.DataFrame({name: v[rows] for name, v in _outcome(data).items()}, index)
    return y.squeeze("columns"), pandas.DataFrame(X, index, [*map(spec.entry_name, entries)])


def _outcome(data: Dataset) -> dict[str, Any]:
    """Classes and strata are positions, and times are ranks: a fit reads no more of them."""
    label, sides = data.spec.label, data.cells.sides
    if data.origin.counts is not None:
        names = (label, dict(data.spec.sides).get("failures", "failures"))
        return dict(zip(names, data.origin.counts.T, strict=False))
    if not data.spec.family.classes:
        raise InputError("this result was saved without its counts: call separate again")
    # An entry lies between two ranks, so it is no matter whether a row is at risk at its entry.
    shifts = {"time": 1, "entry": 1.5, "strata": 0}
    if others := {role: sides[role] + shift for role, shift in shifts.items() if role in sides}:
        return {"event": data.cells.y, **others}
    return {label: data.cells.y}
