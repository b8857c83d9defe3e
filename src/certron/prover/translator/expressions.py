"""Expressions: names, constants and tests, and what the rules for all other kinds share.

`sequences`, `operators` and `calls` add those rules to `infer`, each for its own class of node.
"""

import ast
from collections.abc import Callable, Sequence
from functools import partial, singledispatch

from certron.prover.translator.conversions import converted, join
from certron.prover.translator.kinds import (
    BOOL,
    INT,
    NOTHING,
    NUMBERS,
    SEQUENCES,
    Kind,
    TypedCode,
    optional,
)
from certron.prover.translator.scope import Rest, Scope


@singledispatch
def infer(node: ast.expr, scope: Scope, want: Kind | None = None) -> TypedCode:
    """The value. If it is a list, it is a new one. `want` only guides tuples and None."""
    raise scope.refuse(node)


def check(node: ast.expr, scope: Scope, want: Kind) -> str:
    """Code of exactly this kind. An int never passes for an mpq, which could lead to int / int."""
    term = infer(node, scope, want)
    if join(term.kind, want) != want:
        raise scope.mistyped(node, term.kind, want)
    return converted(term, want)


def fitted(node: ast.expr, scope: Scope, want: Kind) -> TypedCode:
    """As `check`, but an int may stand for an mpq, and the kind then says so."""
    term = infer(node, scope, want)
    kind = join(term.kind, want)
    if not kind or kind.coq != want.coq:
        raise scope.mistyped(node, term.kind, want)
    return TypedCode(converted(term, kind), kind)


def read_at_once(node: ast.expr, scope: Scope, want: Kind | None = None) -> TypedCode:
    """A value that is read and not kept, so that it may be a local list."""
    if isinstance(node, ast.Name) and scope.variables.get(node.id, INT).name == "list":
        return TypedCode(f"v_{node.id}", scope.variables[node.id])
    return infer(node, scope, want)


def element(node: ast.expr, scope: Scope, want: Kind | None = None) -> TypedCode:
    """A value that goes into another one, from which two names could take it."""
    term = infer(node, scope, want)
    if term.kind.name == "list":
        raise scope.refuse(node, "is a list inside another value: use tuple() on it")
    return term


def common(
    node: ast.expr, terms: Sequence[TypedCode], scope: Scope, want: Kind | None = None
) -> tuple[list[str], Kind]:
    """The terms as values of one kind, which is `want` if that has them all."""
    kind = NOTHING
    for term in terms:
        if not (wider := join(kind, term.kind)):
            raise scope.mistyped(node, term.kind, kind)
        kind = wider
    kind = want if want and join(kind, want) == want else kind
    if kind.holds_list:
        raise scope.refuse(node, "is a list or None: use tuple() on the list")
    return [converted(term, kind) for term in terms], kind


def number(node: ast.expr, scope: Scope) -> TypedCode:
    """An operand of arithmetic, where True counts as 1."""
    return counted(node, infer(node, scope), scope)


def counted(node: ast.expr, term: TypedCode, scope: Scope) -> TypedCode:
    if term.kind not in (BOOL, *NUMBERS):
        raise scope.mistyped(node, term.kind, "a number")
    return TypedCode(f"(Z.b2z {term.code})", INT) if term.kind == BOOL else term


def truth(test: ast.expr, scope: Scope) -> str:
    """A bool, where Python asks only whether a value is true. A sequence is, unless it is empty."""
    if isinstance(test, ast.BoolOp):
        return _connective(test, scope, truth)
    code, kind = read_at_once(test, scope)
    if kind.name in SEQUENCES:
        return f"(Z.ltb 0%Z (len {code}))"
    if kind != BOOL:
        raise scope.mistyped(test, kind, BOOL)
    return code


def fork(test: ast.expr, scope: Scope) -> tuple[Callable[[str, str], str], Scope, Scope]:
    """What joins a conditional's arms, and their scopes. A test for None narrows a type."""
    if not (tested := _none_test(test, scope)):
        code = truth(test, scope)
        return (lambda yes, no: f"(if {code} then {yes} else {no})"), scope, scope
    name, is_none = tested
    narrowed = scope.with_variable(test, name, scope.variables[name].parts[0])

    def cases(absent: str, present: str) -> str:
        return f"match v_{name} with | None => {absent} | Some v_{name} => {present} end"

    return (cases, scope, narrowed) if is_none else (lambda a, b: cases(b, a), narrowed, scope)


def branch(test: ast.expr, scope: Scope, yes: Rest, no: Rest) -> str:
    whole, if_so, if_not = fork(test, scope)
    return whole(yes(if_so), no(if_not))


@infer.register
def _atom(node: ast.Name | ast.Constant, scope: Scope, want: Kind | None = None) -> TypedCode:
    match node:
        case ast.Name(name) if name in scope.variables:
            if scope.variables[name].name == "list":
                raise scope.refuse(node, "is a list, which must not be shared: use tuple() on it")
            if scope.variables[name].name == "Counter":
                raise scope.refuse(node, "is a Counter, which must not be shared: read one count")
            return TypedCode(f"v_{name}", scope.variables[name])
        case ast.Name(name) if isinstance(constant := scope.names.get(name), TypedCode):
            return constant
        case ast.Name():
            raise scope.refuse(
                node, "is not a variable here: pass it in, or set it before the loop or the `if`"
            )
        case ast.Constant(bool(truth)):
            return TypedCode("true" if truth else "false", BOOL)
        case ast.Constant(int(n)):
            return TypedCode(f"{n}%Z" if n.bit_length() < 1000 else f"{n:#x}%Z", INT)
        case ast.Constant(None):
            kind = want if want and want.name == "optional" else optional(NOTHING)
            return TypedCode(f"(@None {kind.parts[0].coq})", kind)
    raise scope.refuse(node)


@infer.register
def _conditional(node: ast.IfExp, scope: Scope, want: Kind | None = None) -> TypedCode:
    whole, if_so, if_not = fork(node.test, scope)
    arms = [infer(node.body, if_so, want), infer(node.orelse, if_not, want)]
    codes, kind = common(node, arms, scope, want)
    return TypedCode(whole(*codes), kind)


@infer.register
def _and_or(node: ast.BoolOp, scope: Scope, want: Kind | None = None) -> TypedCode:
    return TypedCode(_connective(node, scope, partial(check, want=BOOL)), BOOL)


def _none_test(node: ast.expr, scope: Scope) -> tuple[str, bool] | None:
    match node:
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]):
            if scope.variables.get(name, INT).name == "optional":
                return name, isinstance(test, ast.Is)
    return None


def _connective(node: ast.BoolOp, scope: Scope, operand: Callable[[ast.expr, Scope], str]) -> str:
    first, *others = node.values
    rest = ast.copy_location(ast.BoolOp(node.op, others), node) if others[1:] else others[0]
    either = isinstance(node.op, ast.Or)
    if not _none_test(first, scope):
        return f"({'orb' if either else 'andb'} {operand(first, scope)} {operand(rest, scope)})"
    if either:
        return branch(first, scope, lambda _: "true", lambda s: operand(rest, s))
    return branch(first, scope, lambda s: operand(rest, s), lambda _: "false")
