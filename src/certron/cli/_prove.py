"""`certron prove`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from textwrap import indent

import click

from certron import prover
from certron._support import InputError, Progress, Reporter, excerpt, plural
from certron.cli._options import JSON
from certron.cli.terminal import Exit, JsonReport, note, progress_bar, say


@click.command()
@click.argument("source", metavar="FILE.py", type=click.Path(path_type=Path))
@click.argument("proofs", metavar="[FILE.v]", type=click.Path(path_type=Path), required=False)
@JSON
@click.pass_obj
def prove(report: JsonReport, source: Path, proofs: Path | None, as_json: bool) -> Exit:
    """Prove the icontract contracts of your own Python file, in Coq.

    The first run prints the goals, and writes FILE.v with a theorem to complete for each that the
    tactic cannot prove. Later runs check that file. Exits with 0 only if every goal is proved.
    """
    if source.suffix != ".py" or (proofs and proofs.suffix != ".v"):
        raise InputError("give the Python file and then its proofs: certron prove mine.py mine.v")
    proofs = proofs or source.with_suffix(".v")
    is_first = not proofs.exists()
    with progress_bar("proving") as bar:
        outcome = prover.prove(source, None if is_first else proofs, progress=_announced(bar))
    lines = list(_lines(outcome, proofs, is_first))
    if as_json:
        goals, stops = map(asdict, outcome.goals.values()), map(asdict, outcome.stops)
        report.fields |= {"proved": bool(outcome), "goals": [*goals], "stops": [*stops]}
        report.fields |= {"text": lines}
    else:
        say(*lines)
    if is_first:
        prover.write_skeleton(outcome, proofs)
        note(f"Saved {proofs}" + ": complete its proofs, and run this again" * (not outcome))
    try:
        if missing := prover.write_project(outcome, proofs.parent):
            report.tell(f"for an editor, add to your _CoqProject: {' '.join(missing)}")
    except InputError as error:  # only an editor needs those files
        report.tell(str(error))
    return Exit.ANSWER if outcome else Exit.FALSE


def _announced(bar: Reporter) -> Reporter:
    """Says why the run is long, also where there is no terminal for a bar."""

    def update(state: Progress) -> None:
        if state.total is None:
            note("Waiting for another run, which is building the Coq library.")
        elif state.done == 0:
            note(f"Building {plural(state.total, 'file')} of the Coq library, for later runs too.")
        if bar:
            bar(state)

    return update


def _lines(outcome: prover.ProofReport, proofs: Path, is_first: bool) -> Iterator[str]:
    goals = outcome.goals.values()
    proved = sum(goal.proved for goal in goals)
    if outcome:
        yield f"Proved: {proved} of {plural(len(goals), 'goal')}, for all inputs, with no axioms."
    else:
        stopped = f" Coq stopped at line {outcome.stops[0].line}." if outcome.stops else ""
        yield f"Not proved: {len(goals) - proved} of {plural(len(goals), 'goal')} open.{stopped}"
    for goal in goals:
        status = "automatic" if goal.automatic else "proved" if goal.proved else "open"
        detail = goal.words if is_first else goal.reason
        yield f"  {status:9}  {goal.name}" + f": {detail}" * bool(detail)
        if is_first and not goal.proved:
            yield from indent(goal.statement, " " * 15).splitlines()
    for stop in outcome.stops:
        yield ""
        yield f"{proofs}:{stop.line}: Coq stopped" + f" in {stop.theorem}" * bool(stop.theorem)
        yield from indent(excerpt(stop.message, 2000), "  ").splitlines()
        if stop.state:
            yield "  The goal before that step:"
            yield from indent(stop.state, "  ").splitlines()
