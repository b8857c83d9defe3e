"""A class with `fit` and `predict`: how to call it, and what its answers say."""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, signature
from io import StringIO
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from certron._support import InputError, excerpt
from certron.testing._trial import Trial, WrongShape
from certron.verified import TrainingSet

CLASSIFIER = "classifier"  # its role in a Candidate
_COUNT = "((max|n|nb|no|num|number|total)_?(of_)?)?"
_EPOCHS = re.compile(f"{_COUNT}(epochs?|iters?|iterations?|passes|rounds)|E")
_FEATURES = re.compile(
    f"{_COUNT}(features?|inputs?|dims?|dimensions?)|(input|feature)_(size|dim|length)|in_features|d"
)
_METHODS = ("fit", "predict", "train", "learn_one", "partial_fit")
_FLAGS = ("converged_", "converged")


class Fittable(Protocol):
    @property
    def fit(self) -> Callable[..., object]: ...
    @property
    def predict(self) -> Callable[..., object]: ...


class Convention(NamedTuple):
    """How a class wants its data. Courses differ on all three."""

    arrays: bool = True  # or else lists
    negative: int = -1  # the label beside 1
    row_by_row: bool = False  # whether `predict` takes one row

    def __str__(self) -> str:
        data = f"{'NumPy arrays' if self.arrays else 'lists'} of floats"
        rows = "one row at a time" if self.row_by_row else "all rows at once"
        return f"fit was given {data} and the labels {self.negative} and 1, and predict {rows}."


class Predictions(NamedTuple):
    predictions: tuple[float, ...]  # on the training rows
    wrong: tuple[int, ...]
    claims_convergence: bool

    def __str__(self) -> str:
        return f"[{', '.join(f'{label:g}' for label in self.predictions)}]"


def is_classifier(thing: object) -> bool:
    """A class, a `partial` of one, or an instance with a method that models have."""
    maker = thing.func if isinstance(thing, partial) else thing
    return isinstance(maker, type) or any(hasattr(maker, method) for method in _METHODS)


@dataclass
class ClassUnderTest:
    """Called with E and T, it fits a fresh model for E epochs and predicts the rows of T."""

    given: Any
    convention: Convention

    def __post_init__(self) -> None:
        maker: Any = self.given.func if isinstance(self.given, partial) else self.given
        self._is_class = isinstance(maker, type)
        self.__name__: str = (maker if self._is_class else type(maker)).__name__
        if not all(callable(getattr(maker, method, None)) for method in ("fit", "predict")):
            has = " and ".join(name for name in _METHODS if hasattr(maker, name)) or "neither"
            raise InputError(
                f"{self.__name__} needs both methods, fit(X, y) and predict(X), and has {has}: "
                "write them in a subclass"
            )
        parameters = signature(self.given).parameters if self._is_class else {}
        required = [name for name, parameter in parameters.items() if _is_required(parameter)]
        self._features = _first(_FEATURES, required)
        self._epochs = _first(_EPOCHS, parameters if self._is_class else _attributes(maker))
        self._fit_epochs = _first(_EPOCHS, signature(maker.fit).parameters)
        if unknown := [name for name in required if name not in (self._features, self._epochs)]:
            raise InputError(
                f"{self.__name__} needs a value for {unknown[0]}: "
                f"give functools.partial({self.__name__}, {unknown[0]}=...)"
            )

    @property
    def takes_epochs(self) -> bool:
        return bool(self._epochs or self._fit_epochs)

    def __call__(self, E: int, T: TrainingSet) -> Predictions:
        predictions, model = self.predict_after(E, T, self._table(T)[0])
        wrong = tuple(i for i, label in enumerate(self._table(T)[1]) if predictions[i] != label)
        flags = (getattr(model, name, None) for name in _FLAGS)
        return Predictions(
            predictions, wrong, any(flag is True or flag is np.True_ for flag in flags)
        )

    def predict_after(
        self, E: int, T: TrainingSet, rows: Sequence[list[float]]
    ) -> tuple[tuple[float, ...], Fittable]:
        """The labels that a fresh model gives `rows` after E epochs on T, and the model."""
        X, y = self._table(T)
        # Hundreds of fits would bury the report under their progress lines and warnings.
        with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
            model = self._fresh(self._settings(E, T))
            model.fit(self._held(X), self._held(y), **_named(self._fit_epochs, E))
            if self.convention.row_by_row:
                answer: object = [model.predict(self._held(x)) for x in rows]
            else:
                answer = model.predict(self._held(rows))
        return _labels(answer, len(rows)), model

    def code(self, E: int, T: TrainingSet, rows: Sequence[list[float]] = ()) -> list[str]:
        """The lines that repeat a call. An instance is called `model` in them."""
        form = "np.array({})" if self.convention.arrays else "{}"
        X, y = map(form.format, self._table(T))
        lines = ["import numpy as np"] * self.convention.arrays + [f"X = {X}", f"y = {y}"]
        settings = self._settings(E, T)
        if self._is_class:
            arguments = list(map(repr, getattr(self.given, "args", ())))
            keywords = getattr(self.given, "keywords", {}) | settings
            arguments += [f"{name}={value!r}" for name, value in keywords.items()]
            lines.append(f"model = {self.__name__}({', '.join(arguments)})")
        else:
            lines += [f"model.{name} = {value}" for name, value in settings.items()]
        lines.append(f"model.fit(X, y{f', {self._fit_epochs}={E}' if self._fit_epochs else ''})")
        asked, by_row = form.format(rows) if rows else "X", self.convention.row_by_row
        return [
            *lines,
            f"[model.predict(x) for x in {asked}]" if by_row else f"model.predict({asked})",
        ]

    def _table(self, T: TrainingSet) -> tuple[list[list[float]], list[int]]:
        X = [[float(a) for a in x] for x, _ in T]
        return X, [1 if label else self.convention.negative for _, label in T]

    def _held(self, values: Sequence[object]) -> object:
        return np.array(values) if self.convention.arrays else deepcopy(values)

    def _settings(self, E: int, T: TrainingSet) -> dict[str, int]:
        return _named(self._features, len(T[0][0])) | _named(self._epochs, E)

    def _fresh(self, settings: dict[str, int]) -> Fittable:
        if self._is_class:
            return cast(Fittable, self.given(**settings))
        model = deepcopy(self.given)
        for name, value in settings.items():
            setattr(model, name, value)
        return cast(Fittable, model)


def classifier_of(t: Trial) -> ClassUnderTest:
    return cast(ClassUnderTest, t.candidate.tested[CLASSIFIER])


def fitted(t: Trial, E: int) -> Predictions:
    """The outcome of E epochs. A class that takes no such number is fitted once, for every E."""
    epochs = max(1, E) if classifier_of(t).takes_epochs else 1  # libraries refuse 0
    return t.ask(CLASSIFIER, lambda answer: cast(Predictions, answer), epochs, t.T)


def _is_required(parameter: Parameter) -> bool:
    many = parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    return parameter.default is Parameter.empty and not many


def _attributes(instance: object) -> list[str]:
    """Those that the constructor takes come first, as the others may be counters."""
    taken = signature(type(instance).__init__).parameters
    return sorted(dir(instance), key=lambda name: name not in taken)


def _first(pattern: re.Pattern[str], names: Iterable[str]) -> str | None:
    return next(filter(pattern.fullmatch, names), None)


def _named(name: str | None, value: int) -> dict[str, int]:
    return {} if name is None else {name: value}


def _labels(answer: object, rows: int) -> tuple[float, ...]:
    try:
        labels = np.asarray(answer, dtype=np.float64).ravel()
    except (TypeError, ValueError):
        labels = np.empty(0)
    if len(labels) != rows or not np.isfinite(labels).all():
        found = excerpt(repr(answer))
        raise WrongShape(
            f"expected from predict a label for each of {rows} rows, and found {found}"
        )
    return tuple(labels.tolist())
