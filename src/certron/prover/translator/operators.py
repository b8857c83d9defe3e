"""Operations on values that are translated already. Each gives None where it has no rule."""

import ast
from collections.abc import Sequence

from certron.prover.translator.conversions import converted
from certron.prover.translator.kinds import BOOL, INT, INT_OR_MPQ, MPQ, NUMBERS, Kind, TypedCode

# Both languages round a quotient down, and give a remainder the sign of the divisor.
_ON_INTEGERS = {
    ast.Add: "Z.add",
    ast.Sub: "Z.sub",
    ast.Mult: "Z.mul",
    ast.FloorDiv: "Z.div",
    ast.Mod: "Z.modulo",
}
_ON_RATIONALS = {ast.Add: "Qcplus", ast.Sub: "Qcminus", ast.Mult: "Qcmult"}
ORDER = {
    ast.Lt: "({0}ltb {1} {2})",
    ast.LtE: "({0}leb {1} {2})",
    ast.Gt: "({0}ltb {2} {1})",
    ast.GtE: "({0}leb {2} {1})",
}
_EXTREMES = {"min": "least", "max": "greatest"}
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


def arithmetic(operator: ast.operator, left: TypedCode, right: TypedCode) -> TypedCode | None:
    a, b, kind = alike(left, right)
    if name := (_ON_INTEGERS if kind == INT else _ON_RATIONALS).get(type(operator)):
        return TypedCode(f"({name} {a} {b})", kind)
    if isinstance(operator, ast.Div) and kind == MPQ:  # int / int is a float
        return TypedCode(f"(Qcdiv {a} {b})", MPQ)
    return TypedCode(f"(floor_div {a} {b})", INT) if isinstance(operator, ast.FloorDiv) else None


def power(base: TypedCode, exponent: TypedCode, written: ast.expr) -> TypedCode | None:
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


def total(items: TypedCode, start: TypedCode) -> TypedCode | None:
    """The sum of no items is the start, so a sum of rationals from 0 may be an int."""
    code, item = items
    if item in (BOOL, INT):
        term = TypedCode(f"(Zsum (map Z.b2z {code}))" if item == BOOL else f"(Zsum {code})", INT)
    elif item in NUMBERS:
        term = TypedCode(f"(Qcsum {code})", INT_OR_MPQ)
    else:
        return None
    if as_mpq(start) == "0%Qc":
        return TypedCode(*alike(start, term)[1:])
    return arithmetic(ast.Add(), start, term)


def extreme(name: str, items: TypedCode, key: str | None) -> TypedCode | None:
    """`min` or `max` of the items, by a Gallina function from one of them to a rational."""
    if key or items.kind == INT:
        return TypedCode(f"({_EXTREMES[name]}_by {key or 'of_Z'} {items.code})", items.kind)
    if items.kind in NUMBERS:
        return TypedCode(f"({_EXTREMES[name]} {items.code})", items.kind)
    return None
