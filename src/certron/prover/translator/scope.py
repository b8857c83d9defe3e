"""What the translator knows at one point of a module, and how it refuses."""

import ast
import builtins
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from certron.prover.translator.advice import conversion, outside
from certron.prover.translator.kinds import (
    MPQ,
    NOTHING,
    Kind,
    Refusal,
    Signature,
    TypedCode,
    optional,
    product,
    sequence,
)

# What a name of a module is: an alias, a function, a constant, or an import that is not translated.
Meaning: TypeAlias = Kind | Signature | TypedCode | str
REFUSED = TypedCode("tt", NOTHING)  # the meaning of a name whose definition was refused
Rest: TypeAlias = Callable[["Scope"], str]  # the code for whatever follows, given the scope there


class UnknownType(Refusal):
    """A refusal that may only follow from another, and is shown only if there is no other."""


class Jumps(NamedTuple):
    """What follows `continue` and `break` in the innermost loop."""

    onward: Rest
    out: Rest


@dataclass
class Findings:
    """What a pass over a function learns. The next pass starts from the wider types."""

    refusals: list[Refusal] = field(default_factory=list)
    widened: dict[object, Kind] = field(default_factory=dict)  # a result, or a loop's variable
    statements: int = 0  # how many were translated, counting what follows an `if` for each arm


@dataclass(frozen=True)
class Scope:
    file: str
    names: Mapping[str, Meaning]
    variables: Mapping[str, Kind]
    findings: Findings
    jumps: Jumps | None = None
    marked: bool = False  # whether to write the markers that guide an automatic proof

    def mark(self, marker: str, code: str) -> str:
        """The code under a marker, which is an identity function that a tactic can find."""
        return f"({marker} ({code}))" if self.marked else code

    @contextmanager
    def going_on(self) -> Iterator[None]:
        """Keeps a refusal for later, so that one run shows them all."""
        try:
            yield
        except Refusal as refusal:
            self.findings.refusals.append(refusal)

    def refuse(self, node: ast.expr | ast.stmt, reason: str = "", *unknown: Kind) -> Refusal:
        lines = ast.unparse(node).splitlines()
        source = next(line for line in lines if not line.startswith("@"))
        reason = reason or outside(node)
        error = UnknownType if NOTHING in unknown or self._uses_unknown(node) else Refusal
        refusal = error(f"{self.file}:{node.lineno}: `{source}` {reason}")
        refusal.place = self.file, node.lineno
        return refusal

    def _uses_unknown(self, node: ast.expr | ast.stmt) -> bool:
        parts = (
            () if hasattr(node, "orelse") or isinstance(node, ast.FunctionDef) else ast.walk(node)
        )
        names = [part.id for part in parts if isinstance(part, ast.Name)]
        return any(
            NOTHING.name in str(self.variables.get(name)) or self.names.get(name) is REFUSED
            for name in names
        )

    def mistyped(self, node: ast.expr, found: Kind, wanted: Kind | str) -> Refusal:
        name, kinds = (wanted, []) if isinstance(wanted, str) else (wanted.name, [wanted])
        reason = f"has type {found}, expected {wanted}{conversion(found.name, name)}"
        return self.refuse(node, reason, found, *kinds)

    def require_unclaimed(self, node: ast.expr | ast.stmt, name: str) -> None:
        taken = name in self.names or hasattr(builtins, name) or name.startswith("__")
        if taken or not name.isascii():
            raise self.refuse(node, f"needs another name than {name}, which is taken or not ASCII")

    def with_variable(self, node: ast.expr | ast.stmt, name: str, kind: Kind) -> "Scope":
        self.require_unclaimed(node, name)
        return replace(self, variables={**self.variables, name: kind})

    def without(self, targets: Iterable[ast.expr]) -> "Scope":
        hidden = {name for target in targets for name in assigned(target)}
        return replace(self, variables={n: k for n, k in self.variables.items() if n not in hidden})

    def bind(self, target: ast.expr, kind: Kind, *, fresh: bool) -> tuple[str, "Scope"]:
        """A pattern, and the scope under it. A loop's target leaks in Python, so must be fresh."""
        match target:
            case ast.Name("_") if "_" not in self.names:
                return "_", self
            case ast.Name(name) if not (fresh and name in self.variables):
                return f"v_{name}", self.with_variable(target, name, kind)
            case ast.Tuple(items) if kind.name == "product" and len(items) == len(kind.parts):
                scope, patterns, names = self, [], assigned(target)
                for item, part in zip(items, kind.parts, strict=True):
                    pattern, scope = scope.bind(item, part, fresh=fresh)
                    patterns.append(pattern)
                if len(set(names)) == len(names):
                    return f"({', '.join(patterns)})", scope
        reason = f"must be {'new ' if fresh else ''}names shaped like {kind}, each used once"
        raise self.refuse(target, reason, kind)

    def annotation(self, node: ast.expr) -> Kind:
        match node:
            case ast.Name("int" | "bool" as name):
                return Kind(name)
            case ast.Name("mpq") if self.names.get("mpq") == "mpq":
                return MPQ
            case ast.Name(name) if isinstance(alias := self.names.get(name), Kind):
                return alias
            case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)):
                return optional(self.annotation(inner))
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


def assigned(node: ast.AST) -> list[str]:
    """The names to which this gives a value, but for `_` and those of a generator's own loops."""
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) and node.id != "_" else []
    parts = node.ifs if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node)
    return [name for part in parts for name in assigned(part)]
