from certron.course.answers import StudentFunction, written
from certron.course.checks import expect
from certron.verified import mpq, qvec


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


CHECKS = {2: repair}
