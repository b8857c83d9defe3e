"""Python values as Gallina terms. Only digits and fixed words come out, never anybody's text."""

from certron.prover.translator.kinds import Kind
from certron.verified.gmp import mpq


def literal(value: object, kind: Kind) -> str:
    """`value`, which must be of this kind. Coq reads long numbers faster in hexadecimal."""
    match kind.name, value:
        case "bool", bool(truth):
            return "true" if truth else "false"
        case "int", int(number):
            return f"({number:#x})%Z"
        case "mpq", mpq() as q:
            return f"(Q2Qc (Qmake ({int(q.numerator):#x}) {int(q.denominator):#x}))"
        case "optional", _:
            return "None" if value is None else f"(Some {literal(value, kind.parts[0])})"
        case "tuple" | "frozenset", tuple() | frozenset() as members:
            return f"[{'; '.join(literal(item, kind.parts[0]) for item in members)}]"
        case "product", tuple(items):
            pairs = zip(items, kind.parts, strict=True)
            return f"({', '.join(literal(item, part) for item, part in pairs)})"
    raise TypeError(f"{type(value).__name__} is not {kind}")
