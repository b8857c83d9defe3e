"""Rows from which a factor's fixed effects are taken out, as in `model_rows.fixed_effects`."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from certron._design.families._inequalities import Inequalities
from certron._design.families._pairs import conditional_pairs, difference_rows
from certron._support import Bools, Indices
from certron._tables.matrix import DenseMatrix, Matrix, joined_columns
from certron._tables.sparse_matrix import SparseMatrix, side_by_side, stacked


@dataclass(frozen=True, eq=False, kw_only=True)
class Absorbed(Inequalities):
    """A row of the table is separated if each inequality that it is in is strict."""

    seconds: Indices

    def examples(self, rows: Iterable[int]) -> tuple[int, ...]:
        members, strict = np.stack([self.owners, self.seconds]), np.fromiter(rows, np.intp)
        return tuple(np.setdiff1d(members[:, strict], np.delete(members, strict, axis=1)).tolist())


def absorbed(design: Matrix, up: Bools, down: Bools, groups: Indices) -> Absorbed:
    """(0, x_i - x_j) for each pair, and then (1, 0) for each row that is in none."""
    first, second = _group_pairs(up, down, groups)
    alone = np.setdiff1d(np.flatnonzero(up | down), np.append(first, second))
    height, ones = design.shape[0], np.ones_like(alone)
    ends = np.append(first, height * ones), np.append(second, (height + 1) * ones)
    rows, owners = difference_rows(_with_unit_rows(design), *ends), np.append(first, alone)
    fields = rows, False, np.ones(len(rows), np.bool_)
    seconds = np.append(second, alone)
    return Absorbed(*fields, design=design, owners=owners, sides=0 * owners, seconds=seconds)


def _group_pairs(up: Bools, down: Bools, groups: Indices) -> tuple[Indices, Indices]:
    """A group's anchor is its first row that is both up and down."""
    count = len(groups)
    anchors = np.full(count, count)
    np.minimum.at(anchors, groups[up & down], np.flatnonzero(up & down))
    anchor, is_other = anchors[groups], anchors[groups] != np.arange(count)
    rows, is_below = np.nonzero(np.column_stack([up, down & is_other]) & (anchor < count)[:, None])
    loose = np.flatnonzero((anchor == count) & (up | down))
    highs, lows = (loose[each] for each in conditional_pairs(up[loose], groups[loose]))
    first = np.append(np.where(is_below, anchor[rows], rows), highs)
    second = np.append(np.where(is_below, rows, anchor[rows]), lows)
    order = np.argsort(np.append(rows, highs), kind="stable")
    return first[order], second[order]


def _with_unit_rows(design: Matrix) -> Matrix:
    """The rows (0, x), and below them (1, 0) and a row of zeros."""
    height, width = design.shape
    zeros, last = DenseMatrix(np.zeros((height, 1))), np.zeros((2, 1 + width))
    last[0, 0] = 1
    if isinstance(design, SparseMatrix):
        return stacked([side_by_side(height, [zeros, design], design.max_cells), DenseMatrix(last)])
    return stacked([joined_columns(height, [zeros, design.dense()]), DenseMatrix(last)])
