"""The types of the subset, and what the translator knows at one point of a module."""

import ast
import builtins
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from textwrap import indent
from typing import NamedTuple, TypeAlias

from certron._support import InputError
from certron.prover.translator.advice import conversion, outside


class Refusal(InputError):
    """The source is outside the subset."""


@dataclass(frozen=True)
class Kind:
    """A type. The parts of a callable are its parameters, then its result."""

    name: str
    parts: tuple["Kind", ...] = ()

    def __str__(self) -> str:
        return f"{self.name}[{', '.join(map(str, self.parts))}]" if self.parts else self.name

    @property
    def coq(self) -> str:
        if self.name == "product":
            return f"({' * '.join(part.coq for part in self.parts)})"
        if self.name == "Callable":
            *parameters, result = (part.coq for part in self.parts)
            return f"({' -> '.join([*(parameters or ['unit']), result])})"
        if self.name == "Counter":
            return f"(counter {self.parts[0].coq})"
        if self.parts:
            return f"({'option' if self.name == 'optional' else 'list'} {self.parts[0].coq})"
        return {"mpq": "Qc", "int": "Z", "bool": "bool", "None": "unit"}[self.name]

    @property
    def comparable(self) -> bool:
        """Sets become lists, so Python's == on them is not Coq's."""
        return self.name != "frozenset" and all(part.comparable for part in self.parts)


@dataclass(frozen=True)
class RecordKind(Kind):
    """A NamedTuple. Its name is "record", so that no class can pass for a built-in type."""

    title: str = ""
    fields: tuple[tuple[str, Kind], ...] = ()

    def __str__(self) -> str:
        return self.title

    @property
    def coq(self) -> str:
        return f"py_{self.title}"

    @property
    def comparable(self) -> bool:
        """Python compares functions by identity."""
        return False


MPQ, INT, BOOL = Kind("mpq"), Kind("int"), Kind("bool")
NONE = Kind("None")  # the result of a function that serves only as a lemma


def sequence(item: Kind) -> Kind:
    return Kind("tuple", (item,))


def product(*parts: Kind) -> Kind:
    return Kind("product", parts)


class TypedCode(NamedTuple):
    code: str
    kind: Kind


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: Mapping[str, Kind]
    result: Kind
    demands: tuple[str, ...] = ()  # the Gallina tests of the arguments that a call must pass

    @property
    def binders(self) -> str:
        return " ".join(f"(v_{name} : {kind.coq})" for name, kind in self.parameters.items())

    @property
    def arguments(self) -> str:
        return " ".join(f"v_{name}" for name in self.parameters)


Rest: TypeAlias = Callable[["Scope"], str]  # the code for whatever follows, given the scope there


class Jumps(NamedTuple):
    """What follows `continue` and `break` in the innermost loop."""

    onward: Rest
    out: Rest


@dataclass(frozen=True)
class Scope:
    """`names` holds the module's aliases, functions, and imports from the boundary (as text)."""

    file: str
    names: Mapping[str, Kind | Signature | str]
    variables: Mapping[str, Kind]
    jumps: Jumps | None = None
    marked: bool = False  # whether to write the markers that guide an automatic proof

    def mark(self, marker: str, code: str) -> str:
        """The code under a marker, which is an identity function that a tactic can find."""
        return f"({marker} ({code}))" if self.marked else code

    def refuse(self, node: ast.expr | ast.stmt, reason: str = "") -> Refusal:
        lines = ast.unparse(node).splitlines()
        source = next(line for line in lines if not line.startswith("@"))
        return Refusal(f"{self.file}:{node.lineno}: `{source}` {reason or outside(node)}")

    def mistyped(self, node: ast.expr, found: Kind, wanted: Kind | str) -> Refusal:
        way = conversion(found.name, wanted if isinstance(wanted, str) else wanted.name)
        return self.refuse(node, f"has type {found}, expected {wanted}{way}")

    def require_unclaimed(self, node: ast.expr | ast.stmt, name: str) -> None:
        if name in self.names or hasattr(builtins, name) or not name.isascii():
            raise self.refuse(node, f"needs another name than {name}, which is taken or not ASCII")

    def with_variable(self, node: ast.expr | ast.stmt, name: str, kind: Kind) -> "Scope":
        self.require_unclaimed(node, name)
        return replace(self, variables={**self.variables, name: kind})

    def bind(self, target: ast.expr, kind: Kind, *, fresh: bool) -> tuple[str, "Scope"]:
        """A pattern, and the scope under it. A loop's target leaks in Python, so must be fresh."""
        match target:
            case ast.Name("_") if "_" not in self.variables:
                return "_", self
            case ast.Name(name) if not (fresh and name in self.variables):
                return f"v_{name}", self.with_variable(target, name, kind)
            case ast.Tuple(items) if kind.name == "product" and len(items) == len(kind.parts):
                scope, patterns = self, []
                for item, part in zip(items, kind.parts, strict=True):
                    pattern, scope = scope.bind(item, part, fresh=fresh)
                    patterns.append(pattern)
                return f"({', '.join(patterns)})", scope
        raise self.refuse(target, f"must be {'new ' if fresh else ''}names shaped like {kind}")

    def annotation(self, node: ast.expr) -> Kind:
        match node:
            case ast.Name("int" | "bool" as name):
                return Kind(name)
            case ast.Name("mpq") if "mpq" in self.names:
                return MPQ
            case ast.Name(name) if isinstance(alias := self.names.get(name), Kind):
                return alias
            case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)):
                kind = self.annotation(inner)
                return kind if kind.name == "optional" else Kind("optional", (kind,))
            case ast.Subscript(ast.Name("frozenset"), item):
                return Kind("frozenset", (self.annotation(item),))
            case ast.Subscript(ast.Name("tuple"), ast.Tuple([item, ast.Constant(dots)])):
                if dots is ...:
                    return sequence(self.annotation(item))
            case ast.Subscript(ast.Name("tuple"), ast.Tuple(items)) if len(items) > 1:
                return product(*map(self.annotation, items))
        raise self.refuse(
            node,
            "is not a type of the subset: use int, bool, mpq, tuple[A, ...], tuple[A, B], "
            "A | None, or an alias such as Vector",
        )


def binder(pattern: str, kind: Kind) -> str:
    """A typed parameter of a Gallina `fun`."""
    return f"'({pattern} : {kind.coq})" if pattern[0] == "(" else f"({pattern} : {kind.coq})"


def nested(code: str) -> str:
    return f"\n{indent(code, '  ')}\n"


def let(pattern: str, code: str) -> str:
    quote = "'" if pattern[0] == "(" else ""
    return f"let {quote}{pattern} := {code} in\n"
