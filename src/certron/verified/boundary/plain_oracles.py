"""The oracles of `certron check --reference`, put together as OracleSpec.v puts them.

Coq proves each answer right. Nothing in this package can import NumPy, so none uses a primitive.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeAlias

from certron.verified.claims import oracle, span_oracle
from certron.verified.claims.oracle import IntVectors, Oracle
from certron.verified.claims.separability import plain_combination
from certron.verified.claims.span_oracle import SpanOracle
from certron.verified.shapes import Vector

Oracles: TypeAlias = tuple[Oracle, SpanOracle]
Hint: TypeAlias = tuple[int, IntVectors]


def plain_oracles(
    row: Callable[[int], Vector],
    length: int,
    width: int,
    inverse: Callable[[int, IntVectors], Hint],
    root: Callable[[IntVectors, int], Hint],
) -> Oracles:
    """Oracles for a table, whose rows are read when the first question needs them."""
    Z = cache(lambda: tuple(map(row, range(length))))
    answers = Oracle(
        length,
        width,
        lambda named: oracle.plain_whole(Z(), named),
        lambda w, level: oracle.plain_signs(Z(), w, level),
        lambda: oracle.plain_sizes(Z()),
        lambda ties, lineage: oracle.plain_tallies(Z(), ties, lineage),
        oracle.plain_products,
        lambda multipliers: plain_combination(Z(), width, multipliers),
        partial(inverse, width),
    )
    return answers, SpanOracle(
        length,
        width,
        lambda apart, columns: span_oracle.plain_confined(Z(), apart, columns),
        lambda apart, normals: span_oracle.plain_orthogonal(Z(), apart, normals),
        lambda multipliers, axes: span_oracle.plain_moments(Z(), multipliers, axes),
        root,
    )
