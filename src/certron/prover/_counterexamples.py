"""Test the goals that were not proved, to tell the false ones from those that are only open."""

import ast
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType

from certron.prover._callees import is_own, with_callees
from certron.prover.translator.functions import Function
from certron.prover.translator.modules import Translation


@dataclass(frozen=True)
class FalsifyingCall:
    """Arguments, as Python text, that meet a function's preconditions and refute a goal."""

    function: str
    arguments: dict[str, str]
    reason: str
    code: str  # the imports and the call, to paste


def counterexamples(code: Translation, goals: Collection[str]) -> dict[str, FalsifyingCall]:
    """Run the file, and refute what tests can of these goals.

    That there is a translation means that each statement of the file is pure. Where the goal
    `f_returns` is open, a float may also break a postcondition that Coq has proved of exact values.
    """
    found: dict[str, FalsifyingCall] = {}
    suspects = [*code.functions.values()] if __debug__ else []  # python -O removes the contracts
    # An assert that fails hides the postconditions behind it, so those get a run without asserts.
    for with_asserts in (True, False):
        if suspects := [each for each in suspects if goals_of(each) & ({*goals} - {*found})]:
            with _modules(code, with_asserts) as modules:
                for function in suspects:
                    for goal, example in _refuted(function, modules[function.file]):
                        found.setdefault(goal, example)
        suspects = [each for each in suspects if _may_stop_at_an_assert(each, code, found)]
    return {goal: example for goal, example in found.items() if goal in {*goals, *code.lemmas}}


def _may_stop_at_an_assert(function: Function, code: Translation, false: Collection[str]) -> bool:
    own = (each.node for each in with_callees([function], code) if is_own(each, code))
    has_assert = any(isinstance(part, ast.Assert) for node in own for part in ast.walk(node))
    return has_assert and f"{function.signature.name}_returns" in false


@contextmanager
def _modules(code: Translation, with_asserts: bool) -> Iterator[dict[str, ModuleType]]:
    """Each translated file, run. Their folder stays off the path, so no other file there is."""
    from certron.testing.contracts import run_source  # it loads Hypothesis, which is slow

    *imported, _ = code.modules  # each is after those that it imports
    hidden = {stem: sys.modules.pop(stem) for stem in imported if stem in sys.modules}
    modules = {}
    try:
        for stem in imported:
            path = code.source.with_name(f"{stem}.py")
            modules[path.name] = sys.modules[stem] = run_source(
                path, ModuleType(stem), with_asserts
            )
        last = ModuleType("proved_file")  # its own name may be __main__, or a library's
        yield modules | {code.source.name: run_source(code.source, last, with_asserts)}
    finally:
        for stem in imported:
            sys.modules.pop(stem, None)
        sys.modules |= hidden


def goals_of(function: Function) -> set[str]:
    named = {clause.name for clause in function.contracts.postconditions}
    return {*named, f"{function.signature.name}_returns"}


def _refuted(function: Function, module: ModuleType) -> Iterator[tuple[str, FalsifyingCall]]:
    from certron.testing.contracts import try_contracts

    name = function.signature.name
    for contract, call in try_contracts(getattr(module, name)).broken.items():
        example = FalsifyingCall(name, dict(call.arguments), call.reason, call.code)
        if contract.kind == "postcondition":
            yield from ((goal, example) for goal in _postconditions_at(contract.line, function))
        elif contract.kind != "timeout":
            yield f"{name}_returns", example


def _postconditions_at(line: int, function: Function) -> Iterator[str]:
    for decorator in function.node.decorator_list:
        lines = _lines(decorator)
        if line in lines:
            clauses = function.contracts.postconditions
            yield from (clause.name for clause in clauses if clause.body.lineno in lines)


def _lines(node: ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
