"""Coq's account of when a function raises is Python's, and a function that can raise is refused."""

import random
import re
import runpy
import shutil
from collections import Counter

import pytest

from certron.prover.coq import BuildFailure
from certron.prover.translator.modules import translate
from certron.verified.gmp import mpq
from proofs.coq.build import Build
from proofs.coq.literals import literal

pytestmark = pytest.mark.xdist_group("coq")

SAMPLE = """
from collections import Counter
from icontract import ensure, require
from certron.verified.gmp import mpq
from certron.verified.guards import exact

def index(v: tuple[int, ...], i: int) -> int:
    return v[i] if i != 1 else v[1:][v[0]]

def divisions(a: mpq, b: mpq, i: int, j: int) -> tuple[mpq, int]:
    a /= b + 1
    return mpq(1, i), int(a // j) % (i - 1)

def extremes(u: tuple[mpq, ...], v: tuple[mpq, ...]) -> mpq:
    return min(u) + max(b for b in v if b > 0)

def zipped(u: tuple[int, ...], v: tuple[int, ...]) -> int:
    return sum(a % b for a, b in zip(u, v, strict=True) if a > 0 if u[a - 1] != 0)

def short_circuits(v: tuple[int, ...], i: int | None) -> bool:
    return (i is None or v[i] > 0) and (len(v) < 2 or 1 % v[1] == 0) and v[-1] > 0

def loops(v: tuple[int, ...], i: int) -> int:
    seen: Counter[int] = Counter()
    found: list[int] = []
    for a in v[v[0] :]:
        for k in range(a):
            if k == i:
                return 0
            seen[v[k]] += 1 % (a - 2)
            found.append(v[k + 1])
        i -= a
    return v[i] + len(found)

def in_place(v: tuple[int, ...], i: int) -> int:
    copied = list(v)
    copied[i] += copied[0]
    return index(tuple(copied), i)

@require(lambda i: i != 0)
@ensure(lambda v, result: v[0] == v[0] or result > 0)
def contracted(v: tuple[int, ...], i: int) -> int:
    return len(v) % i

@exact
def guarded(n: int, x: tuple[mpq, ...], w: tuple[mpq, ...]) -> int:
    return n

@exact
def tables(T: tuple[tuple[tuple[mpq, ...], bool], ...], w: tuple[mpq, ...]) -> int:
    return len(T)

@exact
def no_weights(voted: tuple[tuple[tuple[tuple[mpq, ...], bool], ...], tuple[int, ...]]) -> int:
    return len(voted[0])

def caller(n: int, w: tuple[mpq, ...]) -> int:
    return guarded(n, w[1:], w)
"""


def value(rng, kind):
    match kind.name:
        case "tuple":
            return tuple(value(rng, kind.parts[0]) for _ in range(rng.choice([0, 1, 2, 2, 3, 3])))
        case "product":
            return tuple(value(rng, part) for part in kind.parts)
        case "optional":
            return value(rng, kind.parts[0]) if rng.random() < 0.7 else None
    return {"int": int, "mpq": mpq, "bool": bool}[kind.name](rng.randint(-2, 3))


def returns(function, arguments):
    try:
        function(*arguments)
    except (ValueError, IndexError, ZeroDivisionError, AssertionError):
        return False
    return True


def outcomes(sample, functions):
    """Seeded calls: the name, the arguments, and whether it returns by Python and by Coq."""
    rng, calls, script = random.Random(0), [], []
    for name, signature in sample.translation.signatures.items():
        for _ in range(60):
            kinds = signature.parameters.values()
            arguments = [value(rng, kind) for kind in kinds]
            calls.append((name, arguments, returns(functions[name], arguments)))
            codes = " ".join(map(literal, arguments, kinds))
            script.append(f"Eval vm_compute in admits_{name} {codes} && returns_{name} {codes}.")
    printed = sample.run("\n".join(["From Certron Require Import Prelude Hazards.", *script]))
    verdicts = re.findall(r"= (true|false)", printed)
    return [(*call, word == "true") for call, word in zip(calls, verdicts, strict=True)]


def test_the_generated_tests_are_true_exactly_where_python_returns(build, tmp_path):
    (tmp_path / "sample.py").write_text(SAMPLE)
    translation, functions = translate(tmp_path), runpy.run_path(str(tmp_path / "sample.py"))
    sample = Build(shutil.copytree(build.directory, tmp_path / "build"), translation)
    found = outcomes(sample, functions)
    assert [call for *call, in_python, in_coq in found if in_python != in_coq] == []
    assert len(Counter(call[::2] for call in found)) == 2 * len(translation.signatures)


def test_a_helper_is_covered_by_its_callers_and_all_else_has_a_goal(tmp_path):
    (tmp_path / "sample.py").write_text(SAMPLE)
    translation = translate(tmp_path)
    without = {
        name for name in translation.signatures if f"{name}_returns" not in translation.must_return
    }
    assert without == {"index", "guarded", "tables", "no_weights"}  # the last three cannot raise
    assert "returns_index" in translation.returnings["in_place"].returns


LOOP = "    for _ in range(E):\n        updated ="
# name: (module, old, new, the goal that is false)
RAISING = {
    "a division in a helper": (
        "line_search",
        "    above = tuple(",
        "    unused = 1 / t\n    above = tuple(",
        "line_search_returns",
    ),
    "an empty minimum": (
        "line_search",
        "    points = crossings(rows, w, d)\n    if len",
        "    points = crossings(rows, w, d)\n    least = min(points)\n    if len",
        "line_search_returns",
    ),
    "a short vector": (
        "variants",
        "    survived = 0\n",
        "    survived = 0\n    unused = dot(w, w[1:])\n",
        "voted_perceptron_returns",
    ),
    "a list item past the end": (
        "variants",
        "    survived = 0\n",
        "    survived = 0\n    unused = list(w)\n    unused[len(w)] += 1\n",
        "voted_perceptron_returns",
    ),
    "a condition that raises": (
        "layers",
        "@ensure(certifier_decides)",
        "@require(lambda T: len(T[0][0]) >= 0)\n@ensure(certifier_decides)",
        "certifier_returns",
    ),
    "an ill-formed question": (
        "claims/model_errors",
        "    initial, updates, sequence, votes = lineage\n",
        "    initial, updates, sequence, votes = lineage\n    unused = Z.whole(sequence)\n",
        "voted_errors_returns",
    ),
}


@pytest.mark.slow
def test_a_perceptron_that_always_raises_breaks_the_build(edited):
    broken = edited("layers", LOOP, "    last = T[len(T)]\n" + LOOP)
    broken.compile("Paper")  # the theorems about its value still hold
    with pytest.raises(BuildFailure, match=r"Returns\.v at perceptron_never_raises"):
        broken.prove()


@pytest.mark.slow
@pytest.mark.parametrize("fault", RAISING)
def test_so_does_any_other_way_to_raise(build, edited, fault):
    *edit, goal = RAISING[fault]
    theory = "ClaimReturns" if "errors" in goal else "Returns"
    script = f"From Certron Require Import {theory}.\nLemma safe : goal_{goal}. returns. Qed."
    build.run(script)
    with pytest.raises(BuildFailure, match=r"Script\.v at safe"):
        edited(*edit).run(script)
