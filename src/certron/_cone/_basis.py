"""Axes along which some rows are well conditioned, and exact normals for the other columns.

A column that nearly depends on others is replaced by what is left of it: a mix of the others,
found in doubles, is taken away exactly. Each round gains about 15 digits. If nothing is left, or
if exact algebra shows a dependence that doubles cannot write, the column leads a normal.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from certron._cone._echelon import echelon
from certron._cone._newton import gram_of
from certron._cone.algebra import Sparse, tidy
from certron._cone.rows import SearchRows
from certron._cone.subspace import Subspace
from certron._cone.watch import checkpoint
from certron._kernel.long_products import long_products
from certron._kernel.spans import whole_weights
from certron._support import Floats, Indices, Integers, blocks, mpq, rational, sample_rows
from certron._support.rationals import magnitude

WEAK = 1e-7  # the least eigenvalue to put up with, for columns of length 1
MOST_ROUNDS = 30


@dataclass
class Basis:
    """Each axis and normal goes by its lead. Its other terms are on the leads of earlier axes."""

    axes: dict[int, Sparse]
    normals: dict[int, Sparse]
    cells: Floats  # the rows along the axes, each divided by its size
    gram: Floats  # of those rows times their factors
    refined: bool  # whether some axis shows what doubles could not see before


def basis_of(
    space: Subspace, chosen: Indices, cells: Floats, sizes: Floats, factors: Floats
) -> Basis | None:
    """A basis for the rows, as `space.floats` gives them and each times a factor, or None."""
    given, axes, normals = cells, dict(enumerate(space.axes)), dict[int, Sparse]()
    anchor, exact = space.scaling.anchor, _ExactRows(space.rows.take(chosen))
    settled = [] if anchor is None else [anchor]
    pending, changed = [j for j in axes if j != anchor], set[int]()
    gram = gram_of(cells)(factors)
    for _ in range(MOST_ROUNDS):
        checkpoint("choosing columns")
        settled, pending = _split_off_weak(gram, settled, pending)
        if pending:
            mixes = _mixes(cells, factors, gram, settled, pending)
            for j, mix in zip(pending, mixes.T, strict=True):
                axes[j] = _less(axes[j], [(mix[k], axes[settled[k]]) for k in mix.nonzero()[0]])
            left = exact.columns([axes[j] for j in pending], sizes)
            normals |= {j: axes[j] for j, found in zip(pending, left, strict=True) if not found}
            for j, found in zip(pending, left, strict=True):
                if found:
                    cells = cells.copy() if cells is given else cells
                    unit, cells[:, j] = found
                    axes[j] = {k: weight / unit for k, weight in axes[j].items()}
            if pending := [j for j in pending if j not in normals]:
                involved = set[int]().union(*(axes[j] for j in pending))
                normals |= exact.normals([j for j in (*settled, *pending) if j in involved])
                pending = [j for j in pending if j not in normals]
        if not pending:
            if not normals.keys().isdisjoint(settled):  # doubles took noise for a column
                return None
            basis = {j: axes[j] for j in settled}
            kept = cells if settled == list(range(space.width)) else cells.take(settled, axis=1)
            refined = not changed.isdisjoint(settled)
            return Basis(basis, normals, kept, gram[np.ix_(settled, settled)], refined)
        changed.update(pending)
        gram[pending] = (cells[:, pending].T * factors**2) @ cells
        gram[:, pending] = gram[pending].T
    return None


def preconditioned(space: Subspace, chosen: Indices) -> Subspace | None:
    """The chosen rows of a whole space along finer axes, if there are any to be had.

    Of far more columns than rows, only some are used. Those mostly have the same rank.
    """
    rows, columns = space.rows.take(chosen), sample_rows(space.width, len(chosen) + 20).tolist()
    narrow = Subspace.of(rows.select(columns))
    every = np.arange(len(chosen))
    with suppress(np.linalg.LinAlgError):
        basis = basis_of(narrow, every, *narrow.floats(every), np.ones(len(every)))
        if basis and basis.refined and np.isfinite(np.log(basis.gram.diagonal())).all():
            powers = np.rint(np.log10(basis.gram.diagonal()) / -2)  # to make the columns alike
            axes = [
                {columns[k]: x * mpq(10) ** int(power) for k, x in axis.items()}
                for axis, power in zip(basis.axes.values(), powers, strict=True)
            ]
            return Subspace.tabulated(rows, axes, basis.cells * 10**powers)
    return None


def _split_off_weak(
    gram: Floats, settled: list[int], pending: list[int]
) -> tuple[list[int], list[int]]:
    """Cholesky's method, taking the settled columns and then those with enough of their own."""
    order = np.array([*settled, *(j for j in pending if gram[j, j] > 0)], dtype=np.intp)
    sizes = np.sqrt(gram.diagonal()[order])
    cosines = gram[np.ix_(order, order)] / sizes / sizes[:, None]
    try:
        np.linalg.cholesky(cosines - WEAK * np.eye(len(order)))
    except np.linalg.LinAlgError:
        order = order[_pivots(cosines, len(settled))]
    return order.tolist(), sorted(set(pending).difference(order.tolist()))


def _pivots(cosines: Floats, forced: int) -> list[int]:
    """The columns that Cholesky's method takes: the first `forced`, and then the well conditioned.

    Of columns with about as much left as the best, the first is tried, as a reader expects.
    Large pivots can hide a weak direction, so the inverse of the factor is watched too.
    """
    root, inverse = np.zeros((2, *cosines.shape))
    left, chosen = np.ones(len(cosines)), list[int]()
    while len(chosen) < forced or left.max() > WEAK:
        k = len(chosen)
        j = k if k < forced else int((left >= left.max() / 100).argmax())
        pivot, left[j] = np.sqrt(max(left[j], 1e-16)), -np.inf
        inverse[k, : k + 1] = np.append(-root[:k, j] @ inverse[:k, :k], 1) / pivot
        if k < forced or WEAK * (inverse[k] @ inverse[k]) < 1:
            root[k] = (cosines[j] - root[:k, j] @ root[:k]) / pivot
            left -= root[k] ** 2
            chosen.append(j)
    return chosen


def _mixes(
    cells: Floats, factors: Floats, gram: Floats, settled: list[int], pending: list[int]
) -> Floats:
    """For each pending column, the mix of the settled ones that is nearest to it.

    An exact dependence mostly has short coefficients, so those that are nearly short are made so.
    """
    mixes = np.zeros((len(gram), len(pending)))
    live = np.flatnonzero(gram.diagonal()[pending])
    if not settled or not len(live):
        return mixes[settled]
    targets, sizes = np.array(pending)[live], np.sqrt(gram.diagonal()[settled])[:, None]
    cosines = gram[np.ix_(settled, settled)] / sizes / sizes.T
    found, errors = mixes[:, live], gram[:, targets][settled]
    for _ in range(2):
        found[settled] += np.linalg.solve(cosines, errors / sizes) / sizes
        errors = (((cells[:, targets] - cells @ found).T * factors**2) @ cells).T[settled]
    found = found[settled]
    unit = 10.0 ** (np.floor(np.log10(np.abs(found) + 1e-200)) - 4)
    short = np.rint(found / unit) * unit
    slack = 1e-11 * np.sqrt(gram.diagonal()[targets]) / sizes
    found = np.where(np.abs(found) < slack, 0, found)
    for k, j in np.argwhere((np.abs(found - short) < slack) & (found != 0)):
        found[k, j] = float(f"{short[k, j]:.5g}")
    mixes = mixes[settled]
    mixes[:, live] = np.nan_to_num(found, posinf=0, neginf=0)
    return mixes


def _less(axis: Sparse, others: list[tuple[float, Sparse]]) -> Sparse:
    """The axis minus these amounts of other axes, exactly."""
    total = dict(axis)
    for amount, other in others:
        factor = rational(float(amount))
        for j, weight in other.items():
            total[j] = total.get(j, 0) - factor * weight
    return {j: weight for j, weight in total.items() if weight}


@dataclass
class _ExactRows:
    """Rows in integers. Reading them is the dear part, so the columns read last are kept."""

    rows: SearchRows
    read: list[int] = field(default_factory=list)
    cells: Integers = field(default_factory=lambda: np.zeros((0, 0), np.int64))
    denominators: list[int] = field(default_factory=list)
    independent: set[int] = field(default_factory=set)

    def on(self, columns: Sequence[int]) -> Integers:
        if not set(columns) <= set(self.read):
            self.read, self.denominators, parts = sorted(columns), [], []
            narrow = self.rows.select(self.read)
            for block in blocks(len(narrow), narrow.width):
                checkpoint("reading rows exactly")
                cells, denominators = narrow.take(block).whole()
                parts.append(cells)
                self.denominators += denominators
            self.cells = np.concatenate(parts)
        return self.cells.take(np.searchsorted(self.read, columns), axis=1)

    def columns(self, axes: list[Sparse], sizes: Floats) -> list[tuple[mpq, Floats] | None]:
        """For each axis a unit, and the rows' scores over their sizes in it. None if all are 0."""
        used, weights, below = whole_weights([tuple(axis.items()) for axis in axes])
        found: list[tuple[mpq, Floats] | None] = []
        all_scores, bit_lengths = (
            long_products(weights, self.on(used)),
            np.frompyfunc(int.bit_length, 1, 1),
        )
        scales = bit_lengths(denominators := np.array(self.denominators, object))
        for scores, common in zip(all_scores, below, strict=True):
            if not scores.any():
                found.append(None)
                continue
            checkpoint("choosing columns")
            exact = scores.astype(object)
            top = int((bit_lengths(exact) - scales)[nonzero := np.flatnonzero(exact)].argmax())
            unit = mpq(10) ** magnitude(mpq(exact[nonzero[top]], denominators[nonzero[top]]))
            quotients = exact * int(unit.denominator) / (denominators * int(unit.numerator))
            found.append((unit / common, quotients.astype(np.float64) / sizes))
        return found

    def normals(self, columns: list[int]) -> dict[int, Sparse]:
        """A normal for each of these columns that depends on those before it."""
        if self.independent.issuperset(columns):
            return {}
        lines = self.on(columns).T
        form = echelon(long_products(lines, lines).tolist())  # BᵀB has the normals of B
        self.independent = {columns[k] for k in form.pivots}
        return {
            columns[free]: tidy(
                {columns[k]: mpq(-x) for k, x in zip(form.pivots, entries, strict=True)}
                | {columns[free]: mpq(form.scale)}
            )
            for free, entries in form.free.items()
        }
