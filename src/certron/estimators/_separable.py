"""Estimators that look for a separator: the perceptrons, and the widest margin."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from certron._design.dataset import Dataset
from certron._design.families import Multiclass
from certron._kernel.claims import Separates
from certron._kernel.gate import Checked
from certron._kernel.models import Linear
from certron._support import InputError, Vector, mpq, public, require_count, some
from certron.certificates.certificate import Certificate
from certron.certificates.decisions import errors_of
from certron.certificates.issue import issue
from certron.estimators._base import Seed
from certron.estimators._separating import InseparableWarning as InseparableWarning  # for pickles
from certron.estimators._separating import Separating, decided, with_status
from certron.separation import max_margin
from certron.training import Kernel, Training, train
from certron.training.kernel import train_kernel


@dataclass(kw_only=True, eq=False, repr=False)
class Perceptron(Separating):
    """Runs for at most `epochs` epochs, on rows that are shuffled once unless `shuffle` is off."""

    epochs: int = 1000
    shuffle: bool = True
    random_state: Seed = 0

    def _train(self, data: Dataset, seed: int, **options: Any) -> Training:
        options = {"epochs": self.epochs, "intercept": data.spec.intercept} | options
        return train(data, shuffle=self.shuffle, seed=seed, **options)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"shuffle": False} | state)  # one saved without it did not shuffle


class Online(Perceptron):
    """A perceptron that can also learn from one batch at a time."""

    @abstractmethod
    def _go_on(self, data: Dataset, seed: int, weights: Vector) -> Certificate:
        """The model after one epoch on a batch, given the model's weights before it."""

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """One epoch on these rows, from where the run stands.

        The first call must list the `classes`. The certificate is about these rows alone.
        """
        known = getattr(self, "classes_", classes)
        if known is None:
            raise InputError("classes must be passed on the first call to partial_fit")
        if classes is not None and not np.array_equal(np.unique(classes), np.unique(known)):
            raise InputError(
                f"classes is not as before, {some(list(known))}: call fit to start anew"
            )
        before = getattr(self, "weights_", ())
        vectors = iter(before if len(np.unique(known)) > 2 else [before])

        def solve(data: Dataset, seed: int) -> Certificate:
            return self._go_on(data, seed, next(vectors, ()) or (mpq(0),) * data.spec.width)

        count = len(self._fit_rows(X, y, solve, known))
        self._set_statuses(["partial"] * count, [lambda: None] * count)
        return self


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class CertifiedPerceptron(Online):
    """A perceptron that always ends, and gets every row of separable data right.

    If it has not converged after `epochs`, it takes the decision procedure's separator. On
    inseparable data it takes the classifier that random coordinate descent finds, or if the table
    is large and sparse, the averaged perceptron. `partial_fit` runs the plain perceptron.
    """

    fit_intercept: bool = True

    def _solve(self, data: Dataset, seed: int) -> Certificate:
        require_count("epochs", self.epochs)
        if isinstance(found := decided(data), Checked):
            return self._few_errors(data, seed, found)
        run = self._train(data, seed)
        if run.status == "converged":
            return run.certificate
        if found is None:
            return with_status("undecided", run.certificate, data)
        return issue(data, Linear(found.weights), [Separates()], {"status": "fallback"})

    def _go_on(self, data: Dataset, seed: int, weights: Vector) -> Certificate:
        return self._train(data, seed, epochs=1, initial_weights=weights).certificate


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class AveragedPerceptron(Online):
    """The mean of the perceptron's weights over at most `epochs` epochs, or over all batches."""

    epochs: int = 30
    fit_intercept: bool = True

    @property
    def _runs(self) -> dict[object, tuple[Vector, int]]:
        """For each positive class, the perceptron's last weights and its number of visits."""
        runs: dict[object, tuple[Vector, int]] = vars(self).setdefault("_runs_", {})
        return runs

    def _solve(self, data: Dataset, seed: int) -> Certificate:
        run = self._train(data, seed, algorithm="averaged")
        self._runs[data.positive] = run.last_weights or (), run.epochs * len(data)
        return _explained(run, data)

    def _go_on(self, data: Dataset, seed: int, weights: Vector) -> Certificate:
        last, visits = self._runs.get(data.positive, (weights, 0))
        run = self._train(data, seed, algorithm="averaged", epochs=1, initial_weights=last)
        # A mean over N visits is their sum divided by N + 1.
        old, new, total = visits + 1, len(data) + 1, visits + len(data) + 1
        pairs = zip(weights, run.weights, strict=True)
        mean = Linear(tuple((old * a + new * b) / total for a, b in pairs))
        errors = errors_of(mean, data.question.rows, data.question.ties)
        self._runs[data.positive] = run.last_weights or (), visits + len(data)
        return issue(data, mean, [errors], {"algorithm": "averaged", "status": "partial"})


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class VotedPerceptron(Perceptron):
    """A vote of all the perceptron's weight vectors over at most `epochs` epochs."""

    epochs: int = 30
    fit_intercept: bool = True

    def _solve(self, data: Dataset, seed: int) -> Certificate:
        return _explained(self._train(data, seed, algorithm="voted"), data)


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class MulticlassPerceptron(Perceptron):
    """One perceptron for all the classes, for at most `epochs` epochs. The highest score wins.

    With `average`, the model is the mean of the run's weights, which suits noisy data better.
    """

    _is_one_model = True

    average: bool = False
    fit_intercept: bool = True

    def _solve(self, data: Dataset, seed: int) -> Certificate:
        data = data.for_model(family=Multiclass(data.classes))
        algorithm = "averaged-multiclass" if self.average else "multiclass"
        return _explained(self._train(data, seed, algorithm=algorithm), data)


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class KernelPerceptron(Perceptron):
    """The perceptron on the kernel (1 + x·x')^degree, for at most `epochs` epochs."""

    degree: int = 2

    def _solve(self, data: Dataset, seed: int) -> Certificate:
        kernel, epochs = Kernel(degree=self.degree), require_count("epochs", self.epochs)
        shuffle_seed = seed if self.shuffle else None
        return train_kernel(data, kernel, epochs, shuffle_seed, decides=True).certificate


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class MaxMarginClassifier(Separating):
    """The hard-margin separator, or on inseparable data what random coordinate descent finds."""

    fit_intercept: bool = True

    def _solve(self, data: Dataset, seed: int) -> Certificate:
        if isinstance(evidence := decided(data), Checked):
            return self._few_errors(data, seed, evidence)
        found = max_margin(data, intercept=self.fit_intercept).certificate
        return found if found.model else self._few_errors(data, seed, found.checked[0])


def _explained(run: Training, data: Dataset) -> Certificate:
    """The run's certificate. If the epochs ran out, it also says whether more could be enough."""
    if run.status != "out-of-fuel":
        return run.certificate
    if isinstance(found := decided(data), Checked):
        return with_status("inseparable", run.certificate, data, found)
    return run.certificate if found else with_status("undecided", run.certificate, data)
