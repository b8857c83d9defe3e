"""`certron margin`."""

import click

import certron
from certron._support.text import hyperplane
from certron.cli._options import DATA, FINDER, Job, takes_job
from certron.cli._phrases import classes, weight_lines, witness_line
from certron.cli.terminal import Exit, progress_bar


@click.command()
@DATA
@takes_job(*FINDER)
def margin(job: Job) -> Exit:
    """Find the widest separator, with bounds on its margin."""
    data = job.load()
    with progress_bar():
        result = certron.max_margin(data, intercept=job.with_intercept)
    if result.weights is None:
        lines = [
            f"There is no margin: no {hyperplane(job.with_intercept)} separates {classes(data)}.",
            witness_line(data, result.witness or {}, job.with_intercept),
        ]
    else:
        size = f"between {result.lower} and {result.upper}"
        size = f"exactly {result.lower}" if result.lower == result.upper else size
        lines = [
            f"The widest margin that separates {classes(data)} is {size}.",
            *weight_lines(result.certificate.subject, result.weights),
        ]
    job.finish(data, result, lines, "weights lower upper lower_squared upper_squared witness")
    return Exit.ANSWER
