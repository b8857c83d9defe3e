"""A table read for a saved `Spec`: to check its claims, to judge its model, or to predict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from certron._design.dataset import Dataset
from certron._design.families import Regression
from certron._design.locating import locate
from certron._design.origin import Origin, origin_of, reading_notes
from certron._design.reading import encoded, require_row_by_row, with_history
from certron._design.roles import Places, model_columns
from certron._design.sharded import Data
from certron._design.spec import Misfit, Spec
from certron._design.summary import Summary, summarize
from certron._support import InputError, fold, option, show, some
from certron._tables.cells import MARKERS
from certron._tables.files import File
from certron._tables.formats import FILE_OPTIONS
from certron._tables.names import as_range, spelt_out
from certron._tables.reading import Ambiguous, ModelLevels, Reading, Request
from certron._tables.source import Input, Source
from certron._tables.spelling import level_name
from certron._tables.table import Table

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Located:
    """A table in which a model's columns have been found, and of which a summary has been made."""

    spec: Spec
    given: Table  # as it was opened. For shards it has no rows
    places: Places
    source: Source  # with only the model's rows and columns
    summary: Summary
    origin: Origin

    def encoded(self) -> Data:
        return encoded(self.spec, self.source, self.summary, self.origin)


def locate_in(source: Source, spec: Spec, given: Input) -> Located:
    if isinstance(spec.family, Regression):
        require_row_by_row(source, spec.family.kind, spec.absorbed)
    head = source.head
    spec, places = locate(spec, head, given.columns, with_outcome=True)
    source = source.map(partial(model_columns, places))
    summary = summarize(source, has_classes=bool(spec.family.classes), finds_text=False)
    if head.named and "label" in places.roles:
        spec = replace(spec, label=head.name(places.roles["label"]))
    origin = origin_of(head, places, source.head, summary, spec, guessed_label=False)
    return Located(spec, head, places, source, summary, with_history(spec, origin, given.loaded)[1])


def read_plainly(given: Input, saved: Reading, use: Callable[[Source], T]) -> T:
    """Use the table as the caller's own options read it.

    What is `saved` only settles what that reading would refuse: an ambiguity, or a usual marker of
    a missing value, which it may keep as a value or have its row left out for.
    """
    kept = () if saved.missing is None else {*map(fold, MARKERS)} - {*map(fold, saved.missing)}
    is_refused = not given.request.reading.drop_missing  # or else there is nothing to settle
    request = replace(given.request, unmarked=frozenset(kept if is_refused else ()))
    request = request.over(Reading(drop_missing=saved.drop_missing))
    while True:  # each turn sets one more option
        try:
            with given.blaming():
                return use(given.open(request))
        except Ambiguous as doubt:
            settled = request.over(Reading(**{n: getattr(saved, n) for n in doubt.options}))
            if settled == request:
                raise
            request = settled


def read_as_remembered(given: Input, spec: Spec, use: Callable[[Source], T]) -> T:
    """Use the table as `spec` remembers to read it, except where the caller says otherwise.

    A file may have been saved differently since. So if that fails, its dialect is guessed afresh.
    The error is that of the attempt that got furthest.
    """
    saved, own = (
        spec.reading,
        replace(given.request, indices=_indices(spec), levels=levels_of(spec)),
    )
    saved = replace(saved, row_names=None)  # a new file need not have them, and `spec` skips them
    fresh = Request(saved).without(FILE_OPTIONS).reading
    bases = (
        (saved, replace(fresh, decimal=saved.decimal), fresh)
        if isinstance(given.X, File)
        else (fresh,)
    )
    failures: dict[tuple[bool, bool], InputError] = {}
    with given.blaming():
        for request in dict.fromkeys(map(own.over, bases)):
            has_columns = False
            try:
                source = given.open(request)
                # A remembered decimal mark says nothing of a file with another separator.
                is_other = source.head.request.reading.separator != saved.separator
                if is_other and request.reading.decimal and "decimal" not in request.explicit:
                    continue
                has_columns = source.head.width > 1
                return use(source)
            except InputError as error:
                failures[has_columns, not isinstance(error, Misfit)] = error
        raise failures[max(failures)]


def levels_of(spec: Spec) -> ModelLevels:
    """The levels of its categories, and the classes that it names."""
    classes = spec.family.classes
    named = classes[1:] if spec.is_against_rest else classes
    pairs = (*spec.levels, (spec.label, tuple(map(level_name, named))))
    return tuple((name, frozenset(known)) for name, known in pairs)


def _indices(spec: Spec) -> range | None:
    """The features that a LIBSVM file must have for this model."""
    names = spec.layout[:-1] or spec.features
    return (spec.reading.format == "libsvm" and as_range(names)) or range(1, len(spec.features) + 1)


def for_new_rows(spec: Spec) -> Spec:
    """Only a header below them shows that the lines which training skipped are not rows here."""
    if spec.named and spec.reading.header:
        return spec
    return replace(spec, reading=replace(spec.reading, skip_rows=None))


def held_out(given: Input, spec: Spec, *, trusts_spelling: bool) -> Data:
    """Labelled rows that a model has not seen. They may lack a class or a level.

    Only a file or a folder loses its incomplete rows because the training file did.
    """
    if not given.is_on_disk:
        spec = replace(spec, reading=replace(spec.reading, drop_missing=None, missing=None))

    def use(source: Source) -> Data:
        found = locate_in(source, spec, given)
        if not trusts_spelling:
            require_seen_positive(found)
        data = found.encoded()
        reading = found.given.request.reading
        if reading.spelling_rule == "exact" != spec.reading.spelling_rule:
            reading = replace(reading, spelling=spec.reading.spelling)
        return replace(data, spec=replace(data.spec, levels=data.spec.levels, reading=reading))

    return read_as_remembered(given, for_new_rows(spec), use)


def require_seen_positive(found: Located) -> None:
    """Against "not a", any spelling of the labels would do. So one row must show the model's."""
    spec, labels = found.spec, found.summary.labels
    if labels and spec.is_against_rest:
        spelling = found.given.request.reading.spelling_rule
        places = spec.match(labels.values, spec.family.classes, spelling)
        if 1 not in places and None in places:
            raise Misfit(
                f"no row has the label {show(spec.positive)}, so all would count as the other "
                f"class: spell the labels ({some(labels.values)}) as in training, or confirm it "
                f"with {option('positive', spec.positive)}"
            )


def features_of(given: Input, spec: Spec, *, may_be_transformed: bool = False) -> Dataset:
    """Every row, in order, as the columns of the model. It has no labels, and may have no gaps."""
    if given.request.reading.drop_missing:
        raise InputError(
            f"every row gets a label, so {option('drop_missing', True)} cannot be used here: "
            "fill in or remove the incomplete rows"
        )
    if not given.is_on_disk:
        spec = replace(spec, reading=replace(spec.reading, missing=None))
    return read_as_remembered(
        given.in_memory(), for_new_rows(spec), partial(_features, spec, given, may_be_transformed)
    )


def _features(spec: Spec, given: Input, may_be_transformed: bool, source: Source) -> Dataset:
    table = replace(source.head, apart={})
    if may_be_transformed and table.named and not spec.named:
        raise InputError(
            "the estimator was fitted on columns without names, as in a pipeline, and these have "
            "names, so they may be the raw ones: give it pipeline[:-1].transform(X). If nothing "
            "was transformed, give the rows without names, or fit on a frame"
        )
    spec, places = locate(spec, table, given.columns, with_outcome=False)
    _refuse_blank_rows(table)
    used, notes = model_columns(places, table), reading_notes(table, spec)
    if table.named and table.rows.in_file:
        known = (spec.label, *spec.layout, *given.columns.values(), *spelt_out(places.names))
        passed = {
            *(table.find(str(name)) for name in known),
            *table.positions(given.request.drop, "drop"),
        }
        if unseen := [table.name(j) for j in places.left_out(table) if j not in passed]:
            notes.append(f"ignored {some(unseen)}, which the model has not seen")
    origin = Origin(lines=table.rows.numbers, notes=tuple(notes))
    return Dataset(spec, spec.apply(used), origin, table.request.max_cells)


def _refuse_blank_rows(table: Table) -> None:
    """In a file of one column, a missing value looks like a blank line."""
    if table.width > 1 or (lines := table.rows.numbers) is None:
        return
    if gaps := np.setdiff1d(lines[:-1] + 1, [*lines, *table.skipped]).tolist():
        raise InputError(
            f"{table.rows.unit} {gaps[0]} is blank, which in a file of one column may be a missing "
            "value, and every row gets a label: fill in or remove the blank lines"
        )
