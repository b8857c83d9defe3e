from typing import Any

from certron.course.answers import StudentFunction, written
from certron.course.checks import Wrong, expect
from certron.course.checks._comparing import agrees, some_rows
from certron.verified import (
    Vector,
    add,
    correctly_classified,
    mpq,
    qvec,
    training_set,
    zero,
)
from certron.verified.boundary.number import rational
from certron.verified.learners.rounded import rounded_run
from certron.verified.learners.row_bounds import rows_of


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


def repair(to_grid: StudentFunction) -> None:
    tiny = mpq(1, 10**400)
    steps = [mpq(n, 4) for n in sorted(range(-11, 12), key=abs)]
    steps += [mpq(1, 2) - tiny, mpq(-1, 2) - tiny, 1 / tiny + mpq(3, 2)]
    grids = mpq(1), mpq(1, 2), mpq(3), mpq(2, 7)
    agrees(to_grid, _to_grid, [(n * grid, grid) for grid in grids for n in steps], rational)


def never_stop(ENDLESS_X: Any, ENDLESS_Y: Any, ENDLESS_SEPARATOR: Any) -> None:
    T, start = some_rows([[float(a) for a in row] for row in ENDLESS_X], ENDLESS_Y)
    expect(
        correctly_classified(T, qvec(ENDLESS_SEPARATOR)),
        "ENDLESS_SEPARATOR does not separate the rows, once they are rounded to doubles",
    )
    Z, w = list(map(_floats, rows_of(T))), _floats(start)
    seen: set[tuple[float, ...]] = set()
    while w not in seen:
        expect(len(seen) < 10_000, "in 10,000 epochs the run neither stops nor repeats itself")
        seen.add(w)
        erred = False
        for z in Z:
            score = 0.0
            for a, b in zip(w, z, strict=True):  # not `sum`, which may add more exactly
                score += a * b
            if not score > 0:
                w, erred = tuple(a + b for a, b in zip(w, z, strict=True)), True
        if not erred:
            raise Wrong(f"the run stops in epoch {len(seen):,}, at {written(w)}")


def _floats(v: Vector) -> tuple[float, ...]:
    return tuple(map(float, v))


EXERCISES = {
    "Round by hand": by_hand,
    "Repair the rounding": repair,
    "Never stop": never_stop,
}
