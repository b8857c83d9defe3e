"""The types of the subset, and how Gallina writes them and binds their values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from textwrap import indent
from typing import NamedTuple

from certron._support import InputError


class Refusal(InputError):
    """The source is outside the subset."""

    place = "", 0  # the file and the line, by which several are sorted

    @property
    def lines(self) -> list[str]:
        """One for each place that is refused."""
        return str(self).split("\n")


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
        return {"mpq": "Qc", "int | mpq": "Qc", "int": "Z", "bool": "bool"}.get(self.name, "unit")

    @property
    def comparable(self) -> bool:
        """Sets become lists, so Python's == on them is not Coq's."""
        return self.name != "frozenset" and all(part.comparable for part in self.parts)

    @property
    def holds_list(self) -> bool:
        """Whether a list or a Counter is inside, from where two names could take it."""
        return any(part.name in ("list", "Counter") or part.holds_list for part in self.parts)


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
INT_OR_MPQ = Kind("int | mpq")  # such as max(0, q). Divided by an int, it may give a float
NOTHING = Kind("nothing")  # that of an empty list's items, and of a name that was refused
NUMBERS = (INT, MPQ, INT_OR_MPQ)
SEQUENCES = ("tuple", "list")


def optional(kind: Kind) -> Kind:
    return kind if kind.name == "optional" else Kind("optional", (kind,))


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
    defaults: Mapping[str, TypedCode] = field(default_factory=dict)
    # The result where arguments may be ints in the place of mpqs. None if that could give a float.
    result_for: Callable[[tuple[Kind, ...]], Kind | None] = lambda _: None
    demands: tuple[str, ...] = ()  # the Gallina tests of the arguments that a call must pass

    @property
    def binders(self) -> str:
        return " ".join(f"(v_{name} : {kind.coq})" for name, kind in self.parameters.items())

    @property
    def arguments(self) -> str:
        return " ".join(f"v_{name}" for name in self.parameters)


def binder(pattern: str, kind: Kind) -> str:
    """A typed parameter of a Gallina `fun`."""
    return f"'({pattern} : {kind.coq})" if pattern[0] == "(" else f"({pattern} : {kind.coq})"


def nested(code: str) -> str:
    return f"\n{indent(code, '  ')}\n"


def let(pattern: str, code: str) -> str:
    quote = "'" if pattern[0] == "(" else ""
    return f"let {quote}{pattern} := {code} in\n"
