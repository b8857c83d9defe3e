"""A guess at a separator of wide sparse rows, or else at tied rows, from products with Z and Zᵀ.

Conjugate gradients lower Σ r², where r = max(0, 1 - z·u) is what a row falls short by. If the rows
are separable, the sum goes to 0. Otherwise Σ r z = 0 at its minimum, so rows with r > 0 are tied.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from certron._cone import algebra
from certron._cone.algebra import Sparse
from certron._cone.rows import MAX_TIED_COLUMNS, SearchRows
from certron._cone.sparse.parts import Part, evidence_columns, renamed
from certron._cone.watch import checkpoint
from certron._kernel.claims import Overlap, TieClaim
from certron._support import Floats, Indices, Vector, mpq
from certron._support.csr import Csr, filled_columns, with_values
from certron._support.rationals import bounded_denominator, to_float
from certron._support.wide import spread

_FLAT = 1e-5  # a gradient this much shorter than r is taken for 0
_ENOUGH = 0.01  # the least score at which a separator is worth rounding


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


class Descent(NamedTuple):
    weights: Vector | None  # whole, and right on every row: that is checked exactly
    shortfalls: Floats  # each row's r


@np.errstate(all="ignore")
def descend(rows: SearchRows, span: Span, steps: int = 0) -> Descent:
    """Search the weights that score 0 on the span. Rows and columns are scaled to length 1."""
    if not len(rows):
        return Descent(algebra.dense({}, rows.width), np.zeros(0))
    # By default it runs for longer where the dense search could not take over.
    steps = steps or (500 if len(rows.filled_columns()) <= MAX_TIED_COLUMNS // 5 else 10_000)
    space = _Orthogonal(filled_columns(rows.csr()), span)
    Z = rows.csr()[:, space.columns]
    Z.data = np.clip(Z.data, -1e100, 1e100)
    lengths = np.sqrt(np.bincount(Z.indices, Z.data**2, Z.shape[1]))
    units = 1 / np.where(lengths > 1e-150, lengths, 1)
    Z.data *= units.take(Z.indices)
    squares = with_values(Z, Z.data**2) @ np.ones(Z.shape[1])
    Z.data /= np.sqrt(squares + 1e-300).repeat(np.diff(Z.indptr))
    u, shortfalls = _minimise(Z, space.projection(units), steps)
    if shortfalls.max() < 1:
        guess = u * units / np.abs(u * units).max()
        for size in (k * 10.0**power for power in range(40) for k in (1, 2, 5)):
            rounded = space.rounded(guess * size)
            if np.asarray(Z @ (rounded / units)).min() > 0:
                weights = spread(space.exact(rounded), space.columns, rows.width)
                if (rows.signs(weights) > 0).all():
                    return Descent(weights, shortfalls)
                if size > 1e15:
                    break
    return Descent(None, shortfalls)


class _Orthogonal:
    """The weights on some columns that score 0 on a span.

    They are free outside the span's columns, and on the `leads` of its normals. Those fix the
    weights on the `pivots`, as `ratios` times them.
    """

    def __init__(self, filled: Indices, span: Span) -> None:
        involved = sorted({j for normal in span.normals.values() for j in normal})
        self.columns = np.union1d(np.setdiff1d(filled, span.columns), np.array(involved, np.intp))
        pivots = {j: k for k, j in enumerate(j for j in involved if j not in span.normals)}
        self.leads = np.searchsorted(self.columns, [*span.normals])
        self.pivots = np.searchsorted(self.columns, [*pivots])
        self.terms = [
            (pivots[j], k, value / normal[lead])
            for k, (lead, normal) in enumerate(span.normals.items())
            for j, value in normal.items()
            if j != lead
        ]
        self.ratios = np.zeros((len(self.pivots), len(self.leads)))
        for pivot, k, ratio in self.terms:
            self.ratios[pivot, k] = max(-1e100, min(to_float(ratio), 1e100))

    def projection(self, units: Floats) -> Callable[[Floats], Floats]:
        """The orthogonal one, for weights in these units. A mere basis would slow the descent."""
        ratios = self.ratios * units[self.leads] / units[self.pivots, None]
        places, few_pivots = np.append(self.leads, self.pivots), len(self.pivots) < len(self.leads)
        across, along = [-ratios.T, np.eye(len(ratios))], [np.eye(min(ratios.shape)), ratios]
        axes = np.linalg.qr(np.vstack(across if few_pivots else along))[0]

        def project(u: Floats) -> Floats:
            part = axes @ (u[places] @ axes)
            u[places] = u[places] - part if few_pivots else part
            return u

        return project

    def rounded(self, weights: Floats) -> Floats:
        rounded = np.rint(weights)
        rounded[self.pivots] = self.ratios @ rounded[self.leads]
        return rounded

    def exact(self, rounded: Floats) -> list[mpq]:
        """The weights that `rounded` stands for, times what makes them whole."""
        leads = [mpq(int(weight)) for weight in rounded[self.leads]]
        fixed = [mpq(0)] * len(self.pivots)
        for pivot, k, ratio in self.terms:
            fixed[pivot] += ratio * leads[k]
        values, codes = np.unique(np.nan_to_num(rounded), return_inverse=True)
        common = bounded_denominator(fixed)
        shared = [mpq(int(value) * common) for value in values]
        weights = list(map(shared.__getitem__, codes.tolist()))
        for j, weight in zip(self.pivots.tolist(), fixed, strict=True):
            weights[j] = weight * common
        return weights


def _minimise(Z: Csr, project: Callable[[Floats], Floats], steps: int) -> tuple[Floats, Floats]:
    """Polak and Ribière's method, with exact line searches. Gives u, and the shortfalls."""
    across, gaps = Z.T, np.ones(Z.shape[0])
    u = step = before = np.zeros(Z.shape[1])
    for _ in range(steps):
        checkpoint("searching the sparse rows")
        shortfalls = np.maximum(gaps, 0)
        slope = project(across @ shortfalls)
        steepness = slope @ slope
        if gaps.max() < 1 - _ENOUGH or not steepness > _FLAT**2 * (shortfalls @ shortfalls):
            break
        memory = float((steepness - slope @ before) / (before @ before or np.inf))
        step = slope + max(0.0, memory) * step
        change, before = Z @ step, slope
        length = _best_length(gaps, change)
        u, gaps = u + length * step, gaps - length * change
    return u, np.nan_to_num(np.maximum(gaps, 0), nan=1.0)


def _best_length(gaps: Floats, change: Floats) -> float:
    """The t that makes Σ max(0, gap - t · change)² least, by Newton's method within a bracket."""
    t, low, high = 0.0, 0.0, np.inf
    for _ in range(20):
        left = gaps - t * change
        counted = change * (left > 0)
        pull, stiffness = float(counted @ left), float(counted @ counted)
        if not (stiffness and abs(pull) > 1e-6 * t * stiffness):
            break
        low, high = (t, high) if pull > 0 else (low, t)
        t += pull / stiffness
        t = t if low <= t <= high else (low + high) / 2
    return float(t)
