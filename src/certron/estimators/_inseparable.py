"""Estimators that minimise training errors, whether or not the data is separable."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from sklearn.utils import Tags

from certron._design.dataset import Dataset
from certron._kernel.claims import LowerBound
from certron._support import Floats, InputError, public, show, some
from certron._support.arguments import given_example_weights
from certron._tables.memory import refuse_reordered
from certron._tables.spelling import find_level
from certron.certificates.certificate import Certificate, claims_of
from certron.estimators._base import Classifier, Seed, per_class
from certron.training import train
from certron.zero_one import RCD, AdaBoost, Pocket, minimize_errors
from certron.zero_one.learners.settings import Directions, Settings, Start

ClassWeight: TypeAlias = Mapping[Any, float] | Literal["balanced"] | None


def _with_class_weights(class_weight: ClassWeight, data: Dataset, costs: object) -> Floats:
    """Each row's cost times its class's. "balanced" gives every class the same total."""
    assert data.cells.labels is not None
    costs, codes = given_example_weights(costs, len(data)), data.cells.labels.codes
    if isinstance(class_weight, Mapping):
        factors = np.ones(len(data.classes))
        for label, factor in class_weight.items():
            k = find_level(data.classes, label)
            if k is None and len(class_weight) > len(factors):
                continue  # a fold of a cross-validation may lack a rare class
            if k is None or not (isinstance(factor, Real) and 0 <= float(factor) < np.inf):
                raise InputError(
                    f"class_weight gives {show(label)} the weight {show(factor)}: give numbers "
                    f"from 0 up to some of the classes {some(data.classes)}"
                )
            factors[k] = factor
    elif class_weight == "balanced":
        totals = np.bincount(codes, costs)
        factors = totals.sum() / len(totals) / np.where(totals, totals, 1)
    else:
        raise InputError(f"class_weight is {show(class_weight)}: give 'balanced' or a dict")
    return costs * factors[codes]


@dataclass(kw_only=True, eq=False, repr=False)
class Weighted(Classifier):
    """A learner that takes a cost for each row's error."""

    epochs: int
    class_weight: ClassWeight = None
    fit_intercept: bool = True
    random_state: Seed = 0

    @abstractmethod
    def _settings(self) -> Settings: ...

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        refuse_reordered(X=X, y=y, sample_weight=sample_weight)
        costs = None if sample_weight is None else np.asarray(sample_weight)

        def solve(data: Dataset, seed: int) -> Certificate:
            each = costs if costs is None or costs.ndim else np.full(len(data), costs)
            if self.class_weight is not None:
                each = _with_class_weights(self.class_weight, data, each)
            run = partial(train, algorithm=self._settings(), epochs=self.epochs, seed=seed)
            return run(data, example_weights=each, intercept=self.fit_intercept).certificate

        self._fit(X, y, solve)
        return self


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class PocketPerceptron(Weighted):
    """The pocket algorithm with ratchet: the best weights that the perceptron rule meets."""

    epochs: int = 200
    start: Start = "zero"

    def _settings(self) -> Settings:
        return Pocket(start=self.start)


@dataclass(kw_only=True, eq=False, repr=False)
class Descending(Weighted):
    """A learner that is built on random coordinate descent."""

    directions: Directions = "adaptive"
    start: Start = "fisher"

    def __sklearn_tags__(self) -> Tags:
        """However light a class, every row of it that costs no other row is won. That overfits."""
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class RCDClassifier(Descending):
    """Random coordinate descent on the number of errors. An epoch is one line search."""

    epochs: int = 1000

    def _settings(self) -> Settings:
        return RCD(directions=self.directions, start=self.start)


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class AdaBoostRCD(Descending):
    """AdaBoost for at most `rounds` rounds, each of `epochs` epochs of coordinate descent."""

    rounds: int = 30
    epochs: int = 100

    def _settings(self) -> Settings:
        learner = RCD(directions=self.directions, start=self.start)
        return AdaBoost(learner=learner, rounds=self.rounds)


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class MinimumErrorClassifier(Classifier):
    """The fewest errors found in `steps` steps. No hyperplane makes fewer than `lower_bound_`."""

    steps: int = 5
    fit_intercept: bool = True
    random_state: Seed = 0

    def fit(self, X: Any, y: Any) -> Self:
        def solve(data: Dataset, seed: int) -> Certificate:
            found = minimize_errors(data, steps=self.steps, seed=seed, intercept=self.fit_intercept)
            if found.interrupted:
                raise KeyboardInterrupt  # or Ctrl-C would skip one fit of a grid search
            return found.certificate

        shown = (claims_of(each, LowerBound) for each in self._fit(X, y, solve))
        bounds = [claims[0].errors if claims else 0 for claims in shown]
        self.lower_bound_ = per_class(bounds)
        return self
