"""`certron check`."""

from collections.abc import Mapping
from dataclasses import asdict

import click

import certron
from certron.certificates import Check
from certron.certificates._source import load_for
from certron.certificates._text import listing
from certron.cli._options import DATA, JSON, PROBLEM, Job, open_saved, takes_job, tell
from certron.cli._phrases import places
from certron.cli._terminal import Exit
from certron.data import Dataset
from certron.data._messages import plural, show, some


@click.command()
@DATA
@click.argument("file")
@click.option("--reference", is_flag=True, help="Decide with certron.verified alone (slow).")
@takes_job(JSON, *PROBLEM)
def check(job: Job, file: str, reference: bool) -> Exit:
    """Check a saved result against its data.

    DATA is read the way FILE remembers, except where an option says otherwise.
    """
    saved = open_saved(file, "check DATA FILE")
    data = load_for(saved, job.source, label=job.label, positive=job.positive, **job.reading)
    tell(data.notes)
    result = certron.check(
        data,
        certificate=saved,
        positive=job.positive,
        intercept=job.intercept,
        reference=reference,
    )
    job.answer(_verdict(result, data) + scope_lines(result), asdict(result))
    return Exit.ANSWER if result else Exit.FALSE


def _verdict(result: Check, data: Dataset) -> list[str]:
    if result:
        return ["Valid: every claim holds exactly.", *(f"  - {claim}" for claim in result.claims)]
    lines = [f"Not valid: {result.reason}."]
    if result.row is not None and data.lines is not None:
        lines.append(f"Row {result.row} is {places(data, [result.row])} of the data.")
    return lines


def scope_lines(result: Check) -> list[str]:
    """What the claims were checked against. Every column that was left out is named."""
    columns, lines = result.left_out_columns, result.left_out_lines
    left_out = f"{len(lines):,} ({listing(map(str, lines), len(lines), 12)})" if lines else "none"
    return [
        f"Checked against {plural(result.rows, 'row')}, "
        f"{'with' if result.intercept else 'without'} an intercept.",
        f"Label: {show(result.label)}, {show(result.positive)} against {show(result.negative)}.",
        f"Columns ({len(result.columns):,}): {some(result.columns) or 'none'}.",
        f"Columns left out: {some(columns, len(columns)) or 'none'}. Lines left out: {left_out}.",
        f"Read with {_pairs(result.read_as)}.",
        *([f"Only reported, not checked: {_pairs(result.reported)}."] if result.reported else []),
    ]


def _pairs(facts: Mapping[str, object]) -> str:
    return ", ".join(
        f"{key} = {f'({some(value, len(value))})' if isinstance(value, tuple) else show(value)}"
        for key, value in facts.items()
    )
