"""An assignment, as a lecturer writes it."""

from icontract import ensure, require

from certron.verified import Vector, mpq


@require(lambda v: len(v) > 0)
@ensure(lambda v, result: result in v, "is_an_entry")
@ensure(lambda v, result: all(a <= result for a in v), "is_largest")
def largest(v: Vector) -> mpq:
    ...
