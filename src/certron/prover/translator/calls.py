"""Calls of translated functions and of Python's own, and the fields of a record."""

import ast
from collections.abc import Sequence

from certron.prover.translator.expressions import (
    check,
    common,
    fitted,
    infer,
    number,
    read_at_once,
)
from certron.prover.translator.kinds import (
    BOOL,
    INT,
    INT_OR_MPQ,
    MPQ,
    NONE,
    NOTHING,
    NUMBERS,
    SEQUENCES,
    Kind,
    RecordKind,
    Signature,
    TypedCode,
    sequence,
)
from certron.prover.translator.operators import alike, arithmetic, as_mpq, chain, prefix, search
from certron.prover.translator.scope import Scope
from certron.prover.translator.sequences import clause, consumed, stored

_EXTREMES = {"min": "least", "max": "greatest"}


def own_arguments(node: ast.expr, scope: Scope) -> tuple[Signature, list[TypedCode]] | None:
    """The function and all its arguments, if this is a call of a translated function."""
    match node:
        case ast.Call(ast.Name(name), args, keywords) if isinstance(
            f := scope.names.get(name), Signature
        ):
            given = dict(zip(f.parameters, args, strict=False))
            given |= {str(keyword.arg): keyword.value for keyword in keywords}
            if len(given) == len(args) + len(keywords) and {*given, *f.defaults} == {*f.parameters}:
                terms = {p: fitted(value, scope, f.parameters[p]) for p, value in given.items()}
                return f, [terms.get(p) or f.defaults[p] for p in f.parameters]
    return None


def own_call(node: ast.expr, scope: Scope) -> TypedCode | None:
    """The call, if this is one of a translated function."""
    if not (found := own_arguments(node, scope)):
        return None
    function, terms = found
    kinds = tuple(term.kind for term in terms)
    declared = kinds == tuple(function.parameters.values())
    if not (result := function.result if declared else function.result_for(kinds)):
        reason = f"may pass an int where {function.name} needs an mpq: write mpq(...) around it"
        raise scope.refuse(node, reason)
    return TypedCode(f"(py_{function.name} {' '.join(term.code for term in terms)})", result)


@infer.register
def _call(node: ast.Call, scope: Scope, want: Kind | None = None) -> TypedCode:
    if not (term := own_call(node, scope) or _other_call(node, scope)):
        raise scope.refuse(node)
    if term.kind == NONE:
        raise scope.refuse(node, "gives no value: call it on a line of its own")
    return term


def _other_call(node: ast.Call, scope: Scope) -> TypedCode | None:
    match node:
        case ast.Call(ast.Attribute() as method, args, []) if field := _field(method, scope):
            if field.kind.name == "Callable" and len(args) == len(field.kind.parts) - 1:
                pairs = zip(args, field.kind.parts[:-1], strict=True)
                codes = [check(argument, scope, kind) for argument, kind in pairs]
                return TypedCode(f"({field.code} {' '.join(codes) or 'tt'})", field.kind.parts[-1])
        case ast.Call(ast.Attribute(value, "count" | "index" as name), [wanted], []):
            if read_at_once(value, scope, sequence(NOTHING)).kind.name in SEQUENCES:
                function = "count" if name == "count" else "index_of"
                return TypedCode(search(function, wanted, stored(value, scope), scope), INT)
        case ast.Call(ast.Name("sum"), [terms], [ast.keyword("start", start)]):
            return _builtin(node, "sum", [terms, start], scope)
        case ast.Call(ast.Name("min" | "max" as name)) if keys := sort_keys(node):
            items, item, inner = clause(keys, 0, scope, any_order=False)
            key = f"(fun {item} => {as_mpq(number(keys.elt, inner))})"
            return _extreme(name, items, key)
        case ast.Call(ast.Name(name), args, []):
            return _builtin(node, name, args, scope)
    return None


def _builtin(node: ast.Call, name: str, args: Sequence[ast.expr], scope: Scope) -> TypedCode | None:
    match name, args:
        case "mpq", [_] | [_, _] if scope.names.get("mpq") == "mpq":
            return TypedCode(chain("Qcdiv", [as_mpq(number(a, scope)) for a in args]), MPQ)
        case "int", [n]:
            if (term := number(n, scope)).kind != INT:
                raise scope.mistyped(n, term.kind, INT)
            return term
        case "abs", [a]:
            code, kind = number(a, scope)
            return TypedCode(f"({prefix(kind)}abs {code})", kind)
        case (("min" | "max"), [_, _, *_]):  # the result is one of them, with its own type
            codes, kind = common(node, [infer(a, scope) for a in args], scope)
            return TypedCode(chain(prefix(kind) + name, codes), kind) if kind in NUMBERS else None
        case (("min" | "max"), [items]):
            return _extreme(name, consumed(items, scope), None)
        case "sum", [items, *start] if not start[1:]:
            zero = TypedCode("0%Z", INT)
            first = infer(start[0], scope) if start else zero
            return _sum(consumed(items, scope), first) if first.kind in NUMBERS else None
        case (("all" | "any"), [items]):
            each = "forallb" if name == "all" else "existsb"
            code, item = consumed(items, scope, each, any_order=True)
            return TypedCode(code, BOOL) if item == BOOL else None
        case "len", [items]:
            return TypedCode(f"(len {stored(items, scope).code})", INT)
        case (("tuple" | "list" | "frozenset"), [items]):
            code, item = consumed(items, scope, any_order=name == "frozenset")
            if name != "frozenset" or item.comparable:
                return TypedCode(code, Kind(name, (item,)))
    return None


def _sum(items: TypedCode, start: TypedCode) -> TypedCode | None:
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


def _extreme(name: str, items: TypedCode, key: str | None) -> TypedCode | None:
    """`min` or `max` of the items, by a Gallina function from one of them to a rational."""
    if key or items.kind == INT:
        return TypedCode(f"({_EXTREMES[name]}_by {key or 'of_Z'} {items.code})", items.kind)
    if items.kind in NUMBERS:
        return TypedCode(f"({_EXTREMES[name]} {items.code})", items.kind)
    return None


def sort_keys(call: ast.Call) -> ast.GeneratorExp | None:
    """For `min(v, key=f)` or its `max`, the generator `f(a) for a in v`."""
    match call.args, call.keywords:
        case [items], [ast.keyword("key", ast.Name() as function)]:
            name = "item'"  # no Python variable has this name
            key: ast.expr = ast.Call(function, [ast.Name(name, ast.Load())], [])
        case [items], [
            ast.keyword("key", ast.Lambda(ast.arguments([], [one], None, [], [], None, []), key))
        ]:
            name = one.arg
        case _:
            return None
    loop = ast.comprehension(ast.Name(name, ast.Store()), items, [], 0)
    return ast.fix_missing_locations(ast.copy_location(ast.GeneratorExp(key, [loop]), call))


def _field(node: ast.Attribute, scope: Scope) -> TypedCode | None:
    code, kind = read_at_once(node.value, scope)
    if isinstance(kind, RecordKind) and (held := dict(kind.fields).get(node.attr)):
        return TypedCode(f"({kind.coq}_{node.attr} {code})", held)
    return None


@infer.register
def _attribute(node: ast.Attribute, scope: Scope, want: Kind | None = None) -> TypedCode:
    if field := _field(node, scope):
        if field.kind.name == "Callable":
            raise scope.refuse(node, "is a function, which can only be called")
        return field
    if node.attr in ("numerator", "denominator"):
        return TypedCode(f"({node.attr} {as_mpq(number(node.value, scope))})", INT)
    raise scope.refuse(node)
