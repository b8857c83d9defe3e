"""`certron predict`."""

import csv
import io
import sys
from typing import Any

import click

from certron._design.rereading import features_of
from certron._support.files import FileKind, write_atomically
from certron._support.text import printable
from certron.certificates.certificate import predict_rows, require_classifier_family
from certron.certificates.codec import to_json
from certron.cli._job import Job, open_saved, takes_job
from certron.cli._options import DATA, LABEL, output_option
from certron.cli.terminal import Exit, note
from certron.verified.boundary.number import DECIMAL

# As CSV they look just like a file of true labels, so only the JSON is known for an earlier output.
_PREDICTIONS = FileKind("known to be an output of predict", rb'\{"notes": .*"labels": \[')


@click.command()
@click.argument("file")
@DATA
@takes_job(output_option("Write the labels to a file."), LABEL, writes=_PREDICTIONS)
def predict(job: Job, file: str) -> Exit:
    """Label new rows with a saved model, as CSV.

    Columns are matched by name. A score of exactly 0 gives the positive class.
    """
    saved = open_saved(file, "predict FILE DATA")
    require_classifier_family(saved)
    spec = saved.spec
    rows = features_of(job.file(), spec, may_be_transformed="estimator" in saved.reported)
    job.report.tell(*rows.notes)
    labels = predict_rows(saved, rows.matrix).tolist()
    fields = {"labels": labels, "label": spec.label, "rows": len(labels)}
    if job.as_json:
        text = job.report.as_json(**fields, lines=to_json(rows.lines)) + "\n"
    else:
        lines = {cell: _line(cell) for cell in {spec.label, *labels}}
        text = "".join(lines[cell] for cell in (spec.label, *labels))
    if job.output is None:
        sys.stdout.write(text)
    else:
        write_atomically(job.output, text.encode())
        note(f"Saved {job.output}")
    return Exit.ANSWER


def _line(cell: object) -> str:
    """One cell. An apostrophe keeps a spreadsheet from running text as a formula."""
    text = printable(str(cell))
    if text.lstrip().startswith(("=", "+", "-", "@")) and not DECIMAL.fullmatch(text):
        text = f"'{text}"
    stream = io.StringIO()
    quoting: Any = csv.QUOTE_ALL if ";" in text else csv.QUOTE_MINIMAL  # some locales split there
    csv.writer(stream, lineterminator="\n", quoting=quoting).writerow([text])
    return stream.getvalue()
