"""Each regression's inequalities, as in `verified.model_rows`, and the way back to its table."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from certron._cone.rows import SearchQuestion, SearchRows
from certron._design.families._multiclass import kesler_rows, require_few_classes
from certron._design.families._pairs import difference_rows
from certron._design.families._risk_sets import RiskSets
from certron._design.sparse_rows import table_rows
from certron._kernel.claims import Multipliers
from certron._support import Bools, Indices, mpq
from certron._support.csr import entry_rows
from certron._tables.matrix import DenseMatrix, Matrix
from certron._tables.sparse_matrix import SparseMatrix


@dataclass(frozen=True, eq=False, kw_only=True)
class Inequalities(SearchQuestion):
    """Rows that each belong to one of the table's, and compare it with a second or with none."""

    design: Matrix  # the table's features, or its terms
    owners: Indices
    sides: Indices  # for each row, its class, or 1 for +x and 0 for -x
    seconds: Indices | None = None

    def examples(self, rows: Iterable[int]) -> tuple[int, ...]:
        return tuple(np.unique(self.owners[np.fromiter(rows, np.intp)]).tolist())

    def by_example(self, multipliers: Multipliers) -> Multipliers:
        sums: dict[int, mpq] = {}
        for members in (self.owners,) if self.seconds is None else (self.owners, self.seconds):
            for i, multiplier in multipliers.items():
                sums[int(members[i])] = sums.get(int(members[i]), 0) + multiplier
        return dict(sorted(sums.items()))


@dataclass(frozen=True, eq=False, kw_only=True)
class Chain(Inequalities):
    """Cox's. An event is separated if it outscores a row at risk, by one link or by several."""

    used: Indices  # the table's rows of a weight above 0, which `risk_sets` numbers from 0
    risk_sets: RiskSets

    def examples(self, rows: Iterable[int]) -> tuple[int, ...]:
        if not len(strict := np.fromiter(rows, np.intp)):
            return ()
        heads, tails = (np.delete(members, strict) for members in self.risk_sets.pairs())
        return tuple(self.used[self.risk_sets.outscoring((heads, tails))].tolist())


def _question_fields(rows: SearchRows, bias: bool = False) -> tuple[SearchRows, bool, Bools]:
    return rows, bias, np.ones(len(rows), np.bool_)


def signed_rows(design: Matrix, intercept: bool, up: Bools, down: Bools) -> Inequalities:
    """x for each row that is `up`, and -x for each that is `down`."""
    owners, is_down = np.nonzero(np.column_stack([up, down]))
    rows = table_rows(design.take(owners), intercept, is_down == 0)
    return Inequalities(
        *_question_fields(rows, intercept), design=design, owners=owners, sides=1 - is_down
    )


def multinomial(design: Matrix, intercept: bool, labels: Indices, count: int) -> Inequalities:
    """Kesler's rows without the first class's block. A label of -1 gives no row."""
    rows = kesler_rows(table_rows(design, intercept), labels, count)
    width = design.shape[1] + intercept
    made = rows.as_stored().select(range(width, count * width))
    return Inequalities(*_question_fields(made), design=design, owners=rows.source, sides=rows.own)


def ordinal(design: Matrix, labels: Indices, count: int) -> Inequalities:
    """±(-e_k, x): minus for the cut above a row's class, and plus for the one below it."""
    require_few_classes(count, len(labels))
    has_cut_above = (labels >= 0) & (labels < count - 1)
    owners, is_below = np.nonzero(np.column_stack([has_cut_above, labels > 0]))
    cuts, x = labels[owners] - is_below, design.take(owners)
    shape, every = (len(owners), count - 1 + design.shape[1]), np.arange(len(owners))
    if isinstance(x, SparseMatrix):
        rows = np.append(every, entry_rows(x.csr))
        columns = np.append(cuts, x.csr.indices + count - 1)
        long = None if x.long is None else np.append(np.zeros(len(every), object), x.long)
        values = np.append(-np.ones(len(every)), x.stored)
        joined: Matrix = SparseMatrix.of_cells(shape, rows, columns, values, long)
    else:
        x, floats = x.dense(), np.zeros(shape)
        floats[every, cuts], floats[:, count - 1 :] = -1, x.floats
        joined = DenseMatrix(floats, {j + count - 1: cells for j, cells in x.exact.items()})
    made = table_rows(joined, False, is_below == 1)
    return Inequalities(*_question_fields(made), design=design, owners=owners, sides=labels[owners])


def conditional(design: Matrix, first: Indices, second: Indices) -> Inequalities:
    rows = difference_rows(design, first, second)
    return Inequalities(
        *_question_fields(rows),
        design=design,
        owners=first,
        sides=np.ones_like(first),
        seconds=second,
    )
