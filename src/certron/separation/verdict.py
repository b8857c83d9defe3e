"""`separate`: does a logistic regression's estimate exist, and if not, what is to blame?"""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal, TypeAlias

import numpy as np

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
    Coefficient,
    Coefficients,
    Fate,
    Inseparable,
    Overlap,
    OverlapFates,
    Ray,
    SeparatedRows,
    Separates,
)
from certron._kernel.gate import Question
from certron._kernel.models import Linear, Model
from certron._kernel.rows import Rows
from certron._support import InputError, Vector, listing, mpq, public, show
from certron.certificates.certificate import Certificate, claims_of
from certron.certificates.issue import CheckFailed, check_claims, issue
from certron.certificates.result import Result
from certron.data.dataset import Dataset
from certron.data.families import (
    MANY_CLASSES,
    WITHOUT_INTERCEPT,
    Inequalities,
    Kind,
    Regression,
    question_of,
)
from certron.data.regression import Asked, Posed, pose
from certron.data.shards import is_sharded
from certron.data.table.cells import Notation
from certron.data.table.roles import SIDES
from certron.separation._diagnosis import (
    as_inequalities,
    contradictions,
    first_levels,
    independent_columns,
    separating_columns,
)
from certron.separation._precision import has_single_digits, has_single_type
from certron.verified.claims import unit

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
        names = (
            subject.columns if not model or model.formula is None else [n for n, _ in model.formula]
        )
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
        rows, ties, index = self._inequalities(), self._ties(), self.index
        members = rows.owners if rows.seconds is None else np.arange(len(index))
        kept = np.setdiff1d(members, self.separated_rows).tolist()
        columns = independent_columns(rows.rows, ties) if ties else []
        return [index[i] for i in kept], self.certificate.subject.terms_at(columns)

    @property
    def _kind(self) -> str:
        family = self.certificate.subject.family
        return family.kind if isinstance(family, Regression) else "binary"

    def _question(self) -> Question:
        subject = self.certificate.subject
        return question_of(self._data, subject.intercept, subject.family)

    def _inequalities(self) -> Inequalities:
        if self._data.matrix.has_changed():
            raise InputError(_CHANGED)
        return as_inequalities(self._question(), self._data)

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
        return self._question().examples(self._suspects.rows) if self._suspects else ()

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
        rows = self._question().rows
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
        return self._question().by_example(witness)

    def _rows(self) -> Rows:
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
    family: Kind = "binary",
    formula: str | None = None,
    example_weights: object = None,
    failures: object = None,
    time: object = None,
    strata: object = None,
    drop_missing: bool = False,
) -> Separation:
    """Decide exactly whether a regression's data is separated: completely, in part or not at all.

    >>> result = separate([[1], [2], [2], [3]], [0, 0, 1, 1])
    >>> result.verdict, result.separated_rows, result.coefficients
    ('quasi-complete', (0, 3), ('-inf', '+inf'))

    Args:
        X: The features, a `Dataset`, a frame with all that `formula` names, or a statsmodels model.
            Or a table in shards: a Dask array or frame, or a folder of Parquet files.
        y: The outcome: two classes, or what `family` takes.
        positive: Of two classes, the one that counts as 1. By default, the one that sorts last.
        intercept: False if X has a constant column of its own.
        coefficients: Whether the certificate is also to hold each coefficient's fate.
        family: "binary", "binomial", "multinomial", "ordinal", "poisson", "cox" or "conditional".
        formula: Such as "y ~ a * b + C(g)". Any function in it is run, so it must be your own.
        example_weights: A row of weight 0 is left out. This and the next three may name columns.
        failures: For "binomial", where y counts the successes.
        time: For "cox", where y says whether the event happened.
        strata: For "conditional" and "cox".
        drop_missing: Leave out rows with a missing value, in place of an error.
    """
    given = dict(zip(SIDES, (failures, time, strata, example_weights), strict=True))
    sides = {side: values for side, values in given.items() if values is not None}
    asked, caller = Asked(family, formula, sides, positive, bool(intercept)), sys._getframe(1)
    if is_sharded(X):
        from certron.data.shards.table import Shards
        from certron.separation.shards import separate_in_parts

        shards = Shards.of(X, y, sides, drop_missing=drop_missing)
        return separate_in_parts(shards, asked, coefficients)[0]
    context = {} if formula is None else caller.f_globals | caller.f_locals
    posed = pose(X, y, asked, bool(drop_missing), context)
    result = answer(posed, coefficients, () if isinstance(X, Dataset) else posed.data.notes)
    return replace(result, witness=vars(result)["witness"], _single=has_single_type(X))


def answer(posed: Posed, coefficients: bool, notes: tuple[str, ...] = ()) -> Separation:
    question = question_of(posed.data, posed.intercept, posed.family)
    rows, nothing = question.rows, SeparatedRows((), (mpq(0),) * question.rows.width, {})
    found = split_rows(rows) if len(rows) else Split(nothing)
    try:
        certificate = _certificate(posed, found, coefficients)
    except CheckFailed:
        if not (isinstance(found, Split) and isinstance(found.claim, Overlap)):
            raise
        found = split_exactly(rows)  # doubles have misjudged the rule
        certificate = _certificate(posed, found, coefficients)
    verdict: Verdict
    if isinstance(found, Separator):
        verdict, weights, separated = "complete", found.weights, tuple(range(len(rows)))
    else:
        weights, separated = found.claim.direction, found.claim.rows
        verdict = "quasi-complete" if separated else "overlap"
    witness = next((claim.witness for claim in claims_of(certificate, Inseparable)), None)
    if posed.family:
        separated, witness = question.examples(separated), witness and question.by_example(witness)
    facts = (
        verdict,
        weights if separated else None,
        separated,
        witness,
        _notes(posed, question) + notes,
    )
    return Separation(certificate, *facts, _data=posed.data, _index=posed.labels)


def _certificate(posed: Posed, found: Separator | Split, with_fates: bool) -> Certificate:
    data, family, intercept, _ = posed
    question = question_of(data, intercept, family)
    rows = question.rows
    if family and isinstance(found, Separator):  # a regression's direction is no classifier
        found = Split(SeparatedRows(tuple(range(len(rows))), found.weights, {}))
    model = Linear(found.weights) if isinstance(found, Separator) else None
    claim: Claim = Separates() if isinstance(found, Separator) else found.claim
    claims = [claim]
    if with_fates:  # the fates of an `Overlap` hold it too
        claims = [*claims[isinstance(claim, Overlap) :], _fates(rows, model, claim)]
    checked = check_claims(question, model, claims)
    witness = found.witness if isinstance(found, Split) else None
    if isinstance(claim, Overlap) and rows.width <= NARROW:
        witness = witness_of(rows, claim)
    first = [Inseparable(witness.multipliers)] if witness else []
    return issue(data, intercept, model, [*first, *checked], family=family)


def _fates(rows: Rows, model: Model | None, claim: Claim) -> Coefficients | OverlapFates:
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


def _notes(posed: Posed, question: Question) -> tuple[str, ...]:
    data, family, intercept, _ = posed
    if not len(question.rows):
        return ("No two outcomes can be compared, so the data says nothing of any coefficient.",)
    is_sorted = family and family.kind == "ordinal" and not data.orders.get(data.label)
    if family and is_sorted and isinstance(Notation().meaning(family.classes[-1]), str):
        order = " < ".join(map(show, family.classes))
        return (f"The grades were sorted as text, {order}. For another order, number them.",)
    is_plain = intercept and not (
        family and (family.formula is not None or family.kind == "multinomial")
    )
    constants = question.rows.constants() if is_plain else {}
    names = [show(data.columns[j - 1]) for j, value in constants.items() if j and value]
    if not names:
        return ()
    subject = "Column {} is" if len(names) == 1 else "Columns {} are"
    return (
        subject.format(listing(names, len(names), 4)) + " constant, like the intercept. "
        "If the data has its own intercept column, give intercept=False (--no-intercept).",
    )
