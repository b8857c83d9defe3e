"""`certron predict`."""

import csv
import io
import re
import sys
from typing import Any

import click

from certron._design.rereading import features_of
from certron._design.spec import Spec
from certron._support.files import FileKind, require_replaceable, write_atomically
from certron._support.text import printable
from certron.certificates.certificate import predict_rows, require_classifier_family
from certron.certificates.codec import to_json
from certron.cli._job import Job, open_saved, takes_job
from certron.cli._options import DATA, LABEL, output_option
from certron.cli.terminal import Exit, note
from certron.verified.boundary.number import DECIMAL


@click.command()
@click.argument("file")
@DATA
@takes_job(output_option("Write the labels to a file."), LABEL, writes=None)
def predict(job: Job, file: str) -> Exit:
    """Label new rows with a saved model, as CSV.

    Columns are matched by name. A score of exactly 0 gives the positive class.
    """
    saved = open_saved(file, "predict FILE DATA")
    require_classifier_family(saved)
    if job.output is not None:
        require_replaceable(job.output, _predictions(saved.spec), force=job.force)
    rows = features_of(job.file(), spec := saved.spec)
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


def _predictions(spec: Spec) -> FileKind:
    """The JSON, or a column of this model's classes under its label. The last line may be cut."""
    header, *lines = (re.escape(_line(c).encode()) for c in (spec.label, *spec.family.classes))
    column = rb"%b(?:%b)+[^\n]*\Z" % (header, b"|".join(lines))
    return FileKind("a list of this model's labels", column + rb'|\{"notes": .*"labels": \[')


def _line(cell: object) -> str:
    """One cell. An apostrophe keeps a spreadsheet from running text as a formula."""
    text = printable(str(cell))
    if text.lstrip().startswith(("=", "+", "-", "@")) and not DECIMAL.fullmatch(text):
        text = f"'{text}"
    stream = io.StringIO()
    quoting: Any = csv.QUOTE_ALL if ";" in text else csv.QUOTE_MINIMAL  # some locales split there
    csv.writer(stream, lineterminator="\n", quoting=quoting).writerow([text])
    return stream.getvalue()
