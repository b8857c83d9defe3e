"""Some rows of a sparse table, on the columns that they fill, as a dense search takes them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from certron._cone.algebra import Sparse
from certron._cone.decide import Witness
from certron._cone.evidence import evidence_rows
from certron._cone.rows import MAX_TIED_COLUMNS, SearchRows
from certron._kernel.claims import Overlap, SeparatedRows, TieClaim
from certron._support import Indices, InputError, Vector, mpq, plural
from certron._support.wide import spread
from certron.verified.claims.overlap import leads

Names: TypeAlias = Mapping[int, int] | Sequence[int]  # the new number of each row or column

FEW_CELLS = 2_000_000  # so few tied rows may span more columns


class TooWide(InputError):
    """The rows that a dense search would have to take fill too many columns."""


def require_narrow(rows: int, columns: int, which: str = "seem tied") -> None:
    if columns > MAX_TIED_COLUMNS and rows * columns > FEW_CELLS:
        raise TooWide(
            f"{plural(rows, 'row')} {which}, and they span {columns:,} columns, which is over the "
            f"limit of {MAX_TIED_COLUMNS:,}: use fewer features or levels, or put the largest "
            "factor after | in a formula. The perceptron has no such limit if it is given a "
            "number of epochs"
        )


@dataclass(frozen=True, eq=False)
class Part:
    """Row k here is the table's row names[k], and column k its columns[k]. Both lists increase."""

    table: SearchRows
    names: Indices
    columns: Sequence[int]

    @classmethod
    def of(cls, table: SearchRows, names: Indices, more_columns: Iterable[int] = ()) -> "Part":
        columns = sorted({*table.take(names).filled_columns(), *more_columns})
        return cls(table, names, columns)

    @classmethod
    def of_evidence(cls, table: SearchRows, claim: TieClaim) -> "Part":
        """The least part that has every row and column of the claim's evidence."""
        names = np.array(sorted(evidence_rows(claim)), np.intp)
        return cls.of(table, names, evidence_columns(claim))

    @cached_property
    def rows(self) -> SearchRows:
        require_narrow(len(self.names), len(self.columns))
        return self.table.take(self.names).select(self.columns).dense()

    def lift_weights(self, weights: Vector) -> Vector:
        return spread(weights, self.columns, self.table.width)

    def lift_witness(self, witness: Witness) -> Witness:
        return Witness(renamed(witness.multipliers, self.names.tolist()))

    def lift_claim(self, claim: TieClaim) -> TieClaim:
        """A claim about this part, with its rows and columns numbered as in the table."""
        return _moved(claim, self.names.tolist(), self.columns, self.lift_weights(claim.direction))

    def narrow_claim(self, claim: TieClaim) -> TieClaim:
        """The claim as it stands for this part, which has every row and column of its evidence."""
        rows = {i: k for k, i in enumerate(self.names.tolist())}
        columns = {j: k for k, j in enumerate(self.columns)}
        listed = replace(claim, rows=tuple(i for i in claim.rows if i in rows))
        return _moved(listed, rows, columns, tuple(claim.direction[j] for j in columns))


def _moved(claim: TieClaim, rows: Names, columns: Names, direction: Vector) -> TieClaim:
    separated = tuple(rows[i] for i in claim.rows)
    if isinstance(claim, SeparatedRows):
        return SeparatedRows(separated, direction, renamed(claim.balance, rows))
    axes, normals = (
        tuple(tuple((columns[j], value) for j, value in terms) for terms in frame)
        for frame in (claim.axes, claim.normals)
    )
    return Overlap(separated, direction, renamed(claim.multipliers, rows), axes, normals)


def renamed(vector: Mapping[int, mpq], names: Names) -> Sparse:
    return {names[k]: value for k, value in vector.items()}


def evidence_columns(claim: TieClaim) -> list[int]:
    frame = (*claim.axes, *claim.normals) if isinstance(claim, Overlap) else ()
    return list(leads(frame))
