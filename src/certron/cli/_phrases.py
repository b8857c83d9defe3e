"""Pieces of the text for people."""

from collections.abc import Mapping, Sequence

from certron._support import Vector, excerpt, listing, mpq, number, plural, show
from certron.certificates.certificate import Subject
from certron.data.dataset import Dataset
from certron.data.families import Multiclass

_MOST = 10  # lines of a table


def classes(data: Dataset) -> str:
    return f"{_class(data.positive)} from {_class(data.negative)}"


def _class(label: object) -> str:
    return show(label) if isinstance(label, str) else f"class {show(label)}"


def places(data: Dataset, rows: Sequence[int]) -> str:
    """Rows as the user finds them in the file."""
    noun = "row" if data.lines is None else "line"
    numbers = (str(i if data.lines is None else data.lines[i]) for i in rows)
    return f"{noun}{'s' * (len(rows) != 1)} {listing(numbers, len(rows), 12)}"


def table(pairs: Sequence[tuple[str, str]]) -> list[str]:
    shown = [(excerpt(name, 40), value) for name, value in pairs[:_MOST]]
    width = max((len(name) for name, _ in shown), default=0)
    lines = [f"  {name:<{width}}  {value}" for name, value in shown]
    if len(pairs) > _MOST:
        lines.append(f"  ... and {len(pairs) - _MOST:,} more (--json gives all)")
    return lines


def weight_lines(
    subject: Subject, weights: Vector, title: str = "Weights", terms: Sequence[str] = ()
) -> list[str]:
    values = (number(w, longest_fraction=8) for w in weights)
    pairs = list(zip(terms or subject.terms, values, strict=True))
    if len(pairs) > _MOST:  # the cut should fall on the columns that play no part
        pairs.sort(key=lambda pair: pair[1] == "0")
    rule = f"a score above 0 means {_class(subject.positive)}"
    rule = "the highest score wins" if isinstance(subject.family, Multiclass) else rule
    return [f"{title} ({rule}):", *table(pairs)]


def witness_line(data: Dataset, witness: Mapping[int, mpq], intercept: bool) -> str:
    rows = sorted(witness)
    if not intercept:
        return f"Witness: every hyperplane through the origin errs on one of {places(data, rows)}."
    positive = data.examples(intercept).positive
    one, other = (_blend(data, [i for i in rows if positive[i] == side]) for side in (True, False))
    return f"Witness: {one} ({_class(data.positive)}) equals {other} ({_class(data.negative)})."


def _blend(data: Dataset, rows: Sequence[int]) -> str:
    return "a weighted mean of " * (len(rows) > 1) + places(data, rows)


def error_count(errors: int, data: Dataset) -> str:
    return f"{errors:,} of {plural(len(data), 'row')}"
