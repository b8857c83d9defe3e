"""The Coq build, its audit, and its tie to the Python source."""

import copy
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

from certron.prover.coq import SOURCE, BuildFailure, CoqRejected
from certron.prover.translator.modules import translate
from proofs.coq.build import pinned, predicates

pytestmark = pytest.mark.xdist_group("coq")

SOUNDNESS = "result is None or correctly_classified(T, result)"
IS_NORMAL = "len(w) == Z.width and differ_only_at(Z.signs(w, mpq(0)), 0, rows)"
NORMALS = "are_normal and has_width(Z.width, normals) and has_full_rank(Z, spanning)"
LOOP, INTEGERS = "learners/filtered", "learners/integer_rows"

# name: (module, old, new, the first file of proofs that must break)
HARMFUL = {
    "swapped labels": ("definitions", "v if label else", "v if not label else", "Arithmetic"),
    "zero bias": ("definitions", "(mpq(1), *x)", "(mpq(0), *x)", "Arithmetic"),
    "zero counted correct": ("definitions", " and i != 0", "", "Arithmetic"),
    "dot adds": ("vectors", "(a * b for", "(a + b for", "Arithmetic"),
    "label ignored": ("layers", "signed(x, label)), True", "consb(x)), True", "Agreement"),
    "fuel off by one": ("layers", "in range(E):", "in range(E + 1):", "Agreement"),
    "never fails": ("layers", "updated\n    return None", "updated\n    return w", "Agreement"),
    "drops a mistake": ("layers", "extend(wrong)", "extend(wrong[1:])", "Agreement"),
    "average over N": ("variants", "mpq(1, visits + 1)", "mpq(1, visits)", "Agreement"),
    "votes not reset": ("variants", "True, 0\n", "True, survived\n", "Agreement"),
    "M without the bias": ("bounds", "normsq(signed(x, label))", "normsq(x)", "Constants"),
    "too much progress": (
        "learners/margin",
        "invariant(a * len(mistakes) <=",
        "invariant(2 * a * len(mistakes) <=",
        "MarginInvariants",
    ),
    "an invariant that says nothing": (
        "learners/mira",
        "invariant(u is None or len(mistakes) <= M * progress(u, start, w))",
        "invariant(True)",
        "MiraInvariants",
    ),
    "no clean epoch in the fuel": ("bounds", "w, w_star) + 1", "w, w_star)", "Constants"),
    "a false contract": ("lemmas", "<= normsq(u) *", "< normsq(u) *", "Contracts"),
    "step onto a crossing": ("line_search", "min(points) - 1", "min(points)", "LineSearch"),
    "pocket keeps the worst": ("zero_one/pocket", "w)) < len(", "w)) > len(", "Pocket"),
    "RCD steps by 1": ("zero_one/descent", "line_search(rows, w, d), d", "mpq(1), d", "Descent"),
    "right rows gain weight": ("zero_one/boosting", "** -net_votes", "** net_votes", "Boosting"),
    "a network's bias dropped": ("learners/network", "(w[0], *", "(0 * w[0], *", "Network"),
    "a lemma that is always true": ("lemmas", SOUNDNESS, "True", "Meanings"),
    "a weaker lemma": ("lemmas", "A > 0 and B > 0 and C > 0 and ", "", "Meanings"),
    "a weaker precondition": ("bounds", "correctly_classified(T, w_star)", "True", "Meanings"),
    "zero multipliers": ("claims/separability", "weight > 0", "weight >= 0", "Combinations"),
    "a row listed twice": ("claims/separability", "all(a < b for", "all(a <= b for", "RowLists"),
    "denominators ignored": ("claims/separability", "weight / row[1]", "weight", "Wholes"),
    "a negative level": ("claims/separability", "level >= 0 and ", "", "Margin"),
    "open cases": ("claims/lower_bound", "return len(pending) == 0", "return True", "LowerBound"),
    "any normals": ("claims/separated_rows", IS_NORMAL, "True", "SeparatedRows"),
    "normals of any width": (
        "claims/separated_rows",
        "len(w) == Z.width and ",
        "",
        "SeparatedRows",
    ),
    "any rank": ("claims/separated_rows", "has_full_rank(Z, spanning)", "True", "SeparatedRows"),
    "any modulus": ("claims/separated_rows", "p > 1 and len", "p != 0 and len", "FullRank"),
    "a short inverse": (
        "claims/separated_rows",
        "len(inverse) == Z",
        "len(inverse) <= Z",
        "FullRank",
    ),
    "rounding ignored": (
        "claims/overlap",
        "for r in sums) + rounding",
        "for r in sums)",
        "OverlapBound",
    ),
    "any imbalance": ("claims/overlap", "4 * sum(r * r", "0 * sum(r * r", "OverlapBound"),
    "a level below the floor": ("claims/overlap", "level > floor and ", "", "OverlapBound"),
    "a lead of 0": ("claims/overlap", "value != 0 for", "value == value for", "OverlapFrame"),
    "axes in a circle": ("claims/overlap", "basis[:k], axis", "basis, axis", "OverlapFrame"),
    "a share that is too long": (
        "claims/parts",
        "i < start + length",
        "i <= start + length",
        "Increasing",
    ),
    "a balance numbered as the part is": ("claims/separated_rows", "start + i in", "i in", "Parts"),
    "multipliers numbered as the part is": (
        "claims/overlap",
        "i - start not",
        "i - 0 not",
        "Parts",
    ),
    "evidence that asks about every row": (
        "claims/overlap",
        "and are_positive(Z, multipliers)\n",
        "and are_positive(Z, multipliers)\n        and len(Z.sizes()) > 0\n",
        "Parts",
    ),
    "ties found right": ("claims/model_errors", "if s <= 0)", "if s < 0)", "Parts"),
    "copies counted twice": ("claims/oracle", "-= counts[z]", "-= 1", "PlainOracle"),
    "ties always right": ("claims/oracle", " and tie)", ")", "PlainOracle"),
    "too little doubt": ("claims/sign_filter", "(cell_size + 2)", "(cell_size + 1)", "Filter"),
    "a low threshold": ("claims/sign_filter", "floor + slack", "floor + slack - 1", "Filter"),
    "the compiled loop acts in doubt": (LOOP, "score > low:", "score > low + 1:", "FilteredLoop"),
    "the compiled loop skips a row": (LOOP, "range(max(0, s", "range(max(1, s", "FilteredLoop"),
    "the compiled loop runs past its allowance": (LOOP, ">= allowed", "> allowed", "FilteredLoop"),
    "the compiled loop trusts its screen": (LOOP, "clear + neg", "clear - neg", "FilteredLoop"),
    "the compiled loop outgrows 16 bits": (LOOP, ") > limit", ") > 2 * limit", "FilteredRange"),
    "a screen that outgrows 32 bits": (INTEGERS, "short < 2**31", "short < 2**32", "FilteredRange"),
    "too little rounding error": (INTEGERS, "largest + step + 1", "largest + step", "IntegerRows"),
}
# The same for each claim predicate, with an edit to its own body or to one of its clauses.
UNSOUND = {
    "separates": (
        "claims/separability",
        ".count(1) == Z.length",
        ".count(-1) == 0",
        "Separability",
    ),
    "inseparable": ("claims/separability", "len(witness) > 0", "len(witness) >= 0", "Separability"),
    "margin_bounds": ("claims/separability", "mpq(0)) == 1", "mpq(0)) <= 1", "Margin"),
    "coefficient_fates": (
        "claims/separability",
        "in_cone(Z, ray) for",
        "len(ray) == Z.width for",
        "Fates",
    ),
    "linear_errors": ("claims/model_errors", "signs[i] <= 0", "signs[i] <= 1", "Errors"),
    "ensemble_errors": (
        "claims/model_errors",
        "(tallies) if tally <=",
        "(tallies) if tally <",
        "Errors",
    ),
    "voted_errors": ("claims/model_errors", "0 <= k < len", "k < len", "Errors"),
    "separated_rows": ("claims/separated_rows", NORMALS, "True", "SeparatedRows"),
    "overlap": ("claims/overlap", "and S.orthogonal(rows, normals)", "and True", "Overlap"),
    "overlap_fates": ("claims/overlap", "j not in loose", "True", "Overlap"),
    "lower_bound": (
        "claims/lower_bound",
        "not all(inseparable",
        "not any(inseparable",
        "LowerBound",
    ),
}


def rewritten(build, file, pattern, replacement):
    """The build, with one change to a file of theories."""
    text, changes = re.subn(pattern, replacement, build.texts[file], count=1, flags=re.DOTALL)
    assert changes
    changed = copy.copy(build)
    changed.texts = build.texts | {file: text}
    return changed


@pytest.mark.slow
@pytest.mark.parametrize("harm", HARMFUL)
def test_a_harmful_edit_breaks_a_proof(edited, harm):
    *edit, file = HARMFUL[harm]
    with pytest.raises(CoqRejected, match=rf"^Coq rejects {file}\.v at "):
        edited(*edit).compile(file)


@pytest.mark.slow
@pytest.mark.parametrize("claim", predicates(translate(SOURCE).claims))
def test_each_claim_predicate_has_an_edit_that_breaks_its_proof(build, edited, claim):
    *edit, file = UNSOUND[claim]
    broken = edited(*edit)
    after = broken.translation.definitions
    changed = [name for name, text in build.translation.definitions.items() if after[name] != text]
    assert any(name.startswith(claim) for name in changed)
    with pytest.raises(CoqRejected, match=rf"^Coq rejects {file}\.v at "):
        broken.compile(file)


@pytest.mark.slow
def test_an_inequality_written_on_a_layer_must_be_the_pinned_one(edited):
    weaker = edited("layers", "<= upper_constant(T, w) *", "<= 2 * upper_constant(T, w) *")
    with pytest.raises(CoqRejected, match="at contract_AC_upper_bound:"):
        weaker.prove()


@pytest.mark.slow
def test_a_predicate_that_accepts_nothing_breaks_its_example(edited):
    body = "len(witness) > 0 and sums_to(Z, witness, zero(Z.width))"
    with pytest.raises(CoqRejected, match=r"Examples\.v at inseparable_accepts"):
        edited("claims/separability", body, "False").compile("Examples")


def test_the_reals_are_among_the_ordered_rings(build):
    printed = build.run(Path(__file__).with_name("RealWeights.v").read_text("utf-8"))
    axioms = re.findall(r"^(\S+)\s+:", printed.removeprefix("Axioms:"), re.MULTILINE)
    assert {axiom.partition(".")[0] for axiom in axioms} == {
        "ClassicalDedekindReals",
        "FunctionalExtensionality",
    }


@pytest.mark.slow
def test_a_renamed_local_breaks_nothing(build, edited):
    renamed = edited("layers", "erred", "fold_left")
    assert renamed.texts != build.texts
    assert "Paper.perceptron_converges" in renamed.prove()


def test_a_contract_without_a_proof_fails_the_audit(edited):
    old = "def inner_perceptron(T"
    new = '@ensure(lambda result: result is None, "is_new")\n' + old
    with pytest.raises(BuildFailure, match="is_new has no proof"):
        edited("layers", old, new).prove()


@pytest.mark.slow
def test_a_precondition_without_an_example_fails_the_audit(edited):
    old = "def upper_constant("
    new = "@require(lambda w: len(w) < 0)\n" + old
    with pytest.raises(BuildFailure, match="upper_constant_is_callable has no proof"):
        edited("bounds", old, new).prove()


def test_a_new_claim_predicate_needs_a_pinned_theorem_and_example(edited):
    old = "@typed\ndef separates("
    new = "@typed\ndef is_empty(Z: Oracle) -> bool:\n    return Z.length == 0\n" + old
    with pytest.raises(BuildFailure, match=r"must pin is_empty_sound, is_empty_accepts"):
        edited("claims/separability", old, new).prove()


@pytest.mark.parametrize(
    "name",
    [
        "weights_are_sum",
        "soundness_means",
        "separates_sound",
        "lower_bound_accepts",
    ],
)
def test_a_missing_pin_fails_the_audit(build, name):
    unpinned = rewritten(build, "Statements", rf"Definition {name} :=.*?\.\n", "\n")
    with pytest.raises(BuildFailure, match=rf"must pin (\w+\.)?{name}:"):
        unpinned.prove()


def test_a_contract_restated_as_something_else_has_no_proof(build):
    with pytest.raises(BuildFailure, match="error_never_rises has no proof"):
        rewritten(build, "Contracts", "Statements.Contracts.error_never_rises", "True").prove()


def test_pins_come_from_every_file_of_statements():
    text = "Module Extra.\n  Definition fact := 1 = 1.\nEnd Extra.\n"
    assert pinned([("MoreStatements", text), ("Extra", text)]) == {"Extra.fact": "MoreStatements"}
    with pytest.raises(BuildFailure, match=r"both pin Extra\.fact"):
        pinned([("MoreStatements", text), ("Statements", text)])


def test_a_pin_without_its_theorem_fails_the_audit(build):
    with pytest.raises(BuildFailure, match=r"Filter\.filter_sound is pinned .* no proof"):
        rewritten(build, "Filter", "Theorem filter_sound.*", "").prove()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Lemma gap : False. Admitted.", "holds `Admitted`"),
        ("Axiom gap : False.", "holds `Axiom`"),
        pytest.param(
            "Context (gap : False).\nLemma uses_it : 1 = 2. Proof. elim gap. Qed.",
            "gap : False",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "Require Import Classical.\nLemma m P : P \\/ ~P. Proof. apply classic. Qed.",
            "classic :",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_an_assumption_fails_the_audit(build, text, message):
    extended = copy.copy(build)
    extended.texts = build.texts | {"Extra": text}
    with pytest.raises(BuildFailure, match=message):
        extended.prove()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "name", "check"),
    [
        ("Examples", "inseparable_accepts", "pinned_Examples_inseparable_accepts"),
        ("LowerBound", "lower_bound_sound", "pinned_LowerBound_lower_bound_sound"),
        ("Meanings", "soundness_means", "pinned_Meanings_soundness_means"),
        ("Paper", "perceptron_converges", "pinned_Paper_perceptron_converges"),
    ],
)
def test_a_theorem_about_something_else_fails_the_audit(build, file, name, check):
    easier = rf"\1 {name} : True. Proof. easy. Qed."
    with pytest.raises(CoqRejected, match=f"at {check}:"):
        rewritten(build, file, rf"(Theorem|Example) {name} .*?Qed\.", easier).prove()


def test_the_translator_sees_every_contract_that_runs():
    goals = set()
    for module in pkgutil.walk_packages([str(SOURCE)], "certron.verified."):
        for function in vars(importlib.import_module(module.name)).values():
            goals |= {c.description for c in getattr(function, "__postconditions__", ())}
            if getattr(function, "__preconditions__", ()):
                goals.add(f"{function.__name__}_is_callable")
    assert goals == set(translate(SOURCE).obligations)
