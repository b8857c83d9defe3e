"""Decorators: the guards, and icontract's `require` and `ensure`."""

import ast
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from certron.prover.translator.expressions import check
from certron.prover.translator.kinds import BOOL, NONE, Signature
from certron.prover.translator.scope import Scope
from certron.verified.boundary.conditions import called

_GUARDS = ("exact", "typed")
_PLAIN = "use `from icontract import ensure, require`, with a lambda or a predicate"


class Clause(NamedTuple):
    name: str
    predicate: str | None  # the function that the condition is, or that it only calls
    body: ast.expr
    scope: Scope

    @property
    def code(self) -> str:
        return check(self.body, self.scope, BOOL)


@dataclass
class Contracts:
    """Conditions are in the order of the source. icontract checks the last one first."""

    guard: str | None = None
    remembered: bool = False
    preconditions: list[Clause] = field(default_factory=list)
    postconditions: list[Clause] = field(default_factory=list)


def read_contracts(node: ast.FunctionDef, function: Signature, scope: Scope) -> Contracts:
    contracts = Contracts()
    for decorator in node.decorator_list:
        with scope.going_on():
            if decorator is not node.decorator_list[0] and ast.unparse(decorator) in _GUARDS:
                raise scope.refuse(decorator, "must come first, or icontract drops it")
            _add(contracts, decorator, function, scope)
    return contracts


def _add(contracts: Contracts, decorator: ast.expr, function: Signature, scope: Scope) -> None:
    match decorator:
        case ast.Name(name) if name in _GUARDS and scope.names.get(name) == name:
            contracts.guard = name
        case ast.Name("remembered") if scope.names.get("remembered") == "remembered":
            if contracts.preconditions or contracts.postconditions:
                raise scope.refuse(decorator, "must come before the contracts")
            contracts.remembered = True
        case ast.Call(maker) if (verb := _icontract(maker, scope)) in ("require", "ensure"):
            reserved = ["_ARGS", "_KWARGS", *(["result", "OLD"] if verb == "ensure" else [])]
            if taken := [name for name in reserved if name in scope.variables]:
                raise scope.refuse(decorator, f"needs the name {taken[0]}: rename the parameter")
            if verb == "ensure" and function.result != NONE:
                scope = scope.with_variable(decorator, "result", function.result)
            condition = _condition(decorator, function.name, scope)
            check(condition.body, condition.scope, BOOL)
            group = contracts.postconditions if verb == "ensure" else contracts.preconditions
            group.append(condition)
        case _:
            raise scope.refuse(decorator, f"is not a guard, or a plain contract: {_PLAIN}")


def _icontract(node: ast.expr, scope: Scope) -> str | None:
    match node:
        case ast.Name(name) if scope.names.get(name) == name:
            return name
        case ast.Attribute(ast.Name("icontract"), name) if (
            scope.names.get("icontract") == "icontract"
        ):
            return name
    return None


def _condition(decorator: ast.Call, function: str, scope: Scope) -> Clause:
    """Its name is its description if that is one word, or else its predicate's, if it has one."""
    test, description = _arguments(decorator, scope)
    predicate = test.id if isinstance(test, ast.Name) else called(test)
    predicate = predicate if isinstance(scope.names.get(predicate or ""), Signature) else None
    match test:
        case ast.Name(name) if isinstance(known := scope.names.get(name), Signature):
            wanted = list(known.parameters)
            body: ast.expr = ast.Call(test, [ast.Name(each, ast.Load()) for each in wanted], [])
            ast.fix_missing_locations(ast.copy_location(body, test))
        case ast.Lambda(ast.arguments([], parameters, None, [], [], None, []), body):
            wanted = [parameter.arg for parameter in parameters]
        case _:
            raise scope.refuse(test, "is not a translated function, or a lambda with plain names")
    if missing := [name for name in wanted if name not in scope.variables]:
        raise scope.refuse(test, f"needs {missing[0]}, which the contract does not supply")
    inner = replace(scope, variables={name: scope.variables[name] for name in wanted})
    named = description.isidentifier() and description.isascii()
    name = description if named else predicate or f"{function}_ensures"
    return Clause(name, predicate, body, inner)


def _arguments(decorator: ast.Call, scope: Scope) -> tuple[ast.expr, str]:
    given = dict(zip(("condition", "description"), decorator.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in decorator.keywords}
    whole = len(given) == len(decorator.args) + len(decorator.keywords)
    description = given.pop("description", ast.Constant(""))
    match description, given.pop("enabled", ast.Constant(True)), list(given):
        case ast.Constant(str(text)), ast.Constant(True), ["condition"] if whole:
            return given["condition"], text
    raise scope.refuse(decorator, "takes a condition, a description and enabled=True, at most")
