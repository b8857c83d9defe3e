"""Littlestone's Winnow on boolean features."""

from icontract import ensure, require

from certron.verified import Vector, invariant, mpq


@require(lambda n, T: n >= 1 and all(len(x) == n for x, _ in T))
@ensure(lambda result: all(a > 0 for a in result), "positive")
@ensure(lambda n, result: all(a <= 2 * n for a in result), "capped")
def winnow(n: int, T: tuple[tuple[tuple[bool, ...], bool], ...]) -> Vector:
    w = [mpq(1)] * n
    for x, y in T:
        invariant(all(0 < a <= 2 * n for a in w))
        guess = sum(a for a, on in zip(w, x) if on) >= n
        if guess != y:
            factor = mpq(2) if y else mpq(1, 2)
            w = [a * factor if on else a for a, on in zip(w, x)]
    return tuple(w)
