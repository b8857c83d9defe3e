"""Statements. A block becomes one expression, with `rest` translating whatever follows it."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace
from textwrap import indent
from typing import NamedTuple

from certron.prover.translator.expressions import branch, check, counter_entry, infer, iterable
from certron.prover.translator.kinds import (
    INT,
    Jumps,
    Kind,
    Rest,
    Scope,
    TypedCode,
    binder,
    product,
    sequence,
)
from certron.prover.translator.list_items import list_assignment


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
        case ast.Break() | ast.Continue() if scope.jumps and not others:
            return jump(first, scope.jumps)(scope)
        case ast.Pass():
            return then(scope)
    pattern, code, scope = assignment(first, scope)
    return let(pattern, code) + then(scope)


def jump(node: ast.Break | ast.Continue, jumps: Jumps) -> Rest:
    return jumps.out if isinstance(node, ast.Break) else jumps.onward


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


class ForLoop(NamedTuple):
    """A loop's state is the variables that its body changes. Those that it creates end with it."""

    state: Mapping[str, Kind]
    values: str
    before: str  # the binder of the state
    items: str
    each: str  # the binder of an item
    inner: Scope
    breaks: bool
    node: ast.For

    def passed_to(self, function: str) -> Rest:
        """The state as it then is. An optional variable may be known not to be None by then."""

        def state(last: Scope) -> str:
            values = []
            for name, kind in self.state.items():
                now = last.variables[name]
                if kind not in (now, Kind("optional", (now,))):
                    raise last.refuse(self.node, f"changes the type of {name} from {kind} to {now}")
                values.append(f"v_{name}" if now == kind else f"(Some v_{name})")
            return function + (f"({', '.join(values)})" if values[1:] else "".join(values) or "tt")

        return state

    def code(self, body: str, after: str) -> str:
        """The general form. The body goes on with `next`, and breaks with `leave`."""
        step = f"(fun {self.before} {self.each} next =>{nested(body)})"
        last = f"(fun {self.before} =>{nested(after)})"
        if self.breaks:
            return f"{let('leave', last)}loop {step} leave {self.items} {self.values}"
        return f"loop {step} {last} {self.items} {self.values}"


def loop_parts(node: ast.For, scope: Scope) -> ForLoop:
    changed = {_changes(part) for statement in node.body for part in ast.walk(statement)}
    state = {name: kind for name, kind in scope.variables.items() if name in changed}
    names, kinds = ", ".join(f"v_{name}" for name in state), list(state.values())
    values = names if len(state) == 1 else f"({names})"
    before = binder(values, kinds[0] if len(state) == 1 else product(*kinds))
    if not state:
        values, before = "tt", "(_ : unit)"
    items, item = iterable(node.iter, scope)
    pattern, inner = scope.bind(node.target, item, fresh=True)
    breaks = any(map(_breaks, node.body))
    return ForLoop(state, values, before, items, binder(pattern, item), inner, breaks, node)


def _breaks(node: ast.AST) -> bool:
    """Whether this holds a `break` that is not an inner loop's."""
    inside = () if isinstance(node, ast.For) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Break) or any(map(_breaks, inside))


def _loop(node: ast.For, scope: Scope, result: Kind, rest: Rest) -> str:
    """A fold over the state, if the loop always runs to its end."""
    loop = loop_parts(node, scope)
    ends_early = loop.breaks or any(isinstance(part, ast.Return) for part in ast.walk(node))

    jumps = Jumps(loop.passed_to("next " if ends_early else ""), loop.passed_to("leave "))
    body = block(node.body, replace(loop.inner, jumps=jumps), result, jumps.onward)
    if ends_early:
        return loop.code(body, rest(scope))
    step = f"(fun {loop.before} {loop.each} =>{nested(body)})"
    return let(loop.values, f"fold_left {step} {loop.items} {loop.values}") + rest(scope)


def _changes(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()) | ast.Attribute(ast.Name(name), "append" | "extend"):
            return name
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            return name
    return None
