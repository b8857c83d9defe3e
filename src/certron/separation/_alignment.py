"""Weights from elsewhere, turned and ordered to suit the data's classes and columns."""

from dataclasses import replace

from certron._design.outcome import Asked
from certron._design.reading import read_data
from certron._design.sharded import Data
from certron._design.spec import Spec
from certron._support import InputError, Vector, mpq, option, plural, rational, show, some
from certron._tables.names import spelt_out
from certron._tables.source import Input
from certron._tables.spelling import find_level
from certron.separation._foreign import ForeignModel
from certron.separation._formula import categories_in, in_columns

BIAS_NAMES = ("const", "Intercept", "(Intercept)")  # statsmodels, its formulas, and R


def data_for(given: Input, asked: Asked, foreign: ForeignModel) -> Data:
    """The table, with a category wherever the model's formula has one."""
    if given.loaded and asked.positive is None and {*(foreign.classes or ())} == {-1, 1}:
        origin = replace(given.loaded.origin, has_chosen_positive=True)  # by its `labels()`
        given = replace(given, loaded=replace(given.loaded, origin=origin))
    data = read_data(given, asked)
    is_by_name = foreign.names is not None and data.spec.named and not foreign.made_up_names
    if is_by_name and (added := categories_in(foreign.names or (), data.spec)):
        request = replace(given.request, categorical=(*given.request.categorical, *added))
        return read_data(replace(given, request=request), asked)
    return data


def weights_for(data: Data, foreign: ForeignModel) -> tuple[Vector, tuple[str, ...]]:
    """The weights for the data's columns and its positive class, and notes."""
    which, sign, notes = _orientation(foreign, data)
    vector = arrange(foreign, which, data.spec)
    weights = vector if sign > 0 else tuple(weight and -weight for weight in vector)
    return weights, foreign.notes + notes


def _orientation(foreign: ForeignModel, data: Data) -> tuple[int, int, tuple[str, ...]]:
    """Which vector to take, the sign that makes it score the positive class above 0, and notes."""
    if foreign.classes is None:
        return 0, 1, ()
    classes, name = foreign.classes, show(data.spec.positive)
    if all(find_level(foreign.responses, label) is not None for label in data.classes):
        classes = foreign.responses
    place, other = find_level(classes, data.spec.positive), find_level(classes, data.spec.negative)
    if len(foreign.vectors) > 1 and not foreign.is_one_against_rest:
        raise InputError(
            f"the model chooses among {len(classes)} classes by its highest score, so none of its "
            f"weight vectors decides {name}: evaluate with no {option('positive')} judges it on "
            "all its classes, or fit a model to that class against the rest"
        )
    if len(foreign.vectors) > 1 and place is not None:
        note = f"Only the model's weights for {name} were checked, as that class against the rest."
        return place, 1, (note,)
    if len(foreign.vectors) == 1:
        # Fitted on `y == label`, a model has classes 0 and 1 that are not the data's 0 and 1.
        indicator = set(classes) in ({0, 1}, {-1, 1})
        if place is not None and (other is not None or not indicator):
            return 0, 1 if place else -1, ()
        if indicator and place is None and not data.origin.has_chosen_positive:
            raise InputError(
                f"the model's classes are {some(classes)}, and the data's {some(data.classes)}: "
                f"say which of those it calls 1, with {option('positive')}"
            )
        if indicator:
            one = classes.index(1)
            note = f"The model's class {show(classes[one])} was taken to mean {name}."
            return 0, 1 if one else -1, (note,)
    raise InputError(
        f"the model's classes are {some(classes)}, and the positive class is {name}: "
        f"give the labels that it was fitted on, or one of them as {option('positive')}"
    )


def arrange(foreign: ForeignModel, which: int, spec: Spec) -> Vector:
    """One of the model's vectors, as certron lists weights."""
    vector, intercept = foreign.vectors[which], spec.intercept
    bias = None if foreign.biases is None else foreign.biases[which]
    if foreign.names is not None:
        bias, vector = _by_name(foreign, vector, bias, spec)
    columns = spec.columns
    if bias is None:
        _require_length(len(vector), len(columns), intercept)
        bias, vector = vector[0] if intercept else mpq(0), vector[intercept:]
    bias -= rational(foreign.threshold)
    if len(vector) != len(columns):
        raise InputError(
            f"the model has {plural(len(vector), 'feature')} and the data has {len(columns):,}: "
            "give the columns that it was fitted on"
        )
    if bias and not intercept:
        raise InputError(f"the model has a bias, so leave out {option('intercept', False)}")
    return (bias,) * intercept + vector


def _by_name(
    foreign: ForeignModel, vector: Vector, bias: mpq | None, spec: Spec
) -> tuple[mpq, Vector]:
    """The bias, and the other weights in the order of the data's columns."""
    pairs, columns = list(zip(foreign.names or (), vector, strict=True)), spelt_out(spec.columns)
    by_position = foreign.made_up_names or not spec.named
    if bias is None:
        # The constant is a column like any other if the data has it too.
        is_extra = len(pairs) > len(columns)
        found = [k for k, (name, _) in enumerate(pairs) if name in BIAS_NAMES]
        found = [k for k in found if (is_extra if by_position else pairs[k][0] not in columns)]
        bias = pairs.pop(found[0])[1] if found else mpq(0)
    if by_position:
        return bias, tuple(weight for _, weight in pairs)
    shift, pairs = in_columns(pairs, spec)
    weights = dict(pairs)
    if len(weights) < len(pairs):
        raise InputError("the model has two weights of one name: give a list, bias first")
    missing = [name for name in columns if name not in weights]
    unknown = [name for name in weights if name not in columns]
    if missing or unknown:
        faults = [f"has no weight for {some(missing)}"] if missing else []
        faults += [f"has a weight for {some(unknown)}, which the data lacks"] if unknown else []
        raise InputError(f"the model {' and '.join(faults)}: give the columns it was fitted on")
    return bias + shift, tuple(weights[name] for name in columns)


def _require_length(found: int, columns: int, intercept: bool) -> None:
    if found == columns + intercept:
        return
    advice = f"give {'the bias, then ' * intercept}one weight for each of the data's columns"
    if found == columns:
        advice += f", or {option('intercept', False)} if there is no bias"
    elif found == columns + 1:
        advice += f", or leave out {option('intercept', False)} if the first is a bias"
    raise InputError(f"found {plural(found, 'weight')}, expected {columns + intercept:,}: {advice}")
