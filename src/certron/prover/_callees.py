"""Which functions a function or its contracts call, and how the tactic treats each."""

import ast
from collections.abc import Iterable, Iterator

from certron.prover.translator.functions import Function
from certron.prover.translator.kinds import Signature
from certron.prover.translator.modules import Translation

# Rewriting.v has rules for these functions of the library, so they are never unfolded.
_WITH_RULES = {"add", "correct_class", "dot", "scale", "signed", "zero"}


def is_own(function: Function, code: Translation) -> bool:
    """Whether it is from the translated file, whose names hide those of the library."""
    return code.functions.get(function.signature.name) is function


def callees(function: Function, code: Translation) -> Iterator[Function]:
    """The functions that its body or its contracts name."""
    for part in ast.walk(function.node):
        named = function.scope.names.get(part.id) if isinstance(part, ast.Name) else None
        if isinstance(named, Signature):
            is_here = code.signatures.get(named.name) is named
            yield (code if is_here else code.library or code).functions[named.name]


def with_callees(functions: Iterable[Function], code: Translation) -> list[Function]:
    """The functions and all that they lead to, each after those that it calls."""
    found: dict[int, Function] = {}

    def visit(function: Function) -> None:
        if id(function) not in found:
            for callee in callees(function, code):
                visit(callee)
            found[id(function)] = function

    for function in functions:
        visit(function)
    return list(found.values())


def library_callees(code: Translation) -> list[Function]:
    """The functions of the library that a file names, and that have postconditions."""
    named = (each for function in code.functions.values() for each in callees(function, code))
    found = {each.signature.name: each for each in named if not is_own(each, code)}
    return [each for each in found.values() if each.contracts.postconditions]


def has_rules(function: Function, code: Translation) -> bool:
    in_library = code.library is None or not is_own(function, code)
    return in_library and function.signature.name in _WITH_RULES


def is_plain(function: Function) -> bool:
    """With no loop and no postcondition, a call stands for the function's body."""
    has_loop = any(isinstance(part, ast.For) for part in ast.walk(function.node))
    return not (has_loop or function.contracts.postconditions)
