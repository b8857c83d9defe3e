"""`certify`: the hybrid architecture. Anything may propose weights, and the checker judges them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from certron._design.outcome import Asked
from certron._design.reading import as_input
from certron._design.sharded import Data
from certron._kernel.claims import Errors, Separates
from certron._kernel.models import Linear
from certron._support import Vector, public
from certron._tables.reading import Options
from certron._tables.source import Input
from certron.certificates.issue import issue
from certron.certificates.result import Result
from certron.separation._alignment import data_for, weights_for
from certron.separation._errors import errors_in
from certron.separation._foreign import read_model


@public("certron.separation")
@dataclass(frozen=True, repr=False)
class Certification(Result):
    """The rows that some weights get wrong. It is truthy if there are none."""

    misclassified_rows: Sequence[int]  # w·z ≤ 0, so the tied rows too
    tied_rows: Sequence[int]  # w·z = 0
    weights: Vector  # bias first, in the order of the data's columns
    notes: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.misclassified_rows

    def _shown(self) -> dict[str, object]:
        return {"separates": bool(self)} | super()._shown()


def certify(
    X: object,
    y: object = None,
    *,
    model: object,
    positive: object = None,
    intercept: bool = True,
    **options: Unpack[Options],
) -> Certification:
    """Confirm that weights from elsewhere separate the data, or list the rows where they fail.

    `model` is a list of weights (bias first), the path of a text or JSON file of them, a fitted
    scikit-learn linear model, statsmodels results or their `params`, or a certron result. The
    further options are those of `load`.

    >>> certify([[1], [2], [3]], [0, 0, 1], model=[-2, 1])
    Certification(separates=False, misclassified_rows=(1,), tied_rows=(1,), weights=(-2, 1))
    """
    asked = Asked(positive=positive, intercept=bool(intercept))
    return certify_input(as_input(X, y, {}, options), asked, model)[0]


def certify_input(given: Input, asked: Asked, model: object) -> tuple[Certification, Data]:
    data = data_for(given, asked, foreign := read_model(model))
    weights, notes = weights_for(data, foreign)
    found = errors_in(data, Linear(weights))
    claim = found.claim(Errors(())) if found.wrong else Separates()
    rows = found.wrong.plain(), found.tied.plain()
    return Certification(issue(data, Linear(weights), [claim]), *rows, weights, notes), data
