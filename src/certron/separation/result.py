"""What `separate` returns. Whatever costs more than the verdict is found when it is first read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal, TypeAlias

import numpy as np

from certron._cone.evidence import fates_claim, tie_claim
from certron._cone.fragility import DOUBLE, SINGLE, Suspects
from certron._cone.routes import (
    fates,
    fragile_ties,
    overlap_fates,
    witness_of,
)
from certron._cone.rows import SearchQuestion, SearchRows
from certron._kernel.claims import (
    Claim,
    Coefficient,
    Coefficients,
    Fate,
    Inseparable,
    Overlap,
    OverlapFates,
    Ray,
    SeparatedRows,
)
from certron._kernel.models import Linear, Model
from certron._support import InputError, Vector, mpq, public
from certron.certificates.issue import CheckFailed, check_claims
from certron.certificates.result import Result
from certron.data.dataset import Dataset
from certron.data.families import (
    MANY_CLASSES,
    WITHOUT_INTERCEPT,
    Inequalities,
    Regression,
    question_of,
)
from certron.separation._diagnosis import (
    as_inequalities,
    contradictions,
    first_levels,
    independent_columns,
    separating_columns,
)
from certron.separation._precision import has_single_digits
from certron.verified.claims.separability import unit

Verdict: TypeAlias = Literal["complete", "quasi-complete", "overlap"]


_CHANGED = "the array has changed since it was given to separate: call separate again, on a copy"


class _LateWitness:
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
    """The verdict of `separate`. A regression has an estimate only on "overlap"."""

    verdict: Verdict
    weights: Vector | None  # above 0 on the separated rows and 0 on the rest; None on overlap
    separated_rows: tuple[int, ...]
    # row: λ > 0, with Σ λ z = 0; None when complete. On wide data it is found on first use.
    witness: _LateWitness = field(default=_LateWitness(), compare=False, repr=False)
    notes: tuple[str, ...] = ()
    _data: Dataset = field(compare=False, kw_only=True)
    _single: bool = field(default=False, compare=False, kw_only=True)  # whether X was float32
    _index: Sequence[object] | None = field(default=None, compare=False, kw_only=True)

    @property
    def columns(self) -> tuple[str, ...]:
        """A name for each of `coefficients` and `weights`."""
        return self.certificate.subject.terms

    @property
    def index(self) -> tuple[object, ...]:
        """Where each row came from: its label in a frame's index, its line, or its position."""
        if (known := self._data.lines if self._index is None else self._index) is None:
            dropped = self._data.left_out_lines
            known = np.delete(np.arange(len(self._data) + len(dropped)), list(dropped))
        return tuple(known.tolist() if isinstance(known, np.ndarray) else known)

    @cached_property
    def separating_columns(self) -> tuple[str, ...]:
        """Each column or level that separates some rows on its own, as a leaked label would."""
        if self.verdict == "overlap":
            return ()
        subject, rows = self.certificate.subject, self._inequalities()
        model = subject.family if isinstance(subject.family, Regression) else None
        find = partial(separating_columns, rows, self._kind, subject.intercept)
        terms = None if model is None else model.formula
        names = subject.columns if terms is None else [name for name, _ in terms]
        found = [names[j] for j in find(rows.design)]
        if subject.intercept or self._kind in WITHOUT_INTERCEPT:
            levels, indicators = first_levels(self._data, model)
            found += [levels[j] for j in find(indicators)] if levels else []
        return tuple(found)

    @cached_property
    def contradictions(self) -> tuple[tuple[int, ...], ...]:
        """In a model of classes, each group of equal rows whose labels differ."""
        has_classes = self._kind in ("binary", *MANY_CLASSES) and self.verdict != "complete"
        return contradictions(self._inequalities()) if has_classes else ()

    @property
    def refit(self) -> tuple[list[object], list[str]] | None:
        """The rows, as in `index`, and the columns on which the finite coefficients can be fitted.

        It is None for the families whose limit is no model of the same kind on fewer rows.
        """
        if self.verdict != "overlap" and self._kind not in ("binary", "binomial", "poisson"):
            return None
        rows, ties, index = self._inequalities(), tie_claim(self.certificate.claims), self.index
        members = rows.owners if rows.seconds is None else np.arange(len(index))
        kept = np.setdiff1d(members, self.separated_rows).tolist()
        columns = independent_columns(rows.rows, ties) if ties else []
        return [index[i] for i in kept], self.certificate.subject.terms_at(columns)

    @property
    def _kind(self) -> str:
        family = self.certificate.subject.family
        return family.kind if isinstance(family, Regression) else "binary"

    def _question(self) -> SearchQuestion:
        subject = self.certificate.subject
        return question_of(self._data, subject.intercept, subject.family)

    def _inequalities(self) -> Inequalities:
        self._require_unchanged()
        return as_inequalities(self._question(), self._data)

    def _require_unchanged(self) -> None:
        if self._data.matrix.has_changed():
            raise InputError(_CHANGED)

    @cached_property
    def coefficients(self) -> tuple[Fate, ...]:
        """Each coefficient's fate, bias first. Found and checked on first use, unless asked for."""
        claim = fates_claim(self.certificate.claims) or self._find_fates()
        return tuple(entry.fate for entry in claim.fates)

    @property
    def fragile(self) -> bool:
        """Whether rows are tied only by the last digits, so that rounding may hide separation."""
        return self._suspects is not None

    @property
    def fragile_rows(self) -> tuple[int, ...]:
        """If fragile, the tied rows that are separated but for the last digits."""
        return self._question().examples(self._suspects.rows) if self._suspects else ()

    @property
    def fragile_columns(self) -> tuple[str, ...]:
        """If fragile, the columns that all but separate those rows, or are all but collinear."""
        columns = self._suspects.columns if self._suspects else ()
        return tuple(self.certificate.subject.terms_at(columns))

    @cached_property
    def _suspects(self) -> Suspects | None:
        if (ties := tie_claim(self.certificate.claims)) is None:
            return None
        self._require_unchanged()
        rows = self._question().rows
        single = self._single or has_single_digits(self._data)
        return fragile_ties(rows, ties, SINGLE if single else DOUBLE)

    def _find_fates(self) -> Coefficients | OverlapFates:
        claim = fates_of(self._rows(), self.certificate.model, self.certificate.claims[-1])
        self._check(claim)
        return claim

    def _find_witness(self) -> Mapping[int, mpq] | None:
        if not isinstance(ties := tie_claim(self.certificate.claims), Overlap):
            return None
        witness = witness_of(self._rows(), ties).multipliers
        self._check(Inseparable(witness))
        return self._question().by_example(witness)

    def _rows(self) -> SearchRows:
        """The rows, for a late question. The array may be the caller's, and must be as it was."""
        try:
            check_claims(self._question(), self.certificate.model, self.certificate.claims)
        except CheckFailed as failure:
            raise InputError(f"{_CHANGED} ({failure})") from None
        return self._question().rows

    def _check(self, claim: Claim) -> None:
        check_claims(self._question(), None, [claim])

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
        if fates_claim(self.certificate.claims):
            last["coefficients"] = self.coefficients
        extra = {"witness": vars(self)["witness"]} | last
        return shown | {name: value for name, value in extra.items() if value is not None}


def fates_of(rows: SearchRows, model: Model | None, claim: Claim) -> Coefficients | OverlapFates:
    if not len(rows):  # each axis is a ray, in both directions
        units = [unit(rows.width, j) for j in range(rows.width)]
        both = [Coefficient("undetermined", Ray(j), Ray(rows.width + j)) for j in range(rows.width)]
        return Coefficients(tuple(both), (*units, *(tuple(-x for x in v) for v in units)))
    if isinstance(claim, Overlap):
        return overlap_fates(rows, claim)
    if isinstance(claim, SeparatedRows):
        return fates(rows, claim.direction, dict(claim.balance))
    assert isinstance(model, Linear)
    return fates(rows, model.weights, {})
