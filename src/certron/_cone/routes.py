"""The searches, for rows in any storage. Here alone do they choose between dense and sparse."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

from certron._cone import decide as dense_decide
from certron._cone import fates as dense_fates
from certron._cone import fragility, split
from certron._cone.rows import SearchRows
from certron._cone.sparse import fates as sparse_fates
from certron._cone.sparse import reduction, ties
from certron._cone.sparse.parts import TooWide as TooWide

P = ParamSpec("P")
T = TypeVar("T")
Search: TypeAlias = Callable[Concatenate[SearchRows, P], T]


def _by_storage(dense: Search[P, T], sparse: Search[P, T]) -> Search[P, T]:
    """The search that runs whichever of the two suits its rows."""

    @wraps(dense)
    def search(rows: SearchRows, /, *args: P.args, **options: P.kwargs) -> T:
        return (sparse if rows.is_sparse else dense)(rows, *args, **options)

    return search


decide = _by_storage(dense_decide.decide, reduction.decide_sparse)
decide_without_solving = _by_storage(split.decide_without_solving, reduction.decide_without_solving)
split_rows = _by_storage(split.split_rows, reduction.split_sparse)
split_exactly = _by_storage(
    split.split_exactly, partial(reduction.split_sparse, search=split.split_exactly)
)
witness_of = _by_storage(split.witness_of, ties.witness_of)
fragile_ties = _by_storage(fragility.fragile_ties, ties.fragile_ties)
fates = _by_storage(dense_fates.fates, sparse_fates.fates)
overlap_fates = _by_storage(dense_fates.overlap_fates, sparse_fates.overlap_fates)
