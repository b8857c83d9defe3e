from typing import Any

from certron.course.answers import written
from certron.course.checks import expect
from certron.verified import (
    add,
    mpq,
    qvec,
    training_set,
    zero,
)
from certron.verified.learners.rounded import rounded_run


def _to_grid(a: mpq, grid: mpq) -> mpq:
    return grid * ((a + grid / 2) // grid)


def by_hand(ROUNDED_WEIGHTS: Any) -> None:
    w, grid = zero(2), mpq(1, 2)
    mistakes, _, _ = rounded_run(99, training_set([["0.7"], ["0.2"]], [+1, -1]), w, grid)
    for k, theirs in enumerate(ROUNDED_WEIGHTS, 1):
        expect(k <= len(mistakes), f"the weights after mistake {k - 1} already separate the data")
        w = tuple(_to_grid(a, grid) for a in add(w, mistakes[k - 1]))
        expect(
            qvec(theirs) == w,
            f"the weights after mistake {k} are not {written(theirs)}: add z, and then round",
        )
    expect(len(ROUNDED_WEIGHTS) == len(mistakes), "right so far, but there is another mistake")


CHECKS = {1: by_hand}
