"""For each claim predicate: arguments that it accepts, and changes to them that it rejects."""

from certron.verified import qvec
from certron.verified.claims.lower_bound import lower_bound
from certron.verified.claims.model_errors import ensemble_errors, linear_errors, voted_errors
from certron.verified.claims.separability import (
    coefficient_fates,
    inseparable,
    margin_bounds,
    separates,
)
from certron.verified.claims.separated_rows import separated_rows
from certron.verified.gmp import mpq
from tests.verified.plain_oracle import plain_oracle


def rows(*vectors):
    return tuple(map(qvec, vectors))


def on(multipliers):
    return tuple((i, mpq(weight)) for i, weight in multipliers.items())


def leaf(*witnesses):
    return None, tuple((k, 1) for k in witnesses)


def quasi(p, *inverse):
    return plain_oracle([[1, 0, 0], [-1, 0, 0], [2, 0, 0], [1, 1, 0]], hint=(p, inverse))


def lineage(initial=(0, 0), updates=((-3, 2),), sequence=(0,), votes=(1, 1)):
    return qvec(initial), rows(*updates), sequence, votes


APART = plain_oracle([[1, 2], [-1, -1]])
CLASH = plain_oracle([[1, 1], [-1, -1], [1, 3]])
# Of two balance rows and two normals, it picks the first row and both normals.
INVERSE = ((1, 0, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))
QUASI = quasi(5, *INVERSE)
RAY = (True, 0, ())
FINITE = ((False, -1, on({1: 1})), (False, -1, on({0: 1})))
# Rows 0, 1 and 2 clash with 3, with 3 and with 4; row 5 is a copy of row 3.
LINE = [[1], [2], [3], [-1], [-2], [-1]]
PAIRS = (on({0: 1, 3: 1}), on({1: 1, 3: 2}), on({2: 2, 4: 3}))
SPLIT = ((3, ()), leaf(2), leaf(0, 1, 2))

CLAIMS = [
    (
        separates,
        {"Z": APART, "w": qvec([-3, 2])},
        [{"w": qvec([-2, 1])}, {"w": qvec([-1, 1])}, {"w": qvec([-3, 2, 0])}, {"Z": CLASH}],
    ),
    (
        inseparable,
        {"Z": CLASH, "witness": on({0: 1, 1: 1})},
        [
            *({"witness": on(m)} for m in ({}, {0: 1}, {0: 0}, {0: -1, 1: -1}, {0: 1, -2: 1})),
            {"witness": on({0: 1, 3: 1})},
            {"Z": plain_oracle([[1, 1, 0], [-1, -1, 1]])},
            {"Z": plain_oracle([["1/2", "1/2"], ["-1/3", "-1/3"]])},
        ],
    ),
    (
        inseparable,
        {
            "Z": plain_oracle([["1/2", "1/4"], ["-1/3", "-1/6"]]),
            "witness": on({0: "2/7", 1: "3/7"}),
        },
        [{"witness": on({0: "2/7", 1: "3/5"})}],
    ),
    (
        margin_bounds,
        {
            "Z": APART,
            "bias": True,
            "w": qvec([-3, 2]),
            "lower_squared": mpq(1, 4),
            "upper_squared": mpq(1, 4),
            "hull": on({0: "1/2", 1: "1/2"}),
        },
        [
            {"lower_squared": mpq(26, 100)},
            {"upper_squared": mpq(24, 100)},
            {"w": qvec([3, -2])},
            {"bias": False},
            {"hull": on({0: "1/4", 1: "1/4"})},
            {"hull": on({0: "2/5", 1: "3/5"})},
            {"hull": on({0: "1/2", -1: "1/2"})},
            {"w": qvec([-3, 2, 0])},
        ],
    ),
    (  # The hull's point scores 2, and row 0 scores less, so it is scored on its own.
        margin_bounds,
        {
            "Z": plain_oracle([["1/2"], [2]]),
            "bias": False,
            "w": qvec([1]),
            "lower_squared": mpq(1, 4),
            "upper_squared": mpq(4),
            "hull": on({1: 1}),
        },
        [{"lower_squared": mpq(26, 100)}, {"bias": True}],
    ),
    (
        coefficient_fates,
        {
            "Z": plain_oracle([[1, 0], [-1, 0], [0, 1]]),
            "rays": rows([0, 1]),
            "fates": (FINITE, (RAY, (False, -1, on({2: 1})))),
        },
        [
            {"rays": rows([1, 1])},
            {"rays": rows([0, 0])},
            {"rays": rows([0, 1, 0])},
            {"rays": ()},
            {"fates": (FINITE,)},
            {"fates": (FINITE, (RAY, RAY))},
            {"fates": (FINITE, ((True, -1, ()), (False, -1, on({2: 1}))))},
            {"fates": (FINITE[::-1], (RAY, (False, -1, on({2: 1}))))},
        ],
    ),
    (
        linear_errors,
        {"Z": CLASH, "w": qvec([-1, 1]), "rows": (0, 1)},
        [
            *({"rows": r} for r in ((1, 0), (0,), (0, 1, 2), (0, 0), (-3, 1), (0, 1, 3), (0, 2))),
            {"w": qvec([-1])},
        ],
    ),
    (
        ensemble_errors,
        {
            "Z": APART,
            "ties": (True, False),
            "rows": (1,),
            "voters": ((qvec([0, 0]), mpq(1)), (qvec([-3, 2]), mpq(1))),
        },
        [
            {"rows": ()},
            {"voters": ()},
            {"Z": plain_oracle([[1, 2, 0], [-1, -1, 0]])},
            {"voters": ((qvec([0]), mpq(1)),)},
            *({"ties": ties} for ties in ((True,), (True, True), (False, False))),
        ],
    ),
    (
        voted_errors,
        {"Z": APART, "ties": (True, False), "lineage": lineage(), "rows": (1,)},
        [
            *({"lineage": lineage(votes=votes)} for votes in ((1, 2), (1,), (1, 1, 1))),
            *({"lineage": lineage(sequence=(k,))} for k in (-1, 1)),
            {"lineage": lineage(updates=[[-3]])},
            {"lineage": lineage(initial=[0])},
            *({"ties": ties} for ties in ((True,), (True, True), (False, False))),
        ],
    ),
    (
        separated_rows,
        {
            "Z": QUASI,
            "rows": (3,),
            "direction": qvec([0, 1, 0]),
            "balance": on({0: 1, 1: 1}),
            "normals": rows([0, 1, 0], [0, 0, 1]),
        },
        [
            {"rows": ()},
            {"rows": (), "direction": qvec([0, 0, 0])},
            {"rows": (0, 2, 3), "direction": qvec([1, 0, 0])},
            {"balance": ()},
            {"balance": on({0: 1, 1: 2})},
            {"normals": rows([0, 1, 0], [0, 2, 0])},
            {"normals": rows([0, 1, 0], [1, 0, 1])},
            {"normals": rows([0, 1], [0, 1])},
            {"direction": qvec([0, 1])},
            *({"rows": r} for r in ((3, 3), (-1,), (3, 4), (2, 3))),
            # Full rank, by a true inverse, but the second normal is not orthogonal to row 0.
            {"normals": rows([0, 1, 0], [1, 0, 1]), "Z": quasi(5, *INVERSE[:2], (4, 0, 0, 1))},
            *({"Z": quasi(p, *INVERSE)} for p in (1, 0, -5)),
            {"Z": quasi(5, *INVERSE[:2])},
            {"Z": quasi(5, *INVERSE[:2], (0, 0, 1))},
            {"Z": quasi(5, *INVERSE[:2], (0, 0, 0, 2))},
            {"Z": quasi(5, *INVERSE[:2], (1, 0, 0, 1))},
        ],
    ),
    (  # The normals' numerators are 2 and 1, and 3 · 2 is 1 only modulo 5.
        separated_rows,
        {
            "Z": quasi(5, INVERSE[0], (0, 0, 3, 0), INVERSE[2]),
            "rows": (3,),
            "direction": qvec([0, 1, 0]),
            "balance": on({0: 1, 1: 1}),
            "normals": rows([0, "2/3", 0], [0, 0, "1/7"]),
        },
        [
            {"Z": quasi(7, INVERSE[0], (0, 0, 3, 0), INVERSE[2])},
        ],
    ),
    (
        separated_rows,
        {
            "Z": QUASI,
            "rows": (3,),
            "direction": qvec([0, 1, 0]),
            "balance": on({0: 1, 1: 3, 2: 1}),
            "normals": rows([7]),
        },
        [{"balance": on({0: 1, 1: 1})}],
    ),
    (
        lower_bound,
        {"Z": plain_oracle(LINE), "errors": 3, "witnesses": PAIRS, "tree": SPLIT},
        [
            {"errors": 4},
            {"Z": plain_oracle(LINE[:5])},
            {"tree": ()},
            {"tree": SPLIT[:2]},
            {"tree": (*SPLIT, leaf(0))},
            {"tree": ((3, ()), leaf(0), leaf(0, 1, 2))},
            {"tree": ((3, ()), leaf(), leaf(0, 1, 2))},
            {"tree": ((3, ()), leaf(-1), leaf(0, 1, 2))},
            {"tree": ((3, ()), leaf(3), leaf(0, 1, 2))},
            {"tree": ((3, ()), (None, ((2, 1), (2, 0))), leaf(0, 1, 2))},
            {"tree": ((3, ()), leaf(2), leaf(0, 2))},
            {"tree": ((3, ()), leaf(2), leaf(0, 0, 1, 2))},
            {"tree": ((3, ()), (3, ()), leaf(), leaf(2), leaf(0, 1, 2))},
            {"tree": ((5, ()), leaf(2), leaf(0, 1, 2))},
            {"tree": ((6, ()), leaf(2), leaf(0, 1, 2))},
            {"witnesses": (*PAIRS, on({0: 1, 5: 1}))},
            {"witnesses": (*PAIRS[:2], on({2: 1, 4: 1}))},
        ],
    ),
]

CASES = [
    (predicate, good | change, not change)
    for predicate, good, changes in CLAIMS
    for change in [{}, *changes]
]
