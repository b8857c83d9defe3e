"""The oracle that the plain_ functions make."""

from certron.verified import qvec
from certron.verified.boundary.plain_oracles import plain_oracles


def plain_oracle(rows, *, width=None, hint=(0, ())):
    """`hint` is the answer to every request for an inverse."""
    Z = tuple(map(qvec, rows))
    width = len(Z[0]) if width is None else width
    return plain_oracles(Z.__getitem__, len(Z), width, lambda *_: hint, None)[0]
