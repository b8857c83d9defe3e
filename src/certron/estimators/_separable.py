"""Estimators that look for a separator, and say so when they do not reach one."""

import warnings
from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, cast

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from certron._cone.decide import Separator, Witness
from certron._cone.routes import TooWide, decide, decide_without_solving
from certron._design.dataset import Dataset
from certron._design.spec import Spec
from certron._kernel.claims import Inseparable, Overlap, Separates
from certron._kernel.gate import Checked, Rejected
from certron._kernel.models import Linear
from certron._support import InputError, hyperplane, public, require_count, show, some
from certron._tables.sparse_matrix import SparseMatrix
from certron.certificates.certificate import Certificate
from certron.certificates.issue import issue
from certron.estimators._base import Classifier, per_class
from certron.estimators._witnesses import Witnesses, witness_in
from certron.separation import max_margin
from certron.training import train

_ADVICE = {
    "inseparable": "cannot be separated from the other rows{}, so the model makes training "
    "errors. witness_ shows why; MinimumErrorClassifier looks for the fewest errors.",
    "fallback": "is separable, but the perceptron had not converged within `epochs`. The model is "
    "the decision procedure's separator, which gets every row right.",
    "out-of-fuel": "is separable, but the perceptron had not converged within `epochs`. Raise "
    "that, scale the columns, or use CertifiedPerceptron.",
    "undecided": "may or may not be separable: the perceptron had not converged within `epochs`, "
    "and the rows that seem tied span too many columns to decide.",
}
_MOST_DENSE_CELLS = 5_000_000  # of a sparse table, for random coordinate descent


@public("certron.estimators")
class InseparableWarning(UserWarning):
    """No hyperplane separates the training data. The estimator's `witness_` shows why."""


class Separating(Classifier):
    """Sets `status_` and `witness_`, and warns unless the status is "converged"."""

    witness_ = Witnesses()

    @abstractmethod
    def _solve(self, data: Dataset) -> Certificate: ...

    def fit(self, X: Any, y: Any) -> Self:
        certificates = self._fit(X, y, self._solve)
        statuses = [str(c.reported.get("status", "converged")) for c in certificates]
        self.status_ = per_class(statuses)
        self.witness_ = per_class(list(map(witness_in, certificates)))
        for certificate, status in zip(certificates, statuses, strict=True):
            if status in _ADVICE:
                kind = InseparableWarning if status == "inseparable" else ConvergenceWarning
                warnings.warn(self._advice(certificate.spec, status), kind, stacklevel=2)
        return self

    def __getstate__(self) -> dict[str, Any]:
        """A witness is found before pickling, as a saved model should not hold the rows."""
        found = {"witness_": self.witness_} if "witness_" in vars(self) else {}
        return cast("dict[str, Any]", super().__getstate__()) | found

    def _advice(self, spec: Spec, status: str) -> str:
        origin = "" if self.fit_intercept else f" by a {hyperplane(False)}"
        return f"Class {show(spec.positive)} {_ADVICE[status].format(origin)}"

    def _few_errors(self, data: Dataset, evidence: Checked) -> Certificate:
        is_large = len(data) * len(data.spec.columns) > _MOST_DENSE_CELLS
        if is_large and isinstance(data.matrix, SparseMatrix):
            found = train(data, algorithm="averaged", epochs=30, intercept=self.fit_intercept)
        else:
            found = train(data, algorithm="rcd", intercept=self.fit_intercept)
        return _inseparable(found.certificate, data, evidence)


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class CertifiedPerceptron(Separating):
    """A perceptron that always ends, and gets every row of separable data right.

    If it has not converged after `epochs`, it takes the decision procedure's separator. On
    inseparable data it takes the classifier that random coordinate descent finds, or if the table
    is large and sparse, the averaged perceptron.
    """

    epochs: int = 1000
    fit_intercept: bool = True

    def _solve(self, data: Dataset) -> Certificate:
        require_count("epochs", self.epochs)
        found = _decided(data)
        if isinstance(found, Checked):
            return self._few_errors(data, found)
        run = train(data, epochs=self.epochs, intercept=self.fit_intercept)
        if run.status == "converged":
            return run.certificate
        if found is None:
            return _undecided(run.certificate, data)
        model = Linear(found.weights)
        return issue(data, model, [Separates()], {"status": "fallback"})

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
        if isinstance(decided := _decided(data), Checked):
            return self._few_errors(data, decided)
        found = max_margin(data, intercept=self.fit_intercept).certificate
        return found if found.model else self._few_errors(data, found.checked[0])


@dataclass(kw_only=True, eq=False, repr=False)
class Variant(Separating):
    """A perceptron whose model is built from the whole run, and need not separate."""

    _algorithm: ClassVar[Literal["averaged", "voted"]]

    epochs: int = 30
    fit_intercept: bool = True

    def _solve(self, data: Dataset) -> Certificate:
        intercept = bool(self.fit_intercept)
        run = train(data, algorithm=self._algorithm, epochs=self.epochs, intercept=intercept)
        if run.status != "out-of-fuel":
            return run.certificate
        if isinstance(found := _decided(data), Checked):
            return _inseparable(run.certificate, data, found)
        return run.certificate if found else _undecided(run.certificate, data)


@public("certron.estimators")
class AveragedPerceptron(Variant):
    """The mean of the perceptron's weights over at most `epochs` epochs."""

    _algorithm = "averaged"


@public("certron.estimators")
class VotedPerceptron(Variant):
    """A vote of all the perceptron's weight vectors over at most `epochs` epochs."""

    _algorithm = "voted"


def _decided(data: Dataset) -> Separator | Checked | None:
    """A separator, or a claim that rules one out. None for a sparse table past the limit."""
    question = data.question
    try:
        found = decide_without_solving(question.rows)
    except TooWide:
        return None
    if isinstance(found, Overlap):
        with suppress(Rejected):
            return Checked(question, None, (found,))
        found = decide(question.rows)
    if isinstance(found, Witness):
        return Checked(question, None, (Inseparable(found.multipliers),))
    return found


def _undecided(found: Certificate, data: Dataset) -> Certificate:
    reported = {**found.reported, "status": "undecided"}
    return issue(data, found.model, found.checked, reported)


def _inseparable(found: Certificate, data: Dataset, evidence: Checked) -> Certificate:
    reported = {**found.reported, "status": "inseparable"}
    return issue(data, found.model, [*found.checked, evidence], reported)
