"""Statements. A block becomes one expression, with `rest` translating whatever follows it."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from certron.prover.translator.calls import own_call
from certron.prover.translator.conversions import join
from certron.prover.translator.expressions import branch, fitted, infer, truth
from certron.prover.translator.kinds import NONE, NOTHING, Kind, TypedCode, let, nested
from certron.prover.translator.list_items import change_in_place
from certron.prover.translator.loops import invariants, loop_parts
from certron.prover.translator.scope import Jumps, Rest, Scope, assigned

MOST_STATEMENTS = 20_000


def block(statements: Sequence[ast.stmt], scope: Scope, result: Kind, rest: Rest) -> str:
    """A refusal goes to the scope's findings, and the code is then of no use."""
    if not statements:
        return rest(scope)
    first, *others = statements
    scope.findings.statements += 1
    if scope.findings.statements > MOST_STATEMENTS:
        raise OverflowError
    if others and _never_goes_on(first):  # unreached code can still change what a name means
        scope.findings.refusals.append(scope.refuse(others[0], "cannot be reached: remove it"))

    def then(inner: Scope) -> str:
        return block(others, inner, result, rest)

    with scope.going_on():
        return scope.mark(f"at_line {first.lineno}%Z", _statement(first, scope, result, then))
    return _past_refused(first, scope, result, then)


def _never_goes_on(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return all(any(map(_never_goes_on, arm)) for arm in (node.body, node.orelse))
    return isinstance(node, ast.Return | ast.Break | ast.Continue | ast.Raise)


def _past_refused(node: ast.stmt, scope: Scope, result: Kind, then: Rest) -> str:
    """Looks for more refusals inside a statement and after it. Its new names have no known type."""
    own = [part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt)]
    new = {name: NOTHING for part in own for name in assigned(part) if name not in scope.variables}
    new |= {node.name: NOTHING} if isinstance(node, ast.FunctionDef) else {}
    scope = replace(scope, variables={**scope.variables, **new})
    if isinstance(node, ast.If):
        return block(node.body, scope, result, then) + block(node.orelse, scope, result, then)
    if isinstance(node, ast.For | ast.While):
        body = node.body[len(invariants(node.body, scope)) :]
        block(body, replace(scope, jumps=Jumps(str, str)), result, lambda _: "")
    elif isinstance(node, ast.Try | ast.With):
        return block(node.body, scope, result, then)
    return "" if _never_goes_on(node) or isinstance(node, ast.Match) else then(scope)


def _statement(node: ast.stmt, scope: Scope, result: Kind, then: Rest) -> str:
    def arm(body: Sequence[ast.stmt]) -> Rest:
        return lambda inner: nested(block(body, inner, result, then))

    match node:
        case ast.Return(None | ast.Constant(None)) if result == NONE:
            return "tt"
        case ast.Return(ast.expr() as value) if result != NONE:
            code, kind = fitted(value, scope, result)
            widened = scope.findings.widened
            widened["result"] = join(kind, widened.get("result", kind)) or kind
            return code
        case ast.If(test, yes, no):
            return branch(test, scope, arm(yes), arm(no))
        case ast.For(orelse=[]):
            return _loop(node, scope, result, then)
        case ast.Break() | ast.Continue() if scope.jumps:
            return jump(node, scope.jumps)(scope)
        case ast.Pass() | ast.Expr(ast.Constant()):
            return then(scope)
        case ast.Assert(test, None | ast.Constant(str())):
            return scope.mark(f"asserted {truth(test, scope)}", then(scope))
        case ast.Expr(value) if called := own_call(value, scope):
            return scope.mark(f"called {called.code}", then(scope))
    pattern, code, scope = assignment(node, scope)
    return let(pattern, code) + then(scope)


def jump(node: ast.Break | ast.Continue, jumps: Jumps) -> Rest:
    return jumps.out if isinstance(node, ast.Break) else jumps.onward


def assignment(node: ast.stmt, scope: Scope) -> tuple[str, str, Scope]:
    """The pattern that is assigned to, its value, and the scope afterwards."""
    target, value = change_in_place(node, scope) or _assignment(node, scope)
    pattern, scope = scope.bind(target, value.kind, fresh=False)
    return pattern, value.code, scope


def _assignment(node: ast.stmt, scope: Scope) -> tuple[ast.expr, TypedCode]:
    match node:
        case ast.Assign([ast.Subscript()]) | ast.AugAssign(ast.Subscript()):
            raise scope.refuse(node, "needs a local list: copy a tuple with `xs = list(v)` first")
        case ast.Assign([target], value):
            held = scope.variables.get(target.id) if isinstance(target, ast.Name) else None
            return target, infer(value, scope, held)
        case ast.AugAssign(ast.Name() as target, operator, value):
            return target, infer(ast.copy_location(ast.BinOp(target, operator, value), node), scope)
        case ast.AnnAssign(
            target, ast.Subscript(ast.Name("Counter"), inner), ast.Call(ast.Name("Counter"), [], [])
        ) if scope.names.get("Counter") == "Counter":
            if (key := scope.annotation(inner)).comparable:
                return target, TypedCode(f"@no_counts {key.coq}", Kind("Counter", (key,)))
        case ast.AnnAssign(target, ast.Subscript(ast.Name("list"), inner), ast.expr() as value):
            return target, fitted(value, scope, Kind("list", (scope.annotation(inner),)))
        case ast.AnnAssign(target, annotation, ast.expr() as value):
            return target, fitted(value, scope, scope.annotation(annotation))
    raise scope.refuse(node)


def _loop(node: ast.For, scope: Scope, result: Kind, rest: Rest) -> str:
    """A fold over the state, if the loop always runs to its end."""
    loop = loop_parts(node, scope)
    ends_early = loop.breaks or any(isinstance(part, ast.Return) for part in ast.walk(node))

    jumps = Jumps(loop.passed_to("next " if ends_early else ""), loop.passed_to("leave "))
    body = block(loop.body, replace(loop.inner, jumps=jumps), result, jumps.onward)
    if ends_early:
        return loop.code(body, rest(loop.outer))
    step = f"(fun {loop.before} {loop.each} =>{nested(body)})"
    fold = loop.marked(f"fold_left {step} {loop.items} {loop.start}")
    return let(loop.values, fold) + rest(loop.outer)
