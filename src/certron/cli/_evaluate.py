"""`certron evaluate`."""

import warnings
from dataclasses import replace
from decimal import ROUND_CEILING, Context, Decimal
from typing import TypeAlias

import click

import certron
from certron._support import in_full, mpq
from certron.certificates import Certificate
from certron.certificates.certificate import classifier
from certron.cli._job import Job, open_saved, takes_job
from certron.cli._options import DATA, LABEL, SCHEDULER, output_option
from certron.cli._phrases import error_count, places
from certron.cli.terminal import Exit
from certron.data import Dataset
from certron.data.formats.source import read_source
from certron.data.held_out import held_out, roles_in_new_rows
from certron.data.reread import load_again, reading_for_new_rows
from certron.data.table.labels import ANY_CLASSES
from certron.separation import Evaluation


@click.command()
@click.argument("file")
@DATA
@click.option("--confidence", default="0.95", metavar="P", help="Between 0 and 1. [default: 0.95]")
@takes_job(output_option("Save the model with its bound."), LABEL, SCHEDULER)
def evaluate(job: Job, file: str, confidence: str) -> Exit:
    """Count a saved model's errors on held-out rows, and bound its true error.

    The bound assumes that the rows are independent, and had no part in choosing the model.
    """
    job.protect(file)
    saved = open_saved(file, "evaluate FILE DATA")
    classifier(saved)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # the result has them
        result, data, rows = (_of_folder if job.is_sharded else _of_file)(job, saved, confidence)
    warning = [note for note in result.notes if note in result.certificate.reported.values()]
    job.report.notes += warning
    job.report.tell(*result.notes[len(warning) :])
    bound, level = _percent_rounded_up(result.error_bound), in_full(100 * result.confidence)
    lines = [
        *warning,
        f"The model errs on {error_count(result.errors, data)}. With {level}% confidence, "
        f"its true error is at most {bound}%.",
        "That assumes independent rows, drawn as new ones will be, that had no part in choosing "
        "the model.",
    ]
    if result.errors:
        lines.append(f"Wrong: {places(data, result.misclassified_rows)}.")
    names = "errors rows error_bound confidence"
    replace(job, intercept=saved.subject.intercept).finish(data, result, lines, names, **rows)
    return Exit.ANSWER


_Found: TypeAlias = tuple[Evaluation, Dataset, dict[str, object]]  # with JSON's fields for rows


def _of_file(job: Job, saved: Certificate, confidence: str) -> _Found:
    data = _load(job, saved)
    job.report.tell(*data.notes)
    result = certron.evaluate(data, model=saved, confidence=confidence)
    return result, data, {"misclassified_rows": result.misclassified_rows}


def _of_folder(job: Job, saved: Certificate, confidence: str) -> _Found:
    from certron.cli._shards import described, listed_and_counted, opened
    from certron.separation.shards import evaluate_in_parts

    with opened(job) as shards:
        result, table = evaluate_in_parts(shards, saved, confidence, None, True)
    return (
        result,
        described(table),
        listed_and_counted(misclassified_rows=result.misclassified_rows),
    )


def _load(job: Job, saved: Certificate) -> Dataset:
    subject, source = saved.subject, read_source(job.source)
    label = subject.label if job.label is None else job.label
    reading, roles = reading_for_new_rows(subject), roles_in_new_rows(subject)
    data = load_again(
        source, reading, label=label, positive=ANY_CLASSES, roles=roles, **job.reading
    )
    return held_out(data, None, subject, subject.classes)


def _percent_rounded_up(chance: mpq) -> Decimal:
    return Context(prec=3, rounding=ROUND_CEILING).plus(Decimal(in_full(100 * chance)))
