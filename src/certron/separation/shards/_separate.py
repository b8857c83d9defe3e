"""`separate` on shards: the answer for a pool of rows, once no other row refutes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NoReturn

from certron._cone.evidence import fates_claim, renumbered, tie_claim
from certron._cone.routes import witness_of
from certron._kernel.claims import (
    Coefficients,
    Inseparable,
    Overlap,
    OverlapFates,
)
from certron._support import InputError, mpq, show, some
from certron.certificates.shards import issue_in_parts
from certron.data.families import MANY_CLASSES, question_of
from certron.data.outcome import Asked, classes_with_weight
from certron.data.regression import model_columns, pose_table
from certron.data.shards.opening import Shards, refusal, require_row_by_row
from certron.data.shards.sample import Sample
from certron.data.shards.table import ShardedTable
from certron.separation import Separation
from certron.separation.shards._pool import FinalPool, grow_pool
from certron.separation.shards._rounds import first_pool, quota


@dataclass(frozen=True, repr=False)
class ShardedSeparation(Separation):
    """A `Separation` that holds only the pool. What would list all rows is refused."""

    _table: ShardedTable = field(compare=False, kw_only=True)
    _final: FinalPool = field(compare=False, kw_only=True)

    @property
    def passes(self) -> int:
        """How many times the table has been read."""
        return self._table.pieces.passes

    def _find_fates(self) -> Coefficients | OverlapFates:
        """They take further passes."""
        found = grow_pool(self._table, self._final.pool, with_fates=True)
        again = issue_in_parts(self._table, found.answer.certificate.model, found.claims)
        self._require_same(again.digest)
        fates = fates_claim(again.claims)
        assert fates is not None
        return fates

    @property
    def fragile(self) -> bool:
        """Whether the pool's rows are tied only by the last digits."""
        return self._final.answer.fragile

    @property
    def fragile_rows(self) -> tuple[int, ...]:
        return tuple(self._final.pool.numbers[list(self._final.answer.fragile_rows)].tolist())

    @property
    def fragile_columns(self) -> tuple[str, ...]:
        return self._final.answer.fragile_columns

    @property
    def index(self) -> NoReturn:
        raise refusal("index", "rows go by their positions, from 0")

    @property
    def refit(self) -> NoReturn:
        raise refusal("refit", "keep the rows on which the result's weights score 0")

    @property
    def contradictions(self) -> NoReturn:
        raise refusal("contradictions")

    @property
    def separating_columns(self) -> NoReturn:
        raise refusal("separating_columns", "see which of the result's weights are not 0")

    def _find_witness(self) -> Mapping[int, mpq] | None:
        if self.verdict == "complete":
            return None
        pool, answer, _, _ = self._final
        ties = tie_claim(answer.certificate.claims)
        assert isinstance(ties, Overlap)
        question = question_of(pool.data, self._table.intercept, self._table.family_of_part)
        witness = witness_of(question.rows, ties).multipliers
        claim = renumbered(Inseparable(witness), pool.numbers_of_z().__getitem__)
        self._require_same(issue_in_parts(self._table, None, [claim]).digest)
        return _in_table(pool, question.by_example(witness))

    def _require_same(self, digest: str | None) -> None:
        if digest != self.certificate.digest:
            raise InputError("the table has changed since it was given to separate: call it again")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a result about shards cannot be pickled: pickle or save its .certificate")


def separate_in_parts(
    shards: Shards, asked: Asked, coefficients: bool
) -> tuple[ShardedSeparation, ShardedTable]:
    table = _posed(shards, replace(asked, sides=shards.sides))
    width = question_of(table.like, table.intercept, table.family_of_part).rows.width
    found = grow_pool(table, first_pool(table, 2 * quota(width)), coefficients)
    certificate = issue_in_parts(table, found.answer.certificate.model, found.claims)
    witness = vars(found.answer)["witness"]
    is_of_table = asked.family == "ordinal" or not table.starts[-1]  # and not of the pool's cells
    notes = found.answer.notes if is_of_table else ()
    result = ShardedSeparation(
        certificate,
        found.answer.verdict,
        found.answer.weights,
        found.separated.rows(),
        witness and _in_table(found.pool, witness),
        (*notes, *shards.notes, *table.like.notes),
        _data=found.pool.data,
        _table=table,
        _final=found,
    )
    return result, table


def _posed(shards: Shards, asked: Asked) -> ShardedTable:
    require_row_by_row(asked.family)
    if asked.formula is None:
        shards.require_label()
    specimen, _, label = shards.specimen()
    shards.leave_out_incomplete_rows(*model_columns(specimen, label, asked)[:2])
    specimen, request, label = shards.specimen()
    data, family, intercept, _ = pose_table(specimen, request, label, asked)
    shards.sides = dict(family.sides if family else ())
    if asked.family == "ordinal" and (grades := shards.survey.columns[data.label]).order is None:
        homes = some([*dict.fromkeys(grades.neighbours.values())], 3)
        raise InputError(
            f"the grades of {show(data.label)} are declared in orders that do not make one, in "
            f"{homes}: declare the same order throughout, or number them"
        )
    if family and family.kind in MANY_CLASSES:
        family = replace(family, classes=classes_with_weight(shards.weighed(data)))
    return shards.encoded(data, family=family).posing(intercept, family)


def _in_table(pool: Sample, witness: Mapping[int, mpq]) -> dict[int, mpq]:
    return {int(pool.numbers[i]): multiplier for i, multiplier in witness.items()}
