"""What is known to be tied in a sparse table: some evidence, and every row in its span."""

from dataclasses import dataclass, replace

import numpy as np

from certron._cone import algebra, fragility, split
from certron._cone.algebra import Sparse
from certron._cone.decide import Witness
from certron._cone.fragility import SEEN, Suspects, lifted_and_refuting
from certron._cone.rows import SearchRows
from certron._cone.separated_rows import made_positive
from certron._cone.sparse.parts import (
    Part,
    TooWide,
    evidence_columns,
    renamed,
    renamed_frame,
)
from certron._kernel.claims import Overlap, SeparatedRows, TieClaim
from certron._support import Indices, Vector, mpq, sample_rows
from certron._support.csr import with_values
from certron._support.wide import spread

_MEASURED_CELLS = 5_000_000  # of rows that are read in case some cells are only noise


def lifted_evidence(part: Part, claim: TieClaim) -> TieClaim:
    """The evidence of a claim about the part, in the table's terms. It lists no rows yet."""
    if isinstance(claim, SeparatedRows):
        return SeparatedRows((), (), part.lift_multipliers(claim.balance))
    frames = (renamed_frame(frame, part.columns) for frame in (claim.axes, claim.normals))
    return Overlap((), (), part.lift_multipliers(claim.multipliers), *frames)


def completed(
    rows: SearchRows, evidence: TieClaim, separated: Indices, direction: Vector
) -> TieClaim:
    """The whole claim. Its balance holds every tied row, as normals would be wide vectors."""
    claim = replace(evidence, rows=tuple(separated.tolist()), direction=direction)
    if isinstance(claim, Overlap):
        return claim
    tied, balance = np.delete(np.arange(len(rows)), separated), dict(claim.balance)
    others = dict.fromkeys(sorted(set(tied.tolist()) - balance.keys()), mpq(1))
    if others:
        narrow = rows.select(rows.take(tied).filled_columns())
        target = tuple(-x for x in narrow.combine(others))
        solved = algebra.express(narrow, list(balance), [target])
        assert solved is not None
        balance = algebra.tidy(made_positive(solved[0] | others, balance))
    return replace(claim, balance=dict(sorted(balance.items())))


def witness_of(rows: SearchRows, claim: Overlap) -> Witness:
    """An exact witness, from the dense part that holds the claim's evidence."""
    part = Part.of_evidence(rows, claim)
    return part.lift_witness(split.witness_of(part.rows, part.narrow_claim(claim)))


def fragile_ties(rows: SearchRows, claim: TieClaim, change: float) -> Suspects | None:
    """The dense search on a sample, which rows join until its weak directions are the table's."""
    part = Part.of_evidence(rows, claim)
    if not part.columns:
        return None
    has_noise = np.abs(rows.csr().data).min() < change
    more = sample_rows(len(rows), _MEASURED_CELLS // len(part.columns) if has_noise else SEEN)
    while True:
        part = replace(part, names=np.union1d(part.names, more))
        try:
            found = fragility.fragile_ties(part.rows, part.narrow_claim(claim), change)
        except TooWide:  # only equal rows with opposite labels get so far, and no digit is to blame
            return None
        if found is None:
            return None
        lift, mix = renamed(found.lift, part.columns), renamed(found.mix, part.columns)
        up, across = (spread([*w.values()], [*w], rows.width) for w in (lift, mix))
        masks = lifted_and_refuting(rows, up, across, claim.direction)
        lifted, refuting = map(np.flatnonzero, masks)
        more = refuting[sample_rows(len(refuting), SEEN)]
        if np.isin(more, part.names).all():
            lists = found.columns, found.unsure, found.spare
            named, unsure, spare = (tuple(part.columns[j] for j in each) for each in lists)
            return Suspects(tuple(lifted.tolist()), named, unsure, spare, lift, mix)


@dataclass(frozen=True, eq=False)
class Span:
    """The vectors that are 0 outside `columns`, and orthogonal to the normals."""

    columns: Indices
    normals: dict[int, Sparse]  # by the column that is in no other normal

    @classmethod
    def of(cls, rows: SearchRows, evidence: TieClaim) -> "Span":
        if isinstance(evidence, Overlap):
            columns = np.array(evidence_columns(evidence), np.intp)
            return cls(columns, {terms[0][0]: dict(terms) for terms in evidence.normals})
        part = Part.of_evidence(rows, evidence)
        normals = algebra.normals(part.rows, range(len(part.names)))
        by_lead = {part.columns[max(each)]: renamed(each, part.columns) for each in normals}
        return cls(np.array(part.columns, np.intp), by_lead)

    def outside(self, rows: SearchRows) -> Indices:
        """The rows that are not in the span. One random mix stands for all the normals."""
        csr, free = rows.csr(), np.ones(rows.width, np.bool_)
        free[self.columns] = False
        outside = with_values(csr, np.ones(csr.nnz, np.bool_)) @ free
        mix = algebra.random_mix(self.normals.values())
        if mix and len(inside := np.flatnonzero(~outside)):
            weights = spread(list(mix.values()), list(mix), rows.width)
            outside[inside] = rows.take(inside).signs(weights) != 0
        return np.flatnonzero(outside)
