"""`certron train` and `certron minimize`."""

from typing import Any, get_args

import click

import certron
from certron._design.families import Binary, Polynomial
from certron._design.outcome import Asked
from certron._kernel.models import Linear
from certron._support import hyperplane, mpq, number, plural
from certron.cli import _options as common
from certron.cli._job import Job, takes_job
from certron.cli._phrases import classes, error_count, weight_lines, witness_line
from certron.cli.terminal import Exit, progress_bar
from certron.data import Dataset
from certron.training import MANY_CLASSES, Algorithm, Kernel, Margin, Training
from certron.zero_one.learners import settings as zero_one

LEARNERS = {"rcd": zero_one.RCD, "pocket": zero_one.Pocket, "svm": zero_one.LinearSVM}


@click.command()
@common.DATA
@common.choice("--algorithm", get_args(Algorithm), "{}. [default: perceptron]", "perceptron")
@common.EPOCHS
@common.INITIAL_WEIGHTS
@click.option("--shuffle", is_flag=True, help="Visit the rows in one order drawn from --seed.")
@common.choice("--directions", get_args(zero_one.Directions), "For rcd: {}.")
@click.option("--start", type=click.Choice(get_args(zero_one.Start)), help="For rcd and pocket.")
@click.option("--learner", type=click.Choice(list(LEARNERS)), help="For adaboost. [default: rcd]")
@common.count("--rounds", 1, "For adaboost.")
@click.option("--threshold", metavar="T", help="For margin: the score to pass. [default: 1]")
@common.count("--degree", 1, "For kernel. [default: 2]")
@click.option("--proved", is_flag=True, help="Refuse an algorithm that has no proved loop.")
@takes_job(*common.FINDER, common.WITH_ROWS)
def train(job: Job, /, algorithm: Any, **settings: Any) -> Exit:
    """Train a classifier in exact arithmetic.

    Without --epochs, the perceptrons converge, or show that the data is inseparable, or stop
    after about ten seconds' worth of work.
    """
    run = {name: settings.pop(name) for name in ("epochs", "initial_weights", "shuffle", "proved")}
    chosen = _settings(algorithm, {k: v for k, v in settings.items() if v is not None})
    if algorithm in MANY_CLASSES and job.positive is not None:
        raise click.UsageError("--positive does not apply to multiclass: leave it out")
    job.require_consent(algorithm in ("voted", "kernel"))
    data = job.load(Asked("multiclass") if algorithm in MANY_CLASSES else None)
    with progress_bar() as progress:
        result = certron.train(data, algorithm=chosen, progress=progress, **run, **job.search)
    names = "status weights epochs mistakes errors witness separator reason classes support_rows"
    bound = None if result.mistake_bound is None else mpq(result.mistake_bound)
    job.finish(data, result, _text(result, data, algorithm), names, mistake_bound=bound)
    return Exit.OUT_OF_FUEL if result.status == "out-of-fuel" else Exit.ANSWER


def _settings(algorithm: str, given: dict[str, Any]) -> Any:
    """The algorithm's settings, or its name. One that does not apply is refused, never ignored."""
    boosts = algorithm == "adaboost"
    learner = given.pop("learner", "rcd") if boosts else algorithm
    rounds = {"rounds": given.pop("rounds")} if boosts and "rounds" in given else {}
    kind: Any = (LEARNERS | {"kernel": Kernel, "margin": Margin}).get(learner)
    for name in given:
        if kind is None or name not in kind.__dataclass_fields__:
            raise click.UsageError(f"--{name} does not apply to {learner}: leave it out")
    base: Any = kind(**given) if kind else algorithm
    return zero_one.AdaBoost(learner=base, **rounds) if boosts else base


def _text(result: Training, data: Dataset, algorithm: str) -> list[str]:
    spec, model = result.certificate.spec, result.certificate.model
    is_binary = isinstance(spec.family, Binary)
    parted = f"the {len(result.classes):,} classes" if result.classes else classes(data)
    if result.witness is not None and not is_binary:
        return [
            f"Inseparable: no {spec.rivals} separates {parted}.",
            f"Witness: each errs on one of {data.places(sorted(result.witness))}.",
            "For a classifier all the same, give --epochs.",
        ]
    if result.witness is not None:
        return [
            f"Inseparable: no {hyperplane(spec.intercept)} separates {classes(data)}.",
            witness_line(data, result.witness, spec.intercept),
            "For a classifier with few errors, use certron minimize or --algorithm rcd.",
        ]
    work = plural(result.epochs, "epoch")
    if result.mistakes is not None:
        work += f" and {plural(result.mistakes, 'mistake')}"
    name = "the average" if algorithm.startswith("averaged") else "the model"
    name = name if isinstance(model, Linear) else "the vote"
    outcome = f"separates {parted}"
    if result.errors:
        outcome = f"errs on {error_count(result.errors, data)}"
    lines = [f"{result.status.replace('-', ' ').capitalize()} after {work}: {name} {outcome}."]
    if result.reason:
        lines.append(result.reason)
    if result.status == "converged" and result.mistake_bound is not None:
        most = result.mistake_bound
        bound = f"{most:,}" if most < 10**15 else number(mpq(most))
        lines.append(f"By the best separator at hand, the theorem allows {bound} mistakes.")
        if algorithm in ("perceptron", "averaged", "voted"):
            lines.append("A wider one allows fewer: certron plot --kind ac-bound seeks the widest.")
    if not is_binary:
        return lines + _family_lines(result, data)
    if result.separator is not None:
        lines.append("-o saves the weights reached. To save a separator, use certron separate -o.")
        return lines + weight_lines(spec, result.separator, "A separator")
    if isinstance(model, Linear):
        return lines + weight_lines(spec, result.weights)
    return [*lines, "A vote has no single weight vector. -o FILE saves it for certron predict."]


def _family_lines(result: Training, data: Dataset) -> list[str]:
    spec = result.certificate.spec
    found = ["--json gives the separator."] if result.separator else []
    if not isinstance(spec.family, Polynomial):
        return found + weight_lines(spec, result.weights)
    rows = [data.places([i]) for i in result.support_rows or ()]
    meaning = f"the score adds up weight · (1 + x·row)^{spec.family.degree}"
    return found + weight_lines(spec, result.weights, f"Weights by row, where {meaning}", rows)


@click.command()
@common.DATA
@click.option("--time-limit", type=float, default=10, metavar="S", help="Seconds. [default: 10]")
@common.count("--steps", 0, "A repeatable budget, in the place of the time limit.")
@takes_job(*common.FINDER)
def minimize(job: Job, /, **budget: Any) -> Exit:
    """Find the fewest errors, with a certified lower bound.

    Ctrl-C prints and saves the bracket reached so far.
    """
    data = job.load()
    with progress_bar() as progress:
        result = certron.minimize_errors(data, progress=progress, **budget, **job.search)
    errors, any_one = error_count(result.errors, data), hyperplane(job.with_intercept)
    lines = [f"Optimal: this classifier errs on {errors}, and no {any_one} errs on fewer."]
    if not result.optimal:
        flag = "--time-limit" if budget["steps"] is None else "--steps"
        lines = [
            f"The best classifier found errs on {errors}, and no {any_one} errs on fewer "
            f"than {result.lower_bound:,}.",
            f"A larger {flag} may narrow the gap.",
        ]
    if result.errors:
        lines.append("The fewest training errors can overfit: judge the model on other rows.")
    lines += weight_lines(result.certificate.spec, result.weights)
    names = "errors lower_bound optimal weights misclassified_rows interrupted"
    job.finish(data, result, lines, names)
    return Exit.INTERRUPTED if result.interrupted else Exit.ANSWER
