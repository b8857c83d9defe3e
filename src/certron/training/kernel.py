"""The kernel perceptron on a table, for `train` and for its estimator."""

from dataclasses import replace

from certron._design.dataset import Dataset
from certron._kernel.models import Linear
from certron._support import Reporter
from certron.training._certified import Task
from certron.training._polynomial import Kernel, run_kernel
from certron.training._result import Training


def train_kernel(
    data: Dataset,
    kernel: Kernel,
    epochs: int | None,
    shuffle_seed: int | None,
    progress: Reporter = None,
    *,
    decides: bool = False,
) -> Training:
    """Train it. If it `decides`, a run that `epochs` cut short gets a witness where one exists."""
    task = Task("kernel", data.dense(), shuffle_seed)
    found = run_kernel(task.visited_rows(), kernel.degree, epochs, progress, decides=decides)
    (outcome, family, supports), order = found, task.order().tolist()
    if outcome.witness is not None:
        witness = sorted((order[i], multiplier) for i, multiplier in outcome.witness.items())
        outcome = replace(outcome, witness=dict(witness))
    data = task.data.for_model(family=replace(family, classes=data.spec.family.classes))
    result = replace(task, data=data).ended(outcome, Linear(outcome.run.weights))
    return replace(result, support_rows=tuple(order[i] for i in supports))
