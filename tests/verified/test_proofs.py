"""The Coq build, its audit, and its tie to the Python source."""

import copy
import importlib
import re

import pytest

from proofs.coq.build import SOURCE, BuildFailure, Rejected
from proofs.coq.translator.modules import translate

pytestmark = pytest.mark.xdist_group("coq")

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
    "no clean epoch in the fuel": ("bounds", "w, w_star) + 1", "w, w_star)", "Constants"),
    "a false contract": ("lemmas", "<= normsq(u) *", "< normsq(u) *", "Contracts"),
    "step onto a crossing": ("line_search", "min(points) - 1", "min(points)", "LineSearch"),
    "zero multipliers": ("claims", "weight > 0", "weight >= 0", "Combinations"),
    "empty witness": ("claims", "len(witness) > 0", "len(witness) >= 0", "Separability"),
    "ties not errors": ("error_claims", "dot(w, z) <= 0", "dot(w, z) < 0", "Errors"),
    "open cases": ("bound_claim", "return len(pending) == 0", "return True", "LowerBound"),
}


@pytest.mark.parametrize("harm", HARMFUL)
def test_a_harmful_edit_breaks_a_proof(edited, harm):
    *edit, file = HARMFUL[harm]
    with pytest.raises(Rejected, match=rf"^Coq rejects {file}\.v at "):
        edited(*edit).compile(file)


def test_a_renamed_local_breaks_nothing(build, edited):
    renamed = edited("layers", "erred", "fold_left")
    assert renamed.texts != build.texts
    assert "Paper.perceptron_converges" in renamed.prove()


def test_a_contract_without_a_proof_fails_the_audit(edited):
    old = "@exact\ndef inner_perceptron(T"
    new = "def is_new(result: Vector | None) -> bool:\n    return True\n@ensures(is_new)\n" + old
    with pytest.raises(BuildFailure, match="the contract is_new has no proof"):
        edited("layers", old, new).prove()


def test_a_precondition_without_an_example_fails_the_audit(edited):
    old = "@exact\ndef upper_constant("
    new = "def never(w: Vector) -> bool:\n    return False\n@requires(never)\n" + old
    with pytest.raises(BuildFailure, match="upper_constant_is_callable has no proof"):
        edited("bounds", old, new).prove()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Lemma gap : False. Admitted.", "holds `Admitted`"),
        ("Axiom gap : False.", "holds `Axiom`"),
        ("Context (gap : False).\nLemma uses_it : 1 = 2. Proof. elim gap. Qed.", "gap : False"),
        (
            "Require Import Classical.\nLemma m P : P \\/ ~P. Proof. apply classic. Qed.",
            "classic :",
        ),
    ],
)
def test_an_assumption_fails_the_audit(build, text, message):
    extended = copy.copy(build)
    extended.texts = build.texts | {"Extra": text}
    with pytest.raises(BuildFailure, match=message):
        extended.prove()


def test_a_theorem_about_something_else_fails_the_audit(build):
    swapped = copy.copy(build)
    easier = re.sub(
        r"goal_ABC_is_callable\.\n.*", "True. Proof. easy. Qed.", build.texts["Examples"]
    )
    swapped.texts = build.texts | {"Examples": easier}
    with pytest.raises(Rejected, match="goal_ABC_is_callable"):
        swapped.prove()


def test_the_translator_sees_every_contract_that_runs():
    goals = set()
    for path in SOURCE.glob("[a-z]*.py"):
        for function in vars(importlib.import_module(f"certron.verified.{path.stem}")).values():
            goals |= {c.description for c in getattr(function, "__postconditions__", ())}
            if getattr(function, "__preconditions__", ()):
                goals.add(f"{function.__name__}_is_callable")
    assert goals == set(translate(SOURCE).obligations)
