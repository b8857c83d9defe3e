from certron.verified import add, misclassified, qvec, scale, training_set, zero
from certron.verified.definitions import signed


def _verify(T, witness):
    assert witness, "a witness needs at least one row"
    total = zero(len(T[0][0]) + 1)
    for row, weight in zip(witness, qvec(witness.values()), strict=True):
        assert row in range(len(T)), f"there is no row {row!r}: rows count from 0"
        assert weight > 0, f"the multiplier of row {row} is not above 0"
        total = add(total, scale(weight, signed(*T[row])))
    assert not any(total), f"for {witness}, Σ λ z is ({', '.join(map(str, total))}) and not zero"


def by_hand(WITNESS):
    """Find a witness by hand"""
    _verify(training_set([[0, 0], [4, 0], [0, 4], [1, 1], [5, 5]], [-1, -1, -1, +1, +1]), WITNESS)


def repair(is_witness):
    """Repair a checker"""
    inseparable = [qvec(z) for z in ([-1, 0], [1, 1], [-1, -2])]
    separable = [qvec(z) for z in ([1, 0], [1, 1], [1, 2])]
    for Z, witness, verdict in [
        (inseparable, {0: 1, 1: 2, 2: 1}, True),
        (inseparable, {0: 3, 1: 6, 2: 3}, True),
        (inseparable, {0: 1, 1: 1}, False),
        (separable, {}, False),
        (separable, {0: 0}, False),
        (separable, {0: 1, 1: -2, 2: 1}, False),
        (inseparable, {0: 1, 1: 2, -1: 1}, False),
        (inseparable, {7: 1}, False),
    ]:
        shown = [tuple(map(int, z)) for z in Z]
        assert bool(is_witness(Z, witness)) == verdict, (
            f"for Z = {shown} it should {'accept' if verdict else 'reject'} the witness {witness}"
        )


def close_the_bracket(BEST_WEIGHTS, DISJOINT_WITNESSES):
    """Close a bracket"""
    T = training_set([[x] for x in range(6)], [-1, +1, -1, +1, -1, +1])
    used = set()
    for witness in DISJOINT_WITNESSES:
        _verify(T, witness)
        assert used.isdisjoint(witness), "two witnesses share a row, so one error could serve both"
        used |= set(witness)
    lower, upper = len(DISJOINT_WITNESSES), len(misclassified(T, qvec(BEST_WEIGHTS)))
    assert lower == upper, f"so far you have shown that {lower} ≤ fewest errors ≤ {upper}"
