"""`certron predict`."""

import csv
import io
import json
import sys
from dataclasses import replace

import click

from certron._support.files import write_atomically
from certron._support.text import printable
from certron.certificates.certificate import classifier, predict_rows
from certron.cli._options import DATA, JSON, LABEL, Job, open_saved, output_option, takes_job, tell
from certron.cli.terminal import Exit, note, write
from certron.data.reread import load_features
from certron.verified.number import DECIMAL


@click.command()
@click.argument("file")
@DATA
@takes_job(JSON, output_option("Write the labels to a file."), LABEL)
def predict(job: Job, file: str) -> Exit:
    """Label new rows with a saved model, as CSV.

    Columns are matched by name. A score of exactly 0 gives the positive class.
    """
    job.protect(file)
    saved = open_saved(file, "predict FILE DATA")
    classifier(saved)
    subject = saved.subject
    spec = subject if job.label is None else replace(subject, label=job.label)
    rows = load_features(job.source, spec, **job.reading)
    tell(rows.notes)
    labels = predict_rows(saved, rows.matrix).tolist()
    text = json.dumps({"labels": labels}) + "\n" if job.as_json else _csv([subject.label, *labels])
    if job.output is None:
        write(sys.stdout, text)
    else:
        write_atomically(job.output, text.encode())
        note(f"Saved {job.output}")
    return Exit.ANSWER


def _csv(cells: list[object]) -> str:
    lines = {cell: _line(printable(str(cell))) for cell in set(cells)}
    return "".join(lines[cell] for cell in cells)


def _line(text: str) -> str:
    """One cell. An apostrophe keeps a spreadsheet from running text as a formula."""
    if text.lstrip().startswith(("=", "+", "-", "@")) and not DECIMAL.fullmatch(text):
        text = f"'{text}"
    stream = io.StringIO()
    quoted = ";" in text  # spreadsheets in some locales split there
    csv.writer(
        stream, lineterminator="\n", quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
    ).writerow([text])
    return stream.getvalue()
