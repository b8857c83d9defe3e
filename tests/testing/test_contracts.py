"""`check_contracts` on functions of many kinds, with true contracts and false ones."""

import pickle
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, wraps
from textwrap import indent
from typing import Literal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icontract import ViolationError, ensure, require, snapshot

from certron import InputError, verified
from certron.testing import Report, _contract_search, check_contracts, contracts
from certron.verified import TrainingSet, Vector, add, dot, invariant, mpq, normsq, scale, zero
from certron.verified.definitions import fits, signed
from certron.verified.guards import exact
from tests.shared import ROOT
from tests.testing.test_check import paste


@pytest.fixture(autouse=True)
def few_inputs(monkeypatch):
    monkeypatch.setattr(contracts, "_EXAMPLES", 100)


def line(function, offset):
    return getattr(function, "__wrapped__", function).__code__.co_firstlineno + offset


def found(function):
    broken = contracts.try_contracts(function).broken
    return {key[1:]: call.arguments for key, call in broken.items()}


@ensure(lambda n, result: result > n, "grows")
@ensure(lambda result: result % 2 == 0, "even")
@ensure(lambda result: result != 6)
def double(n: int) -> int:
    total = 0
    for i in range(n):
        invariant(total == 2 * i, "twice")
        invariant(
            total < 2,
            name="small",
        )
        assert i != 4, "not_four"
        total += 2
    return total


def test_each_false_contract_has_its_own_smallest_counterexample():
    assert found(double) == {
        ("postcondition", "grows", line(double, 0)): {"n": "0"},
        ("postcondition", "", line(double, 2)): {"n": "3"},
        ("invariant", "small", line(double, 7)): {"n": "2"},
        ("assert", "not_four", line(double, 11)): {"n": "5"},
    }


def test_a_report_counts_the_true_contracts_and_can_be_saved():
    report = pickle.loads(pickle.dumps(check_contracts(double)))
    assert isinstance(report, Report)
    assert not report
    assert report.met["double"] > report.met["double.twice"] > report.met["double.even"] > 3
    assert report.broken["double.grows"].code == "double(n=0)"
    assert "0 > 0 is false, in result > n" in str(report)


@require(lambda n: n != 3)
@ensure(lambda result: result != 5)
def picky(n: int) -> int:
    return n


@pytest.mark.slow
def test_a_callee_s_precondition_its_other_contracts_and_a_raise_are_told_apart(monkeypatch):
    monkeypatch.undo()

    @ensure(lambda u, result: u[0] == u[0])
    def caller(n: int, u: Vector, v: Vector) -> mpq:
        picky(n)
        return dot(u, v) / (n - 2)

    assert set(found(caller)) == {
        ("raise", "IndexError", line(caller, 0)),
        ("precondition", "picky", line(caller, 2)),
        ("callee", "ViolationError", line(caller, 2)),
        ("precondition", "", line(caller, 3)),
        ("raise", "ZeroDivisionError", line(caller, 3)),
    }


def test_a_fault_in_a_callee_alone_fails_the_caller():
    @require(lambda n: n > 3)
    def caller(n: int) -> int:
        return picky(n)

    assert [call.code for call in check_contracts(caller).broken.values()] == ["caller(n=5)"]


@require(lambda T, M: M >= 0 and all(normsq(signed(x, label)) <= M for x, label in T))
@require(lambda T, u: all(dot(u, signed(x, label)) >= 1 for x, label in T))
@require(lambda T, u: fits(T, u))
@ensure(lambda u, M, result: result <= M * normsq(u), "novikoff")
@ensure(lambda u, M, result: result == 0 or result < M * normsq(u), "never_tight")
@ensure(lambda result: result < 3, "few")
def mistakes(T: TrainingSet, u: Vector, M: mpq) -> int:
    w, k = zero(len(u)), 0
    for x, label in T:
        invariant(k <= dot(u, w), "far_along")
        if dot(w, signed(x, label)) <= 0:
            w, k = add(w, signed(x, label)), k + 1
    return k


@require(lambda u: normsq(u) == 1)
@require(lambda X, y, u: len(X) == len(y) and all(len(x) == len(u) for x in X))
@require(lambda X, y, u, margin: all(s * dot(u, x) >= margin for x, s in zip(X, y, strict=True)))
@require(lambda X, R, margin: margin > 0 and all(normsq(x) <= R * R for x in X))
@ensure(lambda R, margin, result: result * margin**2 <= R**2, "novikoff")
@ensure(lambda result: result < 2, "few")
def textbook(X: list[Vector], y: list[Literal[1, -1]], u: Vector, margin: mpq, R: mpq) -> int:
    w, k = zero(len(u)), 0
    for x, sign in zip(X, y, strict=True):
        if sign * dot(w, x) <= 0:
            w, k = add(w, scale(mpq(sign), x)), k + 1
    return k


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "false"), [(mistakes, ["never_tight", "few"]), (textbook, ["few"])]
)
def test_rows_are_separated_and_bounds_are_tight(function, false, monkeypatch):
    monkeypatch.undo()
    report = check_contracts(function)
    assert list(report.broken) == [f"{function.__name__}.{name}" for name in false]
    assert report.met[f"{function.__name__}.novikoff"] > 300


@require(lambda p, v: len(p) == len(v))
@require(lambda p: all(a >= 0 for a in p) and sum(p) == 1)
@ensure(lambda v, result: min(v) <= result <= max(v))
def expectation(p: Vector, v: Vector) -> mpq:
    return dot(p, v)


@require(lambda xs, x: x in xs and all(a <= b for a, b in zip(xs, xs[1:], strict=False)))  # noqa: RUF007
@ensure(lambda xs, x, result: xs[result] == x)
def position(xs: Sequence[int], x: int) -> int:
    return sum(a < x for a in xs)


@exact
@ensure(lambda result: result >= 0)
def guarded(E: int, T: TrainingSet, w: Vector) -> mpq:
    return E * sum((dot(w, signed(x, label)) ** 2 for x, label in T), mpq(0))


@ensure(lambda a, b, result: result == (a != b))
def either(a: bool, b: bool) -> bool:
    if a + b > 2:
        assert False  # noqa: B011, PT015
    return (a or b) and not (a and b)


@ensure(lambda result: result == 4)
def no_arguments() -> int:
    return 2 + 2


@require(lambda v, w: v is None or len(v) == len(w) + 1)
def optional(v: Vector | None, w: Vector) -> mpq:
    return mpq(0) if v is None else dot(v[1:], w)


def rounded_up(function):
    return wraps(function)(lambda n: function(n) + 1)


@ensure(lambda n, result: result > n)
@rounded_up
def beneath_a_decorator(n: int) -> int:
    return n


@ensure(lambda n, result: result == n)
@cache
def cached(n: int, unannotated=7) -> int:
    return n + unannotated - 7


@pytest.mark.parametrize(
    "function",
    [no_arguments, optional, expectation, position, guarded, either, cached, beneath_a_decorator],
)
def test_true_contracts_pass(function):
    report = check_contracts(function)
    assert report, str(report)
    assert "No contract is broken" in str(report)


@snapshot(lambda xs: len(xs), name="before")
@ensure(lambda xs, OLD: len(xs) == OLD.before + 1)
def push(xs: list[Fraction], x: Fraction, /) -> None:
    if x not in xs:
        xs.append(x)


@ensure(lambda result: result < 1000)
def identity(n: int, word: str) -> int:
    return n


@ensure(lambda result: result == 1)
def third(x: float, *, by: int = 3) -> float:
    return x / 3 * 3 if x else 1


@pytest.mark.parametrize(
    ("function", "call"),
    [
        (push, "push([Fraction(0, 1)], Fraction(0, 1))"),
        pytest.param(identity, "identity(n=1000, word='')", marks=pytest.mark.slow),
        (third, "third(x=-1.0, by=0)"),
    ],
)
def test_the_call_is_small_and_breaks_the_contract_when_pasted(function, call, monkeypatch):
    monkeypatch.setattr(contracts, "_EXAMPLES", 200)
    (failure,) = check_contracts(function).broken.values()
    assert failure.code.splitlines()[-1] == call
    with pytest.raises(ViolationError):
        paste(failure.code, **{function.__name__: function})


@require(lambda q: q * q == 2)
@ensure(lambda result: False)
def impossible(q: mpq) -> None: ...


@require(lambda v: all(a * a == 2 for a in v))
@ensure(lambda v: len(v) == 0)
def only_empty(v: Vector, q: mpq, r: mpq) -> None: ...


@require(lambda q: q * q * q == 0)
@ensure(lambda q: q == 0)
def only_one(q: mpq) -> None: ...


@require(lambda n: undefined(n))  # noqa: F821
def misspelt(n: int) -> None: ...


def seldom(q: mpq) -> None:
    if q * q == 2:
        assert q > 5, "large"


@require(lambda n: n > 0)
def bare(n) -> None: ...


@require(lambda x: len(x) > 0)
def of_an_array(x: np.ndarray) -> None: ...


@dataclass
class Counter:
    count: int

    @ensure(lambda result: result > 0)
    def read(self) -> int:
        return self.count


@pytest.mark.parametrize(
    ("function", "says"),
    [
        (impossible, f"the precondition at line {line(impossible, 0)} was false"),
        (only_empty, "only 0 of 100 inputs"),
        (only_one, "only 1 of 100 inputs"),
        (misspelt, "raised NameError"),
        (seldom, "seldom.large was not tested: only 0 of"),
        (bare, "n has no annotation"),
        (of_an_array, "gives no shape"),
        (Counter(1).read, "it is a method"),
    ],
)
def test_a_contract_that_was_hardly_tried_does_not_pass(function, says):
    report = check_contracts(function)
    assert not report
    assert not report.broken
    assert says in str(report)


def spins(n: int) -> None:
    assert n == n
    while n > 2:
        pass


def sleeps(n: int) -> None:
    assert n == n
    while n > 2:
        time.sleep(0.01)


def swallows(n: int) -> None:
    assert n == n
    try:
        spins(n)
    except BaseException:
        spins(n)


@pytest.mark.parametrize(
    "function", [spins, *(pytest.param(f, marks=pytest.mark.slow) for f in (sleeps, swallows))]
)
def test_a_loop_that_never_ends_is_reported(function, monkeypatch):
    for name, value in {"SHORT_WAIT": 0.03, "LONG_WAIT": 0.1, "MOST_SLOW_CALLS": 2}.items():
        monkeypatch.setattr(_contract_search, name, value)
    ((name, failure),) = check_contracts(function).broken.items()
    assert name == f"{function.__name__}.timeout:{line(function, 0)}"
    assert int(failure.arguments["n"]) > 2


@pytest.mark.slow
def test_a_slow_first_call_does_not_hide_a_loop_that_never_ends(monkeypatch):
    for name, value in {"SHORT_WAIT": 0.03, "LONG_WAIT": 0.5, "MOST_SLOW_CALLS": 2}.items():
        monkeypatch.setattr(_contract_search, name, value)

    @cache
    def compile_once():
        began = time.process_time()
        while time.process_time() - began < 0.2:
            pass

    @require(lambda n: n >= 0)
    def compiled(n: int) -> None:
        compile_once()
        spins(n)

    assert [kind for kind, *_ in found(compiled)] == ["timeout"]


def test_a_huge_value_is_written_short():
    @ensure(lambda result: result < 0, "negative")
    def huge(flag: bool) -> int:
        return 10**5000

    assert "result = 10000" in check_contracts(huge).broken["huge.negative"].reason


def test_a_loop_that_its_invariant_would_stop_is_no_timeout():
    def countdown(n: int) -> None:
        while n != 0:
            invariant(n > 0, "positive")
            n -= 2

    assert found(countdown) == {("invariant", "positive", line(countdown, 2)): {"n": "1"}}


@pytest.mark.parametrize(("thing", "says"), [(3, "not a function"), (line, "has no contract")])
def test_bad_usage_is_an_input_error(thing, says):
    with pytest.raises(InputError, match=says):
        check_contracts(thing)


@settings(max_examples=2)
@given(st.integers(0, 1))
def test_it_is_seeded_and_may_stand_inside_a_given(seed):
    assert check_contracts(either, seed=seed) == check_contracts(either, seed=seed)


@pytest.mark.slow
@pytest.mark.parametrize("function", [verified.perceptron, verified.margin_perceptron])
def test_the_verified_learners_pass(function):
    report = check_contracts(function)
    assert report, str(report)


def test_hypothesis_draws_rationals_once_it_has_loaded_the_entry_point():
    program = f"""
import importlib, sys, tomllib
from hypothesis import given, settings
project = tomllib.load(open({str(ROOT / "pyproject.toml")!r}, "rb"))["project"]
importlib.import_module(project["entry-points"]["hypothesis"]["certron"])
print(sorted({{"numpy", "icontract", "certron.testing"}} & set(sys.modules)))
from certron.verified import Vector, normsq
@settings(database=None, derandomize=True)
@given(...)
def test(v: Vector):
    assert normsq(v) == 0
test()
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout == "[]\n"
    assert "AssertionError" in run.stderr
    assert "v=(mpq(1,1),)" in run.stderr


def test_a_default_is_among_the_values_drawn():
    @ensure(lambda result: result > 0, "positive")
    def f(n: int, tolerance: float = 1.25e-9) -> int:
        return int(tolerance != 1.25e-9)

    assert check_contracts(f).broken["f.positive"].arguments == {"n": "0", "tolerance": "1.25e-09"}


def test_a_guard_checks_defaults_too():
    @exact
    def shifted(v: Vector, offset: Vector = ()) -> Vector:
        return tuple(v[i] + offset[i] for i in range(len(v)))

    assert shifted(()) == ()
    with pytest.raises(InputError, match="offset has length 0 and v has length 1"):
        shifted((mpq(1),))


HIDDEN = "@ensure(lambda result: result > 0)\ndef f(n: int) -> int: return 0\n"


@pytest.mark.parametrize(
    ("text", "untried"),
    [
        (f"def plain(g): return lambda n: g(n)\n@plain\n{HIDDEN}", ["f"]),
        (f"def outer():\n{indent(HIDDEN, '    ')}", ["f"]),
        (f"{HIDDEN}def f(n: int) -> int: return 1", ["f"]),
        (f"@ensure(lambda: True)\ndef outer(n: int) -> None:\n{indent(HIDDEN, '    ')}", []),
    ],
)
def test_a_contract_that_no_name_reaches_is_not_passed_over(tmp_path, text, untried):
    good = "@ensure(lambda n, result: result == n)\ndef good(n: int) -> int: return n\n"
    (tmp_path / "hidden.py").write_text(f"from icontract import ensure\n{good}{text}")
    with contracts.load_file(tmp_path / "hidden.py") as module:
        assert [*check_contracts(module).untried] == untried
