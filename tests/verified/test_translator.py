"""The translator refuses what it cannot model, and what it accepts computes what Python does."""

import importlib
import inspect
import random
import re
import runpy
import shutil
from collections import Counter
from functools import cache
from types import SimpleNamespace

import pytest

from certron.prover.translator.kinds import INT, MPQ, RecordKind, Refusal, product, sequence
from certron.prover.translator.modules import translate
from certron.verified import consb, dot
from certron.verified.claims.span_oracle import SpanOracle
from certron.verified.gmp import mpq
from proofs.coq.build import Build
from proofs.coq.literals import literal
from tests.verified.claim_cases import CASES
from tests.verified.plain_oracle import plain_oracle

IMPORTS = "from certron.verified.gmp import mpq\n"
HEAD = "def f(n: int, q: mpq, v: tuple[mpq, ...], s: frozenset[int]) -> mpq:\n    "
LIST = "a: list[mpq] = []\n    "
TYPING = """from collections import Counter
from collections.abc import Callable
from typing import NamedTuple
"""
COUNTER = "c: Counter[int] = Counter()\n    "
CLASS = "class R(NamedTuple):\n    size: int\n    "
RECORD = CLASS + "ask: Callable[[int], int]\ndef g(r: R) -> int:\n    "

BODIES = [
    ("return q * 0.5", "`0.5` is outside"),
    ("return q * (n / 2)", "`n / 2` is outside"),
    ("return n > 0", "has type bool, expected mpq"),
    ("return mpq('0.1')", "outside"),
    ("return abs(v)", "expected a number"),
    ("return f(n, q, v, s)", "outside"),
    ("return v[::2][0]", "outside"),
    ("return q if n else q", "expected bool"),
    ("return q if q is q else q", "with None"),
    ("return q if s == s else q", "compares sets"),
    ("return mpq(len(s))", "expected a tuple"),
    ("return mpq(sum(i for i in s))", "expected a tuple"),
    ("return (lambda: q)()", "outside"),
    ("while n > 0:\n        n -= 1\n    return q", "`while n > 0:` is outside"),
    ("print(q)\n    return q", "outside"),
    ("if n > 0:\n        return q", "can end without a return"),
    (
        "for x in v:\n        q += x\n        break\n        n = 1\n    return q",
        "`n = 1` cannot be reached",
    ),
    ("for x in v:\n        q += x\n    return x", "`x` is not a variable"),
    ("for q in v:\n        n += 1\n    return q", "must be new names"),
    ("for x in v:\n        n = x > 0\n    return q", "changes the type"),
    ("for x in v:\n        q = x\n    else:\n        n = 1\n    return q", "outside"),
    ("len = q\n    return len", "another name"),
    (LIST + "b = a\n    return q", "must not be shared"),
    (LIST + "for x in a:\n        a.append(x)\n    return q", "changes the list that it goes over"),
    (LIST + "a.pop()\n    return q", "outside"),
    ("return q % q", "outside"),
    ("return q % n", "outside"),
    ("c = None\n    for x in v:\n        " + COUNTER + "return q", "changes the type"),
    (COUNTER + "d = c\n    return q", "must not be shared"),
    (COUNTER + "return mpq(len(c))", "must not be shared"),
    (COUNTER + "return q if n in c else q", "must not be shared"),
    (COUNTER + "return mpq(c.total())", "must not be shared"),
    (COUNTER + "c += c\n    return q", "must not be shared"),
    (COUNTER + "c[n] = 1\n    return q", "needs a local list"),
    (COUNTER + "c[n] *= 2\n    return q", "needs a local list"),
    (COUNTER + "c[n] += q\n    return q", "has type mpq, expected int"),
    (COUNTER + "c[q] += 1\n    return q", "has type mpq, expected int"),
    (COUNTER + "return mpq(c[1:])", "outside"),
    (COUNTER + "del c[n]\n    return q", "outside"),
    ("c: Counter[mpq] = Counter(v)\n    return q", "not a type"),
    ("c: Counter[frozenset[int]] = Counter()\n    return q", "outside"),
    ("v[0] += 1\n    return q", "needs a local list"),
    ("return q q", "invalid syntax"),
]
MODULES = [
    ("import math", "not a function"),
    ("from fractions import Fraction", "not translated"),
    ("from certron.verified.boundary.inputs import qvec", "not translated"),
    ("from certron.verified.guards import exact as typed", "not a function"),
    ("class C: ...", "not a function"),
    ("class R(NamedTuple, int):\n    size: int", "not a function"),
    ("@final\n" + CLASS, "not a function"),
    ("class mpq(NamedTuple):\n    size: int", "another name"),
    ("class int(NamedTuple):\n    size: int", "another name"),
    (CLASS + "more: int = 1", "not a new field"),
    (CLASS + "size: int", "not a new field"),
    (CLASS + "def twice(self) -> int:\n        return 2", "not a new field"),
    (CLASS + "more: list[int]", "not int, or a Callable"),
    (CLASS + "ask: Callable[..., int]", "not int, or a Callable"),
    (CLASS + "ask: Callable[[float], int]", "not a type"),
    (RECORD + "ask = r.ask\n    return ask(1)", "can only be called"),
    (RECORD + "return r.size()", "outside"),
    (RECORD + "return r.ask()", "outside"),
    (RECORD + "return r.ask(n=1)", "outside"),
    (RECORD + "return r.ask(True)", "has type bool, expected int"),
    (RECORD + "return r.other", "outside"),
    (RECORD + "return r[0]", "outside"),
    (RECORD + "return r.count(1)", "outside"),
    (RECORD + "return R(1, 2).size", "outside"),
    (RECORD + "size, ask = r\n    return size", "shaped like R"),
    (RECORD + "return 1 if r == r else 0", "compares sets or records"),
    ("def f(ask: Callable[[int], int]) -> int:\n    return ask(1)", "not a type"),
    ("def f(c: Counter[int]) -> int:\n    return c[0]", "not a type"),
    (HEAD + "return q\n" + HEAD + "return -q", "another name"),
    ("def sum(n: int) -> int:\n    return n", "another name"),
    ("def f(n) -> int:\n    return n", "needs a name and a type"),
    ("def f(n: float) -> int:\n    return 1", "not a type"),
    ("@cache\n" + HEAD + "return q", "is not a guard, or"),
    ("from certron.verified.boundary.contracts import explained", "not translated"),
    ("@require(lambda n: n > 0)\n" + HEAD + "return q", "is not a guard, or"),
]
CONTRACTS = """import icontract
from icontract import ensure, require
from certron.verified.guards import exact, remembered
"""
DECORATORS = [
    ("@require(lambda m: m > 0)", "needs m, which the contract does not supply"),
    ("@require(lambda result: result > 0)", "needs result"),
    ("@require(lambda n: q > 0)", "`q` is not a variable"),
    ("@require(lambda n: n)", "expected bool"),
    ("@require(lambda n=1: n > 0)", "a lambda with plain names"),
    ("@require(print)", "not a translated function"),
    ("@ensure(lambda result: result == f(0, result, (), ()))", "outside"),
    ("@ensure(lambda OLD: True)", "needs OLD"),
    ("@ensure(lambda n: n > 0, enabled=False)", "at most"),
    ("@ensure(lambda n: n > 0, error=ValueError)", "at most"),
    ("@ensure(lambda n: n > 0, 'name', None, False)", "at most"),
    ("@icontract.snapshot(lambda n: n)", "is not a guard, or"),
    ("@require(lambda n: n > 0)\n@exact", "must come first"),
    ("@require(lambda n: n > 0)\n@remembered", "must come before"),
]
MODULES += [(f"{CONTRACTS}{line}\n{HEAD}return q", why) for line, why in DECORATORS]


@pytest.mark.parametrize(("text", "reason"), [(HEAD + b, why) for b, why in BODIES] + MODULES)
def test_unsupported_source_is_refused_with_its_line(tmp_path, text, reason):
    (tmp_path / "sample.py").write_text(IMPORTS + TYPING + text)
    with pytest.raises(Refusal, match=rf"^sample\.py:\d+: .*{re.escape(reason)}"):
        translate(tmp_path)


@pytest.mark.parametrize("name", ["Counter", "Callable", "NamedTuple"])
def test_a_name_from_the_library_must_be_imported(tmp_path, name):
    others = "".join(line for line in TYPING.splitlines(keepends=True) if name not in line)
    (tmp_path / "sample.py").write_text(others + RECORD + COUNTER + "return c[r.size]")
    with pytest.raises(Refusal, match=rf"^sample\.py:\d+: `.*{name}"):
        translate(tmp_path)


PLAIN_ICONTRACT = """
def is_double(n: int, result: int) -> bool:
    return result == 2 * n

@icontract.require(lambda n: n >= 0, "n is a count")
@icontract.ensure(lambda n, result: result >= n)
@ensure(lambda result: result >= 0, description="never_negative")
@ensure(is_double)
def double(n: int) -> int:
    return n + n
"""


@pytest.mark.xdist_group("coq")
def test_plain_icontract_code_can_be_proved(build, tmp_path):
    (tmp_path / "sample.py").write_text(CONTRACTS + PLAIN_ICONTRACT)
    translation = translate(tmp_path)
    sample = Build(shutil.copytree(build.directory, tmp_path / "build"), translation)
    assert sample.translation.lemmas == {"double_ensures", "never_negative", "is_double"}
    sample.run("""From Certron Require Import Builtins Generated.
        Goal goal_double_ensures /\\ goal_never_negative /\\ goal_is_double.
        repeat split; intros n ?; facts; (apply Z.leb_le || apply equal_iff); unfold py_double; lia.
        Qed.""")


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

    def record(self, kind):
        """The plain oracle of a few rows, or any other record with arbitrary answers."""
        if kind.title == "Oracle":
            rows = [self.vector(self.width) for _ in range(self.rng.randint(0, 3))]
            hint = self.value("", product(INT, sequence(sequence(INT))))
            return plain_oracle(rows, width=self.width, hint=hint)
        record = SpanOracle if kind.title == "SpanOracle" else SimpleNamespace
        return record(**{name: self.value(name, field) for name, field in kind.fields})

    def value(self, name, kind):
        rng = self.rng
        if name in ("T", "mistakes"):
            return tuple(self.example() for _ in range(rng.randint(0, 5)))
        if name in ("shift", "dropped", "bits"):  # a negative power of 2 is a float
            return rng.randint(0, 4)
        if name == "shifts":
            return self.value("shift", INT), self.value("shift", INT)
        if name == "state":
            return tuple(rng.randint(-9, 9) for _ in range(self.width))
        if name in ("A", "B", "C") and kind == sequence(sequence(INT)):
            return tuple(self.value("state", None) for _ in range(self.width))
        if kind == sequence(MPQ):
            no_bias = name == "x" and rng.random() < 0.5  # in a claim, x has its leading 1
            return self.w_star if name == "w_star" else self.vector(self.width - no_bias)
        if isinstance(kind, RecordKind):
            return self.record(kind)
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
            "Callable": lambda: cache(lambda *_: self.value("", kind.parts[-1])),
        }[kind.name]()


class Recorded(dict):
    """A function that keeps its answers. Coq is given the table of them."""

    def __init__(self, function):
        self.function = function

    def __call__(self, *question):
        return self.setdefault(question, self.function(*question))


def run(function, signature, arguments):
    """A case: the arguments, with all that was asked of their records, and Python's result."""
    for name, kind in signature.parameters.items():
        if isinstance(kind, RecordKind):
            fields = {field: getattr(arguments[name], field) for field, _ in kind.fields}
            fields |= {field: Recorded(value) for field, value in fields.items() if callable(value)}
            arguments = arguments | {name: type(arguments[name])(**fields)}
    return signature, arguments, inspect.unwrap(function)(**arguments)


def term(value, kind):
    if isinstance(kind, RecordKind):
        fields = " ".join(term(getattr(value, name), field) for name, field in kind.fields)
        return f"(Build_{kind.coq} {fields})"
    if kind.name != "Callable":
        return literal(value, kind)
    *parameters, result = kind.parts
    code = "default"
    for question, answer in value.items():
        pairs = enumerate(zip(question, parameters, strict=True))
        asked = "".join(f"@equal {k.coq} _ a{i} {literal(a, k)} && " for i, (a, k) in pairs)
        code = f"if {asked}true then {literal(answer, result)} else {code}"
    return f"(fun {' '.join(f'a{i}' for i in range(len(parameters))) or '_'} => {code})"


def runs(function, signature, wanted):
    """Seeded calls on which Python returns: the translator promises nothing about the others."""
    rng, found = random.Random(signature.name), []
    for _ in range(100 * wanted):
        inputs = Inputs(rng)
        arguments = {name: inputs.value(name, k) for name, k in signature.parameters.items()}
        try:
            found.append(run(function, signature, arguments))
        except (ValueError, IndexError, ZeroDivisionError, AssertionError):  # a contract's too
            continue
        if len(found) == wanted:
            return found
    raise AssertionError(f"too few inputs suit {signature.name}")


def disagreements(build, cases):
    """The cases on which vm_compute gives another value than Python did."""
    script = ["From Certron Require Import Prelude Generated."]
    for signature, arguments, result in cases:
        codes = " ".join(term(arguments[name], k) for name, k in signature.parameters.items())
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
    cases = [run(f, signatures[f.__name__], arguments) for f, arguments, _ in CASES]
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

def remainders(a: int, b: int, v: tuple[int, ...]) -> tuple[int, int, int]:
    a %= b
    return a, (5 * b - 7) % (a - 2), (-1, *v, a)[b]

def counters(v: tuple[int, ...], pairs: tuple[tuple[mpq, bool], ...]) -> tuple[int, ...]:
    seen: Counter[int] = Counter()
    keyed: Counter[tuple[mpq, bool]] = Counter()
    for a in v:
        seen[a] += 3
        for pair in pairs:
            if pair[1]:
                seen[seen[a] % 2] -= a - seen[1]
            keyed[pair] -= seen[a]
    return (*tuple(seen[k - 2] for k in range(6)), *tuple(keyed[q, True] for q, _ in pairs))

class Asked(NamedTuple):
    numerator: int
    count: Callable[[int], int]
    nothing: Callable[[], tuple[int, ...]]
    both: Callable[[int, int], mpq | None]

def records(r: Asked, s: Asked, i: int) -> tuple[int, tuple[int, ...], mpq | None]:
    t = r if i > 0 else s
    return r.count(s.count(i)) - t.numerator, t.nothing()[1:], s.both(i, r.numerator)
"""


@pytest.mark.xdist_group("coq")
def test_corners_that_the_package_does_not_reach(build, tmp_path):
    (tmp_path / "sample.py").write_text(IMPORTS + TYPING + CORNERS)
    translation = translate(tmp_path)
    sample = Build(shutil.copytree(build.directory, tmp_path / "build"), translation)
    functions = runpy.run_path(str(tmp_path / "sample.py"))
    signatures = sample.translation.signatures
    cases = [case for name, s in signatures.items() for case in runs(functions[name], s, 40)]
    assert disagreements(sample, cases) == []
