from contextlib import closing
from pathlib import Path
from typing import Any
from unittest.mock import patch

from certron._support.children import scratch_folder
from certron.course.answers import Answers, StudentFunction
from certron.course.checks import NotMarked, Wrong, expect
from certron.course.checks._comparing import EXAMPLE, agrees, runs
from certron.prover.coq import CLOSED, INSTALL_HINT, SOURCE, has_coq, run_coq
from certron.prover.translator.kinds import Refusal
from certron.prover.translator.modules import translate, translate_file
from certron.verified import (
    TrainingSet,
    Vector,
    correctly_classified,
    definitions,
    inner_perceptron,
    layers,
    zero,
)

_IMPORTS = "from certron.verified import TrainingSet, Vector, inner_perceptron, perceptron\n"
_STATEMENT = """forall (a : Z) (gains : list Z),
  Forall (fun gain => a <= gain) gains -> a * Z.of_nat (length gains) <= total gains"""
# The student's text has a file to itself, so no notation or definition in it reaches the audit.
_GIVEN = f"""Require Export ZArith List Lia.
Open Scope Z_scope.
Fixpoint total (gains : list Z) : Z := match gains with nil => 0 | g :: rest => g + total rest end.
Definition statement := {_STATEMENT}.
"""
_THEOREM = f"Require Import Given.\nTheorem progress : {_STATEMENT}.\nProof. "
_AUDIT = """Require Given Progress.
Definition as_stated : Given.statement := Progress.progress.
Print Assumptions as_stated.
"""


def _epochs_needed(E: int, T: TrainingSet, w: Vector) -> int | None:
    for epoch in range(1, E + 1):
        if (updated := inner_perceptron(T, w)) is None:
            return epoch
        w = updated
    return None


def subset(epochs_needed: StudentFunction) -> None:
    agrees(epochs_needed, _epochs_needed, runs(), lambda epochs: epochs)
    with scratch_folder() as directory:
        answer = Path(directory, "answer.py")
        answer.write_text(_IMPORTS + epochs_needed.source(), "utf-8")
        try:
            translate_file(answer, translate(SOURCE))
        except Refusal as refusal:
            raise Wrong(f"the translator refuses it: {refusal}") from None
        # In the student's file, the names that it uses may mean something else.
        with closing(Answers(answer, epochs_needed.patience)) as alone:
            agrees(
                StudentFunction(alone, "epochs_needed"),
                _epochs_needed,
                runs(),
                lambda epochs: epochs,
            )


def bend(correct_class: StudentFunction, mult_class: StudentFunction) -> None:
    with (
        patch.multiple(definitions, correct_class=correct_class, mult_class=mult_class),
        patch.multiple(layers, correct_class=correct_class),
    ):
        weights = layers.perceptron(100, EXAMPLE, zero(2))
    if weights is None:
        raise Wrong("on chapter 1's data the perceptron no longer converges")
    expect(
        not correctly_classified(EXAMPLE, weights), "on chapter 1's data its answer is still right"
    )


def prove(PROOF: Any) -> None:
    if not has_coq():
        raise NotMarked(f"this exercise {INSTALL_HINT}")
    with scratch_folder() as directory:
        for name, text in {"Given": _GIVEN, "Progress": _THEOREM + PROOF, "Audit": _AUDIT}.items():
            Path(directory, f"{name}.v").write_text(text, "utf-8")
            coq = run_coq(["coqc", "-q", f"{name}.v"], Path(directory))
            expect(coq.returncode == 0, f"Coq says:\n{coq.stdout}{coq.stderr}".strip())
    expect(
        coq.stdout.strip() == CLOSED,
        f"Coq accepts the file, but the theorem is only assumed:\n{coq.stdout.strip()}",
    )


EXERCISES = {
    "Write in the subset": subset,
    "Fool the contracts": bend,
    "Prove a step": prove,
}
