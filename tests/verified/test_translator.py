"""The translator refuses what it cannot model, and what it accepts computes what Python does."""

import importlib
import inspect
import random
import re
import runpy
import shutil
from collections import Counter

import pytest

from certron.verified import consb, dot
from certron.verified.gmp import mpq
from proofs.coq.build import Build
from proofs.coq.literals import literal
from proofs.coq.translator.kinds import MPQ, Refusal, sequence
from proofs.coq.translator.modules import translate
from tests.verified.claim_cases import CASES

IMPORTS = "from certron.verified.gmp import mpq\n"
HEAD = "def f(n: int, q: mpq, v: tuple[mpq, ...], s: frozenset[int]) -> mpq:\n    "
LIST = "a: list[mpq] = []\n    "

BODIES = [
    ("return q * 0.5", "`0.5` is outside"),
    ("return q * (n / 2)", "`n / 2` is outside"),
    ("return q ** 2", "outside"),
    ("return n", "has type int, expected mpq"),
    ("return q + True", "has type bool, expected a number"),
    ("return mpq('0.1')", "outside"),
    ("return abs(q)", "outside"),
    ("return f(n, q, v, s)", "outside"),
    ("return sum(x for x in v)", "outside"),
    ("return sum((a for a, _ in zip(v, v)), mpq(0))", "`zip(v, v)` is outside"),
    ("return max(v, key=abs)", "outside"),
    ("return v[::2][0]", "outside"),
    ("return q if n else q", "expected bool"),
    ("return q if q is q else q", "with None"),
    ("return q if s == s else q", "compares sets"),
    ("return mpq(len(s))", "expected a tuple"),
    ("return mpq(sum(i for i in s))", "expected a tuple"),
    ("return (lambda: q)()", "outside"),
    ("return (r := q)", "outside"),
    ("while n > 0:\n        n -= 1\n    return q", "`while n > 0:` is outside"),
    ("assert n > 0\n    return q", "outside"),
    ("print(q)\n    return q", "outside"),
    ("if n > 0:\n        return q", "can end without a return"),
    ("for x in v:\n        q += x\n        break\n    return q", "`break` is outside"),
    ("for x in v:\n        q += x\n    return x", "`x` is not a variable"),
    ("for q in v:\n        n += 1\n    return q", "must be new names"),
    ("for x in v:\n        n = x\n    return q", "changes the type"),
    ("for x in v:\n        q = x\n    else:\n        n = 1\n    return q", "outside"),
    ("len = q\n    return len", "another name"),
    (LIST + "b = a\n    return q", "must not be shared"),
    (LIST + "for x in a:\n        a.append(x)\n    return q", "must not be shared"),
    (LIST + "a.pop()\n    return q", "outside"),
    ("return q q", "invalid syntax"),
]
MODULES = [
    ("import math", "not a new function"),
    ("from fractions import Fraction", "not a new function"),
    ("from certron.verified.boundary import qvec", "not a new function"),
    ("from certron.verified.guards import exact as typed", "not a new function"),
    ("LIMIT = 3", "not a new function"),
    ("class C: ...", "not a new function"),
    (HEAD + "return q\n" + HEAD + "return -q", "not a new function"),
    ("def sum(n: int) -> int:\n    return n", "another name"),
    ("def f(n) -> int:\n    return n", "needs a name and a type"),
    ("def f(n: int = 1) -> int:\n    return n", "plain parameters"),
    ("def f(n: float) -> int:\n    return 1", "not a type"),
    ("@cache\n" + HEAD + "return q", "not a guard or a contract"),
    (
        f"from certron.verified.contracts import ensures\n@ensures(lambda: True)\n{HEAD}return q",
        "not the name of a translated function",
    ),
]


@pytest.mark.parametrize(("text", "reason"), [(HEAD + b, why) for b, why in BODIES] + MODULES)
def test_unsupported_source_is_refused_with_its_line(tmp_path, text, reason):
    (tmp_path / "sample.py").write_text(IMPORTS + text)
    with pytest.raises(Refusal, match=rf"^sample\.py:\d+: .*{re.escape(reason)}"):
        translate(tmp_path)


def test_text_never_becomes_a_literal():
    with pytest.raises(TypeError):
        literal(("0). Axiom a : False. (",), sequence(MPQ))


class Inputs:
    """Small arguments that fit together: weights have one entry more than features."""

    def __init__(self, rng):
        self.rng, self.width = rng, rng.randint(1, 3)
        self.w_star = self.vector(self.width)

    def vector(self, length):
        return tuple(self.value("", MPQ) for _ in range(length))

    def example(self):
        x = self.vector(self.width - 1)
        return x, (dot(self.w_star, consb(x)) > 0) != (self.rng.random() < 0.1)

    def value(self, name, kind):
        rng = self.rng
        if name in ("T", "mistakes"):
            return tuple(self.example() for _ in range(rng.randint(0, 5)))
        if kind == sequence(MPQ):
            no_bias = name == "x" and rng.random() < 0.5  # in a claim, x has its leading 1
            return self.w_star if name == "w_star" else self.vector(self.width - no_bias)
        if name == "voted":
            mistakes = self.value("T", None)
            return mistakes, tuple(rng.randint(0, 3) for _ in range(len(mistakes) + 1))
        parts = (self.value("", part) for part in kind.parts)
        items = (self.value("", kind.parts[0]) for _ in range(rng.randint(0, 3)))
        return {
            "mpq": lambda: mpq(rng.randint(-4, 4), rng.choice([1, 1, 1, 2, 3])),
            "int": lambda: {"n": self.width, "E": rng.randint(0, 12)}.get(name, rng.randint(-2, 3)),
            "bool": lambda: rng.random() < 0.5,
            "optional": lambda: next(parts) if rng.random() < 0.7 else None,
            "product": lambda: tuple(parts),
            "tuple": lambda: tuple(items),
            "frozenset": lambda: frozenset(items),
        }[kind.name]()


def runs(function, signature, wanted):
    """Seeded calls on which Python returns: the translator promises nothing about the others."""
    rng, found = random.Random(signature.name), []
    for _ in range(100 * wanted):
        inputs = Inputs(rng)
        arguments = {name: inputs.value(name, k) for name, k in signature.parameters.items()}
        try:
            found.append((signature, arguments, inspect.unwrap(function)(**arguments)))
        except (ValueError, IndexError, ZeroDivisionError):
            continue
        if len(found) == wanted:
            return found
    raise AssertionError(f"too few inputs suit {signature.name}")


def disagreements(build, cases):
    """The cases on which vm_compute gives another value than Python did."""
    script = ["From Certron Require Import Prelude Generated."]
    for signature, arguments, result in cases:
        codes = " ".join(literal(arguments[name], k) for name, k in signature.parameters.items())
        kind = signature.result
        sides = f"(py_{signature.name} {codes}) {literal(result, kind)}"
        script.append(f"Eval vm_compute in @equal {kind.coq} _ {sides}.")
    verdicts = re.findall(r"= (true|false)", build.run("\n".join(script)))
    return [case for case, verdict in zip(cases, verdicts, strict=True) if verdict == "false"]


@pytest.mark.xdist_group("coq")
def test_every_translated_function_computes_what_python_does(build):
    functions = {}
    for module in build.translation.modules:
        functions |= vars(importlib.import_module(f"certron.verified.{module}"))
    signatures = build.translation.signatures
    cases = [(signatures[f.__name__], arguments, result) for f, arguments, result in CASES]
    for name, signature in signatures.items():
        cases += runs(functions[name], signature, 25 if name.endswith("perceptron") else 7)
    converged = Counter(r is not None for s, _, r in cases if s.name == "averaged_perceptron")
    assert min(converged[True], converged[False]) >= 3
    planted = (signatures["normsq"], {"v": (mpq(2),)}, mpq(5))
    assert disagreements(build, [*cases, planted]) == [planted]


CORNERS = """
def indices(v: tuple[mpq, ...], i: int) -> tuple[mpq, tuple[mpq, ...], tuple[mpq, ...]]:
    return v[i], v[:i], v[i:]

def slices(v: tuple[int, ...], i: int) -> tuple[int, ...]:
    return (*v[2 * i :], i, *v[: 2 * i], *range(i))

def rounding(a: mpq, b: mpq, i: int) -> tuple[int, int, bool, bool]:
    return int(a // b), min(i, int(a.numerator)), a <= i < b, any(k != a for k in range(i))

def loop(v: tuple[int, ...], next_: int, fold_left: int | None) -> int | None:
    for a in v:
        for b in v:
            next_, a = a - b, next_
            if fold_left is not None and next_ > fold_left:
                return a
        next_ += a
    return next_
"""


@pytest.mark.xdist_group("coq")
def test_corners_that_the_package_does_not_reach(build, tmp_path):
    (tmp_path / "sample.py").write_text(IMPORTS + CORNERS)
    sample = Build(shutil.copytree(build.directory, tmp_path / "build"), translate(tmp_path))
    functions = runpy.run_path(str(tmp_path / "sample.py"))
    signatures = sample.translation.signatures
    cases = [case for name, s in signatures.items() for case in runs(functions[name], s, 40)]
    assert disagreements(sample, cases) == []
