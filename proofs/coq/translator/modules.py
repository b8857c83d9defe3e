"""Modules: functions become definitions, and their contracts become statements to prove."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from proofs.coq.translator.imported import module_names
from proofs.coq.translator.kinds import BOOL, INT, Kind, Record, Refusal, Scope, Signature, Term
from proofs.coq.translator.statements import block, nested

PACKAGE = "certron.verified."
BOUNDARY = {"__init__", "boundary", "contracts", "errors", "gmp", "guards", "labels", "number"}
TRUSTED_IMPORTS = {
    "collections": {"Counter"},
    "collections.abc": {"Callable"},
    "typing": {"NamedTuple", "TypeAlias"},
    PACKAGE + "gmp": {"mpq"},
    PACKAGE + "guards": {"exact", "typed"},
    PACKAGE + "contracts": {"ensures", "requires"},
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
    conditions: set[str] = field(default_factory=set)  # the predicates that contracts name
    claims: list[str] = field(default_factory=list)  # the @typed functions of the claim modules

    @property
    def gallina(self) -> str:
        statements = [
            f"Definition goal_{name} : Prop :=\n  " + " /\\\n  ".join(parts) + ".\n"
            for name, parts in self.obligations.items()
        ]
        return "\n".join([HEADER, *self.records.values(), *self.definitions.values(), *statements])


def translate(source: Path) -> Translation:
    translation = Translation(source)
    for name in module_names(source):
        if name not in BOUNDARY:
            _module(translation, name)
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
    head = f"Definition py_{node.name} {_binders(signature)} : {signature.result.coq} :="
    translation.definitions[node.name] = f"{head}{nested(body).rstrip()}.\n"
    translation.signatures[node.name] = signature
    _contracts(translation, node, signature, scope)
    return signature


def _binders(function: Signature) -> str:
    return " ".join(f"(v_{name} : {kind.coq})" for name, kind in function.parameters.items())


def _contracts(
    translation: Translation, node: ast.FunctionDef, function: Signature, scope: Scope
) -> None:
    """Each postcondition must follow from the preconditions, and those must be satisfiable."""
    known = {name: Term(f"v_{name}", kind) for name, kind in function.parameters.items()}
    result = Term(f"(py_{node.name} {' '.join(t.code for t in known.values())})", function.result)
    premises, conclusions = [], []
    for decorator in node.decorator_list:
        match decorator:
            case ast.Name(name) if scope.names.get(name) in ("exact", "typed"):
                # A guard only ever raises, so it adds nothing to the translation.
                if name == "typed" and "claim" in scope.file:
                    translation.claims.append(node.name)
            case ast.Call(ast.Name(name), [test], []) if scope.names.get(name) == "requires":
                premises.append(_holds(test, known, scope))
                translation.conditions.add(ast.unparse(test))
            case ast.Call(ast.Name(name), [test], sources) if scope.names.get(name) == "ensures":
                values = known | {"result": result}
                values |= {str(s.arg): _apply(s.value, values, scope) for s in sources}
                conclusions.append((ast.unparse(test), _holds(test, values, scope)))
            case _:
                raise scope.refuse(decorator, "is not a guard or a contract")
    for lemma, conclusion in conclusions:
        translation.conditions.add(lemma)
        statement = f"(forall {_binders(function)}, {' -> '.join([*premises, conclusion])})"
        translation.obligations.setdefault(lemma, []).append(statement)
    if premises:
        statement = f"(exists {_binders(function)}, " + " /\\ ".join(premises) + ")"
        translation.obligations.setdefault(f"{node.name}_is_callable", []).append(statement)


def _apply(node: ast.expr, values: Mapping[str, Term], scope: Scope) -> Term:
    """A named function, on the values that its parameters name."""
    function = scope.names.get(node.id) if isinstance(node, ast.Name) else None
    if not isinstance(function, Signature):
        raise scope.refuse(node, "is not the name of a translated function")
    for name, kind in function.parameters.items():
        if name not in values or values[name].kind != kind:
            raise scope.refuse(node, f"needs {name}: {kind}, which the contract does not supply")
    codes = " ".join(values[name].code for name in function.parameters)
    return Term(f"(py_{function.name} {codes})", function.result)


def _holds(node: ast.expr, values: Mapping[str, Term], scope: Scope) -> str:
    code, kind = _apply(node, values, scope)
    if kind != BOOL:
        raise scope.refuse(node, "must return a bool")
    return f"{code} = true"
