"""The two ways to answer what the predicates ask: with the primitives, and with none."""

import struct
from functools import partial

import numpy as np

from certron._kernel.hints import left_inverse
from certron._kernel.long_products import as_integers, long_products
from certron._kernel.models import Voted
from certron._kernel.rows import Rows
from certron._kernel.votes import voted_tallies
from certron._support import Vector, mpq
from certron.verified.claims import oracle
from certron.verified.claims.oracle import Ints, IntVectors, Lineage, Oracle, Ties, Whole
from certron.verified.claims.separability import Combination, plain_combination, weighted_sum


def fast_oracle(rows: Rows) -> Oracle:
    known: dict[int, Whole] = {}  # the witnesses of a lower bound share their rows

    def whole(named: Ints) -> tuple[Whole, ...]:
        if unread := [i for i in named if i not in known]:
            known.update(zip(unread, rows.named(unread), strict=True))
        return tuple(map(known.__getitem__, named))

    def signs(w: Vector, level: mpq) -> Ints:
        return struct.unpack(f"{len(rows)}b", rows.signs(w, level).data)

    def sizes() -> Ints:
        first, group = rows.groups()
        return tuple(np.bincount(first[group], minlength=len(rows)).tolist())

    def tallies(ties: Ties, lineage: Lineage) -> Ints:
        initial, updates, sequence, votes = lineage
        model = Voted(initial, updates, np.array(sequence, np.int64), np.array(votes, np.int64))
        return tuple(voted_tallies(model, rows, np.array(ties, np.bool_)).tolist())

    def multiply(us: IntVectors, vs: IntVectors) -> IntVectors:
        if not (us and vs):
            return ((),) * len(us)
        left = as_integers(us)
        right = left if us is vs else as_integers(vs)
        return tuple(map(tuple, long_products(left, right).tolist()))

    def combine(multipliers: Combination) -> Vector:
        named, weights = tuple(i for i, _ in multipliers), tuple(x for _, x in multipliers)
        if not rows.is_sparse:
            return weighted_sum(rows.width, weights, whole(named))
        return rows.take(np.array(named, np.intp)).combine(dict(enumerate(weights)))

    hint = partial(left_inverse, rows.width)
    return Oracle(len(rows), rows.width, whole, signs, sizes, tallies, multiply, combine, hint)


def plain_oracle(rows: Rows) -> Oracle:
    """Coq proves these answers right."""
    Z = tuple(map(rows.z, range(len(rows))))
    whole, signs = partial(oracle.plain_whole, Z), partial(oracle.plain_signs, Z)
    sizes, tallies = partial(oracle.plain_sizes, Z), partial(oracle.plain_tallies, Z)
    combine, hint = partial(plain_combination, Z, rows.width), partial(left_inverse, rows.width)
    answers = whole, signs, sizes, tallies, oracle.plain_products, combine, hint
    return Oracle(len(Z), rows.width, *answers)
