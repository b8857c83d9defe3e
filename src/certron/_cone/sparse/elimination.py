"""Fourier and Motzkin's elimination, exactly, for rows that are nearly independent.

Let a column be positive in only one row. Adding a multiple of that row to each in which it is
negative leaves one row fewer, and the weights that suit those extend to weights that suit all. The
same goes for the other sign. If this uses up all the rows, each that ended as 0 is a balance.

The descent is slow on long chains of rows, such as Cox's, and the normals of their ties are long.
"""

from collections import defaultdict
from itertools import pairwise, product

from certron._cone.algebra import Sparse, dense, tidy
from certron._cone.decide import Separator, Witness
from certron._cone.rows import SearchRows
from certron._cone.separated_rows import Split
from certron._cone.watch import checkpoint
from certron._kernel.claims import SeparatedRows
from certron._support import magnitude, mpq
from certron._support.rationals import primitive

_GROWTH = 10  # it gives up once the sums have so many entries for each of the table's


def split_by_elimination(rows: SearchRows) -> Separator | Split | None:
    """None if some rows are left that no column eliminates."""
    work = _Elimination(rows)
    if not work.run():
        return None
    direction = primitive(dense(work.direction(), rows.width))
    if not (zeros := [i for i, z in enumerate(work.vectors) if not z]):
        return Separator(direction)
    balance = work.multipliers(zeros)
    separated = tuple(i for i in range(len(rows)) if i not in balance)
    return Split(SeparatedRows(separated, direction, balance), Witness(work.multipliers(zeros[:1])))


class _Elimination:
    """`vectors` has the rows, each times its denominator, and then the sums that were made."""

    def __init__(self, rows: SearchRows) -> None:
        csr, (cells, self.denominators) = rows.csr(), rows.whole_entries()
        entries = list(zip(csr.indices.tolist(), map(mpq, cells.tolist()), strict=True))
        self.vectors = [dict(entries[start:stop]) for start, stop in pairwise(csr.indptr.tolist())]
        self.sums: dict[int, tuple[int, int, mpq]] = {}  # vector i is a + factor · b
        self.steps: list[tuple[int, list[int]]] = []  # a column, and the vectors that it took
        self.budget = _GROWTH * len(entries)

    def run(self) -> bool:
        vectors, holders = self.vectors, defaultdict[int, set[int]](set)
        for i, z in enumerate(vectors):
            for j in z:
                holders[j].add(i)
        pending = set(holders)
        while pending and self.budget > 0:
            checkpoint("eliminating columns")
            j = pending.pop()
            taken = sorted(holders[j])
            ups, downs = ([i for i in taken if sign * vectors[i][j] > 0] for sign in (1, -1))
            if not taken or min(len(ups), len(downs)) > 1:
                continue
            self.steps.append((j, taken))
            for i in taken:
                pending.update(vectors[i])
                for k in vectors[i]:
                    holders[k].remove(i)
            for a, b in product(ups, downs):
                for k in self._add(a, b, -vectors[a][j] / vectors[b][j]):
                    holders[k].add(len(vectors) - 1)
        return not any(holders.values())

    def _add(self, a: int, b: int, factor: mpq) -> Sparse:
        first, second = self.vectors[a], self.vectors[b]
        total = first | {j: first.get(j, 0) + factor * x for j, x in second.items()}
        self.sums[len(self.vectors)] = a, b, factor
        self.vectors.append({j: x for j, x in total.items() if x})
        self.budget -= len(total)
        return self.vectors[-1]

    def multipliers(self, zeros: list[int]) -> Sparse:
        """The balance of the rows that these vectors add up to."""
        found = defaultdict(mpq, dict.fromkeys(zeros, mpq(1)))
        for i, (a, b, factor) in reversed(self.sums.items()):
            if amount := found.pop(i, None):
                found[a] += amount
                found[b] += amount * factor
        return tidy({i: amount * self.denominators[i] for i, amount in found.items()})

    def direction(self) -> Sparse:
        """Weights that score above 0 on each row that is not tied, from the last column back."""
        weights: Sparse = {}
        for j, taken in reversed(self.steps):
            lows, highs = list[mpq](), list[mpq]()
            for z in map(self.vectors.__getitem__, taken):
                score = sum((weights[k] * z[k] for k in z.keys() & weights.keys()), mpq(0))
                (lows if z[j] > 0 else highs).append(-score / z[j])
            weights[j] = _between(lows, highs)
        return weights


def _between(lows: list[mpq], highs: list[mpq]) -> mpq:
    """A short number above the lows and below the highs, or the one at which they meet."""
    low = max(lows, default=min([mpq(0), *highs]) - 2)
    high = min(highs, default=max(mpq(0), low) + 2)
    if low == high:
        return low
    unit = mpq(10) ** magnitude((high - low) / 2)
    return mpq(0) if low < 0 < high else round((low + high) / 2 / unit) * unit
