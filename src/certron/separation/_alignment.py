"""Weights from elsewhere, turned and ordered to suit the data's classes and columns."""

from certron._support import InputError, Vector, mpq, option, plural, rational, show, some
from certron.data.dataset import Dataset
from certron.data.table.labels import find_class
from certron.separation._foreign import ForeignModel
from certron.separation._formula import in_columns

BIAS_NAMES = ("const", "Intercept", "(Intercept)")  # statsmodels, its formulas, and R


def weights_for(
    data: Dataset, foreign: ForeignModel, intercept: bool
) -> tuple[Dataset, Vector, tuple[str, ...]]:
    """The data with the model's categories, the weights for its positive class, and notes."""
    which, sign, notes = _orientation(foreign, data)
    arranged, vector = arrange(foreign, which, data, intercept)
    if added := [name for name, _ in arranged.reading.levels[len(data.reading.levels) :]]:
        notes += (f"Read {some(added)} as categories, like the model: do so too for check.",)
    weights = vector if sign > 0 else tuple(weight and -weight for weight in vector)
    return arranged, weights, foreign.notes + notes


def _orientation(foreign: ForeignModel, data: Dataset) -> tuple[int, int, tuple[str, ...]]:
    """Which vector to take, the sign that makes it score the positive class above 0, and notes."""
    if foreign.classes is None:
        return 0, 1, ()
    classes, name = foreign.classes, show(data.positive)
    if all(find_class(foreign.responses, label) is not None for label in data.classes):
        classes = foreign.responses
    place, other = find_class(classes, data.positive), find_class(classes, data.negative)
    if len(foreign.vectors) > 1 and place is not None:
        note = f"Only the model's weights for {name} were checked, as that class against the rest."
        return place, 1, (note,)
    if len(foreign.vectors) == 1:
        # Fitted on `y == label`, a model has classes 0 and 1 that are not the data's 0 and 1.
        indicator = set(classes) in ({0, 1}, {-1, 1})
        if place is not None and (other is not None or not indicator):
            return 0, 1 if place else -1, ()
        if indicator:
            one = classes.index(1)
            note = f"The model's class {show(classes[one])} was taken to mean {name}."
            return 0, 1 if one else -1, (note,)
    raise InputError(
        f"the model's classes are {some(classes)}, and the positive class is {name}: "
        f"give the labels that it was fitted on, or one of them as {option('positive')}"
    )


def arrange(
    foreign: ForeignModel, which: int, data: Dataset, intercept: bool
) -> tuple[Dataset, Vector]:
    """The data with the model's categories, and the chosen vector as certron lists weights."""
    vector = foreign.vectors[which]
    bias = None if foreign.biases is None else foreign.biases[which]
    if foreign.names is not None:
        data, bias, vector = _by_name(foreign, vector, bias, data)
    columns = data.columns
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
    return data, (bias,) * intercept + vector


def _by_name(
    foreign: ForeignModel, vector: Vector, bias: mpq | None, data: Dataset
) -> tuple[Dataset, mpq, Vector]:
    """The data, the bias, and the other weights in the order of the data's columns."""
    pairs = list(zip(foreign.names or (), vector, strict=True))
    by_position = foreign.made_up_names or not data.named
    if bias is None:
        # The constant is a column like any other if the data has it too.
        is_extra = len(pairs) > len(data.columns)
        found = [k for k, (name, _) in enumerate(pairs) if name in BIAS_NAMES]
        found = [k for k in found if (is_extra if by_position else pairs[k][0] not in data.columns)]
        bias = pairs.pop(found[0])[1] if found else mpq(0)
    if by_position:
        return data, bias, tuple(weight for _, weight in pairs)
    data, shift, pairs = in_columns(pairs, data)
    weights = dict(pairs)
    if len(weights) < len(pairs):
        raise InputError("the model has two weights of one name: give a list, bias first")
    missing = [name for name in data.columns if name not in weights]
    unknown = [name for name in weights if name not in data.columns]
    if missing or unknown:
        faults = [f"has no weight for {some(missing)}"] * bool(missing)
        faults += [f"has a weight for {some(unknown)}, which the data lacks"] * bool(unknown)
        raise InputError(f"the model {' and '.join(faults)}: give the columns it was fitted on")
    return data, bias + shift, tuple(weights[name] for name in data.columns)


def _require_length(found: int, columns: int, intercept: bool) -> None:
    if found == columns + intercept:
        return
    advice = f"give {'the bias, then ' * intercept}one weight for each of the data's columns"
    if found == columns:
        advice += f", or {option('intercept', False)} if there is no bias"
    elif found == columns + 1:
        advice += f", or leave out {option('intercept', False)} if the first is a bias"
    raise InputError(f"found {plural(found, 'weight')}, expected {columns + intercept:,}: {advice}")
