"""Where Python could raise or give a float. Each rule's Gallina bool is true only if it does not.

The rules run on source that has been translated already, so they meet only the subset. They may ask
for too much: every operand of a chain of comparisons, and every item given to `all` or `any`.
"""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import replace

from certron.prover.translator.calls import own_arguments, own_call, sort_keys
from certron.prover.translator.expressions import branch, check, number, read_at_once, truth
from certron.prover.translator.kinds import INT, MPQ, SEQUENCES, RecordKind, let
from certron.prover.translator.loops import loop_parts
from certron.prover.translator.operators import search
from certron.prover.translator.scope import Jumps, Rest, Scope
from certron.prover.translator.sequences import clause, consumed, counter_entry, iterable, stored
from certron.prover.translator.statements import assignment, jump

SAFE = "true"


def every(demands: Iterable[str]) -> str:
    first, *others = [*dict.fromkeys(demand for demand in demands if demand != SAFE)] or [SAFE]
    return _both(first, every(others)) if others else first


def _both(first: str, second: str) -> str:
    if SAFE in (first, second):
        return second if first == SAFE else first
    return f"(andb ({first})\n({second}))"


def safe_block(statements: Sequence[ast.stmt], scope: Scope, rest: Rest) -> str:
    """The statements raise nothing, and `rest` holds if they end without a return."""
    if not statements:
        return rest(scope)
    code = _first(statements, scope, rest)
    return SAFE if code == SAFE else scope.mark(f"at_line {statements[0].lineno}%Z", code)


def _first(statements: Sequence[ast.stmt], scope: Scope, rest: Rest) -> str:
    first, *others = statements

    def then(inner: Scope) -> str:
        return safe_block(others, inner, rest)

    def arm(body: Sequence[ast.stmt]) -> Rest:
        return lambda inner: safe_block(body, inner, then)

    match first:
        case ast.Return(value):
            return safe(value, scope) if value else SAFE
        case ast.If(test, yes, no):
            return _fork(test, scope, arm(yes), arm(no))
        case ast.For():
            return every([safe(first.iter, scope), _loop(first, scope, then)])
        case ast.Break() | ast.Continue() if scope.jumps:
            return jump(first, scope.jumps)(scope)
        case ast.Pass() | ast.Expr(ast.Constant()):
            return then(scope)
        case ast.Assert(test):
            code = truth(test, scope)
            held = _both(code, then(scope))
            held = SAFE if held == SAFE else scope.mark(f"asserted {code}", held)
            return _both(safe(test, scope), held)
        case ast.Expr(value) if called := own_call(value, scope):
            later = then(scope)
            later = SAFE if later == SAFE else scope.mark(f"called {called.code}", later)
            return _both(safe(value, scope), later)
    pattern, code, after = assignment(first, scope)
    later = then(after)
    return every([_evaluated(first, scope), SAFE if later == SAFE else let(pattern, code) + later])


def _loop(node: ast.For, scope: Scope, rest: Rest) -> str:
    loop = loop_parts(node, scope)
    after = rest(loop.outer)

    def body(jumps: Jumps) -> str:
        return safe_block(
            [*loop.invariants, *loop.body], replace(loop.inner, jumps=jumps), jumps.onward
        )

    if after == SAFE == body(Jumps(lambda _: SAFE, lambda _: SAFE)):
        return SAFE
    index, at_end = loop.between_turns(f"(len {loop.items})")
    held = safe_block(loop.invariants, at_end, lambda _: SAFE)
    then = f"leave {loop.values}" if loop.breaks else after
    last = f"({index}fun {loop.before} => {_both(held, then)})" if loop.invariants else ""
    return loop.code(body(Jumps(loop.passed_to("next "), loop.passed_to("leave "))), after, last)


def _evaluated(node: ast.stmt, scope: Scope) -> str:
    match node:
        case ast.AugAssign(target, operator, value):
            return safe(ast.copy_location(ast.BinOp(target, operator, value), node), scope)
        case ast.Assign([ast.Name() | ast.Tuple()], value):
            return safe(value, scope)
        case ast.Assign([ast.Subscript() as place], value):
            return every([safe(value, scope), safe(place, scope)])
        case ast.AnnAssign(ast.Name(), _, ast.expr() as value):
            return safe(value, scope)
        case ast.Expr(ast.Call(_, [value], [])):  # append or extend
            return safe(value, scope)
    raise scope.refuse(node, "has no rule for when it raises")


def _fork(test: ast.expr, scope: Scope, yes: Rest, no: Rest) -> str:
    arms: list[str] = []

    def noted(arm: Rest) -> Rest:
        def demand(inner: Scope) -> str:
            arms.append(arm(inner))
            return arms[-1]

        return demand

    code = branch(test, scope, noted(yes), noted(no))
    return every([safe(test, scope), SAFE if set(arms) == {SAFE} else code])


def safe(node: ast.expr, scope: Scope) -> str:
    """The expression raises nothing."""
    match node:
        case ast.IfExp(test, yes, no):
            return _fork(test, scope, lambda s: safe(yes, s), lambda s: safe(no, s))
        case ast.BoolOp(operator, [first, _, *_]):
            later = ast.copy_location(ast.BoolOp(operator, node.values[1:]), node)
            go_on, stop = (lambda s: safe(later, s)), (lambda _: SAFE)
            either = isinstance(operator, ast.Or)
            return _fork(first, scope, stop, go_on) if either else _fork(first, scope, go_on, stop)
        case ast.GeneratorExp() | ast.ListComp():
            return _generator(node, 0, scope)
        case ast.Call(ast.Name("min" | "max")) if keys := sort_keys(node):
            return every([safe(keys, scope), _operation(node, scope)])
    children = (c.value if isinstance(c, ast.keyword) else c for c in ast.iter_child_nodes(node))
    parts = [part for part in children if isinstance(part, ast.expr)]
    return every([*(safe(part, scope) for part in parts), _operation(node, scope)])


def _generator(node: ast.GeneratorExp | ast.ListComp, depth: int, scope: Scope) -> str:
    if depth == len(node.generators):
        return safe(node.elt, scope)
    loop = node.generators[depth]

    def past(tests: Sequence[ast.expr], here: Scope) -> str:
        if not tests:
            return _generator(node, depth + 1, here)
        # The translation of a generator's `if` narrows no type, and so neither does this.
        later = past(tests[1:], here)
        passed = f"(if {truth(tests[0], here)} then {later} else true)"
        return every([safe(tests[0], here), SAFE if later == SAFE else passed])

    items, item, within = clause(node, depth, scope)
    body = past(loop.ifs, within)
    each = SAFE if body == SAFE else f"(forallb (fun {item} => {body}) {items.code})"
    return every([safe(loop.iter, scope), each])


def _operation(node: ast.expr, scope: Scope) -> str:
    """What the outermost operation asks of its operands, once they have values."""
    match node:
        case ast.Subscript(value, index) if not isinstance(index, ast.Slice):
            if (
                not counter_entry(node, scope)
                and (held := read_at_once(value, scope)).kind.name in SEQUENCES
            ):
                return f"(has_index {held.code} {check(index, scope, INT)})"
        case ast.BinOp(_, ast.Div() | ast.FloorDiv() | ast.Mod(), divisor):
            return _nonzero(divisor, scope)
        case ast.BinOp(base, ast.Pow(), exponent) if not isinstance(exponent, ast.Constant):
            natural = f"(Z.leb 0%Z {number(exponent, scope).code})"
            exact = number(base, scope).kind == MPQ  # a negative power of an int is a float
            return f"(orb {natural} {_nonzero(base, scope)})" if exact else natural
        case ast.Call() if found := own_arguments(node, scope):
            codes = " ".join(term.code for term in found[1])
            return every(f"({demand} {codes})" for demand in found[0].demands)
        case ast.Call(ast.Name("mpq"), [_, divisor]):
            return _nonzero(divisor, scope)
        case ast.Call(ast.Name("zip"), sides, [_]):  # it is strict
            first, *others = (iterable(side, scope).code for side in sides)
            return every(f"(Z.eqb (len {first}) (len {other}))" for other in others)
        case ast.Call(ast.Name("min" | "max"), [items]):
            return f"(Z.ltb 0 (len {consumed(items, scope).code}))"
        case ast.Call(ast.Attribute(value, field), args):
            record, kind = read_at_once(value, scope)
            if isinstance(kind, RecordKind):
                pairs = zip(args, dict(kind.fields)[field].parts[:-1], strict=True)
                codes = " ".join(check(argument, scope, part) for argument, part in pairs)
                return f"({kind.title}_answers_{field} {record} {codes})"
            if field == "index":
                return search("member", args[0], stored(value, scope), scope)
    return SAFE


def _nonzero(divisor: ast.expr, scope: Scope) -> str:
    if isinstance(divisor, ast.Constant) and divisor.value != 0:
        return SAFE
    code, kind = number(divisor, scope)
    return f"(negb (@equal {kind.coq} _ {code} 0%{kind.coq}))"
