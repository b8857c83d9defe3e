import pytest

from certron.verified.claims import separates
from certron.verified.errors import InputError
from tests.verified.claim_cases import APART, CASES


@pytest.mark.parametrize(
    ("predicate", "arguments", "expected"), CASES, ids=[case[0].__name__ for case in CASES]
)
def test_a_predicate_accepts_true_evidence_and_rejects_each_flaw(predicate, arguments, expected):
    assert predicate(**arguments) is expected


def test_a_float_is_no_evidence():
    with pytest.raises(InputError, match="float"):
        separates(APART, (-3.0, 2.0))
