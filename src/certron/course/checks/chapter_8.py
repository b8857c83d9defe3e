from typing import Any

from certron.course.answers import StudentFunction, written
from certron.course.checks import expect
from certron.verified import TrainingSet, add, misclassified, mpq, qvec, scale, training_set, zero
from certron.verified.definitions import signed


def _verify(T: TrainingSet, witness: Any) -> None:
    expect(isinstance(witness, dict), "a witness is a dict from rows to multipliers")
    expect(witness, "a witness needs at least one row")
    total = zero(len(T[0][0]) + 1)
    for row, weight in zip(witness, qvec(witness.values()), strict=True):
        expect(row in range(len(T)), f"there is no row {row!r}: rows count from 0")
        expect(weight > 0, f"the multiplier of row {row} is not above 0")
        total = add(total, scale(weight, signed(*T[row])))
    expect(not any(total), f"for {written(witness)}, Σ λ z is {written(total)} and not zero")


def by_hand(WITNESS: Any) -> None:
    _verify(training_set([[0, 0], [4, 0], [0, 4], [1, 1], [5, 5]], [-1, -1, -1, +1, +1]), WITNESS)


def repair(is_witness: StudentFunction) -> None:
    inseparable = [qvec(z) for z in ([-1, 0], [1, 1], [-1, -2])]
    separable = [qvec(z) for z in ([1, 0], [1, 1], [1, 2])]
    wide = [qvec(z) for z in ([1, 0, 0], [-1, 0, -1], [1, 1, 1], [-1, -1, 0], [-1, 0, 0])]
    tiny = mpq(1, 10**400)
    cases: list[tuple[object, object, bool]] = [
        (inseparable, {0: 1, 1: 2, 2: 1}, True),
        (inseparable, {0: 3, 1: 6, 2: 3}, True),
        (inseparable, {0: 1, 1: 1}, False),
        (separable, {}, False),
        (separable, {0: 0}, False),
        (separable, {0: 1, 1: -2, 2: 1}, False),
        (inseparable, {0: 1, 1: 2, -1: 1}, False),
        (inseparable, {7: 1}, False),
        (inseparable, {0: 1, 1: 2, 3: 1}, False),
        (separable, {0: 1}, False),  # each entry of the sum in turn
        (wide, {0: 1, 3: 1}, False),
        (wide, {0: 1, 1: 1}, False),
        (wide, {1: 1, 2: 1, 3: 1, 0: 1}, True),
        (wide, {0: 1, 4: 1}, True),
        (inseparable, {0: mpq(1, 2), 1: 1, 2: mpq(1, 2)}, True),
        (inseparable, {0: tiny, 1: 2 * tiny, 2: tiny}, True),
        (separable, {0: tiny}, False),
    ]
    for Z, witness, verdict in cases:
        expect(
            bool(is_witness(Z, witness)) == verdict,
            f"for Z = {written(Z)} it should {'accept' if verdict else 'reject'} "
            f"the witness {written(witness)}",
        )


def close_the_bracket(BEST_WEIGHTS: Any, DISJOINT_WITNESSES: Any) -> None:
    T = training_set([[x] for x in range(6)], [-1, +1, -1, +1, -1, +1])
    used: set[int] = set()
    for witness in DISJOINT_WITNESSES:
        _verify(T, witness)
        expect(used.isdisjoint(witness), "two witnesses share a row, so one error could serve both")
        used |= set(witness)
    lower, upper = len(DISJOINT_WITNESSES), len(misclassified(T, qvec(BEST_WEIGHTS)))
    expect(lower == upper, f"so far you have shown that {lower} ≤ fewest errors ≤ {upper}")


EXERCISES = {
    "Find a witness by hand": by_hand,
    "Repair a checker": repair,
    "Close a bracket": close_the_bracket,
}
