"""The names in a statsmodels formula, such as `C(g)[T.b]`, as the columns of a data set."""

import re
from collections import defaultdict
from collections.abc import Sequence

from certron._design.spec import Spec
from certron._design.terms import indicator_name
from certron._support import InputError, mpq, show, some
from certron._support.text import single_spaced
from certron._tables.names import spelt_out
from certron._tables.spelling import find_level

# `T.` marks a difference from a reference level, which has no weight. `]:` marks a product.
_LEVEL = re.compile(r"(?!.*\]:)(?:C\((Q\(.*?\)|.+?)(?:,.*)?\)|(.+?))\[(T\.)?(.*)\]")
_QUOTED = re.compile(r"""Q\(["'](.*)["']\)""")
_INDICATOR = {"False": False, "True": True, "-1": -1, "0": 0, "1": 1, "0.0": 0, "1.0": 1}

NamedWeight = tuple[str, mpq]


def level_of(name: str) -> object:
    """The level in a name such as `y[no]`, if there is one."""
    return _INDICATOR.get(match[4], match[4]) if (match := _LEVEL.fullmatch(name)) else None


def categories_in(names: Sequence[str], spec: Spec) -> list[str]:
    """The columns of numbers that a model with these terms takes for categories."""
    factors = _by_factor([(name, mpq(0)) for name in names], spec)[1]
    return [name for name in factors if name not in dict(spec.levels)]


def in_columns(terms: list[NamedWeight], spec: Spec) -> tuple[mpq, list[NamedWeight]]:
    """What the model's categories add to the bias, and its terms as the data's columns."""
    (renamed, factors), shift = _by_factor(terms, spec), mpq(0)
    for factor, given in factors.items():
        levels = dict(spec.levels)[factor]
        first, *rest = _level_weights(given, factor, levels)
        indicators = (indicator_name(factor, level) for level in levels[1:])
        renamed += zip(indicators, (weight - first for weight in rest), strict=True)
        shift += first
    return shift, renamed


def _by_factor(
    terms: list[NamedWeight], spec: Spec
) -> tuple[list[NamedWeight], dict[str, list[NamedWeight]]]:
    """The terms that are columns, under the data's names, and those that are levels, by column."""
    columns = set(spelt_out(spec.columns))
    names = {single_spaced(name): name for name in (*columns, *dict(spec.levels))}
    names |= {name: name for name in (*columns, *dict(spec.levels))}

    def column(name: str) -> str:
        name = name if name in names else _QUOTED.sub(r"\1", name)
        return names.get(name, names.get(single_spaced(name), name))

    renamed, factors = [], defaultdict(list)
    for name, weight in terms:
        match = None if column(name) in columns else _LEVEL.fullmatch(name)
        if match and (factor := column(match[1] or match[2])) in names:
            factors[factor].append((name, weight))
        else:
            renamed.append((column(name), weight))
    return renamed, factors


def _level_weights(terms: list[NamedWeight], column: str, levels: tuple[str, ...]) -> list[mpq]:
    """What the model adds to the score at each of the data's levels."""
    weights = {find_level(levels, level_of(name)): weight for name, weight in terms}
    references = all("[T." in name for name, _ in terms)
    if None in weights or not len(weights) == len(terms) == len(levels) - references:
        raise InputError(
            f"the model's terms {some([name for name, _ in terms])} are not indicators of the "
            f"levels of {show(column)}, {some(levels)}: give its design matrix (model.exog) as X"
        )
    return [weights.get(k, mpq(0)) for k in range(len(levels))]
