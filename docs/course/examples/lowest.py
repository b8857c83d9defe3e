"""Chapter 16: a true contract with no invariant. Its proof is in lowest.v."""

from icontract import ensure


@ensure(lambda best, result: result <= best, "never_worse")
def lowest(errors: tuple[int, ...], best: int) -> int:
    for e in errors:
        if e < best:
            best = e
    return best
