"""From what a caller gives to a data set, with a `Spec` that is inferred from it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from certron._design.dataset import Dataset
from certron._design.effects import with_effects
from certron._design.families import require_sides
from certron._design.formula import Formula
from certron._design.origin import Origin, origin_of
from certron._design.outcome import Asked
from certron._design.roles import Places, choose_columns, model_columns
from certron._design.sharded import Data, ShardedDataset, refusal
from certron._design.spec import Spec
from certron._design.summary import Summary, summarize
from certron._support import InputError, Vector, plural, show, some
from certron._tables.category import Category
from certron._tables.column import Column
from certron._tables.grid import Grid, typed_table
from certron._tables.limits import MAX_CELLS, check_size
from certron._tables.matrix import DenseMatrix
from certron._tables.names import spelt_out
from certron._tables.reading import Options, Request
from certron._tables.shards import Shards
from certron._tables.source import Input, Source
from certron._tables.table import Table
from certron.verified import qvec


def as_input(X: Any, y: Any = None, sides: Mapping[str, Any] = {}, options: Options = {}) -> Input:  # noqa: B006
    """y and each side is a column's name, its values or None."""
    if isinstance(X, Dataset) and y is not None:
        raise InputError("a Dataset has its own labels: leave out y")
    given = Input.of(_table_of(X) if isinstance(X, Dataset) else X, {"label": y, **sides}, options)
    return replace(given, loaded=X) if isinstance(X, Dataset) else given


def as_dataset(X: Any, y: Any = None, positive: object = None, intercept: bool = True) -> Dataset:
    """Two classes in memory, as the learners and the pictures take them."""
    if isinstance(X, Dataset) and y is None and positive is None:
        return X.for_model(intercept=intercept)
    return read_in_memory(as_input(X, y), Asked(positive=positive, intercept=bool(intercept)))


def read_in_memory(given: Input, asked: Asked, *, guesses_label: bool = False) -> Dataset:
    data = read_data(given.in_memory(), asked, guesses_label=guesses_label)
    assert isinstance(data, Dataset)
    return data


def read_data(given: Input, asked: Asked, *, guesses_label: bool = False) -> Data:
    """A file's label is by default its last column. That of a frame is only if `guesses_label`."""
    asked = _with_what_it_knows(given, asked)
    with given.blaming():
        source, formula = given.open(given.request), None
        placed = {role: source.head.position(name, role) for role, name in given.columns.items()}
        if asked.formula is not None:
            source, formula = _with_formula(source, given, asked, placed)
        is_guess = formula is None and "label" not in (*placed, *source.head.apart)
        if is_guess and not (guesses_label or given.is_on_disk):
            raise InputError("y is missing: give one label for each row of X, or a column's name")
        places = choose_columns(head := source.head, placed, formula, asked.family)
        require_sides(asked.family, [*places.roles, *head.apart])
        require_row_by_row(source, asked.family)
        source = source.map(partial(model_columns, places))
        summary = summarize(source, has_classes=asked.has_classes, finds_text=True)
        _require_one_type(source, summary)
        asked = replace(
            asked,
            takes_one_class=asked.takes_one_class and not (is_guess and asked.family == "binary"),
        )
        spec = Spec.infer(source.head, summary, asked, formula)
        spec = with_effects(spec, formula.fixed_effects() if formula else (), source)
        origin = origin_of(head, places, source.head, summary, spec, is_guess)
        origin = replace(
            origin, has_chosen_positive=asked.positive is not None, counts=given.counts
        )
        spec, origin = with_history(_with_layout(spec, head, places), origin, given.loaded)
        return encoded(spec, source, summary, origin)


def encoded(spec: Spec, source: Source, summary: Summary, origin: Origin) -> Data:
    """The data set of a source that has only the model's rows and columns."""
    if isinstance(source, Shards):
        classes = summary.labels.values if summary.labels else ()
        return ShardedDataset(spec, source, summary.heights, summary.incomplete, origin, classes)
    cells, apart = spec.apply(source.head), source.head.apart
    if not spec.family.classes and origin.counts is None:
        counts = [apart[role].numbers().floats for role in ("label", "failures") if role in apart]
        origin = replace(origin, counts=np.hstack(counts))
    data = Dataset(spec, cells, origin, source.head.request.max_cells)
    if isinstance(data.design, DenseMatrix) and data.max_cells < MAX_CELLS:
        check_size(*data.design.shape, data.max_cells)  # an array was never held to the limit
    return data


def require_row_by_row(source: Source, family: str, absorbed: Sequence[str] = ()) -> None:
    if isinstance(source, Shards) and absorbed:
        raise refusal("a certificate that takes out a factor")
    if isinstance(source, Shards) and family in ("cox", "conditional"):
        raise refusal(f"the family {family!r}, which compares rows with one another,")


def _with_what_it_knows(given: Input, asked: Asked) -> Asked:
    """A statsmodels model knows its family, and a `Dataset` the positive class that it was told."""
    if given.family is not None:
        if replace(asked, takes_one_class=False, context=None) != Asked():
            raise InputError("a statsmodels model has its own outcome and family: give it alone")
        return replace(asked, family=given.family, intercept=False)
    is_told = isinstance(given.loaded, Dataset) and given.loaded.origin.has_chosen_positive
    if is_told and asked.positive is None and asked.family in ("binary", "cox", "conditional"):
        return replace(asked, positive=given.loaded.positive)
    return asked


def _with_formula(
    source: Source, given: Input, asked: Asked, placed: Mapping[str, int]
) -> tuple[Source, Formula]:
    """The source with every column that the formula reads, and the formula."""
    if "label" in given.apart and source.head.named:
        raise InputError(
            "the formula names the outcome: leave out y, and have it among X's columns"
        )
    source = source.map(_with_label_as_column)
    sides = [j for role, j in placed.items() if role != "label"]
    formula = Formula(asked.formula or "", source.head, sides)
    if not formula.transforms:
        return source, formula
    if asked.context is None or given.is_on_disk or not isinstance(source, Table):
        raise InputError(
            "a file, a folder or a Dask table takes products, whole powers and C(...), and not "
            f"{some(formula.transforms)}: add that as a column, or call certron.separate in Python "
            "on a frame in memory"
        )
    return formula.with_transforms(_for_pandas(given.X, source), asked.context), formula


def _with_label_as_column(table: Table) -> Table:
    apart = dict(table.apart)
    label = apart.pop("label", None)
    return table if label is None else replace(table.with_columns([label]), apart=apart)


def _for_pandas(X: Any, table: Table) -> Any:
    """The table as a pandas frame whose rows are numbered from 0."""
    import pandas

    if isinstance(X, pandas.DataFrame):
        return X.reset_index(drop=True)

    def series(column: Column) -> Any:
        if column.declared == "category":
            return pandas.Categorical(column.cells, column.order or None)
        return pandas.Series(column.cells).infer_objects()

    return pandas.DataFrame({table.name(j): series(table.column(j)) for j in range(table.width)})


def _require_one_type(source: Source, summary: Summary) -> None:
    for levels in summary.categories.values():
        if isinstance(source, Shards) and levels.first and levels.rows < summary.rows:
            raise InputError(
                f"{source.pieces[levels.first[0]].name}: column {show(levels.name)} holds text, "
                "and elsewhere it holds numbers: write it with one type throughout"
            )


def _with_layout(spec: Spec, table: Table, places: Places) -> Spec:
    """The spec with what it takes to find its columns again in a table that has no header."""
    features, label = places.features, places.roles.get("label", table.width)
    if features == range(len(spec.features)) and len(features) == label >= table.width - 1:
        return spec
    used = {
        *features,
        *(j for role, j in places.roles.items() if role in ("label", *dict(spec.sides))),
    }
    drop = [table.name(j) for j in range(table.width) if j not in used and spec.terms is None]
    return replace(spec, layout=tuple(map(table.name, range(table.width))), drop=tuple(drop))


def with_history(spec: Spec, origin: Origin, loaded: Dataset | None) -> tuple[Spec, Origin]:
    """A `Dataset` that is read again still stands for its file."""
    if loaded is None:
        return spec, origin
    before = loaded.origin
    spec = replace(
        spec, drop=loaded.spec.drop + spec.drop, layout=loaded.spec.layout or spec.layout
    )
    return spec, replace(
        origin,
        index=before.index if origin.index is None else origin.index,
        left_out_columns=before.left_out_columns + origin.left_out_columns,
        left_out_lines=tuple(sorted([*before.left_out_lines, *origin.left_out_lines])),
        notes=(),
        read_as={**origin.read_as, **before.read_as},
    )


def _table_of(data: Dataset) -> Table:
    """The typed table that a data set holds. No cell is copied."""
    spec, (numbers, codes, y, _, labels) = data.spec, data.cells

    def cells(j: int) -> Any:
        column = numbers.select([j]).dense()
        return np.array(column.column(0), object) if column.exact else column.floats[:, 0]

    grid = Grid(
        spec.numeric, spec.named, numbers, cells, "typed", lines=data.lines, is_complete=True
    )
    reading = replace(spec.reading, missing=None, row_names=False)
    table = typed_table(grid, Request(reading, max_cells=data.max_cells))
    categories = {
        name: Category(known, codes[name]) for name, known in spec.levels if name in codes
    }
    if categories:
        table = table.with_columns(
            [Column.of_category(*each, table.rows) for each in categories.items()]
        )
        order = dict.fromkeys([*spelt_out(spec.features), *categories])
        table = table.select([table.position(name, "columns") for name in order])
    label = Column.of_category(spec.label, labels or Category(data.classes, y), table.rows)
    request = replace(table.request, reading=spec.reading)
    return replace(table, apart={"label": label}, request=request, guesses=None)


def given_weights(name: str, values: Iterable[object], spec: Spec) -> Vector:
    """The option `name` as exact weights: the bias if there is one, and one for each column."""
    width, bias = spec.intercept + len(spec.columns), spec.intercept
    try:
        weights = qvec(values)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if len(weights) != width:
        raise InputError(
            f"{name} has length {len(weights)}: give {plural(width, 'number')}, "
            f"{'the bias and then ' * bias}one for each column"
        )
    return weights
