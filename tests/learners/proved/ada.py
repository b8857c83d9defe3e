"""AdaBoost's reweighting, in its rational form."""

from icontract import ensure, require

from certron.verified import Vector, mpq


def error(D: Vector, wrong: tuple[bool, ...]) -> mpq:
    return sum(d for d, bad in zip(D, wrong) if bad)


@require(lambda D, wrong: len(D) == len(wrong) and sum(D) == 1 and 0 < error(D, wrong) < 1)
@ensure(lambda result: sum(result) == 1, "normalised")
@ensure(lambda wrong, result: error(result, wrong) == mpq(1, 2), "no_edge_left")
def reweight(D: Vector, wrong: tuple[bool, ...]) -> Vector:
    eps = error(D, wrong)
    new = tuple(d / (2 * eps) if bad else d / (2 * (1 - eps)) for d, bad in zip(D, wrong))
    assert error(new, wrong) == eps / (mpq(2) * eps)
    assert sum(new) == eps / (mpq(2) * eps) + (sum(D) - eps) / (mpq(2) * (1 - eps))
    return new
