"""`certron prove`."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from textwrap import indent

import click

from certron import prover
from certron._support import InputError, Progress, Reporter, excerpt, plural
from certron.cli._options import JSON
from certron.cli.terminal import Exit, JsonReport, note, progress_bar, say

_STEPS = {
    "start": "this invariant holds at the start",
    "turn": "a turn keeps this invariant",
    "exit": "this postcondition holds at the exit",
    "assert": "this assert holds",
    "call": "this call meets its preconditions",
    "raise": "this does not raise",
}


@click.command()
@click.argument("source", metavar="FILE.py", type=click.Path(path_type=Path))
@click.argument("proofs", metavar="[FILE.v]", type=click.Path(path_type=Path), required=False)
@JSON
@click.pass_obj
def prove(report: JsonReport, source: Path, proofs: Path | None, as_json: bool) -> Exit:
    """Prove the icontract contracts of your own Python file, in Coq.

    Each goal is proved from the file's invariants, asserts and lemmas, or refuted by a test, or
    shown with the step that is open. For a proof by hand, name FILE.v: if it does not exist, it is
    written with a theorem to complete for each open goal. Exits with 0 only if all are proved.
    """
    if source.suffix != ".py" or (proofs and proofs.suffix != ".v"):
        raise InputError("give the Python file and then its proofs: certron prove mine.py mine.v")
    is_asked, proofs = proofs is not None, proofs or source.with_suffix(".v")
    is_new = not proofs.exists()
    with progress_bar("proving") as bar:
        outcome = prover.prove(source, None if is_new else proofs, progress=_announced(bar))
    lines = list(_lines(outcome, source, proofs, is_asked and is_new))
    if as_json:
        goals = ({"status": goal.status, **asdict(goal)} for goal in outcome.goals.values())
        stops = map(asdict, outcome.stops)
        report.fields |= {"proved": bool(outcome), "goals": [*goals], "stops": [*stops]}
        report.fields |= {"text": lines}
    else:
        say(*lines)
    if is_asked and is_new:
        prover.write_skeleton(outcome, proofs)
        note(f"Saved {proofs}" + ": complete its proofs, and run this again" * (not outcome))
    if proofs.exists():
        _write_project(outcome, proofs, report)
    return Exit.ANSWER if outcome else Exit.FALSE


def _write_project(outcome: prover.ProofReport, proofs: Path, report: JsonReport) -> None:
    try:
        if missing := prover.write_project(outcome, proofs.parent):
            report.tell(f"for an editor, add to your _CoqProject: {' '.join(missing)}")
    except InputError as error:  # only an editor needs those files
        report.tell(str(error))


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


def _lines(
    outcome: prover.ProofReport, source: Path, proofs: Path, with_coq: bool
) -> Iterator[str]:
    goals = outcome.goals.values()
    yield _summary(outcome)
    for goal in goals:
        yield f"  {goal.status:9}  {goal.name}: {goal.reason or goal.words}"
        if with_coq and goal.status == "open":
            yield from indent(goal.statement, " " * 15).splitlines()
    for goal in goals:
        if example := goal.counterexample:
            yield from ("", *f"{goal.name} is false. {example.reason}".splitlines())
            yield from indent(example.code, "    ").splitlines()
    steps = {(step.file, step.line, step.step): step for goal in goals for step in goal.steps}
    for step in steps.values():
        yield from ("", f"{step.file}:{step.line}: could not show that {_STEPS[step.step]}")
        yield from (f"  {'' if i else 'known':8}{fact}" for i, fact in enumerate(step.known))
        yield f"  needed  {step.needed}"
    for stop in outcome.stops:
        yield from (
            "",
            f"{proofs}:{stop.line}: Coq stopped" + f" in {stop.theorem}" * bool(stop.theorem),
        )
        yield from indent(excerpt(stop.message, 2000), "  ").splitlines()
        if stop.state:
            yield "  The goal before that step:"
            yield from indent(stop.state, "  ").splitlines()
    if any(goal.status == "open" for goal in goals) and not (with_coq or proofs.exists()):
        yield ""
        yield "Add an invariant, an assert or a lemma. For a proof by hand instead, run"
        yield f"    {shlex.join(['certron', 'prove', str(source), str(proofs)])}"


def _summary(outcome: prover.ProofReport) -> str:
    total = plural(len(outcome.goals), "goal")
    if outcome:
        return f"Proved: {len(outcome.goals)} of {total}, for all inputs, with no axioms."
    counts = Counter(goal.status for goal in outcome.goals.values())
    stopped = f" Coq stopped at line {outcome.stops[0].line}." if outcome.stops else ""
    if not counts["false"]:
        return f"Not proved: {counts['open']} of {total} open.{stopped}"
    also = f", and {counts['open']} open" if counts["open"] else ""
    return f"Not proved: {counts['false']} of {total} false{also}.{stopped}"
