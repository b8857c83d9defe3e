"""Chapter 10: rounding."""

from icontract import ensure, require

from certron import verified
from certron.verified import mpq

# 10.1  The rounded weights after each mistake, in order, such as [(1, "1/2"), (0, 2)].
ROUNDED_WEIGHTS = ...


# 10.2  This is wrong. Repair it.
@require(lambda grid: grid > 0)
@ensure(lambda grid, result: (result / grid).denominator == 1, "is_a_multiple")
@ensure(lambda a, grid, result: -grid / 2 < result - a <= grid / 2, "is_nearest")
def to_grid(a: mpq, grid: mpq) -> mpq:
    """The multiple of grid that is nearest to a, and the higher one at a tie. Both are exact."""
    return grid * int(a / grid + grid / 2)


# 10.3  Rows of floats, their labels, and exact weights that separate them.
ENDLESS_X = ...
ENDLESS_Y = ...
ENDLESS_SEPARATOR = ...


@ensure(lambda result: result == "repeats itself", "never_stops")
def run_in_doubles():
    T = verified.training_set([[float(a) for a in x] for x in ENDLESS_X], ENDLESS_Y)
    assert verified.correctly_classified(T, verified.qvec(ENDLESS_SEPARATOR)), "separates"
    w, seen = (0.0,) * len(ENDLESS_SEPARATOR), set()
    while w not in seen:
        if len(seen) == 10_000:
            return "drifts for 10,000 epochs"
        seen.add(w)
        erred = False
        for x, label in T:
            z, score = [float(a if label else -a) for a in (1, *x)], 0.0
            for a, b in zip(w, z, strict=True):  # not `sum`, which may add more exactly
                score += a * b
            if not score > 0:
                w, erred = tuple(a + b for a, b in zip(w, z, strict=True)), True
        if not erred:
            return f"stops in epoch {len(seen)}"
    return "repeats itself"
