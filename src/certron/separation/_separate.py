"""`separate`: does a logistic regression's estimate exist, and if not, what is to blame?"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from certron._cone.decide import Separator
from certron._cone.fragility import DOUBLE, SINGLE, Suspects
from certron._cone.routes import (
    fates,
    fragile_ties,
    overlap_fates,
    split_exactly,
    split_rows,
    witness_of,
)
from certron._cone.split import NARROW, Split
from certron._kernel.claims import (
    Claim,
    Coefficients,
    Fate,
    Inseparable,
    Overlap,
    OverlapFates,
    SeparatedRows,
    Separates,
)
from certron._kernel.models import Linear, Model
from certron._kernel.rows import Rows
from certron._support import InputError, Vector, listing, mpq, public, show
from certron.certificates.certificate import Certificate, claims_of
from certron.certificates.issue import CheckFailed, check_claims, issue
from certron.certificates.result import Result
from certron.data.convert import as_dataset
from certron.data.dataset import Dataset
from certron.separation._precision import has_single_digits, has_single_type

Verdict: TypeAlias = Literal["complete", "quasi-complete", "overlap"]


_CHANGED = "the array has changed since it was given to separate: call separate again, on a copy"


class _Witness:
    """A field that, while it holds None, is asked of `_find_witness`."""

    def __set__(self, result: "Separation", value: Mapping[int, mpq] | None) -> None:
        vars(result)["witness"] = value

    def __get__(self, result: "Separation | None", _: type) -> Mapping[int, mpq] | None:
        if result is not None and vars(result)["witness"] is None:
            self.__set__(result, result._find_witness())
        return None if result is None else vars(result)["witness"]


@public("certron.separation")
@dataclass(frozen=True, repr=False)
class Separation(Result):
    """The verdict of `separate`. A logistic regression has an estimate only on "overlap"."""

    verdict: Verdict
    weights: Vector | None  # above 0 on the separated rows and 0 on the rest; None on overlap
    separated_rows: tuple[int, ...]
    # row: λ > 0, with Σ λ z = 0; None when complete. On wide data it is found on first use.
    witness: _Witness = field(default=_Witness(), compare=False, repr=False)
    notes: tuple[str, ...] = ()
    _data: Dataset = field(compare=False, kw_only=True)
    _single: bool = field(default=False, compare=False, kw_only=True)  # whether X was float32

    @cached_property
    def coefficients(self) -> tuple[Fate, ...]:
        """Each coefficient's fate, bias first. Found and checked on first use, unless asked for."""
        claim = self.certificate.claims[-1]
        if not isinstance(claim, Coefficients | OverlapFates):
            claim = _fates(self._rows(), self.certificate.model, claim)
            self._check(claim)
        return tuple(entry.fate for entry in claim.fates)

    @property
    def fragile(self) -> bool:
        """Whether rows are tied only by the last digits, so that rounding may hide separation."""
        return self._suspects is not None

    @property
    def fragile_rows(self) -> tuple[int, ...]:
        """If fragile, the tied rows that are separated but for the last digits."""
        return self._suspects.rows if self._suspects else ()

    @property
    def fragile_columns(self) -> tuple[str, ...]:
        """If fragile, the columns that all but separate those rows, or are all but collinear."""
        columns = self._suspects.columns if self._suspects else ()
        return tuple(self.certificate.subject.terms_at(columns))

    @cached_property
    def _suspects(self) -> Suspects | None:
        if (ties := self._ties()) is None:
            return None
        if self._data.matrix.has_changed():
            raise InputError(_CHANGED)
        rows = self._data.question(self.certificate.subject.intercept).rows
        single = self._single or has_single_digits(self._data)
        return fragile_ties(rows, ties, SINGLE if single else DOUBLE)

    def _ties(self) -> Overlap | SeparatedRows | None:
        held = (c.overlap if isinstance(c, OverlapFates) else c for c in self.certificate.claims)
        return next((claim for claim in held if isinstance(claim, Overlap | SeparatedRows)), None)

    def _find_witness(self) -> Mapping[int, mpq] | None:
        if not isinstance(ties := self._ties(), Overlap):
            return None
        witness = witness_of(self._rows(), ties).multipliers
        self._check(Inseparable(witness))
        return witness

    def _rows(self) -> Rows:
        """The rows, for a late question. The array may be the caller's, and must be as it was."""
        certificate, intercept = self.certificate, self.certificate.subject.intercept
        try:
            issue(self._data, intercept, certificate.model, certificate.claims)
        except CheckFailed as failure:
            raise InputError(f"{_CHANGED} ({failure})") from None
        return self._data.question(intercept).rows

    def _check(self, claim: Claim) -> None:
        issue(self._data, self.certificate.subject.intercept, None, [claim])

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_suspects"}

    def _shown(self) -> dict[str, object]:
        shown = super()._shown()
        with suppress(InputError):
            if self.fragile:
                warning = {"verdict": self.verdict, "fragile": True}
                shown = warning | shown | {"fragile_rows": self.fragile_rows}
                shown |= {"fragile_columns": self.fragile_columns}
        last = {"notes": shown.pop("notes", None)}
        if isinstance(self.certificate.claims[-1], Coefficients | OverlapFates):
            last["coefficients"] = self.coefficients
        extra = {"witness": vars(self)["witness"]} | last
        return shown | {name: value for name, value in extra.items() if value is not None}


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
    data, intercept = as_dataset(X, y, positive), bool(intercept)
    rows = data.question(intercept).rows
    found = split_rows(rows)
    try:
        certificate = _certificate(data, intercept, found, coefficients)
    except CheckFailed:
        if not (isinstance(found, Split) and isinstance(found.claim, Overlap)):
            raise
        found = split_exactly(rows)  # doubles have misjudged the rule
        certificate = _certificate(data, intercept, found, coefficients)
    verdict: Verdict
    if isinstance(found, Separator):
        verdict, weights, separated = "complete", found.weights, tuple(range(len(rows)))
    else:
        weights, separated = found.claim.direction, found.claim.rows
        verdict = "quasi-complete" if separated else "overlap"
    witness = next((claim.witness for claim in claims_of(certificate, Inseparable)), None)
    notes = _notes(data, intercept) + (() if X is data else data.notes)
    answer = verdict, weights if separated else None, separated, witness, notes
    return Separation(certificate, *answer, _data=data, _single=has_single_type(X))


def _certificate(
    data: Dataset, intercept: bool, found: Separator | Split, with_fates: bool
) -> Certificate:
    rows = data.question(intercept).rows
    model = Linear(found.weights) if isinstance(found, Separator) else None
    claim: Claim = Separates() if isinstance(found, Separator) else found.claim
    claims = [claim]
    if with_fates:  # the fates of an `Overlap` hold it too
        claims = [*claims[isinstance(claim, Overlap) :], _fates(rows, model, claim)]
    checked = check_claims(data.question(intercept), model, claims)
    witness = found.witness if isinstance(found, Split) else None
    if isinstance(claim, Overlap) and rows.width <= NARROW:
        witness = witness_of(rows, claim)
    first = [Inseparable(witness.multipliers)] if witness else []
    return issue(data, intercept, model, [*first, *checked])


def _fates(rows: Rows, model: Model | None, claim: Claim) -> Coefficients | OverlapFates:
    if isinstance(claim, Overlap):
        return overlap_fates(rows, claim)
    if isinstance(claim, SeparatedRows):
        return fates(rows, claim.direction, dict(claim.balance))
    assert isinstance(model, Linear)
    return fates(rows, model.weights, {})


def _notes(data: Dataset, intercept: bool) -> tuple[str, ...]:
    constants = data.question(intercept).rows.constants() if intercept else {}
    names = [show(data.columns[j - 1]) for j, value in constants.items() if j and value]
    if not names:
        return ()
    subject = "Column {} is" if len(names) == 1 else "Columns {} are"
    return (
        subject.format(listing(names, len(names), 4)) + " constant, like the intercept. "
        "If the data has its own intercept column, give intercept=False (--no-intercept).",
    )
