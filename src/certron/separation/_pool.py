"""The driver's side of row generation: it answers for a pool, until no other row refutes that."""

from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from certron._cone.algebra import dense, normals, normals_of, random_mix, without_zeros
from certron._cone.evidence import fates_claim, renumbered, tie_claim, with_rows
from certron._cone.rows import SearchRows
from certron._design.sample import Sample
from certron._design.sharded import CHANGED, ShardedDataset
from certron._kernel.claims import Claim, Counted, Listing, Overlap, SeparatedRows
from certron._support import InputError
from certron._tables.tally import FirstRows
from certron.certificates.issue import CheckFailed, issue
from certron.separation._fragility import Fragility, suspects_in
from certron.separation._rounds import (
    Proposal,
    WeakDirections,
    closest_rows,
    first_pool,
    quota,
    try_on_all_rows,
)
from certron.separation.answer import Answer, answer_for

_THINNING_ROUNDS = 10  # in which a separable pool gives up its farther rows, and so keeps its size


class Pool(NamedTuple):
    """Rows of a table in shards whose own answer is the table's."""

    sample: Sample
    answer: Answer


def answer_in_shards(
    table: ShardedDataset, with_fates: bool, sample: Sample | None = None
) -> tuple[Answer, Pool]:
    """The table's answer, from a pool that starts as `sample` or at random."""
    pool, held, separated = _grown(table, sample, with_fates)
    numbers = pool.sample.numbers_of_z()
    moved = (renumbered(claim, numbers.__getitem__) for claim in held)
    claims = [
        Counted(len(separated), with_rows(claim, ())) if isinstance(claim, Listing) else claim
        for claim in moved
    ]
    try:
        certificate = issue(table, pool.answer.certificate.model, claims)
    except CheckFailed as failure:  # every row has just passed the same tests
        raise InputError(f"{CHANGED} ({failure})") from None
    witness = pool.answer.witness
    witness = witness and {int(pool.sample.numbers[i]): x for i, x in witness.items()}
    found = pool.answer._replace(certificate=certificate, witness=witness)
    return found._replace(separated_rows=separated.plain()), pool


def _grown(
    table: ShardedDataset, start: Sample | None, with_fates: bool
) -> tuple[Pool, list[Claim], FirstRows]:
    """The last pool, its claims, and the table's separated rows.

    Each round adds a row that the pool lacks, and only the first few drop any. So they end.
    The extreme rows always stay: they tell which columns separate, and what is only noise.
    """
    size = quota(table.spec.width)
    drawn, extremes = (start, start) if start else first_pool(table, 2 * size)
    sample = drawn.union(extremes)
    for round_ in count():
        answer = answer_for(sample.data, with_fates)
        rows = sample.data.question.rows
        held = [_with_normals(rows, claim) for claim in answer.certificate.claims]
        direction, normal, rays = proposal = _proposal(answer, held)
        if normal is not None and not any(map(any, (direction, normal, *rays))):
            return Pool(sample, answer), held, FirstRows()  # the tied rows span all space
        found = try_on_all_rows(table, proposal, size)
        if not found.refuting:
            break
        if np.isin(found.picked.numbers, sample.numbers).all():
            raise InputError(CHANGED)
        if round_ < _THINNING_ROUNDS and answer.verdict == "complete":
            sample = sample.take(closest_rows(sample.data, direction, size)).union(extremes)
        sample = sample.union(found.picked)
    return Pool(sample, answer), held, found.separated


@np.errstate(all="ignore")
def fragility_in_shards(table: ShardedDataset, pool: Pool, is_single: bool) -> Fragility:
    """Rows join the pool until its weak directions are the table's, or it has none."""
    (sample, answer), width = pool, table.spec.width
    direction = answer.weights or dense({}, width)
    while True:
        if (found := suspects_in(sample.data, answer.certificate.claims, is_single)) is None:
            return Fragility()
        weak = WeakDirections(dense(found.lift, width), dense(found.mix, width), direction)
        more, _, _, lifted = try_on_all_rows(table, weak, quota(width))
        if np.isin(more.numbers, sample.numbers).all():
            return Fragility.of(found, table.spec, lifted.plain())
        sample = sample.union(more)
        answer = answer_for(sample.data, False)


def _with_normals(rows: SearchRows, claim: Claim) -> Claim:
    """A balance that lists all the pool's tied rows needs normals only in the table."""
    if not isinstance(claim, SeparatedRows) or claim.normals or not claim.balance:
        return claim
    basis = normals(rows, list(claim.balance))
    return replace(claim, normals=tuple(dense(normal, rows.width) for normal in basis))


def _proposal(result: Answer, held: list[Claim]) -> Proposal:
    """One random mix stands for all the normals. The check tries each of them."""
    rays = fates.rays if (fates := fates_claim(held)) else ()
    if (ties := tie_claim(held)) is None or result.verdict == "complete":
        return Proposal(result.weights or (), None, rays)
    if isinstance(ties, Overlap):
        basis = normals_of(ties)
    else:
        basis = list(map(without_zeros, ties.normals))
    return Proposal(ties.direction, dense(random_mix(basis), len(ties.direction)), rays)
