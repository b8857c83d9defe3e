"""Rows that one column separates.

If the entries of a column share a sign, a weight of that sign scores above 0 on their rows and 0 on
all others. So those rows are separated, and they do not bear on whether the others are: enough of
that weight puts them right again, whatever the others need. Without them, more columns may have
one sign.
"""

from dataclasses import dataclass

import numpy as np

from certron._cone.rows import SearchRows
from certron._support import Floats, Indices, Signs, Vector, mpq
from certron._support.csr import Csr, entry_rows, filled_columns, with_values
from certron._support.rationals import largest_size, to_doubles
from certron._support.wide import spread

# A long chain gives up one row at a time. It is left to the searches once it has cost this much.
_PASSES, _SPARE_ENTRIES, _ROUND_ENTRIES = 20, 20_000_000, 5000


@dataclass(frozen=True, eq=False)
class Layer:
    """Rows that these columns separate, once the earlier layers are gone."""

    rows: Indices
    columns: Indices
    signs: Signs


@dataclass(frozen=True, eq=False)
class Peeling:
    layers: list[Layer]
    core: Indices  # the rows that are left


def peel(rows: SearchRows, barred: Indices | None = None) -> Peeling:
    """The rows that single columns separate, in layers. The `barred` columns are not used."""
    csr, names, layers = rows.csr(), np.arange(len(rows)), list[Layer]()
    columns = np.arange(rows.width)
    if rows.width > csr.nnz:  # so that a round does not cost the empty columns
        columns = filled_columns(csr)
        csr = csr[:, columns]
    unusable = np.isin(columns, () if barred is None else barred)
    budget = _PASSES * csr.nnz + _SPARE_ENTRIES
    while len(names):
        budget -= csr.nnz + _ROUND_ENTRIES
        if budget <= 0:
            break
        seen = np.zeros(2 * len(columns), np.int8)
        seen[2 * csr.indices + np.signbit(csr.data)] = 1
        signs = seen[::2] - seen[1::2]
        signs[unusable] = 0
        if not signs.any():
            break
        hit = with_values(csr, np.ones(csr.nnz, np.bool_)) @ (signs != 0)
        layers.append(Layer(names[hit], columns[signs != 0], signs[signs != 0]))
        names, csr = names[~hit], csr[np.flatnonzero(~hit)]
        budget -= len(columns) // 8
    return Peeling(layers, names)


def lift(rows: SearchRows, layers: list[Layer], weights: Vector) -> Vector:
    """Weights that score as the given ones do on the core, and above 0 on the layers."""
    if not layers:
        return weights
    doubles = to_doubles(weights) if any(weights) else np.zeros(rows.width)
    added = np.zeros(rows.width)
    with np.errstate(all="ignore"):
        for layer in reversed(layers):
            columns, amounts = _least_amounts(rows.csr()[layer.rows], layer, doubles)
            doubles[columns] += amounts
            added[columns] = amounts
    if np.abs(doubles).max() < 1e200:
        lifted = list(weights)
        used = np.flatnonzero(added)
        amounts, codes = np.unique(added[used], return_inverse=True)
        exact = [mpq(int(amount)) for amount in amounts]
        for j, k in zip(used.tolist(), codes.tolist(), strict=True):
            lifted[j] = lifted[j] + exact[k] if lifted[j] else exact[k]
        return tuple(lifted)
    for layer in reversed(layers):
        push = spread(list(map(mpq, layer.signs.tolist())), layer.columns, rows.width)
        weights = _pushed(rows.take(layer.rows), weights, push)
    return weights


def _least_amounts(csr: Csr, layer: Layer, weights: Floats) -> tuple[Indices, Floats]:
    """Few of the layer's columns, and whole amounts of them that put its rows right.

    Each row that is not yet right goes to the column that reaches the most rows. The allowance for
    rounding is several times what a sum of so many terms can lose. An overflow is passed on.
    """
    values, rows = csr.data, entry_rows(csr)
    term_sizes = with_values(csr, np.abs(values)) @ np.abs(weights)
    lost = (np.diff(csr.indptr) + 8) * 2.0**-50 * term_sizes
    needs = lost - csr @ weights + 2.0**-1000 * np.abs(weights).max() * len(weights)
    usable = np.zeros(len(weights), np.bool_)
    usable[layer.columns] = True
    places = np.flatnonzero(usable.take(csr.indices) & ~(needs < 0)[rows])
    places = places[_best_in_each_row(rows[places], csr.indices[places])]
    sizes = np.where(np.abs(values[places]) < 1e-300, 0, np.abs(values[places]))
    amounts = np.zeros(len(weights))
    wanted = np.floor(needs[rows[places]] / sizes * (1 + 2.0**-48)) + 1
    np.maximum.at(amounts, csr.indices[places], wanted)
    return layer.columns, amounts[layer.columns] * layer.signs


def _best_in_each_row(rows: Indices, columns: np.typing.NDArray[np.int32]) -> Indices:
    """Of entries listed row by row, one in each row: the first of the fullest columns."""
    if not len(rows):
        return rows
    merit = np.bincount(columns)[columns] * len(rows) + np.arange(len(rows))[::-1]
    best = np.maximum.reduceat(merit, np.flatnonzero(np.diff(rows, prepend=-1)))
    return np.asarray(len(rows) - 1 - best % len(rows))


def _pushed(rows: SearchRows, weights: Vector, push: Vector) -> Vector:
    """The weights plus enough of `push`, which scores above 0 on all the rows, to do so too."""
    unit, digits = largest_size(weights) or mpq(1), 0
    while True:
        factor = unit * 10**digits
        moved = tuple(w + factor * p if p else w for w, p in zip(weights, push, strict=True))
        if (rows.signs(moved) > 0).all():
            return moved
        digits += 1 + digits // 8
