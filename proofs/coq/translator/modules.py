"""Modules: functions become definitions, and their contracts become statements to prove."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from proofs.coq.translator.contracts import Contracts, read_contracts
from proofs.coq.translator.hazards import SAFE
from proofs.coq.translator.imported import module_names
from proofs.coq.translator.kinds import INT, Kind, Record, Refusal, Scope, Signature
from proofs.coq.translator.returning import Returning, returning
from proofs.coq.translator.statements import block, nested

PACKAGE = "certron.verified."
BOUNDARY = {
    *("__init__", "boundary", "conditions", "contracts", "errors"),
    *("gmp", "guards", "labels", "number"),
}
TRUSTED_IMPORTS = {
    "collections": {"Counter"},
    "collections.abc": {"Callable"},
    "icontract": {"ensure", "require"},
    "typing": {"NamedTuple", "TypeAlias"},
    PACKAGE + "gmp": {"mpq"},
    PACKAGE + "guards": {"exact", "remembered", "typed"},
}
HEADER = "From Certron Require Import Prelude.\n"


@dataclass
class Translation:
    """All of the package at `source`, less its boundary. Generated names carry a prefix."""

    source: Path
    modules: dict[str, Scope | None] = field(default_factory=dict)  # None while being read
    signatures: dict[str, Signature] = field(default_factory=dict)
    records: dict[str, str] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    obligations: dict[str, list[str]] = field(default_factory=dict)  # theorem: its statements
    lemmas: set[str] = field(default_factory=set)  # the obligations that are postconditions
    conditions: set[str] = field(default_factory=set)  # the predicates that contracts name
    claims: list[str] = field(default_factory=list)  # the @typed functions of the claim modules
    returnings: dict[str, Returning] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)  # the functions that translated code names

    @property
    def gallina(self) -> str:
        statements = [
            f"Definition goal_{name} : Prop :=\n  " + " /\\\n  ".join(parts) + ".\n"
            for name, parts in self.obligations.items()
        ]
        return "\n".join([HEADER, *self.records.values(), *self.definitions.values(), *statements])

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


def _module(translation: Translation, name: str) -> Scope | None:
    if name not in translation.modules:
        translation.modules[name] = None
        path = translation.source / f"{name}.py"
        try:
            tree = ast.parse(path.read_bytes())
        except SyntaxError as error:
            raise Refusal(f"{path.name}:{error.lineno}: {error.msg}") from None
        scope = Scope(path.name, {}, {})
        for node in _without_docstring(tree.body):
            for defined, meaning in _declaration(translation, node, scope):
                scope.require_unclaimed(node, defined)
                scope = Scope(scope.file, {**scope.names, defined: meaning}, {})
        translation.modules[name] = scope
    return translation.modules[name]


def _without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    match body:
        case [ast.Expr(ast.Constant(str())), *rest]:
            return rest
    return body


def _declaration(
    translation: Translation, node: ast.stmt, scope: Scope
) -> Sequence[tuple[str, Kind | Signature | str]]:
    match node:
        case ast.ImportFrom(str(module), aliases, 0) if not any(a.asname for a in aliases):
            offered = _exports(translation, module)
            if all(alias.name in offered for alias in aliases):
                return [(alias.name, offered[alias.name]) for alias in aliases]
        case ast.Import([ast.alias("icontract", None)]):
            return [("icontract", "icontract")]
        case ast.AnnAssign(ast.Name(name), ast.Name("TypeAlias"), ast.expr() as value):
            if name != "mpq":
                return [(name, scope.annotation(value))]
        case ast.FunctionDef(name) if name not in translation.signatures and name != "mpq":
            return [(name, _function(translation, node, scope))]
        case ast.ClassDef(name, [ast.Name("NamedTuple")], [], _, []) if (
            scope.names.get("NamedTuple") == "NamedTuple"
            and name not in (*translation.records, "mpq")
            and not getattr(node, "type_params", None)
        ):
            return [(name, _record(translation, node, scope))]
    raise scope.refuse(
        node, "is not a new function, a NamedTuple, a type alias or an import of translated code"
    )


def _record(translation: Translation, node: ast.ClassDef, scope: Scope) -> Record:
    """A callable field is taken for a function: its answer depends on its arguments alone."""
    fields: dict[str, Kind] = {}
    for line in _without_docstring(node.body):
        match line:
            case ast.AnnAssign(ast.Name(name), annotation, None, 1) if (
                name not in fields and name.isascii() and not name.startswith("_")
            ):
                fields[name] = _field_kind(annotation, scope)
            case _:
                raise scope.refuse(line, "is not a new field without a default")
    record = Record("record", (), node.name, tuple(fields.items()))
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
    name = module.removeprefix(PACKAGE)
    if name == module or name in BOUNDARY or not (translation.source / f"{name}.py").exists():
        return {trusted: trusted for trusted in TRUSTED_IMPORTS.get(module, ())}
    scope = _module(translation, name)
    return scope.names if scope else {}


def _function(translation: Translation, node: ast.FunctionDef, scope: Scope) -> Signature:
    """A function joins the scope only afterwards, so there is no recursion."""
    given = node.args
    fancy = given.posonlyargs or given.vararg or given.kwonlyargs or given.kwarg or given.defaults
    if fancy or not given.args or not node.returns or getattr(node, "type_params", None):
        raise scope.refuse(node, "needs plain parameters and a return type")
    for parameter in given.args:
        if not parameter.annotation or parameter.arg == "_":
            raise scope.refuse(node, f"needs a name and a type for {parameter.arg}")
        scope = scope.with_variable(node, parameter.arg, scope.annotation(parameter.annotation))
    signature = Signature(node.name, scope.variables, scope.annotation(node.returns))

    def falls_off(_: Scope) -> str:
        raise scope.refuse(node, "can end without a return")

    body = block(_without_docstring(node.body), scope, signature.result, falls_off)
    head = f"Definition py_{node.name} {signature.binders} : {signature.result.coq} :="
    translation.definitions[node.name] = f"{head}{nested(body).rstrip()}.\n"
    contracts = read_contracts(node, signature, scope)
    if contracts.guard == "typed" and "claim" in scope.file:
        translation.claims.append(node.name)
    _state(translation, signature, contracts)
    raising = returning(signature, _without_docstring(node.body), contracts, scope)
    translation.returnings[node.name] = raising
    translation.used |= {
        part.id
        for part in ast.walk(node)
        if isinstance(part, ast.Name) and isinstance(scope.names.get(part.id), Signature)
    }
    translation.signatures[node.name] = replace(signature, demands=raising.demands)
    return translation.signatures[node.name]


def _state(translation: Translation, function: Signature, contracts: Contracts) -> None:
    """Each postcondition must follow from the preconditions, and those must be satisfiable."""
    call = f"(py_{function.name} {function.arguments})"
    premises = [f"{condition.code} = true" for condition in contracts.preconditions]
    for condition in contracts.postconditions:
        conclusion = re.sub(r"\bv_result\b", call, f"{condition.code} = true")
        statement = f"(forall {function.binders}, {' -> '.join([*premises, conclusion])})"
        translation.obligations.setdefault(condition.name, []).append(statement)
        translation.lemmas.add(condition.name)
    if premises:
        statement = f"(exists {function.binders}, " + " /\\ ".join(premises) + ")"
        translation.obligations.setdefault(f"{function.name}_is_callable", []).append(statement)
    for condition in *contracts.preconditions, *contracts.postconditions:
        if condition.predicate:
            translation.conditions.add(condition.predicate)
