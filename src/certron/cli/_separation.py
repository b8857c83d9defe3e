"""`certron certify` and `certron margin`."""

import click

import certron
from certron._cone.watch import reporting_to
from certron._design.sharded import Data
from certron._support.text import hyperplane, plural
from certron.cli._job import Job, takes_job
from certron.cli._options import DATA, FINDER, SCHEDULER
from certron.cli._phrases import classes, error_count, weight_lines, witness_line
from certron.cli.terminal import Exit, progress_bar
from certron.separation.certification import Certification, certify_input


@click.command()
@DATA
@click.argument("weights")
@takes_job(*FINDER, SCHEDULER)
def certify(job: Job, weights: str) -> Exit:
    """Check a separator that was found elsewhere.

    WEIGHTS is a text or JSON file of numbers, bias first, or a result that certron saved.
    """
    with job.opened() as given:
        result, data = certify_input(given, job.asked, weights)
    job.report.tell(*data.origin.notes, *result.notes)
    wrong, tied, lines = result.misclassified_rows, result.tied_rows, [_headline(result, data)]
    if wrong:
        lines.append(f"Wrong: {data.places(wrong)}.")
    if tied:
        lines.append(f"Of those, tied, with a score of exactly 0: {data.places(tied)}.")
    if len(wrong) == len(data) and not tied:
        lines.append("They separate with the classes swapped: see --positive.")
    job.finish(data, result, lines, "misclassified_rows tied_rows weights")
    return Exit.ANSWER if result else Exit.FALSE


def _headline(result: Certification, data: Data) -> str:
    if wrong := len(result.misclassified_rows):
        return f"Not a separator: the weights err on {error_count(wrong, data)}."
    return f"Certified: the weights separate {classes(data)} on all {plural(len(data), 'row')}."


@click.command()
@DATA
@takes_job(*FINDER)
def margin(job: Job) -> Exit:
    """Find the widest separator, with bounds on its margin."""
    data = job.load()
    with progress_bar() as progress, reporting_to(progress):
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
            f"The rows that allow no wider one: {data.places(result.support_rows or ())}.",
            *weight_lines(result.certificate.spec, result.weights),
        ]
    names = "weights lower upper lower_squared upper_squared support_rows witness"
    job.finish(data, result, lines, names)
    return Exit.ANSWER
