"""A guess at a separator of wide sparse rows, or else at tied rows, from products with Z and Zᵀ.

Conjugate gradients lower Σ r², where r = max(0, 1 - z·u) is what a row falls short by. If the rows
are separable, the sum goes to 0. Otherwise Σ r z = 0 at its minimum, so rows with r > 0 are tied.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from certron._cone._algebra import Sparse
from certron._cone.sparse.peeling import entries_of
from certron._cone.watch import checkpoint
from certron._kernel.rows import Rows
from certron._support import Floats, Indices, Vector, mpq
from certron._support.rationals import to_float

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FLAT = 1e-5  # a gradient this much shorter than r is taken for 0
_ENOUGH = 0.01  # the least score at which a separator is worth rounding


class Descent(NamedTuple):
    weights: Vector | None  # whole, and right on every row: that is checked exactly
    shortfalls: Floats  # each row's r


def descend(rows: Rows, barred: Indices, normals: Sequence[Sparse], steps: int) -> Descent:
    """Search the weights that, on the `barred` columns, are a sum of multiples of the normals."""
    from scipy.sparse import csr_array

    entries = entries_of(rows)
    free = np.setdiff1d(entries.filled_columns(), barred)
    cells = np.clip(entries.values, -1e100, 1e100)
    Z = csr_array(
        (cells, entries.columns, entries.starts.astype(np.int32)), (len(rows), rows.width)
    )
    axes = _axes(rows.width, free, normals)
    lengths = np.sqrt((axes * axes).T @ np.bincount(entries.columns, cells * cells, rows.width))
    units = 1 / np.where(lengths > 1e-150, lengths, np.inf)
    reach = np.sqrt(entries.row_sums(cells * cells * ((axes * axes) @ units**2)[entries.columns]))
    u, shortfalls = _minimise(Z, axes * units, 1 / np.maximum(reach, 1e-150), steps)
    if shortfalls.max() < 1:
        u = u * units
        for size in (k * 10.0**power for power in range(40) for k in (1, 2, 5)):
            amounts = np.rint(u * (size / np.abs(u).max()))
            if (Z @ (axes @ amounts)).min() > 0:
                weights = _weights(rows.width, free, normals, amounts)
                if (rows.signs(weights) > 0).all():
                    return Descent(weights, shortfalls)
                if size > 1e15:
                    break
    return Descent(None, shortfalls)


def _axes(width: int, free: Indices, normals: Sequence[Sparse]) -> "csr_array":
    """A column for each free column's unit vector, and then one for each normal."""
    from scipy.sparse import csr_array

    places = [j for normal in normals for j in normal]
    values = [to_float(value) for normal in normals for value in normal.values()]
    counts = np.append(np.ones(len(free), np.intp), np.array(list(map(len, normals)), np.intp))
    owners = np.repeat(np.arange(len(counts)), counts)
    cells = np.clip(np.append(np.ones(len(free)), values), -1e100, 1e100)
    listed = np.append(free, np.array(places, np.intp)), owners
    return csr_array((cells, listed), (width, len(counts)))


def _weights(width: int, free: Indices, normals: Sequence[Sparse], amounts: Floats) -> Vector:
    values, codes = np.unique(amounts, return_inverse=True)
    exact = np.fromiter((mpq(int(value)) for value in values), object)[codes]
    weights = np.empty(width, object)
    weights.fill(mpq(0))
    weights[free] = exact[: len(free)]
    for amount, normal in zip(exact[len(free) :], normals, strict=True):
        for j, value in normal.items() if amount else ():
            weights[j] += amount * value
    return tuple(weights.tolist())


def _minimise(
    Z: "csr_array", axes: "csr_array", scales: Floats, steps: int
) -> tuple[Floats, Floats]:
    """Polak and Ribière's method, with exact line searches. Gives u, and the shortfalls."""
    across, back = Z.T, axes.T
    u, gaps = np.zeros(axes.shape[1]), np.ones(Z.shape[0])
    step = before = np.zeros(axes.shape[1])
    for _ in range(steps):
        checkpoint("searching the sparse rows")
        shortfalls = np.maximum(gaps, 0)
        slope = back @ (across @ (shortfalls * scales))
        steepness = slope @ slope
        if gaps.max() < 1 - _ENOUGH or not steepness > _FLAT**2 * (shortfalls @ shortfalls):
            break
        step = slope + max(0, (steepness - slope @ before) / (before @ before or np.inf)) * step
        change, before = scales * (Z @ (axes @ step)), slope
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
