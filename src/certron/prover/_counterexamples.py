"""Test the goals that were not proved, to tell the false ones from those that are only open."""

import ast
import linecache
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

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

    That there is a translation means that each statement of the file is pure.
    """
    suspects = [each for each in code.functions.values() if _goals_of(each) & set(goals)]
    found: dict[str, FalsifyingCall] = {}
    if suspects and __debug__:  # python -O removes the contracts
        with _modules(code) as modules:
            for function in suspects:
                for goal, example in _refuted(function, modules[function.file]):
                    found.setdefault(goal, example)
    return {goal: example for goal, example in found.items() if goal in goals}


@contextmanager
def _modules(code: Translation) -> Iterator[dict[str, ModuleType]]:
    """Each translated file, run. Their folder stays off the path, so no other file there is."""
    finder = _Translated(
        {stem: code.source.with_name(f"{stem}.py") for stem in [*code.modules][1:]}
    )
    hidden = {stem: sys.modules.pop(stem) for stem in finder.paths if stem in sys.modules}
    sys.meta_path.insert(0, finder)
    try:
        first = ModuleType("proved_file")  # its own name may be __main__, or a library's
        _run(code.source, first)
        yield {code.source.name: first} | {
            path.name: import_module(stem) for stem, path in finder.paths.items()
        }
    finally:
        sys.meta_path.remove(finder)
        for stem in finder.paths:
            sys.modules.pop(stem, None)
        sys.modules |= hidden


class _Translated(MetaPathFinder, Loader):
    """Imports these files from their source, and leaves no bytecode beside them."""

    def __init__(self, paths: Mapping[str, Path]) -> None:
        self.paths = paths

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.paths else None

    def exec_module(self, module: ModuleType) -> None:
        _run(self.paths[module.__name__], module)


def _run(path: Path, module: ModuleType) -> None:
    module.__file__ = str(path)
    linecache.checkcache(str(path))  # or the source of an earlier version would be read
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))


def _goals_of(function: Function) -> set[str]:
    named = {clause.name for clause in function.contracts.postconditions}
    return {*named, f"{function.signature.name}_returns"}


def _refuted(function: Function, module: ModuleType) -> Iterator[tuple[str, FalsifyingCall]]:
    from certron.testing.contracts import try_contracts  # it loads Hypothesis, which is slow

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
