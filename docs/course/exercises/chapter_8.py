"""Chapter 8: certificates and inseparable data."""

from icontract import ensure

from certron import verified
from certron.verified.definitions import signed


def combined(T, witness):
    """Σ λ z, for a dict from row numbers to multipliers λ."""
    total = verified.zero(len(T[0][0]) + 1)
    for row, weight in zip(witness, verified.qvec(witness.values()), strict=True):
        total = verified.add(total, verified.scale(weight, signed(*T[row])))
    return total


def is_in_order(T, witness):
    rows_exist = isinstance(witness, dict) and set(witness) <= set(range(len(T)))
    return rows_exist and min(verified.qvec(witness.values()), default=0) > 0


# 8.1  Row: multiplier, such as {0: 1, 2: "1/2"}.
WITNESS = ...


@ensure(lambda result: result == (0, 0, 0), "adds_up_to_zero")
def your_sum():
    T = verified.training_set([[0, 0], [4, 0], [0, 4], [1, 1], [5, 5]], [-1, -1, -1, +1, +1])
    assert is_in_order(T, WITNESS), "has_rows_with_multipliers_above_0"
    return combined(T, WITNESS)


# 8.2  This checker accepts false proofs. Repair it.
def is_witness(Z, witness):
    """Whether `witness`, a dict from row numbers to multipliers, shows that nothing separates Z."""
    width = len(Z[0])
    return all(sum(weight * Z[i][j] for i, weight in witness.items()) == 0 for j in range(width))


# 8.3  Weights, and a list of witnesses.
BEST_WEIGHTS = ...
DISJOINT_WITNESSES = ...


@ensure(lambda result: result[0] == result[1], "is_closed")
def bracket():
    """The fewest errors that any weights make are between these two numbers."""
    T, used = verified.training_set([[x] for x in range(6)], [-1, +1, -1, +1, -1, +1]), set()
    for witness in DISJOINT_WITNESSES:
        assert is_in_order(T, witness), "has_rows_with_multipliers_above_0"
        assert combined(T, witness) == (0, 0), "adds_up_to_zero"
        assert used.isdisjoint(witness), "shares_no_row"
        used |= set(witness)
    return len(DISJOINT_WITNESSES), len(verified.misclassified(T, verified.qvec(BEST_WEIGHTS)))
