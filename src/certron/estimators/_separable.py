"""Estimators that look for a separator, and say so when they do not reach one."""

import warnings
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from certron._cone.decide import Witness, decide
from certron._kernel.claims import Claim, Inseparable, Separates
from certron._kernel.gate import Checked
from certron._kernel.models import Linear
from certron._support import InputError, hyperplane, mpq, public, require_count, show, some
from certron.certificates.certificate import Certificate, Subject, claims_of
from certron.certificates.issue import issue
from certron.data.dataset import Dataset
from certron.estimators._base import Classifier, per_class
from certron.separation import max_margin
from certron.training import train

_ADVICE = {
    "inseparable": "cannot be separated from the other rows{}, so the model makes training "
    "errors. witness_ shows why; MinimumErrorClassifier looks for the fewest errors.",
    "fallback": "is separable, but the perceptron had not converged within `epochs`. The model is "
    "the decision procedure's separator, which gets every row right.",
    "out-of-fuel": "is separable, but the perceptron had not converged within `epochs`. Raise "
    "that, scale the columns, or use CertifiedPerceptron.",
}


@public("certron.estimators")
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
        self.witness_ = per_class([_witness(certificate) for certificate in certificates])
        for certificate, status in zip(certificates, statuses, strict=True):
            if status in _ADVICE:
                kind = InseparableWarning if status == "inseparable" else ConvergenceWarning
                warnings.warn(self._advice(certificate.subject, status), kind, stacklevel=2)
        return self

    def _advice(self, subject: Subject, status: str) -> str:
        origin = "" if self.fit_intercept else f" by a {hyperplane(False)}"
        return f"Class {show(subject.positive)} {_ADVICE[status].format(origin)}"

    def _few_errors(self, data: Dataset, witness: Mapping[int, mpq]) -> Certificate:
        found = train(data, algorithm="rcd", intercept=self.fit_intercept)
        return _with_witness(found.certificate, data, witness)


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class CertifiedPerceptron(Separating):
    """A perceptron that always ends, and gets every row of separable data right.

    If it has not converged after `epochs`, it takes the decision procedure's separator. On
    inseparable data it takes the classifier that random coordinate descent finds.
    """

    epochs: int = 1000
    fit_intercept: bool = True

    def _solve(self, data: Dataset) -> Certificate:
        require_count("epochs", self.epochs)
        found = decide(data.examples(bool(self.fit_intercept)))
        if isinstance(found, Witness):
            return self._few_errors(data, found.multipliers)
        run = train(data, epochs=self.epochs, intercept=self.fit_intercept)
        if run.status == "converged":
            return run.certificate
        model = Linear(found.weights)
        return issue(data, self.fit_intercept, model, [Separates()], {"status": "fallback"})

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """One epoch of the plain perceptron on these rows, from the weights so far.

        The first call must list the `classes`. The certificate is about these rows alone.
        """
        known = getattr(self, "classes_", classes)
        if known is None:
            raise InputError("classes must be passed on the first call to partial_fit")
        if classes is not None and not np.array_equal(np.unique(classes), np.unique(known)):
            raise InputError(
                f"classes is not as before, {some(list(known))}: call fit to start anew"
            )
        before = getattr(self, "certificate_", ())
        starts = iter(before if isinstance(before, tuple) else [before])

        def solve(data: Dataset) -> Certificate:
            last = next(starts, None)
            start = last.model.weights if last and isinstance(last.model, Linear) else None
            run = train(data, epochs=1, initial_weights=start, intercept=self.fit_intercept)
            return run.certificate

        certificates = self._fit_rows(X, y, solve, known)
        self.status_ = per_class(["partial"] * len(certificates))
        self.witness_ = per_class([None] * len(certificates))
        return self


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class MaxMarginClassifier(Separating):
    """The hard-margin separator, or on inseparable data what random coordinate descent finds."""

    fit_intercept: bool = True

    def _solve(self, data: Dataset) -> Certificate:
        found = max_margin(data, intercept=self.fit_intercept)
        return found.certificate if found.witness is None else self._few_errors(data, found.witness)


@dataclass(kw_only=True, eq=False, repr=False)
class Variant(Separating):
    """A perceptron whose model is built from the whole run, and need not separate."""

    _algorithm: ClassVar[Literal["averaged", "voted"]]

    epochs: int = 30
    fit_intercept: bool = True

    def _solve(self, data: Dataset) -> Certificate:
        intercept = bool(self.fit_intercept)
        run = train(data, algorithm=self._algorithm, epochs=self.epochs, intercept=intercept)
        found = decide(data.examples(intercept)) if run.status == "out-of-fuel" else None
        if isinstance(found, Witness):
            return _with_witness(run.certificate, data, found.multipliers)
        return run.certificate


@public("certron.estimators")
class AveragedPerceptron(Variant):
    """The mean of the perceptron's weights over at most `epochs` epochs."""

    _algorithm = "averaged"


@public("certron.estimators")
class VotedPerceptron(Variant):
    """A vote of all the perceptron's weight vectors over at most `epochs` epochs."""

    _algorithm = "voted"


def _witness(certificate: Certificate) -> Mapping[int, mpq] | None:
    """By the table's rows."""
    found = claims_of(certificate, Inseparable)
    return certificate.checked[0].question.by_example(found[0].witness) if found else None


def _with_witness(found: Certificate, data: Dataset, witness: Mapping[int, mpq]) -> Certificate:
    claims: list[Claim | Checked] = [*found.checked, Inseparable(witness)]
    reported = {**found.reported, "status": "inseparable"}
    return issue(data, found.subject.intercept, found.model, claims, reported)
