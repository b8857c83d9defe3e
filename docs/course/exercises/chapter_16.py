"""Chapter 16: the goals. Their proofs go in chapter_16.v, and this file stays as it is."""

from icontract import ensure

Scores = tuple[int, ...]


def hinge(score: int) -> int:
    return 1 - score if score < 1 else 0


def errors(scores: Scores) -> int:
    return sum(1 if score <= 0 else 0 for score in scores)


def loss(scores: Scores) -> int:
    return sum(hinge(score) for score in scores)


def tally(scores: Scores, count: int) -> int:
    for score in scores:
        if score <= 0:
            count += 1
    return count


# 16.1  Prove it in Coq.
@ensure(lambda score: hinge(score + 1) <= hinge(score), "hinge_falls")
def hinge_falls(score: int) -> None:
    pass


# 16.2  Prove it in Coq.
@ensure(lambda scores: errors(scores) <= loss(scores), "loss_bounds_errors")
def loss_bounds_errors(scores: Scores) -> None:
    pass


# 16.3  Prove it in Coq.
@ensure(lambda scores, count: tally(scores, count) <= count + loss(scores), "loss_bounds_tally")
def loss_bounds_tally(scores: Scores, count: int) -> None:
    pass
