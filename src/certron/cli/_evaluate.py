"""`certron evaluate`."""

from decimal import ROUND_CEILING, Context, Decimal

import click

from certron._support import in_full, mpq
from certron.certificates.certificate import holds_rows
from certron.cli._job import Job, open_saved, takes_job
from certron.cli._options import DATA, LABEL, POSITIVE, SCHEDULER, WITH_ROWS, output_option
from certron.cli._phrases import error_count
from certron.cli.terminal import Exit
from certron.separation.evaluation import evaluate_input


@click.command()
@click.argument("file")
@DATA
@click.option("--confidence", default="0.95", metavar="P", help="Between 0 and 1. [default: 0.95]")
@takes_job(output_option("Save the model with its bound."), WITH_ROWS, LABEL, POSITIVE, SCHEDULER)
def evaluate(job: Job, file: str, confidence: str) -> Exit:
    """Count a saved model's errors on held-out rows, and bound its true error.

    The bound assumes that the rows are independent, and had no part in choosing the model.
    """
    saved = open_saved(file, "evaluate FILE DATA")
    job.require_consent(holds_rows(saved))
    with job.opened() as given:
        result, data = evaluate_input(given, job.asked, saved, confidence)
    job.report.tell(*data.origin.notes, *result.notes)
    bound, level = _percent_rounded_up(result.error_bound), in_full(100 * result.confidence)
    lines = [
        f"The model errs on {error_count(result.errors, data)}. With {level}% confidence, "
        f"its true error is at most {bound}%.",
        "That assumes independent rows, drawn as new ones will be, that had no part in choosing "
        "the model.",
    ]
    if result.errors:
        lines.append(f"Wrong: {data.places(result.misclassified_rows)}.")
    job.finish(
        data, result, lines, "errors rows error_bound confidence misclassified_rows tied_rows"
    )
    return Exit.ANSWER


def _percent_rounded_up(chance: mpq) -> Decimal:
    return Context(prec=3, rounding=ROUND_CEILING).plus(Decimal(in_full(100 * chance)))
