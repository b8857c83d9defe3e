"""The names in a statsmodels formula, such as `C(g)[T.b]`, as the columns of a data set."""

import re
from collections import defaultdict
from dataclasses import replace

from certron._support import InputError, in_full, mpq, show, some
from certron._support.text import single_spaced
from certron.data.convert import as_features
from certron.data.dataset import Dataset
from certron.data.table.encode import indicator_name
from certron.data.table.labels import find_class

# `T.` marks a difference from a reference level, which has no weight. `]:` marks a product.
_LEVEL = re.compile(r"(?!.*\]:)(?:C\((Q\(.*?\)|.+?)(?:,.*)?\)|(.+?))\[(T\.)?(.*)\]")
_QUOTED = re.compile(r"""Q\(["'](.*)["']\)""")
_INDICATOR = {"False": False, "True": True, "-1": -1, "0": 0, "1": 1, "0.0": 0, "1.0": 1}

NamedWeight = tuple[str, mpq]


def level_of(name: str) -> object:
    """The level in a name such as `y[no]`, if there is one."""
    return _INDICATOR.get(match[4], match[4]) if (match := _LEVEL.fullmatch(name)) else None


def in_columns(terms: list[NamedWeight], data: Dataset) -> tuple[Dataset, mpq, list[NamedWeight]]:
    """The data with the model's categories, what they add to the bias, and the terms renamed."""
    names = {single_spaced(name): name for name in (*data.columns, *dict(data.reading.levels))}

    def column(name: str) -> str:
        name = name if name in names else _QUOTED.sub(r"\1", name)
        return names.get(single_spaced(name), name)

    renamed, factors, shift = [], defaultdict(list), mpq(0)
    for name, weight in terms:
        match = None if column(name) in data.columns else _LEVEL.fullmatch(name)
        if match and (factor := column(match[1] or match[2])) in names.values():
            factors[factor].append((name, weight))
        else:
            renamed.append((column(name), weight))
    for factor, given in factors.items():
        data, levels, indicators = _as_category(data, factor)
        first, *rest = _level_weights(given, factor, levels)
        renamed += zip(indicators, (weight - first for weight in rest), strict=True)
        shift += first
    return data, shift, renamed


def _as_category(data: Dataset, name: str) -> tuple[Dataset, tuple[str, ...], list[str]]:
    """The data, the column's levels, and its indicators for all levels but the first."""
    if levels := dict(data.reading.levels).get(name):
        return data, levels, [indicator_name(name, level) for level in levels[1:]]
    j = data.columns.index(name)
    levels = tuple(map(in_full, sorted(set(data.matrix.column(j)))))
    if set(levels) <= {"0", "1"}:
        return data, ("0", "1"), [name]
    indicators = [indicator_name(name, level) for level in levels[1:]]
    reading = replace(data.reading, levels=(*data.reading.levels, (name, levels)))
    columns = (*data.columns[:j], *indicators, *data.columns[j + 1 :])
    spec = replace(data, columns=columns, reading=reading)
    return replace(spec, matrix=as_features(data, spec)), levels, indicators


def _level_weights(terms: list[NamedWeight], column: str, levels: tuple[str, ...]) -> list[mpq]:
    """What the model adds to the score at each of the data's levels."""
    weights = {find_class(levels, level_of(name)): weight for name, weight in terms}
    references = all("[T." in name for name, _ in terms)
    if None in weights or not len(weights) == len(terms) == len(levels) - references:
        raise InputError(
            f"the model's terms {some([name for name, _ in terms])} are not indicators of the "
            f"levels of {show(column)}, {some(levels)}: give its design matrix (model.exog) as X"
        )
    return [weights.get(k, mpq(0)) for k in range(len(levels))]
