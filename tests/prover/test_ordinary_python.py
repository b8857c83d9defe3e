"""Python as people write it: each function has Python's values in Coq, and raises where it does."""

import random
import re
import runpy

import pytest
from gmpy2 import mpq

from certron.prover.coq import THEORIES
from tests.prover.comparing import differences, outcomes, translated

SAMPLE = """
from gmpy2 import mpq
from icontract import ensure
from certron.verified import Vector, dot, scale

Ints = tuple[int, ...]
TENTH = mpq(1, 10)

def sums(u: Vector, v: Ints) -> tuple[mpq, mpq, int, int, mpq]:
    pairs = sum(a * b for a, b in zip(u, v))
    return pairs, sum(u, mpq(0)) / 2, sum(a > 0 for a in u), sum(v, start=2), sum(u) / len(u)

def shifted(q: mpq, by: mpq = TENTH, times: int = 2) -> mpq:
    return q + times * by

def defaults(q: mpq, v: Vector) -> tuple[mpq, mpq, mpq, mpq]:
    return shifted(q), shifted(times=-1, q=q), shifted(1, max(0, q)), dot(scale(2, v), (1, q))

def named(v: Ints, n: int) -> Ints:
    if v and (first := v[0]) > 0:
        n += first
    return (*[y * y for a in v if (y := a // n) != 0], m if (m := n - 1) > 0 else -m)

def unannotated(v: Vector) -> tuple[mpq, Vector, mpq | None]:
    total, best = 0, None
    seen = []
    for a in v:
        total += a
        if all(a > b for b in seen):
            seen.append(1 / a)
        if best is None or a < best:
            best = a
    return total, tuple(seen + [TENTH] * 2), best

def ties(v: Ints, n: int) -> tuple[int, int, int, int]:
    return min(v, key=abs), max(v, key=lambda a: a % 2), max(v), v.index(n)

def powers(q: mpq, n: int, k: int) -> tuple[int, mpq, int]:
    return 2 ** abs(k), q**k, n // k

def joined(u: Ints, v: Ints, label: bool) -> Ints:
    return u + (label + 1, u[0]) + tuple(u for u in v)

@ensure(lambda best, result: best is None or result <= best)
@ensure(lambda v, result: all(result <= best for best in v))
def lower(best: int | None, v: Ints) -> int:
    return v[0] if best is None else min(best, v[0]) + (best == 3)
"""


@pytest.mark.slow
def test_the_values_are_pythons_and_it_raises_just_where_python_does(theories, tmp_path):
    sample = translated(tmp_path, SAMPLE)
    found = outcomes(theories, [sample], random.Random(0), 80)
    assert differences(found) == []
    both_ways = {(each.function, each.safe) for each in found}
    assert len(both_ways) == 2 * len(sample.functions) - 1  # `shifted` cannot raise


def test_a_result_that_may_be_an_int_is_known_for_one(tmp_path):
    signatures = translated(tmp_path, SAMPLE).signatures
    assert str(signatures["sums"].result) == "product[int | mpq, mpq, int, int, mpq]"


GUARDED = """
from certron.verified import TrainingSet, Vector, mpq, perceptron
from certron.verified.guards import exact

def learn(T: TrainingSet, w: Vector, R2: mpq, gamma2: mpq) -> Vector | None:
    return perceptron(max(R2 // gamma2, 0) + 1, T, w)

@exact
def has_zero(s: frozenset[int]) -> bool:
    return 0 in s
"""


def test_what_is_accepted_passes_the_guards(tmp_path):
    defined = runpy.run_path(str(translated(tmp_path, GUARDED).source))
    assert defined["learn"]((((mpq(1),), True),), (mpq(0), mpq(0)), mpq(2), mpq(1)) == (1, 1)
    assert defined["has_zero"](frozenset([0]))


def test_no_theory_gives_another_meaning_to_a_name_that_translations_use():
    """A user's translation is read with many theories in scope."""
    defining = re.compile(r"^\s*(?:Definition|Fixpoint|Notation|Class|Inductive) (\w+)", re.M)
    names = {f.stem: set(defining.findall(f.read_text("utf-8"))) for f in THEORIES.rglob("*.v")}
    standard = {
        "map",
        "filter",
        "flat_map",
        "forallb",
        "existsb",
        "combine",
        "repeat",
        "fold_left",
        "skipn",
    }
    used = names.pop("Prelude") | names.pop("Basics") | standard
    assert {"least_by", "len"} <= used
    assert {file: both for file, own in names.items() if (both := own & used)} == {}
