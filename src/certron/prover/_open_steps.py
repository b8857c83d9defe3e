"""What the tactic could not show, in the terms of the Python source."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from certron.prover.translator.functions import Function
from certron.prover.translator.loops import is_invariant
from certron.verified.boundary.conditions import inline_claims

_UNPROVED = re.compile(r"UNPROVED\s+(\w+)\s+(\d+)\S*\s+(.*?)\s*\[(.*?)\]\s+END", re.DOTALL)
_EVENT = re.compile(r"(Line|Turning|Finished|Skipped)\s+(\w+)")
_HAZARDS = {
    "has_index": "the index is in range",
    "negb": "the divisor is not 0",
    "Z.eqb": "the zipped sequences have one length",
    "Z.ltb": "the sequence is not empty",
}


@dataclass(frozen=True)
class OpenStep:
    """A claim that was not shown. `known` lists what was given, and what ran, on the way to it.

    `step` is "start" or "turn" for an invariant, "exit" for a postcondition, "assert", "call" for
    the preconditions of a lemma, or "raise" for an operation that might.
    """

    file: str
    line: int
    step: str
    needed: str
    known: tuple[str, ...]


def open_steps(report: str, function: Function, postcondition: int) -> Iterator[OpenStep]:
    """Read what the tactic `report` printed, but for the postconditions on other lines.

    An assert or a lemma that it left out counts too.
    """
    source = _Statements(function)
    for step, line, detail, way in _UNPROVED.findall(report):
        if step == "Exit" and int(line) != postcondition:
            continue
        events = _EVENT.findall(way)[::-1]
        for i, (kind, skipped) in enumerate(events):
            if kind == "Skipped":
                yield source.open_step(skipped, int(events[i - 1][1]), "", events[: i - 1])
        is_unfinished = step in ("Assertion", "Safety") and events[-1:] == [("Line", line)]
        yield source.open_step(step, int(line), detail, events[: -1 if is_unfinished else None])


class _Statements:
    def __init__(self, function: Function) -> None:
        self.function = function
        statements = [part for part in ast.walk(function.node) if isinstance(part, ast.stmt)]
        self.statements = {statement.lineno: statement for statement in reversed(statements)}

    def open_step(
        self, step: str, line: int, detail: str, events: Sequence[tuple[str, str]]
    ) -> OpenStep:
        contracts = self.function.contracts
        given = [(each.body.lineno, _text(each.body)) for each in contracts.preconditions]
        known = tuple(f"{number}: {text}" for number, text in [*given, *self._way(events)])
        if step == "Exit":
            bodies = (clause.body for clause in contracts.postconditions)
            needed = next(_text(body) for body in bodies if body.lineno == line)
        elif step == "Safety":
            needed = _hazard(detail)
            if line not in self.statements:
                line, needed = self.function.node.lineno, f"{needed}, in a contract"
        elif step == "Call":
            needed = f"the preconditions of {_text(self.statements[line])}"
        else:
            needed = _claimed(self.statements[line])
        name = {"Assertion": "assert", "Safety": "raise"}.get(step, step.lower())
        return OpenStep(self.function.file, line, name, needed, known)

    def _way(self, events: Sequence[tuple[str, str]]) -> Iterator[tuple[int, str]]:
        for (kind, value), (following, later) in zip(events, [*events[1:], ("", "")], strict=False):
            if kind == "Skipped" or following == "Skipped":
                continue
            line = int(value)
            match kind, self.statements.get(line):
                case (("Turning" | "Finished"), ast.For(target, items, body)):
                    when = "in a turn of" if kind == "Turning" else "after"
                    yield line, f"{when} for {_text(target)} in {_text(items)}"
                    yield from (
                        (each.lineno, _claimed(each)) for each in filter(is_invariant, body)
                    )
                case _, ast.If(test, body):
                    holds = following == "Line" and int(later) == body[0].lineno
                    yield line, _text(test if holds else ast.UnaryOp(ast.Not(), test))
                case _, ast.For() | ast.Pass() | None:
                    pass
                case _, ast.stmt() as statement if not is_invariant(statement):
                    yield line, _claimed(statement)


def _claimed(statement: ast.stmt) -> str:
    """The test of an invariant or an assert. Any other statement stands for itself."""
    return _text(next((claim.condition for claim in inline_claims(statement)), statement))


def _hazard(operation: str) -> str:
    if callee := re.search(r"\badmits_(\w+)", operation):
        return f"the arguments meet the preconditions of {callee[1]}"
    return _HAZARDS.get(operation.lstrip("(@").rstrip(")"), "nothing raises")


def _text(node: ast.AST) -> str:
    """The node's source, without the second pair of brackets that `ast` puts around a generator."""
    text = ast.unparse(node)
    for part in ast.walk(node):
        match part:
            case ast.Call(_, [ast.GeneratorExp() as items], []):
                text = text.replace(f"({ast.unparse(items)})", ast.unparse(items))
    return text
