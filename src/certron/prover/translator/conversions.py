"""Values of different types in one place, such as the arms of a conditional or a list's items."""

from certron.prover.translator.kinds import (
    INT,
    INT_OR_MPQ,
    NOTHING,
    NUMBERS,
    Kind,
    TypedCode,
    optional,
)

_CONTAINERS = ("tuple", "list", "frozenset", "product", "optional")


def join(a: Kind, b: Kind) -> Kind | None:
    """The narrowest type that has the values of both, if there is one."""
    if a == b or NOTHING in (a, b):
        return b if a == NOTHING else a
    if a in NUMBERS and b in NUMBERS:
        return INT_OR_MPQ
    if "optional" in (a.name, b.name):
        a, b = optional(a), optional(b)
    if a.name != b.name or a.name not in _CONTAINERS or len(a.parts) != len(b.parts):
        return None
    parts = tuple(filter(None, map(join, a.parts, b.parts)))
    return Kind(a.name, parts) if len(parts) == len(a.parts) else None


def converted(term: TypedCode, want: Kind) -> str:
    """The same value as one of a wider type, which `join` gave."""
    code, kind = term
    if kind.coq == want.coq:
        return code
    if kind == NOTHING:
        return f"(@default {want.coq} _)"  # this code is never reached
    if want.name == "optional" and kind.name != "optional":
        return f"(Some {converted(term, want.parts[0])})"
    if kind == INT:
        return {"0%Z": "0%Qc", "1%Z": "1%Qc"}.get(code, f"(of_Z {code})")
    if kind.parts == (NOTHING,):
        return f"(@{'None' if kind.name == 'optional' else 'nil'} {want.parts[0].coq})"
    names = [f"part{i}" for i in range(len(kind.parts))]
    parts = ", ".join(map(converted, map(TypedCode, names, kind.parts), want.parts))
    if kind.name == "product":
        return f"(let '({', '.join(names)}) := {code} in ({parts}))"
    return f"({'option_map' if kind.name == 'optional' else 'map'} (fun part0 => {parts}) {code})"
