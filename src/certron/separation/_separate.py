"""`separate`: does a logistic regression's estimate exist, and if not, what is to blame?"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from certron._cone.decide import Separator
from certron._cone.fates import fates
from certron._cone.separated_rows import find_separated_rows
from certron._kernel.claims import Claim, Coefficients, Fate, Inseparable, SeparatedRows, Separates
from certron._kernel.models import Linear, Model
from certron._kernel.rows import Rows
from certron._support import InputError, Vector, listing, mpq, public, show
from certron.certificates.issue import CheckFailed, issue
from certron.certificates.result import Result
from certron.data.convert import as_dataset
from certron.data.dataset import Dataset

Verdict: TypeAlias = Literal["complete", "quasi-complete", "overlap"]


@public("certron.separation")
@dataclass(frozen=True, repr=False)
class Separation(Result):
    """The verdict of `separate`. A logistic regression has an estimate only on "overlap"."""

    verdict: Verdict
    weights: Vector | None  # above 0 on the separated rows and 0 on the rest; None on overlap
    separated_rows: tuple[int, ...]
    witness: Mapping[int, mpq] | None  # row: λ > 0, with Σ λ z = 0; None when complete
    notes: tuple[str, ...]
    _data: Dataset = field(compare=False)

    @cached_property
    def coefficients(self) -> tuple[Fate, ...]:
        """Each coefficient's fate, bias first. Found and checked on first use, unless asked for."""
        certificate, intercept = self.certificate, self.certificate.subject.intercept
        claim = certificate.claims[-1]
        if not isinstance(claim, Coefficients):
            try:
                issue(self._data, intercept, certificate.model, certificate.claims)
            except CheckFailed as failure:
                raise InputError(
                    f"the array has changed since it was given to separate ({failure}): "
                    "call separate again, with coefficients=True"
                ) from None
            claim = _fates(self._data.examples(intercept), certificate.model, claim)
            issue(self._data, intercept, None, [claim])
        return tuple(entry.fate for entry in claim.fates)

    def _shown(self) -> dict[str, object]:
        known = isinstance(self.certificate.claims[-1], Coefficients)
        return super()._shown() | ({"coefficients": self.coefficients} if known else {})


def separate(
    X: object,
    y: object = None,
    *,
    positive: object = None,
    intercept: bool = True,
    coefficients: bool = False,
) -> Separation:
    """Decide exactly whether the classes are separated completely, quasi-completely or not at all.

    With `coefficients=True` the certificate also holds each coefficient's fate. Give
    `intercept=False` if X has a constant column of its own.

    >>> result = separate([[1], [2], [2], [3]], [0, 0, 1, 1])
    >>> result.verdict, result.separated_rows, result.coefficients
    ('quasi-complete', (0, 3), ('-inf', '+inf'))
    """
    data = as_dataset(X, y, positive)
    rows = data.examples(bool(intercept))
    found, claim = find_separated_rows(rows)
    claims: list[Claim]
    if isinstance(found, Separator):
        weights, separated, witness = found.weights, tuple(range(len(rows))), None
        claims = [Separates()]
    else:
        assert claim is not None
        weights, separated, witness = claim.direction, claim.rows, found.multipliers
        claims = [Inseparable(witness), claim]
    model = Linear(weights) if witness is None else None
    if coefficients:
        claims.append(_fates(rows, model, claims[-1]))
    certificate, direction = issue(data, intercept, model, claims), weights if separated else None
    verdict: Verdict = "quasi-complete" if separated else "overlap"
    verdict = "complete" if witness is None else verdict
    notes = _notes(data, intercept) + (() if X is data else data.notes)
    return Separation(certificate, verdict, direction, separated, witness, notes, data)


def _fates(rows: Rows, model: Model | None, claim: Claim) -> Coefficients:
    if isinstance(claim, SeparatedRows):
        return fates(rows, claim.direction, dict(claim.balance))
    assert isinstance(model, Linear)
    return fates(rows, model.weights, {})


def _notes(data: Dataset, intercept: bool) -> tuple[str, ...]:
    constants = data.examples(intercept).constants() if intercept else {}
    names = [show(data.columns[j - 1]) for j, value in constants.items() if j and value]
    if not names:
        return ()
    subject = "Column {} is" if len(names) == 1 else "Columns {} are"
    return (
        subject.format(listing(names, len(names), 4)) + " constant, like the intercept. "
        "If the data has its own intercept column, give intercept=False (--no-intercept).",
    )
