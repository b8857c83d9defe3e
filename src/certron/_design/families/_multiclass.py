"""Many classes, each with weights of its own: Kesler's rows, as in the verified learner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from certron._cone.rows import SearchQuestion, SearchRows
from certron._design.families._family import MAX_COMPARISONS, DerivedRows, Family, Variables
from certron._design.sparse_rows import SparseRows, placed_blocks, signed_copies, table_rows
from certron._support import Floats, Indices, InputError, Integers, Signs, Vector, mpq
from certron._tables.limits import MAX_CELLS

MAX_CLASSES = 200
MAX_ENTRIES = 100_000_000  # of Kesler's rows for a sparse table


@dataclass(frozen=True)
class Multiclass(Family):
    """The weights are a vector for each class, end to end, and the highest score wins."""

    reads_only_signs = False

    def question(self, table: Variables) -> SearchQuestion:
        count = len(self.classes)
        rows = kesler_rows(table_rows(table.x, table.intercept), table.y, count)
        return SearchQuestion(rows.as_stored(), False, np.ones(len(rows), np.bool_), count - 1)

    def width(self, entries: int) -> int:
        return len(self.classes) * entries

    def weight_name(self, j: int, entries: int, entry_name: Callable[[int], str]) -> str:
        return f"{self.classes[j // entries]}:{entry_name(j % entries)}"

    def rivals(self, intercept: bool) -> str:
        return "set of linear scores" + " through the origin" * (not intercept)

    def split(self, weights: Vector) -> list[Vector]:
        width = len(weights) // len(self.classes)
        return [weights[k * width : (k + 1) * width] for k in range(len(self.classes))]

    def winners(self, weights: Vector, features: SearchRows) -> Indices:
        """The class with each row's highest score, exactly. Of equal ones, the last."""
        vectors, best = self.split(weights), np.zeros(len(features), np.intp)
        for k, challenger in enumerate(vectors[1:], 1):
            for holder in np.unique(best).tolist():
                held = np.flatnonzero(best == holder)
                lead = [a - b for a, b in zip(challenger, vectors[holder], strict=True)]
                best[held[features.take(held).signs(lead) >= 0]] = k
        return best


@dataclass(frozen=True, eq=False)
class KeslerRows(DerivedRows):
    """A row of `features` in its own class's block, its negative in a rival's, and 0 elsewhere."""

    features: SearchRows
    source: Indices  # for each row: the row of `features`, its class, and the rival
    own: Indices
    rival: Indices
    block: Indices  # for each column: the class, and the column of `features`
    entry: Indices

    def __len__(self) -> int:
        return len(self.source)

    @property
    def width(self) -> int:
        return len(self.block)

    def z(self, i: int) -> Vector:
        x, factors = self.features.z(int(self.source[i])), self.take(slice(i, i + 1))._factors()
        return tuple(
            x[j] * k for j, k in zip(self.entry.tolist(), factors[0].tolist(), strict=True)
        )

    def signs(self, w: Sequence[mpq], level: mpq | int = 0) -> Signs:
        """For each pair of classes, the features' signs under the difference of their weights."""
        count = self._class_count()
        vectors = np.full((count, self.features.width), mpq(0), dtype=object)
        vectors[self.block, self.entry] = w
        pairs, signs = self.own * count + self.rival, np.empty(len(self), np.int8)
        order = np.argsort(pairs, kind="stable")
        for same in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1) if len(self) else ():
            lead = vectors[self.own[same[0]]] - vectors[self.rival[same[0]]]
            signs[same] = self.features.take(self.source[same]).signs(lead.tolist(), level)
        return signs

    def take(self, rows: Indices | slice) -> Self:
        return replace(self, source=self.source[rows], own=self.own[rows], rival=self.rival[rows])

    def select(self, columns: Sequence[int]) -> Self:
        return replace(self, block=self.block[list(columns)], entry=self.entry[list(columns)])

    def whole(self) -> tuple[Integers, list[int]]:
        cells, denominators = self.features.take(self.source).whole()
        return cells[:, self.entry] * self._factors(), denominators

    def floats(self) -> Floats:
        if len(self) * self.width > MAX_CELLS:
            raise InputError(
                f"comparing each row with each rival class takes {len(self):,} x {self.width:,} "
                f"cells, and the limit is {MAX_CELLS:,}: use fewer classes, rows or columns"
            )
        cells = self.features.take(self.source).floats().take(self.entry, 1)
        factors = self._factors()
        cells[factors == 0] = 0  # an infinity times 0 would be no number
        cells *= factors
        return cells

    def scores(self, u: Floats) -> Floats:
        if len(self) < len(self.features):
            return super().scores(u)
        vectors = np.zeros((self._class_count(), self.features.width))
        vectors[self.block, self.entry] = u
        values = np.array([self.features.scores(vector) for vector in vectors])
        return np.asarray(values[self.own, self.source] - values[self.rival, self.source])

    def as_stored(self) -> SearchRows:
        """The same rows, written out sparse if the features are. Each has twice their entries."""
        if not isinstance(features := self.features, SparseRows):
            return self
        entries = 2 * int(np.diff(features.csr().indptr)[self.source].sum())
        if entries > MAX_ENTRIES:
            raise InputError(
                f"comparing each row with each rival class takes {entries:,} non-zeros, and the "
                f"limit is {MAX_ENTRIES:,}: use fewer classes or rows, or a model for each class"
            )
        every, parts = np.arange(len(self)), []
        for sign, classes in ((1, self.own), (-1, self.rival)):
            signs = np.full(len(self), sign, np.int8)
            copies = signed_copies(features.matrix, signs, intercept=False, sources=self.source)
            parts.append((copies, every, classes * features.width))
        return placed_blocks((len(self), self.width), *parts)

    def _class_count(self) -> int:
        return 1 + max(int(part.max(initial=0)) for part in (self.own, self.rival, self.block))

    def _factors(self) -> Signs:
        plus, minus = (classes[:, None] == self.block for classes in (self.own, self.rival))
        return np.asarray(np.subtract(plus, minus, dtype=np.int8))

    def long_columns(self) -> list[int]:
        return np.flatnonzero(np.isin(self.entry, [*self.features.long_columns()])).tolist()


def require_few_classes(count: int, rows: int) -> None:
    if count > MAX_CLASSES or rows * count > MAX_COMPARISONS:
        raise InputError(
            f"there are {count:,} classes on {rows:,} rows, and the limits are {MAX_CLASSES:,} "
            f"classes and {MAX_COMPARISONS:,} for rows times classes: see that the label is the "
            "right column, or use fewer"
        )


def kesler_rows(features: SearchRows, labels: Indices, count: int) -> KeslerRows:
    """For each row in turn, one for each rival class in turn. A label of -1 gives none."""
    require_few_classes(count, len(features))
    used = np.flatnonzero(labels >= 0)
    source, place = np.repeat(used, count - 1), np.tile(np.arange(count - 1), len(used))
    block, entry = np.divmod(np.arange(count * features.width), max(1, features.width))
    own = labels[source]
    return KeslerRows(features, source, own, place + (place >= own), block, entry)
