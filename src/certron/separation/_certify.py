"""`certify`: the hybrid architecture. Anything may propose weights, and the checker judges them."""

from dataclasses import dataclass

import numpy as np

from certron._kernel.claims import Errors, Separates
from certron._kernel.models import Linear
from certron._support import Vector, public
from certron.certificates.issue import issue
from certron.certificates.result import Result
from certron.data.convert import as_dataset
from certron.data.shards import is_sharded
from certron.separation._alignment import weights_for
from certron.separation._foreign import read_model


@public("certron.separation")
@dataclass(frozen=True, repr=False)
class Certification(Result):
    """The rows that some weights get wrong. It is truthy if there are none."""

    misclassified_rows: tuple[int, ...]  # w·z ≤ 0, so the tied rows too
    tied_rows: tuple[int, ...]  # w·z = 0
    weights: Vector  # bias first, in the order of the data's columns
    notes: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.misclassified_rows

    def _shown(self) -> dict[str, object]:
        return {"separates": bool(self)} | super()._shown()


def certify(
    X: object, y: object = None, *, model: object, positive: object = None, intercept: bool = True
) -> Certification:
    """Confirm that weights from elsewhere separate the data, or list the rows where they fail.

    `model` is a list of weights (bias first), the path of a text or JSON file of them, a fitted
    scikit-learn linear model, statsmodels results or their `params`, or a certron result.

    >>> certify([[1], [2], [3]], [0, 0, 1], model=[-2, 1])
    Certification(separates=False, misclassified_rows=(1,), tied_rows=(1,), weights=(-2, 1))
    """
    if is_sharded(X):
        from certron.data.shards.opening import Shards
        from certron.separation.shards import certify_in_parts

        return certify_in_parts(Shards.of(X, y), model, positive, bool(intercept))[0]
    data, weights, notes = weights_for(
        as_dataset(X, y, positive), read_model(model), bool(intercept)
    )
    signs = data.question(intercept).rows.signs(weights)
    wrong, tied = (tuple(np.flatnonzero(rows).tolist()) for rows in (signs <= 0, signs == 0))
    certificate = issue(data, intercept, Linear(weights), [Errors(wrong) if wrong else Separates()])
    return Certification(certificate, wrong, tied, weights, notes)
