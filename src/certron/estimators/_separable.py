"""Estimators that look for a separator, and say so when they do not reach one."""

import warnings
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

from sklearn.exceptions import ConvergenceWarning

from certron.certificates._certificate import Certificate
from certron.certificates._claims import Inseparable, Separates
from certron.certificates._issue import issue
from certron.certificates._models import Linear
from certron.data._arguments import require_count
from certron.data._dataset import Dataset
from certron.data._messages import show
from certron.estimators._base import Classifier, per_class
from certron.separation import max_margin
from certron.separation._decide import decide
from certron.training import train
from certron.verified.gmp import mpq

_ADVICE = {
    "inseparable": "cannot be separated from the other rows, so the model makes training errors. "
    "witness_ shows why; MinimumErrorClassifier looks for the fewest errors.",
    "fallback": "is separable, but the perceptron had not converged within `epochs`. The model is "
    "the decision procedure's separator, which gets every row right.",
    "out-of-fuel": "is separable, but the perceptron had not converged within `epochs`. Raise "
    "that, scale the columns, or use CertifiedPerceptron.",
}


class InseparableWarning(UserWarning):
    """No hyperplane separates the training data. The estimator's `witness_` shows why."""


class Separating(Classifier):
    """Sets `status_` and `witness_`, and warns unless the status is "converged"."""

    @abstractmethod
    def _solve(self, data: Dataset) -> Certificate: ...

    def fit(self, X: Any, y: Any) -> Self:
        certificates = self._fit(X, y, self._solve)
        statuses = [str(c.reported.get("status", "converged")) for c in certificates]
        self.status_ = per_class(statuses)
        self.witness_ = per_class(list(map(_witness, certificates)))
        for certificate, status in zip(certificates, statuses, strict=True):
            if status in _ADVICE:
                kind = InseparableWarning if status == "inseparable" else ConvergenceWarning
                message = f"Class {show(certificate.subject.positive)} {_ADVICE[status]}"
                warnings.warn(message, kind, stacklevel=2)
        return self

    def _few_errors(self, data: Dataset, witness: Mapping[int, mpq]) -> Certificate:
        found = train(data, algorithm="rcd", intercept=self.fit_intercept)
        return _with_witness(found.certificate, data, witness)


class CertifiedPerceptron(Separating):
    """A perceptron that always ends, and gets every row of separable data right.

    If it has not converged after `epochs`, it takes the decision procedure's separator. On
    inseparable data it takes the classifier that random coordinate descent finds.
    """

    def __init__(self, *, epochs: int = 1000, fit_intercept: bool = True) -> None:
        self.epochs = epochs
        self.fit_intercept = fit_intercept

    def _solve(self, data: Dataset) -> Certificate:
        require_count("epochs", self.epochs)
        found = decide(data.examples(bool(self.fit_intercept)))
        if not isinstance(found, tuple):
            return self._few_errors(data, found)
        run = train(data, epochs=self.epochs, intercept=self.fit_intercept)
        if run.status == "converged":
            return run.certificate
        return issue(data, self.fit_intercept, Linear(found), [Separates()], {"status": "fallback"})


class MaxMarginClassifier(Separating):
    """The hard-margin separator, or on inseparable data what random coordinate descent finds."""

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def _solve(self, data: Dataset) -> Certificate:
        found = max_margin(data, intercept=self.fit_intercept)
        return found.certificate if found.witness is None else self._few_errors(data, found.witness)


class Variant(Separating):
    """A perceptron whose model is built from the whole run, and need not separate."""

    _algorithm: ClassVar[Literal["averaged", "voted"]]

    def __init__(self, *, epochs: int = 30, fit_intercept: bool = True) -> None:
        self.epochs = epochs
        self.fit_intercept = fit_intercept

    def _solve(self, data: Dataset) -> Certificate:
        intercept = bool(self.fit_intercept)
        run = train(data, algorithm=self._algorithm, epochs=self.epochs, intercept=intercept)
        if run.status != "out-of-fuel":
            return run.certificate
        found = decide(data.examples(intercept))
        if isinstance(found, tuple):
            return run.certificate
        return _with_witness(run.certificate, data, found)


class AveragedPerceptron(Variant):
    """The mean of the perceptron's weights over at most `epochs` epochs."""

    _algorithm = "averaged"


class VotedPerceptron(Variant):
    """A vote of all the perceptron's weight vectors over at most `epochs` epochs."""

    _algorithm = "voted"


def _with_witness(found: Certificate, data: Dataset, witness: Mapping[int, mpq]) -> Certificate:
    """Both the claims of `found` and the witness have passed the checker."""
    (claim,) = issue(data, found.subject.intercept, None, [Inseparable(witness)]).claims
    reported = {**found.reported, "status": "inseparable"}
    return replace(found, claims=(*found.claims, claim), reported=reported)


def _witness(certificate: Certificate) -> Mapping[int, mpq] | None:
    return next((c.witness for c in certificate.claims if isinstance(c, Inseparable)), None)
