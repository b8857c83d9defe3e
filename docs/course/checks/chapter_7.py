import inspect
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from certron.prover.coq import INSTALL_HINT, SOURCE, has_coq
from certron.prover.translator.kinds import Refusal
from certron.prover.translator.modules import translate
from certron.verified import correctly_classified, definitions, layers, training_set, zero

T = training_set([[2], [1]], [+1, -1])
IMPORTS = """\
from certron.verified.layers import inner_perceptron, perceptron
from certron.verified.shapes import TrainingSet, Vector
"""
STATEMENT = """forall (a : Z) (gains : list Z),
  Forall (fun gain => a <= gain) gains -> a * Z.of_nat (length gains) <= total gains"""
SCRIPT = """Require Import ZArith List Lia.
Open Scope Z_scope.
Fixpoint total (gains : list Z) : Z := match gains with nil => 0 | g :: rest => g + total rest end.
Theorem progress : {statement}.
Proof. {proof}
Definition as_stated : {statement} := progress.
Print Assumptions as_stated.
"""


def subset(epochs_needed):
    """Write in the subset"""
    for E, rows, expected in [(0, (), None), (5, (), 1), (8, T, None), (9, T, 9), (20, T, 9)]:
        found = epochs_needed(E, rows, zero(2))
        assert found == expected, (
            f"on {len(rows)} rows and fuel {E} it gives {found}, not {expected}"
        )
    with TemporaryDirectory() as directory:
        copy = Path(shutil.copytree(SOURCE, Path(directory, "verified")))
        (copy / "answer.py").write_text(IMPORTS + inspect.getsource(epochs_needed), "utf-8")
        try:
            translate(copy)
        except Refusal as refusal:
            raise AssertionError(f"the translator refuses it: {refusal}") from None


def bend(correct_class, mult_class):
    """Fool the contracts"""
    with (
        patch.multiple(definitions, correct_class=correct_class, mult_class=mult_class),
        patch.multiple(layers, correct_class=correct_class),
    ):
        weights = layers.perceptron(100, T, zero(2))
    assert weights is not None, "on chapter 1's data the perceptron no longer converges"
    assert not correctly_classified(T, weights), "on chapter 1's data its answer is still right"


def prove(PROOF):
    """Prove a step"""
    assert has_coq(), f"this exercise {INSTALL_HINT}"
    with TemporaryDirectory() as directory:
        script = Path(directory, "Progress.v")
        script.write_text(SCRIPT.format(statement=STATEMENT, proof=PROOF), "utf-8")
        coq = subprocess.run(["coqc", script.name], cwd=directory, capture_output=True, text=True)
    assert coq.returncode == 0, f"Coq says:\n{coq.stdout}{coq.stderr}".strip()
    assert coq.stdout.strip().endswith("Closed under the global context"), (
        f"Coq accepts the file, but the theorem is only assumed:\n{coq.stdout.strip()}"
    )
