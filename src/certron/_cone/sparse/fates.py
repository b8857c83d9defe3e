"""The coefficients' fates in a sparse table, some columns at a time.

Rows that other columns peel do not bear on these columns' signs: any ray of the remaining core
lifts to a ray of the table, with the same entries in these columns. So the dense search runs on
that core, and a column that the core does not fill can have either sign.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from certron._cone import fates as dense
from certron._cone.rows import SearchRows
from certron._cone.sparse.parts import Part, TooWide, evidence_columns, renamed, require_narrow
from certron._cone.sparse.peeling import Peeling, lift, peel
from certron._cone.subspace import SAMPLE
from certron._kernel.claims import (
    Blocked,
    Coefficient,
    Coefficients,
    Overlap,
    OverlapFates,
    Ray,
    TieClaim,
)
from certron._support import Indices, Vector, mpq, sample_rows

SPARE_COLUMNS = 200  # that a core may have beyond a quarter more than the table's own
MAX_RAY_ENTRIES = 100_000_000


def fates(rows: SearchRows, ties: TieClaim) -> Coefficients | OverlapFates:
    """The claim about all coefficients, from a checked claim about which rows are separated."""
    found, filled = _FatesSoFar(rows), np.array(rows.filled_columns(), np.intp)
    found.set_free(np.delete(np.arange(rows.width), filled), Peeling([], filled[:0]))
    needed = replace(ties, multipliers={}) if isinstance(ties, Overlap) else ties
    for columns, peeling, part in _cores(rows, filled, ties):
        found.set_free(np.setdiff1d(columns, part.columns), peeling)
        if len(wanted := np.flatnonzero(np.isin(part.columns, columns))):
            claim = dense.fates(part.rows, part.narrow_claim(needed))
            found.set_searched(part, wanted.tolist(), claim, peeling)
    both = tuple(found.fates.tolist()), tuple(found.rays)
    return OverlapFates(ties, *both) if isinstance(ties, Overlap) else Coefficients(*both)


def _cores(
    rows: SearchRows, filled: Indices, ties: TieClaim
) -> Iterator[tuple[Indices, Peeling, Part]]:
    """Sets of columns that cover the filled ones, each small enough to leave a small core."""
    needed = evidence_columns(ties)
    least = Part.of(rows, peel(rows).core, needed)
    require_narrow(len(least.names), len(least.columns), "bear on the coefficients' fates")
    pending = [filled]
    while pending:
        barred = pending.pop()
        peeling = peel(rows, barred)
        part = Part.of(rows, peeling.core, needed)
        if len(barred) > 1 and len(part.columns) > 1.25 * len(least.columns) + SPARE_COLUMNS:
            pending += [barred[1::2], barred[::2]]
        else:
            yield barred, peeling, _without_tied_rows(part, ties)


def _without_tied_rows(part: Part, ties: TieClaim) -> Part:
    """An overlap's normals stand for its tied rows. A few stay, to give the columns a scale."""
    if not isinstance(ties, Overlap):
        return part
    few = part.names[sample_rows(len(part.names), SAMPLE)]
    return replace(part, names=np.union1d(few, part.names[np.isin(part.names, ties.rows)]))


class _FatesSoFar:
    def __init__(self, rows: SearchRows) -> None:
        self.rows, self.fates, self.rays = rows, np.empty(rows.width, object), list[Vector]()

    def set_free(self, columns: Indices, peeling: Peeling) -> None:
        """Give either sign to columns that the core does not fill."""
        if len(columns):
            marks = np.zeros(self.rows.width, np.int8)
            marks[columns] = 1
            units = (np.array([mpq(0), mpq(s)], object)[marks].tolist() for s in (1, -1))
            up, down = (self._keep(tuple(unit), peeling) for unit in units)
            self.fates[columns] = Coefficient("undetermined", up, down)

    def set_searched(
        self, part: Part, wanted: list[int], claim: Coefficients | OverlapFates, peeling: Peeling
    ) -> None:
        kept, names = dict[int, Ray](), part.names.tolist()

        def lifted(evidence: Ray | Blocked) -> Ray | Blocked:
            if isinstance(evidence, Blocked):
                return Blocked(renamed(evidence.multipliers, names))
            if (k := evidence.index) not in kept:
                kept[k] = self._keep(part.lift_weights(claim.rays[k]), peeling)
            return kept[k]

        for k in wanted:
            match claim.fates[k]:
                case Coefficient(fate, up, down):
                    self.fates[part.columns[k]] = Coefficient(fate, lifted(up), lifted(down))

    def _keep(self, ray: Vector, peeling: Peeling) -> Ray:
        if (len(self.rays) + 1) * self.rows.width > MAX_RAY_ENTRIES:
            raise TooWide(
                f"the fates of {self.rows.width:,} coefficients need over {len(self.rays):,} rays, "
                f"and the limit is {MAX_RAY_ENTRIES:,} entries in all: use fewer features"
            )
        self.rays.append(lift(self.rows, peeling.layers, ray))
        return Ray(len(self.rays) - 1)
