"""What `separate` returns. Whatever costs more than the verdict is found when it is first read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from certron._cone.algebra import independent_columns
from certron._cone.decide import witness_among
from certron._cone.evidence import fates_claim, renumbered, tie_claim
from certron._design.dataset import Dataset
from certron._design.effects import in_full
from certron._design.families import MANY_CLASSES
from certron._design.sharded import Data, ShardedDataset, refusal
from certron._kernel.claims import Claim, Fate, Inseparable, Overlap
from certron._released import upgraded_separation
from certron._support import Indices, InputError, Vector, mpq, public
from certron.certificates.certificate import Certificate
from certron.certificates.issue import CheckFailed, check_claims, issue
from certron.certificates.result import Result
from certron.separation._contradictions import contradictions
from certron.separation._culprits import separating_columns
from certron.separation._fragility import fragility_of
from certron.separation._pool import Pool, answer_in_shards
from certron.separation._refitting import frames_for_fit
from certron.separation.answer import Verdict, answer_for, fates_of

_CHANGED = "the table has changed since it was given to separate: call separate again, on a copy"
_LATE = (
    "witness",
    "coefficients",
    "effects",
    "index",
    "separating_columns",
    "contradictions",
    "passes",
)


class _LateWitness:
    """A field that, while it holds None, is asked of `_find_witness`."""

    def __set__(self, result: "Separation", value: Mapping[int, mpq] | None) -> None:
        vars(result)["witness"] = value

    def __get__(self, result: "Separation | None", _: type) -> Mapping[int, mpq] | None:
        if result is not None and vars(result)["witness"] is None and result.verdict != "complete":
            self.__set__(result, result._find_witness())
        return None if result is None else vars(result)["witness"]


@public("certron.separation")
@dataclass(frozen=True, repr=False)
class Separation(Result):
    """The verdict of `separate`. A regression has an estimate to report only on "overlap".

    Two verdicts withhold that all-clear, though the certificate shows that no row is separated:
    "fragile" if rounding hides separated rows, and "uninformative" if nothing is compared.
    """

    verdict: Verdict
    weights: Vector | None  # above 0 on the separated rows and 0 on the rest; None if none is
    separated_rows: Sequence[int]
    # row: λ > 0, with Σ λ z = 0; None when complete. On wide data it is found on first use.
    witness: _LateWitness = field(default=_LateWitness(), compare=False, repr=False)
    notes: tuple[str, ...] = ()
    # The tied rows that are separated but for the last digits, and the columns that do it. Columns
    # without rows are collinear but for those digits.
    fragile_rows: Sequence[int] = field(default=(), repr=False)
    fragile_columns: tuple[str, ...] = field(default=(), repr=False)
    _unsure: tuple[int, ...] = ()  # the coefficients that those digits bear on
    _spare: tuple[int, ...] = ()  # the columns that `refit` does without, on their account
    _single: bool = field(default=False, compare=False, kw_only=True)  # if it came as float32
    _data: Data = field(compare=False, kw_only=True)
    _pool: Pool | None = field(default=None, compare=False, kw_only=True)  # if that is in shards

    @property
    def columns(self) -> tuple[str, ...]:
        """A name for each of `coefficients` and `weights`."""
        return self.certificate.spec.weight_names(self.certificate.spec.shown_weights())

    @cached_property
    def index(self) -> Sequence[object]:
        """Where each row came from: its label in a frame's index, its line, or its position."""
        return self._data.index()

    @property
    def passes(self) -> int | None:
        """How many times a table in shards has been read."""
        data = vars(self).get("_data")
        if isinstance(data, ShardedDataset):
            return len(data.source.passes)
        return vars(self).get("passes")  # a pickle keeps the count, and not the shards

    @cached_property
    def separating_columns(self) -> tuple[str, ...]:
        """Each column or level that separates some rows on its own, as a leaked label would."""
        return separating_columns(in_full(self._at_hand()[0])) if self.separated_rows else ()

    @cached_property
    def contradictions(self) -> tuple[Sequence[int], ...]:
        """In a model of classes, each group of equal rows whose labels differ."""
        has_classes = self._kind in ("binary", *MANY_CLASSES) and self.verdict != "complete"
        if not has_classes:
            return ()
        return contradictions(self._data if self._pool else in_full(self._at_hand()[0]))

    @property
    def refit(self) -> tuple[list[object], list[str]] | None:
        """The rows, as in `index`, and the columns on which the finite coefficients can be fitted.

        It is None for the families whose limit is no model of the same kind on fewer rows.
        """
        if (rows := self._fitted_rows()) is None:
            return None
        if len(set(index := self.index)) < len(index):
            raise InputError(
                "the frame's index repeats, so its labels do not pick out rows: use refit_data, or "
                "call separate again, and fit, on frame.reset_index(drop=True)"
            )
        spec = self.certificate.spec
        names = spec.weight_names(sorted({*self._fitted_columns()} & {*spec.shown_weights()}))
        return [index[i] for i in rows.tolist()], [*names]

    @property
    def refit_data(self) -> tuple[Any, Any] | None:
        """The outcome and the design on the rows and columns of `refit`, as pandas objects.

        They are picked by position, hold doubles, and can go straight to statsmodels. So the design
        has the indicators of any fixed effects.
        """
        if self.certificate.spec.absorbed:
            return self._with_all_effects.refit_data
        if (rows := self._fitted_rows()) is None:
            return None
        index = [self.index[i] for i in rows.tolist()]
        return frames_for_fit(self._at_hand()[0], rows, self._fitted_columns(), index)

    def _fitted_rows(self) -> Indices | None:
        if self.passes is not None:
            raise refusal("refit")
        left_out = [*self.separated_rows, *(self.fragile_rows if self._unsure else ())]
        if left_out and self._kind not in ("binary", "binomial", "poisson"):
            return None
        data, is_paired = self._at_hand()[0], self._kind in ("cox", "conditional")
        members = np.flatnonzero(data.cells.y >= 0) if is_paired else in_full(data).owners()
        return np.setdiff1d(members, np.array(left_out, np.intp))

    def _fitted_columns(self) -> list[int]:
        """Columns that are independent on the tied rows, and by more than rounding."""
        data, own = self._at_hand()
        columns = independent_columns(data.question.rows, t) if (t := tie_claim(own.claims)) else []
        return [j for j in columns if j not in self._spare]

    @cached_property
    def unique(self) -> bool:
        """Whether the estimate exists and no columns are collinear, even up to rounding."""
        spec = self.certificate.spec
        if self.verdict != "overlap" or self.fragile:
            return False
        if len(spec.shown_weights()) < spec.width:  # fixed effects may be collinear with each other
            return {*self.coefficients} <= {"finite"}
        return len(self._fitted_columns()) == spec.width

    @cached_property
    def coefficients(self) -> tuple[Fate | Literal["fragile"], ...]:
        """Each coefficient's fate, bias first. Found and checked on first use, unless asked for.

        One that is finite only by the last digits is "fragile", and "finite" in the certificate.
        """
        return tuple(map(self._all_fates.__getitem__, self.certificate.spec.shown_weights()))

    @cached_property
    def effects(self) -> Mapping[str, Fate | Literal["fragile"]]:
        """The fate of each fixed effect by its name, against its factor's first level."""
        full = self._with_all_effects if self.certificate.spec.absorbed else self
        spec = full.certificate.spec
        hidden = sorted({*range(spec.width)} - {*spec.shown_weights()})
        return dict(
            zip(spec.weight_names(hidden), (full._all_fates[j] for j in hidden), strict=True)
        )

    @cached_property
    def _with_all_effects(self) -> "Separation":
        """The answer with a column for each level of the factor that was taken out."""
        answer = answer_for(data := in_full(self._at_hand()[0]), with_fates=False)
        found = fragility_of(data, answer.certificate.claims, self._single)
        return Separation(*answer, (), *found, _data=data)

    @cached_property
    def _all_fates(self) -> tuple[Fate | Literal["fragile"], ...]:
        claim = fates_claim(self.certificate.claims) or fates_claim(self._find_fates().claims)
        assert claim is not None
        return tuple(
            "fragile" if entry.fate == "finite" and j in self._unsure else entry.fate
            for j, entry in enumerate(claim.fates)
        )

    @property
    def fragile(self) -> bool:
        """Whether rounding hides separated rows or collinear columns, under any verdict."""
        return bool(self.fragile_rows or self.fragile_columns)

    @property
    def _kind(self) -> str:
        return getattr(self.certificate.spec.family, "kind", "binary")

    def _at_hand(self) -> tuple[Dataset, Certificate]:
        """The rows that are in memory, which are all of them or the pool, and their certificate."""
        if self._pool:
            return self._pool.sample.data, self._pool.answer.certificate
        assert isinstance(self._data, Dataset)
        if self._data.cells.numbers.has_changed():  # an array may be the caller's own
            raise InputError(_CHANGED)
        return self._data, self.certificate

    def _in_table(self, row: int) -> int:
        return int(self._pool.sample.numbers[row]) if self._pool else row

    def _still_true(self) -> tuple[Dataset, Certificate]:
        """The rows at hand and their certificate, checked again since a search will rely on it."""
        data, own = self._at_hand()
        if getattr(data.cells.numbers, "probed", None) is None:  # the cells are not the caller's
            return data, own
        try:
            check_claims(data.question, own.model, own.claims)
        except CheckFailed as failure:
            raise InputError(f"{_CHANGED} ({failure})") from None
        return data, own

    def _find_fates(self) -> Certificate:
        if self._pool and isinstance(self._data, ShardedDataset):  # it takes further rounds
            return self._of_same_table(
                answer_in_shards(self._data, True, self._pool.sample)[0].certificate
            )
        data, own = self._still_true()
        return issue(data, None, [fates_of(data.question.rows, own.model, own.claims)])

    def _find_witness(self) -> Mapping[int, mpq] | None:
        if "_data" not in vars(self):  # a pickled result for shards, whose witness is known
            return None
        if not isinstance(ties := tie_claim(self._at_hand()[1].claims), Overlap):
            return None
        data, _ = self._still_true()
        witness = witness_among(data.question.rows, ties.multipliers).multipliers
        claim: Claim = Inseparable(witness)
        if self._pool:
            claim = renumbered(claim, self._pool.sample.numbers_of_z().__getitem__)
        self._of_same_table(issue(self._data, None, [claim]))
        return {self._in_table(i): x for i, x in data.question.by_example(witness).items()}

    def _of_same_table(self, later: Certificate) -> Certificate:
        if self._pool and later.digest != self.certificate.digest:
            raise InputError(_CHANGED)
        return later

    def __getstate__(self) -> dict[str, Any]:
        """Shards are not pickled. So whatever would be asked of them later is asked now."""
        if not self._pool:
            return vars(self)
        late = {name: getattr(self, name) for name in ("unique", "effects", *_LATE)}
        return {k: v for k, v in vars(self).items() if k != "_data"} | late | {"_pool": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(upgraded_separation(state))
        if "fragile_rows" not in state:  # a release found these on first use, and did not heed them
            found = fragility_of(self._at_hand()[0], self.certificate.claims, self._single)
            vars(self).update(fragile_rows=found[0], fragile_columns=found[1])

    def _shown(self) -> dict[str, object]:
        shown = super()._shown()
        if self.fragile:
            shown |= {"fragile_rows": self.fragile_rows, "fragile_columns": self.fragile_columns}
        with suppress(InputError):  # the table has changed
            if self.verdict == "overlap" and not self.unique:
                shown = {"verdict": self.verdict, "unique": False} | shown
        last = {"notes": shown.pop("notes", None)}
        if fates_claim(self.certificate.claims):
            last["coefficients"] = self.coefficients
        extra = {"witness": vars(self)["witness"]} | last
        return shown | {name: value for name, value in extra.items() if value is not None}
