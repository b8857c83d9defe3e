"""Groups of equal rows whose labels differ. One pass finds the suspects, and one the groups."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from certron._design.dataset import Dataset
from certron._design.sharded import Data
from certron._design.sparse_rows import table_rows
from certron._support import Indices, blocks
from certron._support.csr import entry_rows
from certron._tables.matrix import Matrix
from certron._tables.sparse_matrix import SparseMatrix
from certron._tables.tally import MOST_LISTED, FirstRows

Hashes: TypeAlias = NDArray[np.uint64]
_Groups: TypeAlias = dict[Hashable, tuple[FirstRows, frozenset[int]]]  # their rows and classes
_MIXED = -1


class _Classes(NamedTuple):
    """Each distinct hash, in order, and the class of its rows, or `_MIXED`."""

    hashes: Hashes
    classes: Indices

    @classmethod
    def of(cls, hashes: Hashes, classes: Indices) -> "_Classes":
        distinct, first, group = np.unique(hashes, return_index=True, return_inverse=True)
        found = classes[first]
        found[group[classes != found[group]]] = _MIXED
        return cls(distinct, found)

    def joined(self, other: "_Classes") -> "_Classes":
        return _Classes.of(
            np.append(self.hashes, other.hashes), np.append(self.classes, other.classes)
        )


def contradictions(data: Data) -> tuple[Sequence[int], ...]:
    """The groups in the order of their first rows. Of shards, at most a thousand are found."""
    known = data.fold(_classes_by_hash, _Classes.joined, "looking for equal rows")
    if not len(suspects := known.hashes[known.classes == _MIXED]):
        return ()
    suspects = suspects if isinstance(data, Dataset) else suspects[:MOST_LISTED]
    groups = data.fold(partial(_groups, suspects), _merged, "comparing equal rows").values()
    mixed = [rows for rows, classes in groups if len(classes) > 1]
    return tuple(rows.plain() for rows in sorted(mixed, key=lambda rows: rows[0]))


def _classes_by_hash(part: Dataset) -> _Classes:
    used = part.cells.y >= 0
    return _Classes.of(_hashes(part.design)[used], part.cells.y[used])


def _hashes(design: Matrix) -> Hashes:
    """Sums of integers, so that equal rows agree however they are stored."""
    mix = np.random.default_rng(0).integers(2**63, size=design.shape[1], dtype=np.uint64) * 2 + 1
    hashes = np.zeros(design.shape[0], np.uint64)
    if isinstance(design, SparseMatrix):
        np.add.at(hashes, entry_rows(design.csr), _bits(design.stored) * mix[design.csr.indices])
        return hashes
    for block in blocks(*design.shape):
        hashes[block] = _bits(design.stored[block]) @ mix
    return hashes


def _bits(cells: NDArray[np.float64]) -> Hashes:
    """A short decimal's low bits are often 0, so the high ones are copied onto them."""
    bits = (cells + 0.0).view(np.uint64)  # which makes -0.0 a 0
    return bits ^ (bits >> np.uint64(32))


def _groups(suspects: Hashes, part: Dataset) -> _Groups:
    used = np.flatnonzero((part.cells.y >= 0) & np.isin(_hashes(part.design), suspects))
    if not len(used):
        return {}
    rows, in_shards = part.design.take(used), part.offsets is not None
    group = _equal_rows(rows)
    order = np.argsort(group, kind="stable")
    found: _Groups = {}
    for members in np.split(order, np.flatnonzero(np.diff(group[order])) + 1):
        listed = FirstRows.of(part.first + used[members], in_shards=in_shards)
        key = rows.row(int(members[0])) if in_shards else len(found)
        found[key] = listed, frozenset(part.cells.y[used[members]].tolist())
    return found


def _equal_rows(part: Matrix) -> Indices:
    """Each row's group, exactly."""
    if not isinstance(part, SparseMatrix):
        return table_rows(part, False).groups()[1]
    groups: dict[object, int] = {}
    keys = ((*columns, *cells) for columns, cells in map(part.row_entries, range(part.shape[0])))
    return np.array([groups.setdefault(key, len(groups)) for key in keys])


def _merged(earlier: _Groups, later: _Groups) -> _Groups:
    both = {**later, **earlier}
    for key in earlier.keys() & later.keys():
        both[key] = earlier[key][0].followed_by(later[key][0]), earlier[key][1] | later[key][1]
    return both
