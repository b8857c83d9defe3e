"""Answers to what the predicates ask: from the primitives, or under `reference` without them."""

import struct
from collections.abc import Sequence
from functools import partial

import numpy as np

from certron._kernel.long_products import long_products
from certron._kernel.models import Voted
from certron._kernel.rows import Rows
from certron._kernel.spans import fast_spans
from certron._kernel.votes import voted_tallies
from certron._support import Vector, mpq
from certron._support.arrays import as_integers
from certron._support.hints import left_inverse, near_root
from certron.verified.boundary.plain_oracles import Oracles, plain_oracles
from certron.verified.claims.oracle import Ints, IntVectors, Lineage, Oracle, Ties, Whole
from certron.verified.claims.separability import Combination, weighted_sum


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


def oracles(rows: Rows, reference: bool) -> Oracles:
    if not reference:
        return fast_oracle(rows), fast_spans(rows)
    return plain_oracles(rows.z, len(rows), rows.width, left_inverse, near_root)


def evidence_oracles(rows: Rows, numbers: Sequence[int], length: int, reference: bool) -> Oracles:
    """Oracles for a table of `length` rows, good only for questions about those that it has."""
    Z, S = oracles(rows, reference)
    if len(numbers) == length:
        return Z, S
    place = {number: i for i, number in enumerate(numbers)}

    def placed(multipliers: Combination) -> Combination:
        return tuple((place[i], weight) for i, weight in multipliers)

    return Z._replace(
        length=length,
        whole=lambda named: Z.whole(tuple(place[i] for i in named)),
        combine=lambda multipliers: Z.combine(placed(multipliers)),
    ), S._replace(length=length, moments=lambda pairs, axes: S.moments(placed(pairs), axes))
