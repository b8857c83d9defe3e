"""The constructs that users' learners need: Coq gets Python's values, and raises where it does."""

import runpy
import shutil
from collections import Counter

import pytest

from certron.prover.translator.modules import translate
from proofs.coq.build import Build
from tests.verified.test_hazards import outcomes
from tests.verified.test_translator import IMPORTS, disagreements, runs

pytestmark = pytest.mark.xdist_group("coq")

SAMPLE = """
def sizes(a: mpq, n: int) -> tuple[mpq, int, mpq]:
    return abs(a), abs(n), 1 / abs(a - n)

def powers(a: mpq, n: int) -> tuple[mpq, mpq, int, int, mpq]:
    a **= 3
    return a**0, -(a**2), n**0, (n - 1) ** 5, 1 / a**1

def extremes(a: mpq, b: mpq, n: int) -> tuple[mpq, mpq, int]:
    return min(a, b), 1 / max(a, mpq(0), b), max(n, 1, -n)

def emptiness(u: tuple[int, ...], v: tuple[int, ...], n: int | None) -> tuple[int, bool, int]:
    xs = list(v[1:])
    if not u or (xs and n is not None and n > 0):
        return v[0], not xs, 0
    return u[0] if u[1:] else 7, not (u and v), sum(1 for k in u if v[k:])

def items(v: tuple[int, ...], i: int, j: int) -> tuple[int, ...]:
    xs = [a * k for a in v for k in range(i, j + 2) if k != 1]
    xs[i] = v[j]
    xs[-1] = xs[0] + 1
    return tuple(xs)

def skipping(v: tuple[int, ...], n: int) -> int:
    for a in v:
        if a < 0:
            continue
        elif a == 1:
            pass
        else:
            n += 1
        n = 2 * n + v[a]
    return n

def breaking(v: tuple[int, ...], n: int) -> tuple[int, int]:
    total = 0
    for a in v:
        for b in v:
            if a < b:
                break
            total += b
        if total == 1:
            continue
        for k in range(a):
            n -= k
            if n == 0:
                return total, 99
        if total > 2:
            break
        n += 1
    return total, v[n]

def searching(v: tuple[int, ...], limit: int | None) -> int | None:
    for a in v:
        if a == 3:
            return None
    best: int | None = None
    for a in v:
        if limit is not None and a > limit:
            break
        if best is None or a > best:
            best = 5 % a
    return limit if best is None else best
"""


@pytest.fixture(scope="module")
def sample(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    (folder / "sample.py").write_text(IMPORTS + SAMPLE)
    translation = translate(folder)
    built = Build(shutil.copytree(build.directory, folder / "build"), translation)
    return built, runpy.run_path(str(folder / "sample.py"))


def test_the_values_are_pythons(sample):
    built, functions = sample
    signatures = built.translation.signatures
    cases = [case for name, s in signatures.items() for case in runs(functions[name], s, 50)]
    assert disagreements(built, cases) == []


def test_it_raises_just_where_python_does(sample):
    found = outcomes(*sample)
    assert [call for *call, in_python, in_coq in found if in_python != in_coq] == []
    kinds = Counter((name, in_python) for name, _, in_python, _ in found)
    assert len(kinds) == 2 * len(sample[0].translation.signatures)
