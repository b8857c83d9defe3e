"""`separate` on shards: the answer for a pool of rows, once no other row refutes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np

from certron._cone.routes import witness_of
from certron._cone.separated_rows import TiedRows
from certron._kernel.claims import (
    Claim,
    Coefficients,
    Counted,
    Fate,
    Inseparable,
    Listing,
    Overlap,
    OverlapFates,
    SeparatedRows,
)
from certron._kernel.models import Linear
from certron._kernel.row_lists import bare, renumbered, with_rows
from certron._kernel.rows import Rows
from certron._support import InputError, Vector, mpq
from certron._support.rationals import largest_size
from certron.certificates.shards import issue_in_parts
from certron.data.families import Regression, question_of
from certron.data.regression import Asked, Posed, pose_table
from certron.data.shards.sample import Sample
from certron.data.shards.table import ShardedTable, Shards, refusal, require_row_by_row
from certron.separation import Separation
from certron.separation.shards._counts import Tally
from certron.separation.shards._rounds import Proposal, first_pool, quota, try_on_all_rows
from certron.separation.verdict import separation_of


class _FinalPool(NamedTuple):
    """A pool whose answer is the table's."""

    pool: Sample
    answer: Separation
    claims: list[Claim]  # about the table
    separated: Tally


@dataclass(frozen=True, repr=False)
class ShardedSeparation(Separation):
    """A `Separation` that holds only the pool. What would list all rows is refused."""

    _table: ShardedTable = field(compare=False, kw_only=True)
    _settled: _FinalPool = field(compare=False, kw_only=True)

    @property
    def passes(self) -> int:
        """How many times the table has been read."""
        return self._table.shards.passes

    @cached_property
    def coefficients(self) -> tuple[Fate, ...]:
        """Each coefficient's fate, bias first. Unless asked for, they take further passes."""
        claim = bare(self.certificate.claims[-1])
        if not isinstance(claim, Coefficients | OverlapFates):
            found = _grow_pool(self._table, self._settled.pool, with_fates=True)
            again = issue_in_parts(self._table, found.answer.certificate.model, found.claims)
            self._require_same(again.digest)
            claim = bare(again.claims[-1])
        assert isinstance(claim, Coefficients | OverlapFates)
        return tuple(entry.fate for entry in claim.fates)

    @property
    def fragile(self) -> bool:
        """Whether the pool's rows are tied only by the last digits."""
        return self._settled.answer.fragile

    @property
    def fragile_rows(self) -> tuple[int, ...]:
        return tuple(self._settled.pool.numbers[list(self._settled.answer.fragile_rows)].tolist())

    @property
    def fragile_columns(self) -> tuple[str, ...]:
        return self._settled.answer.fragile_columns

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
        pool, answer, _, _ = self._settled
        ties = answer.certificate.claims[0]
        ties = ties.overlap if isinstance(ties, OverlapFates) else ties
        assert isinstance(ties, Overlap)
        question = question_of(pool.data, self._table.intercept, self._table.family_of_part)
        witness = witness_of(question.rows, ties).multipliers
        claim = renumbered(Inseparable(witness), pool.numbers_of_z().__getitem__)
        self._require_same(issue_in_parts(self._table, None, [claim]).digest)
        return _in_table(pool, question.by_example(witness))

    def _require_same(self, digest: str | None) -> None:
        if digest != self.certificate.digest:
            raise InputError("the table has changed since it was given to separate: call it again")

    def _shown(self) -> dict[str, object]:
        shown = super()._shown()
        if isinstance(bare(self.certificate.claims[-1]), Coefficients | OverlapFates):
            shown["coefficients"] = self.coefficients
        return shown

    def __reduce__(self) -> NoReturn:
        raise TypeError("a result about shards cannot be pickled: pickle or save its .certificate")


def separate_in_parts(
    shards: Shards, asked: Asked, coefficients: bool
) -> tuple[ShardedSeparation, ShardedTable]:
    require_row_by_row(asked.family, list(shards.sides))
    if asked.formula is None:
        shards.require_label()
    specimen, request, label = shards.specimen()
    if asked.formula is not None and not shards.survey.in_files:  # as `pose` has it for a frame
        columns = shards.survey.columns.items()
        request = replace(request, categorical=tuple(n for n, c in columns if "text" in c.kinds))
    posed = pose_table(specimen, request, label, replace(asked, sides=shards.sides))
    shards.sides = dict(posed.family.sides if posed.family else ())
    table = shards.encoded(posed.data, family=posed.family).posing(posed.intercept, posed.family)
    if not table.starts[-1]:
        raise InputError("no two outcomes can be compared: give rows of two classes, with weights")
    width = question_of(table.like, table.intercept, table.family_of_part).rows.width
    found = _grow_pool(table, first_pool(table, 2 * quota(width)), coefficients)
    certificate = issue_in_parts(table, found.answer.certificate.model, found.claims)
    witness = vars(found.answer)["witness"]
    notes = found.answer.notes if asked.family == "ordinal" else ()  # the others are about cells
    result = ShardedSeparation(
        certificate,
        found.answer.verdict,
        found.answer.weights,
        found.separated.rows(),
        witness and _in_table(found.pool, witness),
        (*notes, *shards.notes, *table.like.notes),
        _data=found.pool.data,
        _table=table,
        _settled=found,
    )
    return result, table


def _in_table(pool: Sample, witness: Mapping[int, mpq]) -> dict[int, mpq]:
    return {int(pool.numbers[i]): multiplier for i, multiplier in witness.items()}


def _grow_pool(table: ShardedTable, pool: Sample, with_fates: bool) -> _FinalPool:
    """Each round adds a row that the pool lacks, so the rounds end."""
    family = table.family_of_part
    assert isinstance(family, Regression | None)
    while True:
        result = separation_of(Posed(pool.data, family, table.intercept), with_fates)
        rows = question_of(pool.data, table.intercept, family).rows
        held = [_with_normals(rows, claim) for claim in result.certificate.claims]
        proposal, separated = _proposal(result, held), Tally()
        direction, normal, rays = proposal
        if normal is not None and not any(map(any, (direction, normal, *rays))):
            break  # the tied rows span all space
        found = try_on_all_rows(table, proposal, quota(rows.width))
        if not found.refuting:
            separated = found.separated
            break
        if len(pool.numbers) == len((pool := pool.union(found.picked)).numbers):
            raise InputError("the table's rows differ from one pass to the next: persist it first")
    numbers = pool.numbers_of_z()
    moved = (renumbered(claim, numbers.__getitem__) for claim in held)
    claims: list[Claim] = [
        Counted(separated.total, with_rows(claim, ())) if isinstance(claim, Listing) else claim
        for claim in moved
    ]
    return _FinalPool(pool, result, claims, separated)


def _with_normals(rows: Rows, claim: Claim) -> Claim:
    """A balance that lists all the pool's tied rows needs normals only in the table."""
    if not isinstance(claim, SeparatedRows) or claim.normals or not claim.balance:
        return claim
    normals = TiedRows.of(rows, dict(claim.balance), np.arange(0)).normals
    return replace(claim, normals=tuple(_dense(normal, rows.width) for normal in normals))


def _proposal(result: Separation, held: list[Claim]) -> Proposal:
    """One random mix stands for all the normals. The check tries each of them."""
    rays = held[-1].rays if isinstance(held[-1], Coefficients | OverlapFates) else ()
    if isinstance(model := result.certificate.model, Linear):
        return Proposal(model.weights, None, rays)
    ties = (claim.overlap if isinstance(claim, OverlapFates) else claim for claim in held)
    tied = next(claim for claim in ties if isinstance(claim, Overlap | SeparatedRows))
    if result.verdict == "complete":
        return Proposal(tied.direction, None, rays)
    if isinstance(tied, Overlap):
        spanned = {terms[0][0] for terms in (*tied.axes, *tied.normals)}
        normals = [dict(terms) for terms in tied.normals]
        normals += [{j: mpq(1)} for j in range(len(tied.direction)) if j not in spanned]
    else:
        normals = [{j: x for j, x in enumerate(normal) if x} for normal in tied.normals]
    mix: dict[int, mpq] = {}
    amounts = np.random.default_rng(0).integers(2**30, 2**31, len(normals)).tolist()
    for amount, normal in zip(amounts, normals, strict=True):
        factor = amount / largest_size(normal.values()) if len(normals) > 1 else 1
        mix |= {j: mix.get(j, 0) + factor * weight for j, weight in normal.items()}
    return Proposal(tied.direction, _dense(mix, len(tied.direction)), rays)


def _dense(weights: Mapping[int, mpq], width: int) -> Vector:
    return tuple(weights.get(j, mpq(0)) for j in range(width))
