"""Words for a claim that the kernel has rejected in parts. They decide nothing."""

import re
from collections.abc import Sequence
from functools import partial
from operator import add

import numpy as np

from certron._kernel import claims
from certron._kernel.claims import Claim, Counted
from certron._kernel.gate import is_accepted
from certron._kernel.models import Model
from certron._kernel.parts import (
    RejectedInParts,
    about_evidence,
    about_part,
)
from certron._kernel.row_lists import bare, evidence_rows, without_fates
from certron._support import number
from certron.certificates._explain import Fault, explain
from certron.data.shards.sample import Sample
from certron.data.shards.table import Block, ShardedTable


def explain_in_parts(
    table: ShardedTable, sample: Sample, model: Model | None, rejection: RejectedInParts
) -> Fault:
    """`sample` holds the rows of the evidence. To blame any other row takes another pass."""
    given, found, evidence = rejection.claim, rejection.found, rejection.evidence
    claim = bare(given)
    if absent := evidence_rows(claim).difference(evidence.numbers):
        return f"it names row {min(absent)}, and there are {found.rows:,}", None
    if found.false_from is not None:
        ask = partial(_explain_block, model, given, found.false_from)
        faults: list[Fault] = table.fold(ask, add, "finding the row")
        return faults[0] if faults else ("it does not fit the data", None)
    if isinstance(given, Counted) and given.count != found.listed_examples:
        return f"it counts {given.count:,} rows, and there are {found.listed_examples:,}", None
    if isinstance(claim, claims.ErrorBound):
        errors = f"{found.listed_examples:,} errors at confidence {number(claim.confidence)}"
        return f"{errors} do not bound the true error by {number(claim.bound)}", None
    if not is_accepted(evidence.question, model, local := about_evidence(claim, evidence)):
        fault = explain(evidence.question, model, local)
        return _renumbered(*fault, evidence.numbers, sample.numbers.tolist())
    return "its list of rows is not in order, or a tied row is outside the balance's span", None


def _explain_block(model: Model | None, given: Claim, start: int, block: Block) -> list[Fault]:
    """The evidence is not in the block, so the claim is put as one about signs alone."""
    rows = block.question.rows
    if block.start != start or not len(rows):
        return []
    claim = about_part(given, model, block.question, start)
    firsts = range(block.first, block.first + len(block.data))
    if isinstance(claim, claims.AboutModel):
        fault = explain(block.question, model, claim)
        return [_renumbered(*fault, range(start, start + len(rows)), firsts)]
    tied = without_fates(claim)
    vectors = {f"ray {k}": ray for k, ray in enumerate(getattr(claim, "rays", ()))}
    if isinstance(tied, claims.TieClaim):
        vectors["the direction"] = tied.direction
    for name, weights in vectors.items():
        if len(weights) != rows.width:
            return [(f"{name} has {len(weights)} weights, and the data needs {rows.width}", None)]
        for i in np.flatnonzero(rows.signs(weights) < 0)[:1]:
            row = firsts[block.owners()[i]]
            return [(f"{name} scores below 0 on row {row}", row)]
    where = f"among rows {firsts[0]} to {firsts[-1]}"
    return [(f"a row {where} is wrongly listed, or is not in the span of the tied ones", None)]


def _renumbered(
    reason: str, row: int | None, numbers: Sequence[int], examples: Sequence[int]
) -> Fault:
    """Words about some rows, with the numbers that those have in the whole table."""

    def moved(match: re.Match[str]) -> str:
        known, i = examples if match[1] else numbers, int(match[2])
        return f"{match[1] or ''}row {known[i] if i < len(known) else i}"

    reason = re.sub(r"(table's )?\brow (\d+)", moved, reason)
    return reason, examples[row] if row is not None and row < len(examples) else None
