"""`certron minimize`."""

import click

import certron
from certron._support.text import hyperplane
from certron.cli._options import DATA, FINDER, Job, takes_job
from certron.cli._phrases import error_count, weight_lines
from certron.cli.terminal import Exit, progress_bar


@click.command()
@DATA
@click.option("--time-limit", type=float, default=10, metavar="S", help="Seconds. [default: 10]")
@click.option(
    "--steps",
    type=click.IntRange(min=0),
    metavar="N",
    help="A repeatable budget, in the place of the time limit.",
)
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
