"""`max_margin`: the widest separator, with its margin bounded from both sides."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from math import floor, isqrt

from certron._cone.decide import Witness, decide
from certron._cone.margin import find_widest
from certron._design.reading import as_dataset
from certron._kernel.claims import Inseparable, MarginBounds, Separates
from certron._kernel.models import Linear
from certron._support import Vector, magnitude, mpq, public
from certron.certificates.certificate import claims_of
from certron.certificates.issue import issue
from certron.certificates.result import Result


@public("certron.separation")
@dataclass(frozen=True, repr=False)
class MaxMargin(Result):
    """lower ≤ the margin of `weights` ≤ the widest margin ≤ upper, or else a witness.

    The margin is the distance from the hyperplane to the nearest row. Its square is rational, and
    the certificate bounds that. `lower` and `upper` are the roots, rounded outward.
    """

    weights: Vector | None  # scaled so that the least w·z is 1, up to rounding
    lower: Decimal | None
    upper: Decimal | None
    lower_squared: mpq | None = field(repr=False)
    upper_squared: mpq | None = field(repr=False)
    witness: Mapping[int, mpq] | None

    @property
    def support_rows(self) -> tuple[int, ...] | None:
        """The rows that the upper bound rests on: alone, they allow no wider margin."""
        found = claims_of(self.certificate, MarginBounds)
        return tuple(sorted(found[0].hull)) if found else None


def max_margin(
    X: object, y: object = None, *, positive: object = None, intercept: bool = True
) -> MaxMargin:
    """The hard-margin separator to one part in a million, or a witness that there is none.

    >>> max_margin([[10], [11], [12], [13]], [0, 0, 1, 1])
    MaxMargin(weights=(-23, 2), lower=Decimal('0.5'), upper=Decimal('0.5'))
    """
    data = as_dataset(X, y, positive, intercept)
    rows = data.examples(bool(intercept))
    if isinstance(found := decide(rows), Witness):
        certificate = issue(data, None, [Inseparable(found.multipliers)])
        return MaxMargin(certificate, None, None, None, None, None, found.multipliers)
    weights, claim = find_widest(rows, bool(intercept))
    certificate = issue(data, Linear(weights), [Separates(), claim])
    lower, upper = claim.lower_squared, claim.upper_squared
    roots = _root(lower, up=False), _root(upper, up=True)
    return MaxMargin(certificate, weights, *roots, lower, upper, None)


def _root(square: mpq, *, up: bool) -> Decimal:
    """The square root, rounded to nine digits in the given direction."""
    exponent = magnitude(square) // 2 - 8
    scaled = square / mpq(100) ** exponent
    root = isqrt(floor(scaled))
    if up and root * root != scaled:
        root += 1
    while root % 10 == 0 and exponent != 0:
        root, exponent = root // 10, exponent + 1
    return Decimal(f"{root}e{exponent}")
