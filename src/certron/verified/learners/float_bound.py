"""When the perceptron is bound to stop although every product and every sum is rounded.

The standard model: an operation whose exact result x has |x| ≤ largest gives a number within
unit · |x| + tiny of x. Nothing is assumed of larger results, and the bound shows that none occurs.
"""

from icontract import require

from certron.verified.claims.oracle import Vectors
from certron.verified.claims.separability import has_width
from certron.verified.gmp import mpq
from certron.verified.guards import exact
from certron.verified.learners.row_bounds import squared_margin, squared_radius
from certron.verified.shapes import Vector


@exact
@require(lambda Z, w_star: has_width(len(w_star), Z), enabled=True)
@require(lambda unit, tiny: unit >= 0 and tiny >= 0, enabled=True)
def float_mistake_bound(
    Z: Vectors, w_star: Vector, unit: mpq, tiny: mpq, largest: mpq
) -> int | None:
    """⌊2 M / A⌋ for a run from zero on the rows Z, or None if w_star's margin is too narrow."""
    A, M, n = squared_margin(Z, w_star), squared_radius(Z), len(w_star)
    if A <= 0:
        return None
    size = 11 * M * M / A  # no term or partial sum of a score is larger, and nor is |w + z|²
    scores_are_close = 32 * n * (unit * size + tiny) <= M  # each is off by at most M / 16
    steps_are_close = 32 * (unit * unit * size + n * tiny * tiny) <= A  # by at most √A / 4
    nothing_overflows = size <= largest and size <= largest * largest
    return int(2 * M // A) if scores_are_close and steps_are_close and nothing_overflows else None
