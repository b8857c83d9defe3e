"""For the estimators: so many epochs, and then a witness if that is why they were not enough."""

from certron._cone.decide import Witness, decide
from certron._design.dataset import Dataset
from certron._design.families import Multiclass
from certron._kernel.models import Linear
from certron._support import mpq
from certron.training._certified import Task
from certron.training._decide_then_run import Outcome
from certron.training._polynomial import Kernel, run_kernel
from certron.training._result import Training
from certron.training.engine import run_perceptron


def kernel_or_witness(data: Dataset, kernel: Kernel, epochs: int) -> Training:
    ending = run_kernel(data.examples(True), kernel.degree, epochs, None, decides=True)
    return Task("kernel", data.dense()).ended_on_supports(*ending)


def multiclass_or_witness(data: Dataset, with_bias: bool, epochs: int) -> Training:
    task = Task(
        "multiclass", data.dense().for_model(intercept=with_bias, family=Multiclass(data.classes))
    )
    rows = task.question.rows
    run = run_perceptron(rows, (mpq(0),) * rows.width, epochs)
    found = None if run.converged else decide(rows)
    witness = found.multipliers if isinstance(found, Witness) else None
    return task.ended(Outcome(run, witness), Linear(run.weights))
