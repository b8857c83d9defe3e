"""Modules: functions become definitions, and their contracts become statements to prove."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from certron import verified
from certron.prover.translator.functions import Function, read_function, without_docstring
from certron.prover.translator.hazards import SAFE
from certron.prover.translator.imported import module_file, module_names
from certron.prover.translator.kinds import INT, Kind, RecordKind, Refusal, Scope, Signature, nested
from certron.prover.translator.returning import Returning

PACKAGE = "certron.verified."
BOUNDARY = {
    *("__init__", "errors", "gmp", "guards", "boundary", "boundary.conditions"),
    *("boundary.contracts", "boundary.inputs", "boundary.labels", "boundary.number"),
}
TRUSTED_IMPORTS = {
    "__future__": {"annotations"},
    "collections": {"Counter"},
    "collections.abc": {"Callable"},
    "icontract": {"ensure", "require"},
    "typing": {"NamedTuple", "TypeAlias"},
    PACKAGE + "boundary.contracts": {"invariant"},
    PACKAGE + "gmp": {"mpq"},
    PACKAGE + "guards": {"exact", "remembered", "typed"},
}
IMPORTS = "write `from certron.verified import dot` or `from icontract import ensure`, and the like"
TOP_LEVEL = (
    "pass a constant as an argument, write an alias as `Rows: TypeAlias = ...`, and put "
    'other code last, under `if __name__ == "__main__":`'
)
COQ_KEYWORDS = {
    *("_", "as", "at", "by", "cofix", "else", "end", "exists", "exists2", "fix", "for", "forall"),
    *("fun", "if", "in", "let", "match", "mod", "return", "then", "using", "where", "with"),
    *("Axiom", "CoFixpoint", "Definition", "Fixpoint", "Hypothesis", "Parameter", "Theorem"),
    *("Prop", "SProp", "Set", "Type", "Variable"),
}
HEADER = "From Certron Require Import Prelude.\n"


@dataclass
class Translation:
    """All of the package at `source`, less its boundary. Generated names carry a prefix."""

    source: Path
    modules: dict[str, Scope | None] = field(default_factory=dict)  # None while being read
    signatures: dict[str, Signature] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    records: dict[str, str] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    obligations: dict[str, list[str]] = field(default_factory=dict)  # theorem: its statements
    lemmas: set[str] = field(default_factory=set)  # the obligations that are postconditions
    conditions: set[str] = field(default_factory=set)  # the predicates that contracts name
    claims: list[str] = field(default_factory=list)  # the @typed functions of the claim modules
    returnings: dict[str, Returning] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)  # the functions that translated code names
    promises: dict[str, list[str]] = field(default_factory=dict)  # obligation: it, in words
    library: "Translation | None" = None  # for a user's file, the package that it imports

    @property
    def gallina(self) -> str:
        return "\n".join([HEADER, *self.declarations])

    @property
    def declarations(self) -> list[str]:
        statements = [
            f"Definition goal_{name} : Prop :=\n  " + " /\\\n  ".join(parts) + ".\n"
            for name, parts in self.obligations.items()
        ]
        return [*self.records.values(), *self.definitions.values(), *statements]

    @property
    def hazards(self) -> str:
        """The text of Hazards.v. A record R has its promises in RSpec.v."""
        specs = "".join(f" {title}Spec" for title in self.records)
        header = f"From Certron Require Import Prelude Generated{specs}.\n"
        return "\n".join([header, *(each.gallina for each in self.returnings.values())])

    @property
    def must_return(self) -> list[str]:
        """The goals of all that could raise, but for helpers, which their callers' goals cover."""
        return [
            f"{name}_returns"
            for name, each in self.returnings.items()
            if each.returns != SAFE
            and (each.answers_for_itself or name in self.claims or name not in self.used)
        ]


def translate(source: Path) -> Translation:
    translation = Translation(source)
    for name in module_names(source):
        if name not in BOUNDARY:
            _module(translation, name)
    translation.conditions |= translation.lemmas & set(translation.signatures)
    if not translation.definitions:
        raise Refusal(f"{source} holds no functions: name a copy of src/certron/verified")
    return translation


def translate_file(path: Path, library: Translation) -> Translation:
    """A user's file. A last block that runs only in a script is left out: an import skips it."""
    body = _parsed(path)
    match body:
        case [*before, ast.If(test, _, [])] if ast.unparse(test) == "__name__ == '__main__'":
            body = before
    translation = Translation(path, library=library)
    _declare_all(translation, path.name, body)
    return translation


def _module(translation: Translation, name: str) -> Scope | None:
    if name not in translation.modules:
        translation.modules[name] = None
        path = module_file(translation.source, name)
        file = path.relative_to(translation.source).as_posix()
        translation.modules[name] = _declare_all(translation, file, _parsed(path))
    return translation.modules[name]


def _parsed(path: Path) -> list[ast.stmt]:
    source = path.read_bytes()
    try:
        compile(source, path.name, "exec", dont_inherit=True)  # the parser allows a stray `break`
        return without_docstring(ast.parse(source).body)
    except (SyntaxError, ValueError) as error:
        place, message = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise Refusal(f"{path.name}:{place}: {message}") from None


def _declare_all(translation: Translation, file: str, body: Sequence[ast.stmt]) -> Scope:
    scope = Scope(file, {}, {})
    for node in body:
        for defined, meaning in _declaration(translation, node, scope):
            scope.require_unclaimed(node, defined)
            scope = Scope(scope.file, {**scope.names, defined: meaning}, {})
    return scope


def _declaration(
    translation: Translation, node: ast.stmt, scope: Scope
) -> Sequence[tuple[str, Kind | Signature | str]]:
    match node:
        case ast.ImportFrom(str(module), aliases, 0) if not any(a.asname for a in aliases):
            offered = _exports(translation, module)
            if missing := [alias.name for alias in aliases if alias.name not in offered]:
                raise scope.refuse(
                    node, f"imports {missing[0]}, which is not translated: {IMPORTS}"
                )
            return [(alias.name, offered[alias.name]) for alias in aliases]
        case ast.Import([ast.alias("icontract", None)]):
            return [("icontract", "icontract")]
        case ast.AnnAssign(ast.Name(name), ast.Name("TypeAlias"), ast.expr() as value):
            if name != "mpq":
                return [(name, scope.annotation(value))]
        case ast.FunctionDef(name) if name not in translation.signatures and name != "mpq":
            if name.startswith(
                tuple(f"{r}_" for r in (translation.library or translation).records)
            ):
                raise scope.refuse(node, "needs another name: this one could be a record's field")
            return [(name, _function(translation, node, scope))]
        case ast.ClassDef(name, [ast.Name("NamedTuple")], [], _, []) if (
            scope.names.get("NamedTuple") == "NamedTuple"
            and name not in (*translation.records, "mpq")
            and not (getattr(node, "type_params", None) or translation.library)
        ):
            return [(name, _record(translation, node, scope))]
    way = IMPORTS if isinstance(node, ast.Import | ast.ImportFrom) else TOP_LEVEL
    raise scope.refuse(node, f"is not a new function, a type alias or a plain import: {way}")


def _record(translation: Translation, node: ast.ClassDef, scope: Scope) -> RecordKind:
    """A callable field is taken for a function: its answer depends on its arguments alone."""
    fields: dict[str, Kind] = {}
    for line in without_docstring(node.body):
        match line:
            case ast.AnnAssign(ast.Name(name), annotation, None, 1) if (
                name not in fields and name.isascii() and not name.startswith("_")
            ):
                fields[name] = _field_kind(annotation, scope)
            case _:
                raise scope.refuse(line, "is not a new field without a default")
    record = RecordKind("record", (), node.name, tuple(fields.items()))
    lines = ";\n".join(f"{record.coq}_{name} : {kind.coq}" for name, kind in fields.items())
    translation.records[node.name] = f"Record {record.coq} := {{{nested(lines)}}}.\n"
    return record


def _field_kind(node: ast.expr, scope: Scope) -> Kind:
    match node:
        case ast.Name("int"):
            return INT
        case ast.Subscript(ast.Name("Callable"), ast.Tuple([ast.List(parameters), result])) if (
            scope.names.get("Callable") == "Callable"
        ):
            return Kind("Callable", tuple(map(scope.annotation, [*parameters, result])))
    raise scope.refuse(node, "is not int, or a Callable with its parameters listed")


def _exports(translation: Translation, module: str) -> Mapping[str, Kind | Signature | str]:
    if translation.library and module == verified.__name__:
        return _public(translation.library)
    translation = translation.library or translation
    name = module.removeprefix(PACKAGE)
    if name == module or name in BOUNDARY or not module_file(translation.source, name).exists():
        return {trusted: trusted for trusted in TRUSTED_IMPORTS.get(module, ())}
    scope = _module(translation, name)
    return scope.names if scope else {}


def _public(library: Translation) -> Mapping[str, Kind | Signature | str]:
    """The package's own names. The untranslated ones can be imported, and never used."""
    known = {k: v for scope in library.modules.values() if scope for k, v in scope.names.items()}
    return {name: known.get(name, name) for name in verified.__all__}


def _function(translation: Translation, node: ast.FunctionDef, scope: Scope) -> Signature:
    function = translation.functions[node.name] = read_function(node, scope)
    signature, contracts = function.signature, function.contracts
    translation.definitions[node.name] = function.definition()
    if contracts.guard == "typed" and scope.file.startswith("claims/"):
        translation.claims.append(node.name)
    _state(translation, function)
    raising = translation.returnings[node.name] = function.returning
    translation.used |= {
        part.id
        for part in ast.walk(node)
        if isinstance(part, ast.Name) and isinstance(scope.names.get(part.id), Signature)
    }
    translation.signatures[node.name] = replace(signature, demands=raising.demands)
    return translation.signatures[node.name]


def _state(translation: Translation, translated: Function) -> None:
    """Each postcondition must follow from the preconditions, and those must be satisfiable."""
    function, contracts, premises = translated.signature, translated.contracts, translated.premises
    for condition in contracts.postconditions:
        if condition.name in COQ_KEYWORDS or condition.name.endswith("_returns"):
            reason = f"cannot have the name {condition.name} in Coq: give it another description"
            raise condition.scope.refuse(condition.body, reason)
        translation.obligations.setdefault(condition.name, []).append(translated.stated(condition))
        translation.lemmas.add(condition.name)
        words = f"{function.name} ensures {ast.unparse(condition.body)}"
        translation.promises.setdefault(condition.name, []).append(words)
    if premises:
        statement = f"(exists {function.binders}, " + " /\\ ".join(premises) + ")"
        translation.obligations.setdefault(f"{function.name}_is_callable", []).append(statement)
        words = f"some arguments meet the preconditions of {function.name}"
        translation.promises.setdefault(f"{function.name}_is_callable", []).append(words)
    for condition in *contracts.preconditions, *contracts.postconditions:
        if condition.predicate:
            translation.conditions.add(condition.predicate)
