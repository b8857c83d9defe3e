"""Chapter 9: a fact about a function, proved from outside it."""

from icontract import ensure

from certron.verified import Vector, invariant, mpq


def low_scores(scores: Vector, tau: mpq) -> int:
    count = 0
    for score in scores:
        if score <= tau:
            count += 1
    return count


@ensure(lambda scores, tau: low_scores(scores, tau) <= low_scores(scores, tau + 1), "stricter")
def a_higher_threshold_is_stricter(scores: Vector, tau: mpq) -> None:
    for i, _ in enumerate(scores):
        invariant(low_scores(scores[:i], tau) <= low_scores(scores[:i], tau + 1))
