"""A table in shards, in the terms of a model: a `Dataset` that is never held whole."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, filterfalse, islice
from operator import or_
from typing import Literal, TypeAlias, TypeVar

from certron._design.dataset import Dataset
from certron._design.digest import RowHashes
from certron._design.families import Family, Regression
from certron._design.origin import Origin
from certron._design.spec import Spec
from certron._design.summary import Part
from certron._support import InputError, listing
from certron._tables.shards import Shards
from certron._tables.table import Table
from certron._tables.tally import MOST_LISTED, FirstRows

T = TypeVar("T")

CHANGED = "the rows differ from one pass to the next: start again, and persist a Dask table first"


def refusal(what: str) -> InputError:
    return InputError(
        f"{what} is not available for a folder or a Dask table: use a table that fits in memory"
    )


@dataclass(frozen=True, eq=False)
class ShardedDataset:
    """Each of its parts is a `Dataset` that knows its place in the whole."""

    spec: Spec
    source: Shards  # with only the model's rows and columns
    heights: Mapping[Part, int]
    incomplete: FirstRows  # the rows that were left out for a missing value
    origin: Origin
    classes: tuple[object, ...]  # the distinct labels
    storage: Literal["as suits", "reference"] = "as suits"

    def __len__(self) -> int:
        return sum(self.heights.values())

    def for_model(
        self, *, intercept: bool | None = None, family: Family | None = None
    ) -> "ShardedDataset":
        """The same data with or without an intercept, or in another family."""
        intercept = self.spec.intercept if intercept is None else bool(intercept)
        spec = replace(self.spec, intercept=intercept, family=family or self.spec.family)
        return replace(self, spec=spec)

    def fold(self, work: Callable[[Dataset], T], merge: Callable[[T, T], T], doing: str) -> T:
        """Do `work` on every part, and merge the answers in the order of the rows."""
        visit = partial(_visit, self.spec, self.storage, self._spans, work)
        answer: T
        rows, answer = self.source.fold(visit, partial(_merge_counted, merge), doing)
        if rows != len(self):
            raise InputError(CHANGED)
        return answer

    @cached_property
    def _spans(self) -> dict[Part, tuple[range, range]]:
        """The numbers of each part's rows, and of its rows z. A regression's take a pass."""
        counts = {
            part: rows * (len(self.spec.family.classes) - 1) for part, rows in self.heights.items()
        }
        if isinstance(self.spec.family, Regression):
            counts = self.source.fold(partial(_count, self.spec), or_, "counting the inequalities")
        if counts.keys() != self.heights.keys():
            raise InputError(CHANGED)
        spans = zip(_ranges(self.heights.values()), _ranges(counts.values()), strict=True)
        return dict(zip(self.heights, spans, strict=True))

    def digest(self) -> str:
        return self.fold(Dataset.row_hashes, RowHashes.followed_by, "adding up the digest").digest()

    def index(self) -> Sequence[int]:
        """Each row's position among all, counted from 1 in a folder as it is in a file."""
        first, lost = int(self.source.head.rows.in_file), self.incomplete
        if not lost:
            return range(first, first + len(self))
        end = first + len(self) + len(lost) if len(lost) == len(lost.first) else lost.first[-1]
        kept = filterfalse(set(lost.first).__contains__, range(first, end))
        return FirstRows(len(self), tuple(islice(kept, MOST_LISTED))).plain()

    def places(self, rows: Sequence[int]) -> str:
        """Rows, as the user finds them in the files."""
        return listing(map(self._place, rows), len(rows), 3)

    def _place(self, i: int) -> str:
        pieces = [self.source.pieces[part[0]] for part in self.heights if part]
        firsts = [0, *accumulate(self.heights.values())]
        name = pieces[bisect_right(firsts, i) - 1].name
        k = [piece.name for piece in pieces].index(name)
        noun = "complete row" if self.incomplete else "row"
        return f"{noun} {pieces[k].first + i - firsts[k]} of {name}"


Data: TypeAlias = Dataset | ShardedDataset


def _ranges(lengths: Iterable[int]) -> list[range]:
    ends = [0, *accumulate(lengths)]
    return list(map(range, ends, ends[1:]))


def _count(spec: Spec, table: Table) -> dict[Part, int]:
    return {table.part: len(Dataset(spec, spec.apply(table)).question.rows)}


def _visit(
    spec: Spec,
    storage: Literal["as suits", "reference"],
    spans: Mapping[Part, tuple[range, range]],
    work: Callable[[Dataset], T],
    table: Table,
) -> tuple[int, T]:
    rows, z = spans.get(table.part, (range(0), range(0)))
    part = Dataset(spec, spec.apply(table), storage=storage, offsets=(rows.start, z.start))
    if (len(part), len(part.question.rows)) != (len(rows), len(z)):
        raise InputError(CHANGED)
    return len(part), work(part)


def _merge_counted(merge: Callable[[T, T], T], a: tuple[int, T], b: tuple[int, T]) -> tuple[int, T]:
    return a[0] + b[0], merge(a[1], b[1])
