"""Statements. A block becomes one expression, with `rest` translating whatever follows it."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from certron.prover.translator.expressions import (
    branch,
    check,
    counter_entry,
    infer,
    own_call,
    truth,
)
from certron.prover.translator.kinds import (
    INT,
    NONE,
    Jumps,
    Kind,
    Rest,
    Scope,
    TypedCode,
    let,
    nested,
    sequence,
)
from certron.prover.translator.list_items import list_assignment
from certron.prover.translator.loops import loop_parts


def block(statements: Sequence[ast.stmt], scope: Scope, result: Kind, rest: Rest) -> str:
    if not statements:
        return rest(scope)
    return scope.mark(f"at_line {statements[0].lineno}%Z", _first(statements, scope, result, rest))


def _first(statements: Sequence[ast.stmt], scope: Scope, result: Kind, rest: Rest) -> str:
    first, *others = statements

    def then(inner: Scope) -> str:
        return block(others, inner, result, rest)

    def arm(body: Sequence[ast.stmt]) -> Rest:
        return lambda inner: nested(block(body, inner, result, then))

    match first:
        case ast.Return(None | ast.Constant(None)) if result == NONE and not others:
            return "tt"
        case ast.Return(ast.expr() as value) if not others:
            return check(value, scope, result)
        case ast.If(test, yes, no):
            return branch(test, scope, arm(yes), arm(no))
        case ast.For(orelse=[]):
            return _loop(first, scope, result, then)
        case ast.Break() | ast.Continue() if scope.jumps and not others:
            return jump(first, scope.jumps)(scope)
        case ast.Pass():
            return then(scope)
        case ast.Assert(test, None | ast.Constant(str())):
            return scope.mark(f"asserted {truth(test, scope)}", then(scope))
        case ast.Expr(value) if called := own_call(value, scope):
            return scope.mark(f"called {called.code}", then(scope))
    pattern, code, scope = assignment(first, scope)
    return let(pattern, code) + then(scope)


def jump(node: ast.Break | ast.Continue, jumps: Jumps) -> Rest:
    return jumps.out if isinstance(node, ast.Break) else jumps.onward


def assignment(node: ast.stmt, scope: Scope) -> tuple[str, str, Scope]:
    """The pattern that is assigned to, its value, and the scope afterwards."""
    target, value = list_assignment(node, scope) or _assignment(node, scope)
    pattern, scope = scope.bind(target, value.kind, fresh=False)
    return pattern, value.code, scope


def _assignment(node: ast.stmt, scope: Scope) -> tuple[ast.expr, TypedCode]:
    """A list or a Counter is never shared, so to change it is only to assign to its one name."""
    match node:
        case ast.Assign([ast.Subscript()]):
            raise scope.refuse(node, "needs a local list: copy a tuple with `xs = list(v)` first")
        case ast.Assign([target], value):
            return target, infer(value, scope, _kind_of(target, scope))
        case ast.AugAssign(ast.Name() as target, operator, value):
            return target, infer(ast.copy_location(ast.BinOp(target, operator, value), node), scope)
        case ast.AugAssign(
            ast.Subscript(ast.Name(name) as target) as place, ast.Add() | ast.Sub() as sign, value
        ) if entry := counter_entry(place, scope):
            amount = check(value, scope, INT)
            amount = amount if isinstance(sign, ast.Add) else f"(Z.opp {amount})"
            return target, TypedCode(f"add_count {' '.join(entry)} {amount}", scope.variables[name])
        case ast.AnnAssign(
            target, ast.Subscript(ast.Name("Counter"), inner), ast.Call(ast.Name("Counter"), [], [])
        ) if scope.names.get("Counter") == "Counter":
            if (key := scope.annotation(inner)).comparable:
                return target, TypedCode(f"@no_counts {key.coq}", Kind("Counter", (key,)))
        case ast.AnnAssign(target, ast.Subscript(ast.Name("list"), inner), ast.List([])):
            item = scope.annotation(inner)
            return target, TypedCode(f"@nil {item.coq}", Kind("list", (item,)))
        case ast.AnnAssign(target, annotation, ast.expr() as value):
            kind = scope.annotation(annotation)
            return target, TypedCode(check(value, scope, kind), kind)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as target, method), [value], [])):
            held = scope.variables.get(name)
            if held and held.name == "list" and method == "append":
                return target, TypedCode(
                    f"v_{name} ++ [{check(value, scope, held.parts[0])}]", held
                )
            if held and held.name == "list" and method == "extend":
                more = check(value, scope, sequence(held.parts[0]))
                return target, TypedCode(f"v_{name} ++ {more}", held)
    raise scope.refuse(node)


def _kind_of(target: ast.expr, scope: Scope) -> Kind | None:
    return scope.variables.get(target.id) if isinstance(target, ast.Name) else None


def _loop(node: ast.For, scope: Scope, result: Kind, rest: Rest) -> str:
    """A fold over the state, if the loop always runs to its end."""
    loop = loop_parts(node, scope)
    ends_early = loop.breaks or any(isinstance(part, ast.Return) for part in ast.walk(node))

    jumps = Jumps(loop.passed_to("next " if ends_early else ""), loop.passed_to("leave "))
    body = block(loop.body, replace(loop.inner, jumps=jumps), result, jumps.onward)
    if ends_early:
        return loop.code(body, rest(scope))
    step = f"(fun {loop.before} {loop.each} =>{nested(body)})"
    fold = loop.marked(f"fold_left {step} {loop.items} {loop.values}")
    return let(loop.values, fold) + rest(scope)
