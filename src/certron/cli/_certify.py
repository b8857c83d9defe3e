"""`certron certify`."""

import click

import certron
from certron._support.text import plural
from certron.cli._options import DATA, FINDER, Job, takes_job
from certron.cli._phrases import classes, error_count, places
from certron.cli.terminal import Exit


@click.command()
@DATA
@click.argument("weights")
@takes_job(*FINDER)
def certify(job: Job, weights: str) -> Exit:
    """Check a separator that was found elsewhere.

    WEIGHTS is a text or JSON file of numbers, bias first, or a result that certron saved.
    """
    job.protect(weights)
    data = job.load()
    result = certron.certify(data, model=weights, intercept=job.with_intercept)
    job.report.tell(*result.notes)
    tied = set(result.tied_rows)
    wrong = [i for i in result.misclassified_rows if i not in tied]
    lines = [f"Certified: the weights separate {classes(data)} on all {plural(len(data), 'row')}."]
    if not result:
        errors = error_count(len(result.misclassified_rows), data)
        lines = [f"Not a separator: the weights err on {errors}."]
    if wrong:
        lines.append(f"On the wrong side: {places(data, wrong)}.")
    if tied:
        lines.append(f"Tied, with a score of exactly 0: {places(data, result.tied_rows)}.")
    if len(wrong) == len(data):
        lines.append("They separate with the classes swapped: see --positive.")
    job.finish(data, result, lines, "misclassified_rows tied_rows weights")
    return Exit.ANSWER if result else Exit.FALSE
