"""Invariants, assertions and lemmas leave a value alone, and `returns_f` demands them."""

import random
import re

import pytest

from certron.prover.translator.kinds import Refusal
from tests.prover.comparing import HEADER, LIBRARY, differences, gallina, outcomes, translated

IMPORTS = """from icontract import ensure, require
from certron.verified import Vector, invariant, mpq
"""
SAMPLE = """
@require(lambda a: a >= 0)
@ensure(lambda a, b: a * b * b >= 0)
def lemma(a: int, b: int) -> None:
    '''Nothing is computed.'''

def stepping(v: tuple[int, ...], n: int) -> int:
    assert n != 0, "a step"
    for a in v:
        lemma(a + 1, n)
        if a > 1:
            assert v[a] != n
    return n

def nested(v: tuple[int, ...], n: int) -> int:
    for i, a in enumerate(v):
        invariant(i == 0 or v[i - 1] == v[:i][-1], "in_order")
        invariant(i == len(v) or n < 4, name="small")
        for k in range(n, a):
            invariant(k >= a or k < 1 or n != 2)
            if k == 1:
                break
            n += 1
        if n == 3:
            break
    return n

def at_the_end(v: tuple[int, ...]) -> int:
    for i, _ in enumerate(v):
        invariant(i < len(v))
    return 0
"""
MARKERS = """
Definition at_line {A} (_ : Z) (a : A) := a.
Definition asserted {A} (_ : bool) (a : A) := a.
Definition called {A B} (_ : B) (a : A) := a.
Definition keeping {A S} (_ : Z -> S -> list (Z * bool)) (a : A) := a.
"""


def test_they_leave_the_value_alone(tmp_path):
    without = re.sub(r"(?m)^( +)(invariant|assert|lemma)\b.*", r"\1pass", SAMPLE)
    plain = translated(tmp_path, IMPORTS + without)
    assert translated(tmp_path, IMPORTS + SAMPLE).definitions == plain.definitions
    assert "nested_returns" not in plain.must_return
    assert "nested_returns" in translated(tmp_path, IMPORTS + SAMPLE).must_return


@pytest.mark.slow
def test_one_that_fails_counts_as_raising_and_so_does_an_invariant_at_the_end(theories, tmp_path):
    found = outcomes(theories, [translated(tmp_path, IMPORTS + SAMPLE)], random.Random(0), 80)
    assert differences(found) == [each for each in found if each.function == "mine.at_the_end"]
    assert len({(each.function, each.safe) for each in found}) == 7


@pytest.mark.slow
def test_the_marked_copies_are_the_plain_ones_to_coq(theories, tmp_path):
    sample = translated(tmp_path, IMPORTS + SAMPLE)
    specs = [f"From Certron Require Import {title}Spec." for title in LIBRARY.records]
    script = [HEADER, *specs, MARKERS, gallina(sample)]
    for name, function in (LIBRARY.functions | sample.functions).items():
        script += [function.steps, f"Check eq_refl : steps_{name} = py_{name}."]
        script += [f"Check eq_refl : hazards_{name} = returns_{name}."]
    assert theories.run("\n".join(script)).count("eq_refl") >= 2 * len(LIBRARY.functions)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("for a in v:\n        invariant(a > 0)", "uses the item a"),
        ("for a in v:\n        n += 1\n        invariant(n > 0)", "out of place"),
        ("invariant(n > 0)", "elsewhere, write assert"),
        ("for a in v:\n        invariant(n > 0, print(n))", "out of place"),
        ("assert n > 0, print(n)", "give plain text"),
        ("m = lemma(n, n)", "gives no value"),
    ],
)
def test_one_out_of_place_is_refused(tmp_path, body, reason):
    with pytest.raises(Refusal, match=reason):
        translated(
            tmp_path, f"{IMPORTS}{SAMPLE}def f(v: Vector, n: int) -> int:\n    {body}\n    return n"
        )
