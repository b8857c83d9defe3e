"""Whether a table has the columns, levels, classes and cells that a certificate describes."""

from collections.abc import Sequence
from dataclasses import replace

from certron._design.families import MANY_CLASSES, Multiclass, Regression
from certron._design.locating import has_names
from certron._design.outcome import Asked, classes_in_order, two_classes
from certron._design.rereading import Located, locate_in, read_as_remembered, require_seen_positive
from certron._design.sharded import Data
from certron._design.spec import Misfit, Spec
from certron._design.summary import Levels
from certron._support import InputError, fold, option, show, some
from certron._tables.cells import text_of
from certron._tables.files import File
from certron._tables.formats import FILE_OPTIONS
from certron._tables.reading import Reading
from certron._tables.source import Input
from certron._tables.spelling import are_one_value, find_level


def with_positive(found: Located, positive: object) -> Located:
    """The table with the caller's positive class, which may only stand for one that it lacks."""
    spec, labels = found.spec, found.summary.labels
    if isinstance(spec.family, Regression | Multiclass) or labels is None:
        raise InputError(f"the certificate names its classes: leave out {option('positive')}")
    classes = two_classes(labels.values, Asked(positive=positive), None)
    if find_level(labels.values, spec.positive) not in (None, find_level(labels.values, positive)):
        raise _other_classes(classes, spec)
    family, has_rest = replace(spec.family, classes=classes), len(labels.values) != 2
    return replace(found, spec=replace(spec, family=family, against_rest=has_rest))


def require_no_spare_column(found: Located, given: Input) -> None:
    """The table has no column of which neither the certificate nor the caller has heard."""
    spec, table = found.spec, found.given
    known = {*map(fold, (*spec.drop, *spec.layout, spec.label, *dict(spec.sides).values()))}
    passed = table.row_names | table.positions(given.request.drop, "drop")
    spare = (table.name(j) for j in found.places.left_out(table) if j not in passed)
    is_by_name = table.named and has_names(spec)  # by position, the widths have been compared
    if not is_by_name or spec.terms is not None:
        return
    if others := [name for name in spare if fold(name) not in known]:
        raise Misfit(f"the data has columns that the certificate does not: {some(others)}")


def require_same_values(found: Located, order: Sequence[object] | None) -> None:
    """The table has just the certificate's levels and classes, and they stay apart."""
    spec, summary, known = found.spec, found.summary, dict(found.spec.levels)
    for j, levels in summary.categories.items():
        wanted = known.get(found.source.head.name(j))
        if wanted and {*_matches(found, levels, levels.values, wanted)} != {*range(len(wanted))}:
            raise Misfit("the data's categories have other levels than the certificate's")
    if (labels := summary.labels) is None:
        return
    family, own = spec.family, classes_in_order(summary, "multinomial", None)
    places, kind = _matches(found, labels, own, family.classes), getattr(family, "kind", None)
    if isinstance(family, Multiclass) or kind in MANY_CLASSES:
        if {*places} != {*range(len(family.classes))}:
            theirs, ours = some(own), some(family.classes)
            raise Misfit(f"the data's classes are {theirs}, and the certificate's {ours}")
    elif not (spec.is_against_rest and 1 in places):
        is_enough = len({*places}) == 2 or kind is not None  # a regression may have a single value
        if None in places or not is_enough:
            raise _other_classes(own, spec)
    if kind == "ordinal" and (labels.is_ordered or order is not None):
        grades = _matches(found, labels, classes_in_order(summary, kind, order), family.classes)
        if grades != list(range(len(grades))):
            raise Misfit(
                f"the certificate takes the grades in the order {some(family.classes)}, which is "
                f"not the table's: to accept that, give it as {option('order')}"
            )


def require_no_missing_label(found: Located) -> None:
    """A marker of a missing value may be kept as a level, but is never one of "the others"."""
    request, labels = found.given.request, found.summary.labels
    if labels and request.reading.missing is None and found.spec.is_against_rest:
        places = found.spec.match(labels.values, found.spec.family.classes, "exact")
        others = (v for v, k in zip(labels.values, places, strict=True) if k is None)
        if marked := [v for v in others if fold(text_of(v)) in request.unmarked]:
            markers = list(found.spec.reading.missing or [""])
            raise Misfit(
                f"the certificate counts the missing label {some(marked)} among the other class: "
                f"to accept that, give {option('missing', markers)}"
            )


def require_labels_of_model(found: Located, positive: object) -> None:
    """New rows may lack any level or class, but those that they have must stay apart."""
    if positive is None:
        require_seen_positive(found)
    elif find_level([found.spec.positive], positive) is None:
        raise InputError(f"the model knows its classes: leave out {option('positive')}")
    known, labels = dict(found.spec.levels), found.summary.labels
    for j, levels in found.summary.categories.items():
        _matches(found, levels, levels.values, known.get(found.source.head.name(j), ()))
    if labels:
        _matches(found, labels, labels.values, found.spec.family.classes)


def _matches(
    found: Located, levels: Levels, values: Sequence[object], known: Sequence[object]
) -> list[int | None]:
    """Which known level each value is. Only spellings of one word may share one."""
    places = found.spec.match(values, known, found.given.request.reading.spelling_rule)
    groups: dict[int | None, list[str]] = {}
    for value, k in zip(values, places, strict=True):
        groups.setdefault(k, []).append(text_of(value))
    for texts in (texts for k, texts in groups.items() if k is not None and len(texts) > 1):
        if not are_one_value(texts):
            raise Misfit(
                f"the certificate takes {some(texts)} in column {show(levels.name)} for one value: "
                f"to accept that, give {option('spelling', 'loose')}"
            )
    return places


def _other_classes(classes: Sequence[object], spec: Spec) -> Misfit:
    theirs = (
        f"sets {show(classes[1])} against {show(classes[0])}"
        if len(classes) == 2
        else f"has the classes {some(classes)}"
    )
    ours = f"{show(spec.positive)} against {show(spec.negative)}"
    return Misfit(f"the data {theirs}, and the certificate {ours}")


def options_beyond(spec: Spec, plain: Reading, given: Input) -> list[str]:
    """The remembered options that a plain reading did not come to, as a caller would give them."""
    saved = spec.reading
    is_file = isinstance(given.X, File) or (given.loaded and plain.format == saved.format)
    passed = {"row_names", *given.request.explicit, *(() if is_file else FILE_OPTIONS)}
    if saved.spelling != "exact" and "strata" not in dict(spec.sides):
        passed.add("spelling")  # `_matches` judges the levels and the labels that it merges
    passed |= set() if plain.all_digits is False else {"all_digits"}  # or else nothing is padded
    found = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in vars(saved).items()
        if name not in passed and value not in (None, getattr(plain, name))
    }
    if found and saved.drop_missing and "drop_missing" not in passed:
        found["drop_missing"] = True
    return [option(name, value) for name, value in found.items() if value != []]


def as_remembered(given: Input, spec: Spec) -> Data | None:
    """The table that the certificate's own reading gives, if it gives one."""
    try:
        return read_as_remembered(
            given, spec, lambda source: locate_in(source, spec, given).encoded()
        )
    except InputError:
        return None
