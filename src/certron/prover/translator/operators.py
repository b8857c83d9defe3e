"""Arithmetic, comparisons, and the `+` and `*` of tuples and lists."""

import ast
from collections.abc import Sequence
from itertools import pairwise

from certron.prover.translator.conversions import converted
from certron.prover.translator.expressions import (
    check,
    common,
    counted,
    element,
    infer,
    number,
    read_at_once,
    truth,
)
from certron.prover.translator.kinds import (
    BOOL,
    INT,
    INT_OR_MPQ,
    MPQ,
    NOTHING,
    NUMBERS,
    SEQUENCES,
    Kind,
    TypedCode,
    optional,
    sequence,
)
from certron.prover.translator.scope import Scope
from certron.prover.translator.sequences import consumed

# Both languages round a quotient down, and give a remainder the sign of the divisor.
_ON_INTEGERS = {
    ast.Add: "Z.add",
    ast.Sub: "Z.sub",
    ast.Mult: "Z.mul",
    ast.FloorDiv: "Z.div",
    ast.Mod: "Z.modulo",
}
_ON_RATIONALS = {ast.Add: "Qcplus", ast.Sub: "Qcminus", ast.Mult: "Qcmult"}
_ORDER = {
    ast.Lt: "({0}ltb {1} {2})",
    ast.LtE: "({0}leb {1} {2})",
    ast.Gt: "({0}ltb {2} {1})",
    ast.GtE: "({0}leb {2} {1})",
}
_HIGHEST_UNARY = 64  # up to here, a constant exponent is a `nat`, which tactics can multiply out


def prefix(kind: Kind) -> str:
    """How the names of Coq's functions on such numbers start."""
    return "Z." if kind == INT else "Qc"


def as_mpq(term: TypedCode) -> str:
    return converted(term, INT_OR_MPQ)


def chain(operator: str, codes: Sequence[str]) -> str:
    return codes[0] if len(codes) == 1 else f"({operator} {codes[0]} {chain(operator, codes[1:])})"


def alike(a: TypedCode, b: TypedCode) -> tuple[str, str, Kind]:
    """Two numbers in one of Coq's types, and the type of their sum. gmpy2 reads an int exactly."""
    if a.kind == b.kind == INT:
        return a.code, b.code, INT
    return as_mpq(a), as_mpq(b), MPQ if MPQ in (a.kind, b.kind) else INT_OR_MPQ


@infer.register
def _unary(node: ast.UnaryOp, scope: Scope, want: Kind | None = None) -> TypedCode:
    if isinstance(node.op, ast.Not):
        return TypedCode(f"(negb {truth(node.operand, scope)})", BOOL)
    if not isinstance(node.op, ast.USub):
        raise scope.refuse(node)
    code, kind = number(node.operand, scope)
    return TypedCode(f"({prefix(kind)}opp {code})", kind)


@infer.register
def _binary(node: ast.BinOp, scope: Scope, want: Kind | None = None) -> TypedCode:
    match node:
        case ast.BinOp(ast.List([one]) | ast.Tuple([one]) as few, ast.Mult(), n) | ast.BinOp(
            n, ast.Mult(), ast.List([one]) | ast.Tuple([one]) as few
        ):
            code, item = element(one, scope)
            kind = Kind("list" if isinstance(few, ast.List) else "tuple", (item,))
            return TypedCode(f"(repeat {code} (Z.to_nat {check(n, scope, INT)}))", kind)
    a = read_at_once(node.left, scope, sequence(NOTHING))
    if a.kind.name in SEQUENCES and isinstance(node.op, ast.Add):
        codes, kind = common(node.right, [a, read_at_once(node.right, scope, a.kind)], scope)
        term = TypedCode(f"({' ++ '.join(codes)})", kind) if kind.name in SEQUENCES else None
    else:
        a, b = counted(node.left, a, scope), number(node.right, scope)
        a = TypedCode(a.code, MPQ) if _is_mean(node, scope) else a
        is_power = isinstance(node.op, ast.Pow)
        term = _power(a, b, node.right) if is_power else arithmetic(node.op, a, b)
    if not term:
        raise scope.refuse(node)
    return term


def arithmetic(operator: ast.operator, left: TypedCode, right: TypedCode) -> TypedCode | None:
    a, b, kind = alike(left, right)
    if name := (_ON_INTEGERS if kind == INT else _ON_RATIONALS).get(type(operator)):
        return TypedCode(f"({name} {a} {b})", kind)
    if isinstance(operator, ast.Div) and kind == MPQ:  # int / int is a float
        return TypedCode(f"(Qcdiv {a} {b})", MPQ)
    return TypedCode(f"(floor_div {a} {b})", INT) if isinstance(operator, ast.FloorDiv) else None


def _power(base: TypedCode, exponent: TypedCode, written: ast.expr) -> TypedCode | None:
    """A negative power of an int is a float, so `hazards` asks for an exponent of at least 0."""
    match written:
        case _ if exponent.kind != INT:
            return None
        case ast.UnaryOp(ast.USub(), ast.Constant()) if base.kind != MPQ:
            return None
        case _ if base.kind == INT:
            return TypedCode(f"(Z.pow {base.code} {exponent.code})", INT)
        case ast.Constant(int(n)) if n <= _HIGHEST_UNARY:
            return TypedCode(f"(Qcpower {base.code} {n:d})", base.kind)
    return TypedCode(f"(Qcpow {base.code} {exponent.code})", MPQ) if base.kind == MPQ else None


def _is_mean(node: ast.BinOp, scope: Scope) -> bool:
    """Whether this is `sum(...) / len(v)` with an mpq for each item. If v is empty, it raises."""
    match node:
        case ast.BinOp(
            ast.Call(ast.Name("sum"), [terms], []), ast.Div(), ast.Call(ast.Name("len"), [v], [])
        ) if consumed(terms, scope).kind == MPQ:
            match terms:
                case ast.GeneratorExp(_, [loop]) | ast.ListComp(_, [loop]) if not loop.ifs:
                    terms = loop.iter
            return ast.dump(terms) == ast.dump(v)
    return False


@infer.register
def _comparisons(node: ast.Compare, scope: Scope, want: Kind | None = None) -> TypedCode:
    links = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
    codes = [_compare(node, sign, *sides, scope) for sign, sides in links]
    return TypedCode(chain("andb", codes), BOOL)


def _compare(node: ast.expr, sign: ast.cmpop, left: ast.expr, right: ast.expr, scope: Scope) -> str:
    if type(sign) in _ORDER:
        a, b, kind = alike(number(left, scope), number(right, scope))
        return _ORDER[type(sign)].format(prefix(kind), a, b)
    if isinstance(sign, ast.Is | ast.IsNot):
        if ast.unparse(right) != "None":
            raise scope.refuse(node, "must compare a value with None: for others, write ==")
        term = infer(left, scope)
        code = f"(is_none {converted(term, optional(term.kind))})"
    elif isinstance(sign, ast.In | ast.NotIn):
        code = search("member", left, consumed(right, scope, any_order=True), scope)
    else:
        one = read_at_once(left, scope)
        other = read_at_once(right, scope, one.kind)
        if one.kind in NUMBERS or (one.kind == BOOL and other.kind in NUMBERS):
            one, other = counted(left, one, scope), counted(right, other, scope)
        code = _equality("equal", node, *common(right, [one, other], scope), scope)
    return f"(negb {code})" if isinstance(sign, ast.NotEq | ast.NotIn | ast.IsNot) else code


def search(function: str, wanted: ast.expr, items: TypedCode, scope: Scope) -> str:
    """A function of Prelude.v that compares a value with each of the items."""
    (code, _), kind = common(wanted, [element(wanted, scope, items.kind), items], scope)
    within = converted(TypedCode(items.code, sequence(items.kind)), sequence(kind))
    return _equality(function, wanted, [code, within], kind, scope)


def _equality(function: str, node: ast.expr, codes: Sequence[str], kind: Kind, scope: Scope) -> str:
    if not kind.comparable:
        raise scope.refuse(node, "compares sets or records")
    return f"(@{function} {kind.coq} _ {' '.join(codes)})"
