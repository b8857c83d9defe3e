"""What a reader is told: the two sides of a failed comparison, `help`, and invariants."""

import inspect
import pydoc
import subprocess
import sys

import icontract
import pytest
from icontract import ensure, require

from certron.verified import (
    MCE,
    LemmaViolation,
    bounds,
    invariant,
    layers,
    lemmas,
    mistake_bound,
    mpq,
    normsq,
    perceptron,
    perceptron_MCE,
    qvec,
    training_set,
)
from certron.verified.boundary.contracts import UnmetPrecondition, explained
from certron.verified.guards import exact, typed

T, W = training_set([[2], [1]], [1, 0]), qvec([0, 0])


def violation(call, *arguments):
    with pytest.raises(icontract.ViolationError) as raised:
        call(*arguments)
    return str(raised.value).splitlines()


def test_an_inequality_on_a_layer_shows_both_sides(monkeypatch):
    monkeypatch.setattr(layers, "inner_perceptron_MCE", lambda T, w: (T[:1] * 3, w))
    with pytest.raises(
        LemmaViolation, match=r"^AC_upper_bound fails in MCE: .*\n  45 ≤ 15 is false"
    ):
        MCE(1, T, W)


def test_so_does_a_lemma_that_a_lambda_calls(monkeypatch):
    monkeypatch.setattr(lemmas, "mistake_bound", lambda *_: 12)
    assert violation(MCE, 9, T, W)[:2] == [
        "mistakes_bounded fails in MCE: If w_star separates T, there are at most ⌊C / A⌋ mistakes.",
        "  13 ≤ 12 is false, in len(result) <= mistake_bound(T, w, w_star)",
    ]


def test_so_does_a_lemma_given_to_ensure():
    stutter = explained(ensure(lemmas.AC_upper_bound)(lambda T, w: T[:1] * 3))
    assert violation(stutter, T, W)[1].startswith("  45 ≤ 15 is false")


def test_a_chain_shows_the_link_that_fails_and_stops_there():
    limit = 5

    @exact
    @require(lambda n: 0 < n <= limit < 10 / (n - 7))
    def same(n: int) -> int:
        return n

    assert violation(same, 0)[1].startswith("  0 < 0 is false")
    assert violation(same, 7)[1].startswith("  7 ≤ 5 is false")


def test_a_condition_without_source_or_comparison_still_fails_by_name():
    names = {}
    exec("def is_small(result): return result < 3", names)
    assert violation(explained(ensure(names["is_small"])(lambda: 4)))[1:] == ["  result = 4"]
    assert violation(mistake_bound, T, W, W)[1].startswith("  T = ")


@pytest.mark.parametrize("layer", [perceptron, perceptron_MCE, MCE])
def test_the_layers_have_preconditions_of_their_own(layer):
    with pytest.raises(UnmetPrecondition, match="w has length 1"):
        layer(9, T, W[:1])
    unguarded = icontract._checkers.find_checker(layer)
    assert violation(unguarded, 9, T, W[:1])[1].startswith("  2 = 1 is false")
    assert violation(unguarded, -1, T, W)[1].startswith("  -1 ≥ 0 is false")


def test_help_lists_the_contracts():
    page = pydoc.render_doc(MCE)
    assert "Requires E >= 0" in page
    assert "Ensures AC_upper_bound: normsq(drift(w, result)) <= upper_constant(T, w)" in page
    assert "Ensures Cauchy_Schwarz: (u·v)² ≤ |u|² |v|²." in page


def test_help_lists_each_contract_once_in_either_style():
    @exact
    @require(lemmas.Cauchy_Schwarz)
    @ensure(lambda result: result == 0)
    def nothing(u: tuple[mpq, ...], v: tuple[mpq, ...]) -> int:
        """Zero."""
        return 0

    assert inspect.getdoc(nothing).splitlines() == [
        "Zero.",
        "",
        "Requires Cauchy_Schwarz: (u·v)² ≤ |u|² |v|².",
        "Ensures result == 0",
    ]


def test_a_precondition_of_ones_own_is_checked_on_each_call():
    def is_even(n):
        return n % 2 == 0

    @explained
    @require(is_even)
    def half(n):
        return n // 2

    assert half(4) == 2
    with pytest.raises(icontract.ViolationError, match="is_even fails in half"):
        half(3)


def total(v, limit):
    so_far, unread = mpq(0), "unread"
    for a in v:
        invariant(
            so_far <= limit,
            name="small",
        )
        so_far += a
    return so_far, unread


def test_an_invariant_is_checked_on_every_turn_and_fails_with_its_name_line_and_values():
    assert total(qvec([1, 1, 9]), 2)[0] == 11
    with pytest.raises(LemmaViolation) as raised:
        total(qvec([1, "3/2", -9, 0]), 2)
    line = total.__code__.co_firstlineno + 3
    assert str(raised.value).splitlines() == [
        f"small fails in total, at line {line} of test_conditions.py: so_far <= limit",
        "  limit = 2",
        "  so_far = 5/2",
    ]


@pytest.mark.parametrize(("flags", "says"), [([], "An invariant fails in <module>"), (["-O"], "")])
def test_an_invariant_needs_no_source_and_is_off_when_contracts_are(flags, says):
    program = "from certron.verified import invariant; invariant(1 > 2)"
    run = subprocess.run([sys.executable, *flags, "-c", program], capture_output=True, text=True)
    assert says in run.stderr
    assert run.returncode == bool(says)


def test_a_predicate_without_a_docstring_is_reported_by_its_call():
    def is_above(n, result):
        return result > n

    @typed
    @ensure(lambda n, result: is_above(n, result), "grows")
    def same(n: int) -> int:
        return n

    with pytest.raises(LemmaViolation, match=r"^grows fails in same: is_above\(n, result\)\n"):
        same(1)


def test_the_contracts_of_one_call_share_their_work_and_the_next_call_starts_afresh(monkeypatch):
    asked = []
    monkeypatch.setattr(bounds, "normsq", lambda v: asked.append(v) or normsq(v))
    perceptron(9, T, W)
    assert len(asked) == len(T) + 1  # each row for the upper constant, and w* for the lower
    perceptron(9, T, W)
    assert len(asked) == 2 * (len(T) + 1)
