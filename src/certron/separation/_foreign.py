"""Weights from elsewhere: lists, files, other libraries' models and certron's own results.

Other libraries' models are known by their attributes, so none of those libraries is imported.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from certron._design.families import Binary
from certron._kernel.models import Linear
from certron._support import InputError, Vector, excerpt, mpq, public, rational, show
from certron._support.wide import spread
from certron._tables.matrix import refuse_flushed
from certron._tables.names import spelt_out
from certron.certificates.certificate import Certificate, classifier
from certron.certificates.codec import from_json
from certron.certificates.file import parse_certificate, parse_json
from certron.separation._formula import level_of
from certron.separation._weights_file import read_weights

KINDS = (
    "a list of weights, the path of a file of them, a fitted scikit-learn linear model, "
    "statsmodels results, or a certron result"
)


@public("certron.separation")
@dataclass(frozen=True)
class FloatRun:
    """Where a floating-point run stopped. Nothing here is checked: give it to `certify`."""

    weights: tuple[float, ...]
    epochs: int
    mistakes: int
    converged: bool  # as far as doubles can tell


@dataclass(frozen=True)
class ForeignModel:
    """What a model says about itself."""

    vectors: tuple[Vector, ...]  # one, or one for each of `classes`
    biases: Vector | None = None  # None unless the model keeps them apart from the vectors
    names: tuple[str, ...] | None = None  # of a vector's entries
    made_up_names: bool = False  # whether they stand for positions, like x1 and x2
    classes: tuple[object, ...] | None = None  # for one vector, the negative and the positive
    responses: tuple[object, ...] = ()  # two columns' names, which may be those of the classes
    threshold: float = 0  # the score at which the prediction changes
    notes: tuple[str, ...] = ()
    is_one_against_rest: bool = False  # whether each of several vectors is a classifier on its own


def read_model(model: object) -> ForeignModel:
    if isinstance(model, str | PathLike):
        return _from_file(Path(model))
    if isinstance(model, FloatRun):
        return ForeignModel((_numbers(model.weights),))
    if isinstance(model, Mapping):
        return ForeignModel((_numbers(list(model.values())),), names=tuple(map(str, model)))
    if hasattr(model, "__array__") or isinstance(model, Sequence):
        return ForeignModel((_numbers(model),), names=_labels_of(model))
    return _from_object(getattr(model, "best_estimator_", model))


def certificate_or_model(model: object) -> object:
    """What a result or an estimator of certron's holds. Any other model stands for itself."""
    return getattr(model, "certificate", getattr(model, "certificate_", model))


def _from_object(model: object) -> ForeignModel:
    found = certificate_or_model(model)
    if isinstance(found, Certificate):
        return _from_certificate(found)
    if isinstance(found, list | tuple):  # certron's estimators hold one for each class
        parts = [_from_certificate(certificate) for certificate in found]
        vectors = tuple(part.vectors[0] for part in parts)
        biases = tuple(bias for part in parts for bias in part.biases or ())
        joined = replace(parts[0], vectors=vectors, biases=biases, classes=_classes_of(model))
        return replace(joined, is_one_against_rest=True)
    if hasattr(model, "named_steps"):
        raise InputError(
            "the model is a pipeline, whose weights apply to transformed rows: "
            "call certify(model[:-1].transform(X), y, model=model[-1])"
        )
    if (coefficients := getattr(model, "coef_", None)) is not None:
        return _from_sklearn(model, coefficients)
    if (params := getattr(model, "params", None)) is not None:
        return _from_statsmodels(params, getattr(model, "model", None))
    advice = "fit it first, and see that it is linear" if hasattr(model, "fit") else f"give {KINDS}"
    raise InputError(f"the model ({type(model).__name__}) has no weights: {advice}")


def _from_certificate(certificate: Certificate) -> ForeignModel:
    model, spec = classifier(certificate), certificate.spec
    if not isinstance(model, Linear):
        raise InputError(
            "the model takes a vote among many weight vectors, and certify takes one: "
            "check (certron check) confirms the rows that it gets wrong"
        )
    if not isinstance(spec.family, Binary):
        raise InputError(
            "the model has a kernel or weights for many classes, and certify takes one vector: "
            "evaluate (certron evaluate) counts the rows that it gets wrong"
        )
    bias, *slopes = (mpq(0),) * (not spec.intercept) + model.weights
    names = spelt_out(spec.columns) if spec.named else None
    classes = spec.negative, spec.positive
    return ForeignModel((tuple(slopes),), (bias,), names, classes=classes)


def _from_sklearn(model: Any, coefficients: object) -> ForeignModel:
    if densify := getattr(coefficients, "toarray", None):
        coefficients = densify()
    vectors = tuple(map(_numbers, np.atleast_2d(np.asarray(coefficients))))
    biases = _numbers(np.broadcast_to(getattr(model, "intercept_", 0), len(vectors)))
    names, classes = getattr(model, "feature_names_in_", None), _classes_of(model)
    pairwise = hasattr(model, "n_support_")  # SVC has a vector for each pair of classes
    if len(vectors) > 1 and (pairwise or classes is None or len(classes) != len(vectors)):
        raise InputError(
            f"the model has {len(vectors)} weight vectors, and not one for each class: "
            "fit it to two classes, or to one class against the rest"
        )
    if classes is None and hasattr(model, "n_features_in_"):
        raise _no_classes(model)
    return ForeignModel(vectors, biases, None if names is None else tuple(names), classes=classes)


def _classes_of(model: object) -> tuple[object, ...] | None:
    labels = getattr(model, "classes_", None)
    return None if labels is None else tuple(np.asarray(labels).tolist())


def _from_statsmodels(params: object, model: Any) -> ForeignModel:
    """Its models predict a mean response, which stands for the nearer of the two classes."""
    foreign = ForeignModel((_numbers(params),), names=_labels_of(params), classes=(0, 1))
    if not hasattr(model, "exog_names"):
        return foreign
    if foreign.names is None and len(model.exog_names or ()) == len(foreign.vectors[0]):
        foreign = replace(foreign, names=tuple(model.exog_names), made_up_names=True)
    if any(np.any(getattr(model, name, None)) for name in ("offset", "exposure")):
        raise InputError(
            "the model has an offset or exposure, which is no weight: add it to X as a column "
            "(an exposure's logarithm), and give the model's params with a weight of 1 for it"
        )
    if outcomes := getattr(model, "_ynames_map", None):  # MNLogit scores its second class
        return replace(foreign, classes=tuple(level_of(f"y[{y}]") for y in outcomes.values()))
    values: list[Any] = [0, 1] if model.endog is None else np.unique(model.endog).tolist()
    classes: list[Any] = [0, 1] if 0 <= values[0] <= values[-1] <= 1 else values
    if len(classes) != 2:
        raise _no_classes(model)
    threshold, step = _crossing(model, sum(classes) / 2)
    responses = [] if isinstance(model.endog_names, str) else model.endog_names[::-1]
    if responses and None not in (levels := list(map(level_of, responses))):
        classes = levels  # a formula makes a column of each level, and the first is the success
    note = f"The model's prediction changes at a score of {threshold}, which the bias includes."
    foreign = replace(foreign, classes=tuple(classes[::step]), responses=tuple(responses[::step]))
    return replace(foreign, threshold=threshold, notes=(note,) if threshold else ())


def _crossing(model: Any, mean: float) -> tuple[float, int]:
    """The only score at which the prediction passes `mean`, and 1 if it rises there or else -1."""
    if {"RegressionModel", "RLM"} & {kind.__name__ for kind in type(model).__mro__}:
        return mean, 1
    if link := getattr(getattr(model, "family", model), "link", None):
        steps = np.outer([-1, 1], 2.0 ** np.arange(-20, 9))
        with np.errstate(all="ignore"):
            score = float(link(np.array([mean]))[0])
            sides = np.sign(link.inverse(score + steps) - mean) * np.sign(steps)
        if abs(sides.sum()) == sides.size:
            return score if abs(score) > 1e-15 else 0, int(sides[0, 0])
    raise _not_linear(model)


def _no_classes(model: object) -> InputError:
    return InputError(
        f"the model ({type(model).__name__}) has no classes, so nothing says at which score its "
        "answer changes: fit a linear classifier, or give a list of weights, bias first, with "
        "your threshold taken from the bias"
    )


def _not_linear(model: object) -> InputError:
    return InputError(
        f"the model ({type(model).__name__}) does not predict by one threshold on a weighted sum "
        "of the columns: fit a linear classifier, or give a list of weights"
    )


def _labels_of(values: object) -> tuple[str, ...] | None:
    """The index of a pandas Series, if that holds names rather than positions."""
    index = getattr(values, "index", None)
    if isinstance(index, Iterable) and any(isinstance(label, str) for label in index):
        return tuple(map(str, index))
    return None


def _numbers(values: object) -> Vector:
    # An array keeps its type, as a float32 means other digits than the double of equal value.
    array = np.asarray(values, dtype=None if hasattr(values, "__array__") else object)
    if not array.ndim or array.size != max(array.shape):
        raise InputError(f"the weights have shape {array.shape}: give one list, bias first")
    array = array.ravel()
    refuse_flushed(array)
    used = np.flatnonzero(array) if array.dtype.kind in "iuf" else np.arange(len(array))
    return spread([_number(array[k], f"weight {k}") for k in used.tolist()], used, len(array))


def _number(value: object, place: str) -> mpq:
    try:
        return rational(value)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _from_file(path: Path) -> ForeignModel:
    try:
        with path.open("rb") as file:
            head = file.read(4096)
            is_json = head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"[", b"{")
            text = head + file.read() if is_json else None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {show(str(path))}: {reason}; give {KINDS}") from None
    if text is None:
        return ForeignModel((read_weights(path),))
    try:
        return _from_json(text)
    except InputError as error:
        raise InputError(
            f"cannot take weights from {excerpt(str(path))}: {error}. "
            'A JSON file holds a list of numbers, an object with "weights", or a saved result'
        ) from None


def _from_json(text: bytes) -> ForeignModel:
    root = parse_json(text, parse_float=str, parse_constant=str)  # so a number keeps all its digits
    if isinstance(root, dict) and "format" in root and "weights" not in root:
        return _from_certificate(parse_certificate(parse_json(text)))
    place = "weights" if isinstance(root, dict) else ""
    if not isinstance(values := root.get("weights") if place else root, list):
        raise InputError(f"{place} is {show(values)}, expected a list")
    return ForeignModel((tuple(_json_number(v, f"{place}[{k}]") for k, v in enumerate(values)),))


def _json_number(value: object, place: str) -> mpq:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{place} is {excerpt(json.dumps(value))}, expected a number")
    with suppress(InputError):
        return from_json(value, mpq)  # as certron writes them, at any length
    return _number(value, place)
