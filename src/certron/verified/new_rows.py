"""What errors on held-out rows say about the true error: the bound of Clopper and Pearson.

X counts the errors on independent rows, each of them wrong with the chance `bound`. The exact
P[X ≤ errors] has digits in proportion to the rows, so it is bounded from above with short numbers.
"""

from certron.verified.gmp import mpq
from certron.verified.guards import typed


def shortened(a: mpq, longest: int) -> mpq:
    """a, rounded down if its denominator is above `longest`."""
    return a if a.denominator <= longest else mpq(a * longest // 1, longest)


def root_rounded_up(n: int) -> int:
    root = 0
    for _ in range(n):
        if root * root >= n:
            return root
        root += 1
    return root


def first_count(errors: int, rows: int, bound: mpq) -> int:
    """A count so far below both `errors` and the mean that those before it hardly matter."""
    centre = min(errors, int(rows * bound // 1))
    return max(0, centre - 12 * root_rounded_up(centre))


def tail_is_within(errors: int, rows: int, risk: mpq, bound: mpq) -> bool:
    """P[X ≤ errors] ≤ risk, if some P[X ≤ j], which is at most 1, is 1 / risk times as large."""
    longest = int(risk.denominator) * 100_000_000_000_000_000_000
    odds, first = bound / (1 - bound), first_count(errors, rows, bound)
    share = mpq(1, first + 1)  # at most P[X = j] / P[X ≤ j], as the terms rise up to the mean
    growth = mpq(1)  # at most P[X ≤ j] / P[X ≤ errors], once j has reached errors
    for step in range(rows - first):
        j = first + step
        gain = share * odds * mpq(rows - j, j + 1)  # at most P[X = j + 1] / P[X ≤ j]
        share = shortened(gain / (1 + gain), longest)
        if j >= errors:
            growth = shortened(growth * (1 + gain), longest)
        if growth * risk >= 1 or share == 0:
            return growth * risk >= 1
    return False


@typed
def true_error_bound(errors: int, rows: int, risk: mpq, bound: mpq) -> bool:
    """The bound is 1, or P[Binomial(rows, bound) ≤ errors] ≤ risk.

    Rounding only ever counts against the bound. On many rows, that can refuse one whose tail
    agrees with the risk to some fifteen digits.

    >>> [true_error_bound(5, 100, mpq("0.05"), mpq(u)) for u in ("0.1022533", "0.1022534")]
    [False, True]
    """
    if not (0 <= errors <= rows and 0 < risk < 1 and 0 < bound <= 1):
        return False
    return bound == 1 or tail_is_within(errors, rows, risk, bound)
