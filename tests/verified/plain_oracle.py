"""The oracle that the plain_ functions make."""

from functools import partial

from certron.verified import qvec
from certron.verified.claims import oracle
from certron.verified.claims import separability as claims


def plain_oracle(rows, *, width=None, hint=(0, ())):
    """`hint` is the answer to every request for an inverse."""
    Z = tuple(map(qvec, rows))
    width = len(Z[0]) if width is None else width
    return oracle.Oracle(
        length=len(Z),
        width=width,
        whole=partial(oracle.plain_whole, Z),
        signs=partial(oracle.plain_signs, Z),
        sizes=partial(oracle.plain_sizes, Z),
        tallies=partial(oracle.plain_tallies, Z),
        products=oracle.plain_products,
        combine=partial(claims.plain_combination, Z, width),
        inverse=lambda vectors: hint,
    )
