from unittest.mock import Mock

import pytest

from certron.verified import qvec
from certron.verified.claims.separability import separates, squares_reach
from certron.verified.errors import InputError
from certron.verified.gmp import mpq
from tests.verified.claim_cases import APART, CASES


@pytest.mark.parametrize(
    ("predicate", "arguments", "expected"), CASES, ids=[case[0].__name__ for case in CASES]
)
def test_a_predicate_accepts_true_evidence_and_rejects_each_flaw(predicate, arguments, expected):
    assert predicate(**arguments) is expected


def well_formed_questions(Z):
    """The conditions under which OracleSpec.v promises an answer."""

    def tallies(ties, lineage):
        initial, updates, sequence, votes = lineage
        return (
            (len(ties), len(votes)) == (Z.length, len(sequence) + 1)
            and {len(v) for v in (initial, *updates)} == {Z.width}
            and set(sequence) <= set(range(len(updates)))
        )

    return {
        "whole": lambda rows: set(rows) <= set(range(Z.length)),
        "signs": lambda w, level: len(w) == Z.width,
        "tallies": tallies,
        "products": lambda us, vs: len(set(map(len, us + vs))) <= 1,
    }


def test_no_flaw_in_the_evidence_reaches_the_oracle():
    """Coq shows that the answer would not matter. A fast oracle may also raise on the question."""
    asked = set()
    for predicate, arguments, _ in CASES:
        Z = arguments["Z"]
        conditions = well_formed_questions(Z)
        spies = {name: Mock(wraps=getattr(Z, name)) for name in conditions}
        predicate(**arguments | {"Z": Z._replace(**spies)})
        for name, spy in spies.items():
            asked |= {(name, conditions[name](*call.args)) for call in spy.call_args_list}
    assert asked == {(name, True) for name in conditions}


@pytest.mark.parametrize(("level", "expected"), [(1, True), (2, True), (-2, False), (0, False)])
def test_rows_above_a_level_are_spared_only_if_it_reaches_the_square(level, expected):
    square = mpq(1 if expected else 4)  # both rows score 1
    assert squares_reach(APART, qvec([-3, 2]), square, mpq(level)) is expected


def test_a_float_is_no_evidence():
    with pytest.raises(InputError, match="float"):
        separates(APART, (-3.0, 2.0))
