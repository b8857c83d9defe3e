"""How an estimator that looks for a separator says why it has not reached one."""

import warnings
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, Self, TypeAlias, cast

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from certron._cone.decide import Separator, Witness
from certron._cone.routes import TooWide, decide, decide_without_solving
from certron._cone.rows import SearchQuestion
from certron._design.dataset import Dataset
from certron._design.families import Binary, Multiclass
from certron._design.spec import Spec
from certron._kernel.claims import Inseparable, Multipliers, Overlap
from certron._kernel.gate import Checked, Rejected
from certron._support import public, show
from certron._tables.sparse_matrix import SparseMatrix
from certron.certificates.certificate import Certificate, claims_of, question_in
from certron.certificates.issue import issue
from certron.estimators._base import Classifier, per_class
from certron.training import train

FoundWitness: TypeAlias = Multipliers | None

_ADVICE = {
    "inseparable": "No {}, so the model makes training errors. witness_ shows why.",
    "fallback": "A {}, but the perceptron had not converged within `epochs`. The model is the "
    "decision procedure's separator, which gets every row right.",
    "out-of-fuel": "A {}, but the perceptron had not converged within `epochs`. Raise that, or "
    "scale the columns.",
    "undecided": "It is not known whether a {}: the perceptron had not converged within `epochs`, "
    "and the rows that seem tied span too many columns to decide.",
}
_MOST_DENSE_CELLS = 5_000_000  # of a sparse table, for random coordinate descent


@public("certron.estimators")
class InseparableWarning(UserWarning):
    """No hyperplane separates the training data. The estimator's `witness_` shows why."""


class Separating(Classifier):
    """Sets `status_` and `witness_`, and warns unless the status is "converged"."""

    @abstractmethod
    def _solve(self, data: Dataset, seed: int) -> Certificate: ...

    def fit(self, X: Any, y: Any) -> Self:
        certificates = self._fit(X, y, self._solve)
        statuses = [str(c.reported.get("status", "converged")) for c in certificates]
        self._set_statuses(statuses, list(map(_witness_finder, certificates)))
        for certificate, status in zip(certificates, statuses, strict=True):
            if status in _ADVICE:
                kind = InseparableWarning if status == "inseparable" else ConvergenceWarning
                warnings.warn(_advice(certificate.spec, status), kind, stacklevel=2)
        return self

    def _set_statuses(self, statuses: list[str], finders: list[Callable[[], FoundWitness]]) -> None:
        self.status_, self._finders_ = per_class(statuses), finders
        vars(self).pop("witness_", None)

    @cached_property
    def witness_(self) -> FoundWitness | tuple[FoundWitness, ...]:
        """Why no separator exists, by the table's rows. On wide data it is solved for only now."""
        found = per_class([find() for find in self._finders_])
        del self._finders_
        return found

    def __getstate__(self) -> dict[str, Any]:
        """A witness is found before pickling, as a saved model should not hold the rows."""
        found = {"witness_": self.witness_} if "status_" in vars(self) else {}
        return cast("dict[str, Any]", super().__getstate__()) | found

    def _few_errors(self, data: Dataset, seed: int, evidence: Checked) -> Certificate:
        """A classifier for data that `evidence` shows to be inseparable."""
        learn = partial(train, data, seed=seed, intercept=self.fit_intercept)
        is_large = len(data) * len(data.spec.columns) > _MOST_DENSE_CELLS
        if is_large and isinstance(data.matrix, SparseMatrix):
            found = learn(algorithm="averaged", epochs=30, shuffle=getattr(self, "shuffle", True))
        else:
            found = learn(algorithm="rcd")
        return with_status("inseparable", found.certificate, data, evidence)


def decided(data: Dataset) -> Separator | Checked | None:
    """A separator, or a claim that rules one out. None for a sparse table past the limit."""
    question, is_binary = data.question, isinstance(data.spec.family, Binary)
    try:
        found = (decide_without_solving if is_binary else decide)(question.rows)
    except TooWide:
        return None
    if isinstance(found, Overlap):
        with suppress(Rejected):
            return Checked(question, None, (found,))
        found = decide(question.rows)
    if isinstance(found, Witness):
        return Checked(question, None, (Inseparable(found.multipliers),))
    return found


def with_status(status: str, found: Certificate, data: Dataset, *evidence: Checked) -> Certificate:
    """The certificate with another status, and the evidence for that."""
    reported = {**found.reported, "status": status}
    return issue(data, found.model, [*found.checked, *evidence], reported)


def _witness_finder(certificate: Certificate) -> Callable[[], FoundWitness]:
    """A function that gives the witness. For an overlap, it keeps a copy of the rows it needs."""
    question = question_in(certificate)
    if not (overlaps := claims_of(certificate, Overlap)):
        shown = claims_of(certificate, Inseparable)
        known = question.by_example(shown[0].witness) if shown else None
        return lambda: known
    listed = np.array(list(overlaps[0].multipliers), np.intp)
    assert isinstance(question, SearchQuestion)
    tied = SearchQuestion(question.rows.take(listed), question.bias, question.ties[listed])

    def solve() -> FoundWitness:
        witness = decide(tied.rows)
        assert isinstance(witness, Witness)
        Checked(tied, None, (Inseparable(witness.multipliers),))
        return {int(listed[i]): weight for i, weight in witness.multipliers.items()}

    return solve


def _advice(spec: Spec, status: str) -> str:
    is_about_all = isinstance(spec.family, Multiclass)
    parted = "the classes" if is_about_all else f"class {show(spec.positive)} from the other rows"
    return _ADVICE[status].format(f"{spec.rivals} separates {parted}")
