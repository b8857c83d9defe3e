"""Statements. A block becomes one expression, with `rest` translating whatever follows it."""

import ast
from collections.abc import Callable, Mapping, Sequence
from textwrap import indent
from typing import NamedTuple, TypeAlias

from proofs.coq.translator.expressions import branch, check, counted, infer, iterable
from proofs.coq.translator.kinds import INT, Kind, Scope, Term, binder, product, sequence
from proofs.coq.translator.list_items import list_assignment

Rest: TypeAlias = Callable[[Scope], str]


def block(statements: Sequence[ast.stmt], scope: Scope, result: Kind, rest: Rest) -> str:
    if not statements:
        return rest(scope)
    first, *others = statements

    def then(inner: Scope) -> str:
        return block(others, inner, result, rest)

    def arm(body: Sequence[ast.stmt]) -> Rest:
        return lambda inner: nested(block(body, inner, result, then))

    match first:
        case ast.Return(ast.expr() as value) if not others:
            return check(value, scope, result)
        case ast.If(test, yes, no):
            return branch(test, scope, arm(yes), arm(no))
        case ast.For(orelse=[]):
            return _loop(first, scope, result, then)
    pattern, code, scope = assignment(first, scope)
    return let(pattern, code) + then(scope)


def assignment(node: ast.stmt, scope: Scope) -> tuple[str, str, Scope]:
    """The pattern that is assigned to, its value, and the scope afterwards."""
    target, value = list_assignment(node, scope) or _assignment(node, scope)
    pattern, scope = scope.bind(target, value.kind, fresh=False)
    return pattern, value.code, scope


def nested(code: str) -> str:
    return f"\n{indent(code, '  ')}\n"


def let(pattern: str, code: str) -> str:
    quote = "'" if pattern[0] == "(" else ""
    return f"let {quote}{pattern} := {code} in\n"


def _assignment(node: ast.stmt, scope: Scope) -> tuple[ast.expr, Term]:
    """A list or a Counter is never shared, so to change it is only to assign to its one name."""
    match node:
        case ast.Assign([target], value):
            return target, infer(value, scope, _kind_of(target, scope))
        case ast.AugAssign(ast.Name() as target, operator, value):
            return target, infer(ast.copy_location(ast.BinOp(target, operator, value), node), scope)
        case ast.AugAssign(
            ast.Subscript(ast.Name(name) as target) as place, ast.Add() | ast.Sub() as sign, value
        ) if entry := counted(place, scope):
            amount = check(value, scope, INT)
            amount = amount if isinstance(sign, ast.Add) else f"(Z.opp {amount})"
            return target, Term(f"add_count {' '.join(entry)} {amount}", scope.variables[name])
        case ast.AnnAssign(
            target, ast.Subscript(ast.Name("Counter"), inner), ast.Call(ast.Name("Counter"), [], [])
        ) if scope.names.get("Counter") == "Counter":
            if (key := scope.annotation(inner)).comparable:
                return target, Term(f"@no_counts {key.coq}", Kind("Counter", (key,)))
        case ast.AnnAssign(target, ast.Subscript(ast.Name("list"), inner), ast.List([])):
            item = scope.annotation(inner)
            return target, Term(f"@nil {item.coq}", Kind("list", (item,)))
        case ast.AnnAssign(target, annotation, ast.expr() as value):
            kind = scope.annotation(annotation)
            return target, Term(check(value, scope, kind), kind)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as target, method), [value], [])):
            held = scope.variables.get(name)
            if held and held.name == "list" and method == "append":
                return target, Term(f"v_{name} ++ [{check(value, scope, held.parts[0])}]", held)
            if held and held.name == "list" and method == "extend":
                more = check(value, scope, sequence(held.parts[0]))
                return target, Term(f"v_{name} ++ {more}", held)
    raise scope.refuse(node)


def _kind_of(target: ast.expr, scope: Scope) -> Kind | None:
    return scope.variables.get(target.id) if isinstance(target, ast.Name) else None


class Loop(NamedTuple):
    """A loop's state is the variables that its body changes. Those that it creates end with it."""

    state: Mapping[str, Kind]
    values: str
    before: str  # the binder of the state
    items: str
    each: str  # the binder of an item
    inner: Scope


def loop_parts(node: ast.For, scope: Scope) -> Loop:
    changed = {_changes(part) for statement in node.body for part in ast.walk(statement)}
    state = {name: kind for name, kind in scope.variables.items() if name in changed}
    if not state:
        raise scope.refuse(node, "changes no variable: use all() or any()")
    names = ", ".join(f"v_{name}" for name in state)
    values = names if len(state) == 1 else f"({names})"
    kinds = list(state.values())
    before = binder(values, kinds[0] if len(state) == 1 else product(*kinds))
    items, item = iterable(node.iter, scope)
    pattern, inner = scope.bind(node.target, item, fresh=True)
    return Loop(state, values, before, items, binder(pattern, item), inner)


def _loop(node: ast.For, scope: Scope, result: Kind, rest: Rest) -> str:
    """A fold over the state."""
    state, values, before, items, each, inner = loop_parts(node, scope)
    returns = any(isinstance(part, ast.Return) for part in ast.walk(node))

    def again(last: Scope) -> str:
        if any(last.variables[name] != kind for name, kind in state.items()):
            raise scope.refuse(node, "changes the type of a variable")
        return f"next {values}" if returns else values

    body = nested(block(node.body, inner, result, again))
    if returns:
        step = f"(fun {before} {each} next =>{body})"
        return f"loop {step} (fun {before} =>{nested(rest(scope))}) {items} {values}"
    return let(values, f"fold_left (fun {before} {each} =>{body}) {items} {values}") + rest(scope)


def _changes(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()) | ast.Attribute(ast.Name(name), "append" | "extend"):
            return name
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            return name
    return None
