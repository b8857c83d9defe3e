"""Pieces of the text for people."""

from collections.abc import Mapping, Sequence
from itertools import chain, compress, count, islice
from operator import not_

from certron._design.dataset import Dataset
from certron._design.families import Multiclass
from certron._design.sharded import Data
from certron._design.spec import Spec
from certron._support import Vector, excerpt, mpq, number, plural, show

_MOST = 10  # lines of a table


def classes(data: Data) -> str:
    return f"{_class(data.spec.positive)} from {_class(data.spec.negative)}"


def _class(label: object) -> str:
    return show(label) if isinstance(label, str) else f"class {show(label)}"


def aligned_lines(pairs: Sequence[tuple[str, str]], total: int | None = None) -> list[str]:
    """Names and values in two columns. If `pairs` are only the first, `total` counts them all."""
    total = len(pairs) if total is None else total
    shown = [(excerpt(name, 40), value) for name, value in pairs[:_MOST]]
    width = max((len(name) for name, _ in shown), default=0)
    lines = [f"  {name:<{width}}  {value}" for name, value in shown]
    if total > _MOST:
        lines.append(f"  ... and {total - _MOST:,} more (--json gives all)")
    return lines


def weight_lines(
    spec: Spec, weights: Vector, title: str = "Weights", terms: Sequence[str] = ()
) -> list[str]:
    shown = list(range(min(len(weights), _MOST)))
    if len(weights) > _MOST:  # the cut should fall on the columns that play no part
        used, unused = compress(count(), weights), compress(count(), map(not_, weights))
        shown = list(islice(chain(used, unused), _MOST))
    names = [terms[j] for j in shown] if terms else spec.weight_names(shown)
    pairs = list(zip(names, (number(weights[j], longest_fraction=8) for j in shown), strict=True))
    rule = f"a score above 0 means {_class(spec.positive)}"
    rule = "the highest score wins" if isinstance(spec.family, Multiclass) else rule
    return [f"{title} ({rule}):", *aligned_lines(pairs, len(weights))]


def witness_line(data: Dataset, witness: Mapping[int, mpq], intercept: bool) -> str:
    rows = sorted(witness)
    if not intercept:
        return f"Witness: every hyperplane through the origin errs on one of {data.places(rows)}."
    positive = data.is_positive
    one, other = (_blend(data, [i for i in rows if positive[i] == side]) for side in (True, False))
    return f"Witness: {one} ({_class(data.positive)}) equals {other} ({_class(data.negative)})."


def _blend(data: Dataset, rows: Sequence[int]) -> str:
    return "a weighted mean of " * (len(rows) > 1) + data.places(rows)


def error_count(errors: int, data: Data) -> str:
    return f"{errors:,} of {plural(len(data), 'row')}"
