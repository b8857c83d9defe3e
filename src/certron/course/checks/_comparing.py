"""Comparing a student's function with ours, where the exercise leaves it no freedom.

The lemmas allow any order of visits and any spare fuel, so passing them is not enough.
"""

import random
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from typing import Any

from certron.course.answers import StudentFunction, WrittenCall, written
from certron.course.checks import Wrong, expect
from certron.verified import TrainingSet, Vector, consb, dot, mpq, qvec, training_set, zero

EXAMPLE = training_set([[2], [1]], [+1, -1])  # chapter 1's
FUELS = (0, 1, 2, 3, 5, 8, 9, 20)


def agrees(
    theirs: StudentFunction,
    ours: Callable[..., object],
    cases: Iterable[tuple[object, ...]],
    read: Callable[[Any], object],
) -> None:
    for arguments in cases:
        answer, right = theirs(*arguments), ours(*arguments)
        try:
            same = read(answer) == right
        except (TypeError, ValueError):
            same = False
        if not same:
            call = WrittenCall(theirs.__name__, arguments)
            raise Wrong(f"{call} should give {written(right)}, and gives {written(answer)}")


def own_work(theirs: StudentFunction, ours: Collection[str], *arguments: object) -> None:
    """The function does not hand the exercise to one of certron's that solves it."""
    if borrowed := [name for name in theirs.borrowed(*arguments) if name in ours]:
        raise Wrong(f"it runs certron's {borrowed[0]}: write that part yourself")


def from_nothing(theirs: StudentFunction, *arguments: object) -> None:
    expect(not theirs.borrowed(*arguments), "it runs a function of certron: use plain Python alone")


def as_weights(answer: Any) -> Vector | None:
    return None if answer is None else qvec(answer)


def as_examples(answer: Any) -> TrainingSet:
    return tuple((qvec(x), label > 0) for x, label in answer)


@cache
def problems() -> list[tuple[TrainingSet, Vector]]:
    """Data and weights: first some to do by hand, then seeded ones of up to 121 rows."""
    tiny = mpq(1, 10**400)
    starts = [(0, 0), (-3, 2), (-2, 1), (-1, 1), (0, 1), (-3, 1), (3, -2), (-3 * tiny, 2 * tiny)]
    found = [(EXAMPLE, qvec(w)) for w in starts]
    found.append(((), zero(2)))
    found.append((training_set([[2], [3], [1]], [+1, +1, -1]), qvec([-1, 0])))
    found.append((training_set([[0], [0], [0]], [+1, -1, +1]), zero(2)))
    found.append((training_set([["0.1"]], [+1]), qvec(["-0.01", "0.1"])))
    draw = random.Random(0)

    def vector(length: int) -> Vector:
        return tuple(mpq(draw.randint(-4, 4), draw.choice([1, 1, 2, 3])) for _ in range(length))

    for rows, features in [(1, 0), (2, 2), (3, 2), (4, 3), (5, 2), (6, 1), (9, 5), (120, 2)]:
        separator = (mpq(1, 7), *vector(features))  # no score is 0
        T = tuple((x, dot(separator, consb(x)) > 0) for x in map(vector, [features] * rows))
        far = tuple(9 * a + 7 for a in T[-1][0])
        found += [(T, zero(features + 1)), (T, vector(features + 1)), (T, separator)]
        found.append(((*T, (far, dot(separator, consb(far)) < 0)), separator))  # only the last errs
    return found


def runs() -> Iterator[tuple[int, TrainingSet, Vector]]:
    """Each problem on several fuels. Among them, some run ends on just its last epoch."""
    return ((E, T, w) for T, w in problems() for E in FUELS)


def long_run() -> tuple[int, TrainingSet, Vector]:
    """Chapter 6's four points, on just the fuel that the perceptron needs."""
    return 10_254, training_set([[100], [101], [102], [103]], [-1, -1, +1, +1]), zero(2)
