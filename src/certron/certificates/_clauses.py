"""The rejection, and the clauses that several claims share."""

from collections.abc import Sequence

import numpy as np

from certron.certificates._claims import Multipliers
from certron.certificates._text import number
from certron.data._examples import Examples
from certron.data._matrix import Bools, Vector, dot
from certron.verified.errors import CertronError


class CheckFailed(CertronError):
    """A claim does not hold. `row` is the row to blame, if there is one."""

    def __init__(self, reason: str, row: int | None = None) -> None:
        super().__init__(reason)
        self.row = row


def require_width(what: str, vector: Vector, rows: Examples) -> None:
    if len(vector) != rows.width:
        raise CheckFailed(f"{what} has {len(vector)} entries, and the data needs {rows.width}")


def require_row(what: str, i: int, rows: Examples) -> None:
    if not 0 <= i < len(rows):
        raise CheckFailed(f"{what} names row {i}, and the data has rows 0 to {len(rows) - 1}")


def require_scores(what: str, w: Vector, rows: Examples, good: Bools, expected: str) -> None:
    """`good` marks the rows whose score is as `expected` says."""
    if not good.all():
        i = int(np.argmin(good))
        score = number(dot(w, rows.z(i)))
        raise CheckFailed(f"{what} has w·z = {score} on row {i}, expected {expected}", i)


def as_mask(what: str, listed: Sequence[int], rows: Examples) -> Bools:
    """An increasing list of rows, as one truth value for each row."""
    indices = np.array(listed, dtype=np.intp)
    if (falls := np.diff(indices) <= 0).any():
        k = int(np.argmax(falls))
        raise CheckFailed(f"{what} has row {listed[k + 1]} after {listed[k]}, expected increasing")
    for i in (*listed[:1], *listed[-1:]):
        require_row(what, i, rows)
    mask = np.zeros(len(rows), dtype=np.bool_)
    mask[indices] = True
    return mask


def combination(what: str, multipliers: Multipliers, rows: Examples) -> Vector:
    """Σ λ z, once each λ is seen to be positive and to belong to a row."""
    for i, multiplier in multipliers.items():
        require_row(what, i, rows)
        if multiplier <= 0:
            raise CheckFailed(f"{what} has λ = {number(multiplier)} on row {i}, expected > 0", i)
    return rows.combine(multipliers)


def require_sum(what: str, multipliers: Multipliers, rows: Examples, target: Sequence[int]) -> None:
    total = combination(what, multipliers, rows)
    for j, (found, expected) in enumerate(zip(total, target, strict=True)):
        if found != expected:
            raise CheckFailed(
                f"{what} has Σ λ z = {number(found)} in entry {j}, expected {expected}"
            )


def require_witness(what: str, witness: Multipliers, rows: Examples) -> None:
    if not witness:
        raise CheckFailed(f"{what} is empty, expected at least one row")
    require_sum(what, witness, rows, [0] * rows.width)
