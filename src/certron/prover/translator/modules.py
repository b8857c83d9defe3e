"""Modules: functions become definitions, and their contracts become statements to prove."""

import ast
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from certron import verified
from certron.prover.translator.functions import Function, constant, read_function, without_docstring
from certron.prover.translator.hazards import SAFE
from certron.prover.translator.imported import (
    checked_file,
    module_file,
    module_names,
    require_fresh_bytecode,
    require_unshadowed,
)
from certron.prover.translator.kinds import (
    INT,
    NOTHING,
    Kind,
    RecordKind,
    Refusal,
    Signature,
    TypedCode,
    nested,
)
from certron.prover.translator.returning import Returning
from certron.prover.translator.scope import REFUSED, Findings, Meaning, Scope, UnknownType, assigned
from certron.prover.translator.statements import MOST_STATEMENTS

PACKAGE = "certron.verified."
BOUNDARY = {
    *("__init__", "errors", "gmp", "guards", "boundary", "boundary.conditions"),
    *("boundary.contracts", "boundary.inputs", "boundary.number"),
    "boundary.plain_oracles",
}
TRUSTED_IMPORTS = {
    "__future__": {"annotations"},
    "collections": {"Counter"},
    "collections.abc": {"Callable"},
    "gmpy2": {"mpq"},
    "icontract": {"ensure", "require"},
    "typing": {"NamedTuple", "TypeAlias"},
    PACKAGE + "boundary.contracts": {"invariant"},
    PACKAGE + "gmp": {"mpq"},
    PACKAGE + "guards": {"exact", "remembered", "typed"},
}
NOT_OWN = {*sys.stdlib_module_names, "certron", "__main__"}  # Python may find these elsewhere first
IMPORTS = (
    "write `from certron.verified import dot` or `from icontract import ensure`, and the like, "
    "or `from helpers import f` for a file beside this one"
)
TOP_LEVEL = 'put other code last, under `if __name__ == "__main__":`'
TOO_LONG = (
    f"this is too long or too deeply nested: split it. A function may have {MOST_STATEMENTS:,} "
    "statements, where what follows an `if` counts once for each arm, and 200 in a row"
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
    claims: list[str] = field(default_factory=list)  # the @typed functions of the claim modules
    returnings: dict[str, Returning] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)  # the functions that translated code names
    promises: dict[str, list[str]] = field(default_factory=dict)  # obligation: it, in words
    named: dict[str, Signature] = field(default_factory=dict)  # also those that are imported
    findings: Findings = field(default_factory=Findings)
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
            _module(translation, name, module_file(source, name))
    _require_no_refusals(translation)
    if not translation.definitions:
        raise Refusal(f"{source} holds no functions: name a copy of src/certron/verified")
    return translation


def translate_file(path: Path, library: Translation) -> Translation:
    """A user's file, with those beside it that it imports. Importing them then has no effect."""
    require_fresh_bytecode(path)
    require_unshadowed(path, sorted({module.partition(".")[0] for module in TRUSTED_IMPORTS}))
    translation = Translation(path, library=library)
    _module(translation, path.stem, path)
    _require_no_refusals(translation)
    return translation


def _require_no_refusals(translation: Translation) -> None:
    found = sorted(translation.findings.refusals, key=lambda refusal: refusal.place)
    found = [refusal for refusal in found if not isinstance(refusal, UnknownType)] or found
    if found:
        raise Refusal("\n".join(dict.fromkeys(map(str, found))))


def _module(translation: Translation, name: str, path: Path) -> Scope | None:
    if name not in translation.modules:
        translation.modules[name] = None
        file = path.name if translation.library else path.relative_to(translation.source).as_posix()
        scope = Scope(file, {}, {}, translation.findings)
        for node in _parsed(path):
            scope = _declare(translation, node, scope)
        del translation.modules[name]  # so that it follows those that it imports
        translation.modules[name] = scope
    return translation.modules[name]


def _parsed(path: Path) -> list[ast.stmt]:
    """A last block that runs only in a script is left out: an import skips it."""
    source = path.read_bytes()
    try:
        compile(source, path.name, "exec", dont_inherit=True)  # the parser allows a stray `break`
        body = without_docstring(ast.parse(source).body)
    except (SyntaxError, ValueError, RecursionError) as error:
        place, message = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise Refusal(f"{path.name}:{place}: {message}") from None
    match body:
        case [*before, ast.If(test, _, [])] if ast.unparse(test) == "__name__ == '__main__'":
            return before
    return body


def _declare(translation: Translation, node: ast.stmt, scope: Scope) -> Scope:
    """The scope after a statement of a module. What a refused one defines is REFUSED."""
    defined: dict[str, Meaning] = {n: REFUSED for n in _defined(node) if n not in scope.names}
    with scope.going_on():
        try:
            for name, meaning in _declaration(translation, node, scope):
                _require_new(translation, node, scope, name, meaning)
                defined[name] = meaning
        except (OverflowError, RecursionError):
            raise Refusal(f"{scope.file}:{node.lineno}: {TOO_LONG}") from None
    return replace(scope, names={**scope.names, **defined})


def _defined(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AnnAssign(ast.Name(name)):
            return [name]
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return [alias.asname or alias.name for alias in aliases]
    return [name for target in getattr(node, "targets", ()) for name in assigned(target)]


def _require_new(
    translation: Translation, node: ast.stmt, scope: Scope, name: str, meaning: Meaning
) -> None:
    """Coq has one name for a function, whichever file it is from."""
    if scope.names.get(name) != meaning:
        scope.require_unclaimed(node, name)
    if isinstance(meaning, Signature) and translation.named.setdefault(name, meaning) != meaning:
        raise scope.refuse(node, f"needs another name: two functions are called {name}")


def _declaration(
    translation: Translation, node: ast.stmt, scope: Scope
) -> Iterator[tuple[str, Meaning]]:
    match node:
        case ast.ImportFrom(str(module), aliases, 0) if not any(a.asname for a in aliases):
            offered = _exports(translation, node, module, scope)
            if translation.library:  # a record's goals assume promises that only the kernel keeps
                offered = {k: v for k, v in offered.items() if not isinstance(v, RecordKind)}
            yield from ((a.name, offered[a.name]) for a in aliases if a.name in offered)
            if missing := ", ".join(alias.name for alias in aliases if alias.name not in offered):
                raise scope.refuse(node, f"imports {missing}, which is not translated: {IMPORTS}")
        case ast.Import([ast.alias("icontract", None)]):
            yield "icontract", "icontract"
        case ast.AnnAssign(ast.Name(name), ast.Name("TypeAlias"), ast.expr() as value):
            yield name, scope.annotation(value)
            if scope.names.get("TypeAlias") != "TypeAlias":
                raise scope.refuse(node, "needs `from typing import TypeAlias`")
        case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as value):
            yield name, constant(value, scope, scope.annotation(annotation))
        case ast.Assign([ast.Name(name)], value):
            yield (
                name,
                scope.annotation(value) if _is_type(value, scope) else constant(value, scope),
            )
        case ast.FunctionDef(name):
            records = (translation.library or translation).records
            if name.startswith(tuple(f"{title}_" for title in records)):
                raise scope.refuse(node, "needs another name: this one could be a record's field")
            yield name, _function(translation, node, scope)
        case ast.ClassDef(name, [ast.Name("NamedTuple")], [], _, []) if (
            scope.names.get("NamedTuple") == "NamedTuple"
            and name not in translation.records
            and not (getattr(node, "type_params", None) or translation.library)
        ):
            yield name, _record(translation, node, scope)
        case _:
            way = IMPORTS if isinstance(node, ast.Import | ast.ImportFrom) else TOP_LEVEL
            reason = "is not a function, a constant, a type alias or a plain import"
            raise scope.refuse(node, f"{reason}: {way}")


def _is_type(node: ast.expr, scope: Scope) -> bool:
    match node:
        case ast.Subscript(inner) | ast.BinOp(inner, ast.BitOr()):
            return _is_type(inner, scope)
        case ast.Name(name):
            return not isinstance(scope.names.get(name), TypedCode)
    return False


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


def _exports(
    translation: Translation, node: ast.stmt, module: str, scope: Scope
) -> Mapping[str, Meaning]:
    library, name = translation.library or translation, module.removeprefix(PACKAGE)
    if module in TRUSTED_IMPORTS:
        return {trusted: trusted for trusted in TRUSTED_IMPORTS[module]}
    if translation.library and module == verified.__name__:
        return _public(library)
    found = None
    if name != module and name not in BOUNDARY:
        if (path := module_file(library.source, name)).exists():
            found = _module(library, name, path)
    elif translation.library and module.isidentifier() and module not in NOT_OWN:
        folder = translation.source.parent.resolve()
        if folder != translation.source.resolve().parent:  # where a script would look instead
            raise scope.refuse(node, "is in a link to another folder: name the file itself")
        if (folder / f"{module}.py").exists() and (own := checked_file(folder, folder, module)):
            before = set(translation.signatures)
            if not (found := _module(translation, module, own)):
                raise scope.refuse(node, "imports a file that imports this one: break the circle")
            translation.used |= translation.signatures.keys() - before  # they are helpers here
    return found.names if found else {}


def _public(library: Translation) -> Mapping[str, Meaning]:
    """The package's own names. The untranslated ones can be imported, and never used."""
    known = {k: v for scope in library.modules.values() if scope for k, v in scope.names.items()}
    return {name: known.get(name, name) for name in verified.__all__}


def _function(translation: Translation, node: ast.FunctionDef, scope: Scope) -> Meaning:
    function = translation.functions[node.name] = read_function(node, scope)
    signature, contracts = function.signature, function.contracts
    _state(translation, function)
    if translation.findings.refusals:  # only more refusals are wanted now
        return (
            REFUSED if NOTHING in (*signature.parameters.values(), signature.result) else signature
        )
    translation.definitions[node.name] = function.definition()
    if contracts.guard == "typed" and scope.file.startswith("claims/"):
        translation.claims.append(node.name)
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
    function, contracts = translated.signature, translated.contracts
    for condition in contracts.postconditions:
        if condition.name in COQ_KEYWORDS or condition.name.endswith("_returns"):
            reason = f"cannot have the name {condition.name} in Coq: give it another description"
            raise condition.scope.refuse(condition.body, reason)
        translation.obligations.setdefault(condition.name, []).append(translated.stated(condition))
        translation.lemmas.add(condition.name)
        words = f"{function.name} ensures {ast.unparse(condition.body)}"
        translation.promises.setdefault(condition.name, []).append(words)
    if contracts.preconditions:
        goal = f"{function.name}_is_callable"
        translation.obligations.setdefault(goal, []).append(translated.satisfiable)
        words = f"some arguments meet the preconditions of {function.name}"
        translation.promises.setdefault(goal, []).append(words)
