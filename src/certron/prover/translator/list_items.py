"""Changes to a local list or Counter. Neither is ever shared, so each only assigns to one name."""

import ast

from certron.prover.translator.conversions import converted
from certron.prover.translator.expressions import check, common, element
from certron.prover.translator.kinds import INT, Kind, TypedCode
from certron.prover.translator.scope import Scope
from certron.prover.translator.sequences import counter_entry, stored


def change_in_place(node: ast.stmt, scope: Scope) -> tuple[ast.expr, TypedCode] | None:
    """The name of the list or Counter that this statement changes, and its new value."""
    match node:
        case ast.AugAssign(
            ast.Subscript(ast.Name(name) as target) as place, ast.Add() | ast.Sub() as sign, value
        ) if entry := counter_entry(place, scope):
            amount = check(value, scope, INT)
            amount = amount if isinstance(sign, ast.Add) else f"(Z.opp {amount})"
            return target, TypedCode(f"add_count {' '.join(entry)} {amount}", scope.variables[name])
        case ast.AugAssign(ast.Subscript() as place, sign, value):
            changed = ast.copy_location(ast.BinOp(place, sign, value), node)
            return change_in_place(ast.Assign([place], changed), scope)
        case ast.Assign([ast.Subscript(ast.Name() as target, index)], value) if _is_list(
            target, scope
        ):
            xs, item, kind = _with_item(target, value, scope)
            return target, TypedCode(f"set_item {xs} {check(index, scope, INT)} {item}", kind)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() as target, method), [value], [])) if (
            _is_list(target, scope)
        ):
            if method == "append":
                xs, item, kind = _with_item(target, value, scope)
                return target, TypedCode(f"{xs} ++ [{item}]", kind)
            if method == "extend":  # not with a generator, which would see the list grow
                halves = [stored(part, scope) for part in (target, value)]
                lists = [TypedCode(code, Kind("list", (item,))) for code, item in halves]
                codes, kind = common(value, lists, scope)
                return target, TypedCode(" ++ ".join(codes), kind)
    return None


def _is_list(name: ast.Name, scope: Scope) -> bool:
    return scope.variables.get(name.id, INT).name == "list"


def _with_item(name: ast.Name, value: ast.expr, scope: Scope) -> tuple[str, str, Kind]:
    """The list and an item to put in it, and the kind of list that has them all."""
    held = scope.variables[name.id]
    terms = [TypedCode("", held.parts[0]), element(value, scope, held.parts[0])]
    (_, item), wider = common(value, terms, scope)
    kind = Kind("list", (wider,))
    return converted(TypedCode(f"v_{name.id}", held), kind), item, kind
