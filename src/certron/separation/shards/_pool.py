"""The driver's side of row generation: it answers for a pool, until no other row refutes that."""

from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from certron._cone.algebra import dense, normals_of, random_mix
from certron._cone.evidence import fates_claim, renumbered, tie_claim, with_rows
from certron._cone.rows import SearchRows
from certron._cone.separated_rows import TiedRows
from certron._kernel.claims import (
    Claim,
    Counted,
    Listing,
    Overlap,
    SeparatedRows,
)
from certron._support import InputError
from certron.data.families import Regression, question_of
from certron.data.outcome import Posed
from certron.data.shards.sample import Sample
from certron.data.shards.table import Block, ShardedTable
from certron.data.shards.tally import Tally
from certron.separation import Separation
from certron.separation.shards._rounds import (
    Proposal,
    closest_rows,
    quota,
    try_on_all_rows,
)
from certron.separation.verdict import separation_of

_THINNING_ROUNDS = 10  # in which a separable pool gives up its farther rows, and so keeps its size


class FinalPool(NamedTuple):
    """A pool whose answer is the table's."""

    pool: Sample
    answer: Separation
    claims: list[Claim]  # about the table
    separated: Tally


def grow_pool(table: ShardedTable, pool: Sample, with_fates: bool) -> FinalPool:
    """Each round adds a row that the pool lacks, and only the first few drop any. So they end."""
    family = table.family_of_part
    assert isinstance(family, Regression | None)
    for round_ in count():
        result = separation_of(Posed(pool.data, family, table.intercept), with_fates)
        question = question_of(pool.data, table.intercept, family)
        held = [_with_normals(question.rows, claim) for claim in result.certificate.claims]
        proposal, separated, size = _proposal(result, held), Tally(), quota(question.rows.width)
        direction, normal, rays = proposal
        if normal is not None and not any(map(any, (direction, normal, *rays))):
            break  # the tied rows span all space
        found = try_on_all_rows(table, proposal, size)
        if not found.refuting:
            separated = found.separated
            break
        if np.isin(found.picked.numbers, pool.numbers).all():
            raise InputError("the table's rows differ from one pass to the next: persist it first")
        if round_ < _THINNING_ROUNDS and result.verdict == "complete":
            pool = pool.take(
                closest_rows(Block(pool.data, family, question, 0, 0), direction, size)
            )
        pool = pool.union(found.picked)
    numbers = pool.numbers_of_z()
    moved = (renumbered(claim, numbers.__getitem__) for claim in held)
    claims: list[Claim] = [
        Counted(separated.total, with_rows(claim, ())) if isinstance(claim, Listing) else claim
        for claim in moved
    ]
    return FinalPool(pool, result, claims, separated)


def _with_normals(rows: SearchRows, claim: Claim) -> Claim:
    """A balance that lists all the pool's tied rows needs normals only in the table."""
    if not isinstance(claim, SeparatedRows) or claim.normals or not claim.balance:
        return claim
    normals = TiedRows.of(rows, dict(claim.balance), np.arange(0)).normals
    return replace(claim, normals=tuple(dense(normal, rows.width) for normal in normals))


def _proposal(result: Separation, held: list[Claim]) -> Proposal:
    """One random mix stands for all the normals. The check tries each of them."""
    rays = fates.rays if (fates := fates_claim(held)) else ()
    if (ties := tie_claim(held)) is None or result.verdict == "complete":
        return Proposal(result.weights or (), None, rays)
    if isinstance(ties, Overlap):
        normals = normals_of(ties)
    else:
        normals = [{j: x for j, x in enumerate(normal) if x} for normal in ties.normals]
    return Proposal(ties.direction, dense(random_mix(normals), len(ties.direction)), rays)
