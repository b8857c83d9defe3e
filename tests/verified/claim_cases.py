"""For each claim predicate: arguments that it accepts, and changes to them that it rejects."""

from certron.verified import qvec
from certron.verified.bound_claim import lower_bound
from certron.verified.claims import coefficient_fates, inseparable, margin_bounds, separates
from certron.verified.error_claims import ensemble_errors, linear_errors, voted_errors
from certron.verified.gmp import mpq
from certron.verified.separated_claim import separated_rows


def rows(*vectors):
    return tuple(map(qvec, vectors))


def on(multipliers):
    return tuple((i, mpq(weight)) for i, weight in multipliers.items())


def leaf(*witnesses):
    return None, tuple((k, 1) for k in witnesses)


APART = rows([1, 2], [-1, -1])
CLASH = rows([1, 1], [-1, -1], [1, 3])
QUASI = rows([1, 0, 0], [-1, 0, 0], [2, 0, 0], [1, 1, 0])
LABELLED = tuple(zip(APART, (True, False), strict=True))
RAY = (True, 0, ())
FINITE = ((False, -1, on({1: 1})), (False, -1, on({0: 1})))
# Rows 0, 1 and 2 clash with 3, with 3 and with 4; row 5 is a copy of row 3.
LINE = rows([1], [2], [3], [-1], [-2], [-1])
PAIRS = (on({0: 1, 3: 1}), on({1: 1, 3: 2}), on({2: 2, 4: 3}))
SPLIT = ((3, ()), leaf(2), leaf(0, 1, 2))

CLAIMS = [
    (
        separates,
        {"Z": APART, "w": qvec([-3, 2])},
        [{"w": qvec([-2, 1])}, {"w": qvec([-3, 2, 0])}, {"Z": CLASH}],
    ),
    (
        inseparable,
        {"n": 2, "Z": CLASH, "witness": on({0: 1, 1: 1})},
        [
            *({"witness": on(m)} for m in ({}, {0: 1}, {0: 0}, {0: -1, 1: -1}, {0: 1, -2: 1})),
            {"witness": on({0: 1, 3: 1})},
            {"n": 1},
        ],
    ),
    (
        margin_bounds,
        {
            "Z": APART,
            "intercept": True,
            "w": qvec([-3, 2]),
            "lower_squared": mpq(1, 4),
            "upper_squared": mpq(1, 4),
            "hull": on({0: "1/2", 1: "1/2"}),
        },
        [
            {"lower_squared": mpq(26, 100)},
            {"upper_squared": mpq(24, 100)},
            {"w": qvec([3, -2])},
            {"intercept": False},
            {"hull": on({0: "1/4", 1: "1/4"})},
            {"hull": on({0: "2/5", 1: "3/5"})},
            {"hull": on({0: "1/2", -1: "1/2"})},
        ],
    ),
    (
        coefficient_fates,
        {
            "n": 2,
            "Z": rows([1, 0], [-1, 0], [0, 1]),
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
        [{"rows": (1, 0)}, {"rows": (0,)}, {"rows": (0, 1, 2)}, {"w": qvec([-1])}],
    ),
    (
        ensemble_errors,
        {
            "n": 2,
            "labelled": LABELLED,
            "rows": (1,),
            "voters": ((qvec([0, 0]), mpq(1)), (qvec([-3, 2]), mpq(1))),
        },
        [{"rows": ()}, {"voters": ()}, {"n": 3}, {"voters": ((qvec([0]), mpq(1)),)}],
    ),
    (
        voted_errors,
        {
            "labelled": LABELLED,
            "initial": qvec([0, 0]),
            "votes": 1,
            "updates": rows([-3, 2]),
            "steps": ((0, 1),),
            "rows": (1,),
        },
        [
            *({"steps": (step,)} for step in ((0, 2), (-1, 1), (1, 1))),
            {"updates": rows([-3])},
            {"initial": qvec([0])},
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
        {"n": 1, "Z": LINE, "errors": 3, "witnesses": PAIRS, "tree": SPLIT},
        [
            {"errors": 4},
            {"Z": LINE[:5]},
            {"tree": ()},
            {"tree": SPLIT[:2]},
            {"tree": (*SPLIT, leaf(0))},
            {"tree": ((3, ()), leaf(0), leaf(0, 1, 2))},
            {"tree": ((3, ()), leaf(), leaf(0, 1, 2))},
            {"tree": ((3, ()), leaf(-1), leaf(0, 1, 2))},
            {"tree": ((3, ()), leaf(2), leaf(0, 2))},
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
