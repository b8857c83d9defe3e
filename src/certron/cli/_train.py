"""`certron train`."""

from typing import TYPE_CHECKING, Any, get_args

import click

import certron
from certron._kernel.models import Linear
from certron._support import mpq
from certron._support.number_text import number
from certron._support.text import hyperplane, plural
from certron.cli._options import DATA, EPOCHS, FINDER, INITIAL_WEIGHTS, Job, takes_job
from certron.cli._phrases import classes, error_count, weight_lines, witness_line
from certron.cli.terminal import Exit, progress_bar
from certron.data import Dataset
from certron.zero_one.learners.settings import (
    RCD,
    AdaBoost,
    Directions,
    LinearSVM,
    Pocket,
    Settings,
    Start,
)

if TYPE_CHECKING:
    from certron.training import Training

ALGORITHMS = ("perceptron", "averaged", "voted", "pocket", "rcd", "adaboost")
LEARNERS: dict[str, Any] = {"rcd": RCD, "pocket": Pocket, "svm": LinearSVM}


@click.command()
@DATA
@click.option(
    "--algorithm",
    type=click.Choice(ALGORITHMS),
    default="perceptron",
    metavar="NAME",
    help=f"{', '.join(ALGORITHMS)}. [default: perceptron]",
)
@EPOCHS
@INITIAL_WEIGHTS
@click.option(
    "--directions",
    type=click.Choice(get_args(Directions)),
    metavar="NAME",
    help=f"For rcd: {', '.join(get_args(Directions))}.",
)
@click.option("--start", type=click.Choice(get_args(Start)), help="For rcd and pocket.")
@click.option("--learner", type=click.Choice(list(LEARNERS)), help="For adaboost. [default: rcd]")
@click.option("--rounds", type=click.IntRange(min=1), metavar="N", help="For adaboost.")
@takes_job(*FINDER)
def train(
    job: Job,
    /,
    algorithm: Any,
    epochs: int | None,
    initial_weights: list[str] | None,
    **settings: Any,
) -> Exit:
    """Train a classifier in exact arithmetic.

    Without --epochs, the three perceptrons converge, or show that the data is inseparable, or stop
    after about ten seconds' worth of work.
    """
    chosen = _settings(algorithm, {k: v for k, v in settings.items() if v is not None})
    data = job.load()
    with progress_bar() as progress:
        result = certron.train(
            data,
            algorithm=chosen or algorithm,
            epochs=epochs,
            initial_weights=initial_weights,
            seed=job.seed,
            intercept=job.with_intercept,
            progress=progress,
        )
    names = "status weights epochs mistakes errors witness separator reason"
    bound = None if result.mistake_bound is None else mpq(result.mistake_bound)
    job.finish(data, result, _text(result, data, algorithm), names, mistake_bound=bound)
    return Exit.OUT_OF_FUEL if result.status == "out-of-fuel" else Exit.ANSWER


def _settings(algorithm: str, given: dict[str, Any]) -> Settings | None:
    """The algorithm's settings. One that does not apply is refused, never ignored."""
    boosting = {}
    learner = algorithm
    if algorithm == "adaboost":
        learner = given.pop("learner", "rcd")
        boosting = {"rounds": given.pop("rounds")} if "rounds" in given else {}
    kind = LEARNERS.get(learner)
    for name in given:
        if kind is None or name not in kind.__dataclass_fields__:
            raise click.UsageError(f"--{name} does not apply to {learner}: leave it out")
    if kind is None:
        return None
    base: RCD | Pocket | LinearSVM = kind(**given)
    return AdaBoost(learner=base, **boosting) if algorithm == "adaboost" else base


def _large(count: int) -> str:
    return f"{count:,}" if count < 10**15 else number(mpq(count))


def _text(result: "Training", data: Dataset, algorithm: str) -> list[str]:
    subject, model = result.certificate.subject, result.certificate.model
    if result.witness is not None:
        return [
            f"Inseparable: no {hyperplane(subject.intercept)} separates {classes(data)}.",
            witness_line(data, result.witness, subject.intercept),
            "For a classifier with few errors, use certron minimize or --algorithm rcd.",
        ]
    work = plural(result.epochs, "epoch")
    if result.mistakes is not None:
        work += f" and {plural(result.mistakes, 'mistake')}"
    name = {"averaged": "the average"}.get(algorithm, "the model")
    name = name if isinstance(model, Linear) else "the vote"
    outcome = f"separates {classes(data)}"
    if result.errors:
        outcome = f"errs on {error_count(result.errors, data)}"
    lines = [f"{result.status.replace('-', ' ').capitalize()} after {work}: {name} {outcome}."]
    if result.reason:
        lines.append(result.reason)
    if result.status == "converged" and result.mistake_bound is not None:
        bound = _large(result.mistake_bound)
        lines.append(f"By the best separator at hand, the theorem allows {bound} mistakes.")
        lines.append("A wider one allows fewer: certron plot --kind ac-bound seeks the widest.")
    if result.separator is not None:
        lines.append("-o saves the weights reached. To save a separator, use certron separate -o.")
        return lines + weight_lines(subject, result.separator, "A separator")
    if isinstance(model, Linear):
        return lines + weight_lines(subject, result.weights)
    return [*lines, "A vote has no single weight vector. -o FILE saves it for certron predict."]
