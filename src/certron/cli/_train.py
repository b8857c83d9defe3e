"""`certron train` and `certron minimize`."""

from typing import TYPE_CHECKING, Any, get_args

import click

import certron
from certron._kernel.models import Linear
from certron._support import mpq
from certron._support.number_text import number
from certron._support.text import hyperplane, plural
from certron.cli._options import (
    DATA,
    EPOCHS,
    FINDER,
    INITIAL_WEIGHTS,
    Job,
    choice,
    count,
    takes_job,
)
from certron.cli._phrases import classes, error_count, weight_lines, witness_line
from certron.cli.terminal import Exit, progress_bar
from certron.data import Dataset
from certron.zero_one.learners import settings as zero_one

if TYPE_CHECKING:
    from certron.training import Training

ALGORITHMS = ("perceptron", "averaged", "voted", "pocket", "rcd", "adaboost")
LEARNERS = {"rcd": zero_one.RCD, "pocket": zero_one.Pocket, "svm": zero_one.LinearSVM}


@click.command()
@DATA
@choice("--algorithm", ALGORITHMS, "{}. [default: perceptron]", "perceptron")
@EPOCHS
@INITIAL_WEIGHTS
@choice("--directions", get_args(zero_one.Directions), "For rcd: {}.")
@click.option("--start", type=click.Choice(get_args(zero_one.Start)), help="For rcd and pocket.")
@click.option("--learner", type=click.Choice(list(LEARNERS)), help="For adaboost. [default: rcd]")
@count("--rounds", 1, "For adaboost.")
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


def _settings(algorithm: str, given: dict[str, Any]) -> zero_one.Settings | None:
    """The algorithm's settings. One that does not apply is refused, never ignored."""
    boosting = {}
    learner = algorithm
    if algorithm == "adaboost":
        learner = given.pop("learner", "rcd")
        boosting = {"rounds": given.pop("rounds")} if "rounds" in given else {}
    kind: Any = LEARNERS.get(learner)
    for name in given:
        if kind is None or name not in kind.__dataclass_fields__:
            raise click.UsageError(f"--{name} does not apply to {learner}: leave it out")
    if kind is None:
        return None
    base = kind(**given)
    return zero_one.AdaBoost(learner=base, **boosting) if algorithm == "adaboost" else base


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
        most = result.mistake_bound
        bound = f"{most:,}" if most < 10**15 else number(mpq(most))
        lines.append(f"By the best separator at hand, the theorem allows {bound} mistakes.")
        lines.append("A wider one allows fewer: certron plot --kind ac-bound seeks the widest.")
    if result.separator is not None:
        lines.append("-o saves the weights reached. To save a separator, use certron separate -o.")
        return lines + weight_lines(subject, result.separator, "A separator")
    if isinstance(model, Linear):
        return lines + weight_lines(subject, result.weights)
    return [*lines, "A vote has no single weight vector. -o FILE saves it for certron predict."]


@click.command()
@DATA
@click.option("--time-limit", type=float, default=10, metavar="S", help="Seconds. [default: 10]")
@count("--steps", 0, "A repeatable budget, in the place of the time limit.")
@takes_job(*FINDER)
def minimize(job: Job, time_limit: float, steps: int | None) -> Exit:
    """Find the fewest errors, with a certified lower bound.

    Ctrl-C prints and saves the bracket reached so far.
    """
    data = job.load()
    with progress_bar() as progress:
        result = certron.minimize_errors(
            data,
            time_limit=time_limit,
            steps=steps,
            seed=job.seed,
            intercept=job.with_intercept,
            progress=progress,
        )
    errors, any_one = error_count(result.errors, data), hyperplane(job.with_intercept)
    lines = [f"Optimal: this classifier errs on {errors}, and no {any_one} errs on fewer."]
    if not result.optimal:
        budget = "--time-limit" if steps is None else "--steps"
        lines = [
            f"The best classifier found errs on {errors}, and no {any_one} errs on fewer "
            f"than {result.lower_bound:,}.",
            f"A larger {budget} may narrow the gap.",
        ]
    if result.errors:
        lines.append("The fewest training errors can overfit: judge the model on other rows.")
    lines += weight_lines(result.certificate.subject, result.weights)
    names = "errors lower_bound optimal weights misclassified_rows interrupted"
    job.finish(data, result, lines, names)
    return Exit.INTERRUPTED if result.interrupted else Exit.ANSWER
