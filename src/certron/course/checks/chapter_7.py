from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from certron._support.children import scratch_folder
from certron.course.answers import Answers, StudentFunction
from certron.course.checks import Wrong, expect
from certron.course.checks._comparing import EXAMPLE, agrees, runs
from certron.prover.coq import SOURCE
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


CHECKS = {1: subset, 2: bend}
