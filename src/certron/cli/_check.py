"""`certron check`."""

from dataclasses import asdict

import click

import certron
from certron.certificates import Check, load_certificate
from certron.certificates._source import load_for
from certron.certificates._text import listing, plural
from certron.cli._options import DATA, JSON, PROBLEM, Job, takes_job, tell
from certron.cli._phrases import places
from certron.cli._terminal import Exit
from certron.data import Dataset
from certron.data._messages import show, some


@click.command()
@DATA
@click.argument("file")
@click.option("--reference", is_flag=True, help="Decide with certron.verified alone (slow).")
@takes_job(JSON, *PROBLEM)
def check(job: Job, file: str, reference: bool) -> Exit:
    """Check a saved result against its data.

    DATA is read the way FILE remembers, except where an option says otherwise.
    """
    saved = load_certificate(file)
    data = load_for(saved, job.source, label=job.label, positive=job.positive, **job.reading)
    tell(data.notes)
    result = certron.check(
        data,
        certificate=saved,
        positive=data.positive,
        intercept=job.intercept,
        reference=reference,
    )
    job.answer(_verdict(result, data) + _scope(result), asdict(result))
    return Exit.ANSWER if result else Exit.FALSE


def _verdict(result: Check, data: Dataset) -> list[str]:
    if result:
        return ["Valid: every claim holds exactly.", *(f"  - {claim}" for claim in result.claims)]
    lines = [f"Not valid: {result.reason}."]
    if result.row is not None and data.lines is not None:
        lines.append(f"Row {result.row} is {places(data, [result.row])} of the data.")
    return lines


def _scope(result: Check) -> list[str]:
    """What the claims were checked against. Every column that was left out is named."""
    columns, lines = result.left_out_columns, result.left_out_lines
    left_out = f"{len(lines):,} ({listing(map(str, lines), len(lines), 12)})" if lines else "none"
    reported = ", ".join(f"{key} = {show(value)}" for key, value in result.reported.items())
    return [
        f"Checked against {plural(result.rows, 'row')}, "
        f"{'with' if result.intercept else 'without'} an intercept.",
        f"Label: {show(result.label)}, {show(result.positive)} against {show(result.negative)}.",
        f"Columns ({len(result.columns):,}): {some(result.columns) or 'none'}.",
        f"Columns left out: {some(columns, len(columns)) or 'none'}. Lines left out: {left_out}.",
        *([f"Only reported, not checked: {reported}."] if reported else []),
    ]
