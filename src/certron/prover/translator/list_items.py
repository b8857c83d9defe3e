"""A local list that is copied or built whole, and whose items are read and changed in place.

The list is never shared and its items never change, so `xs[i] += a` only assigns to the name xs.
"""

import ast

from certron.prover.translator.expressions import check, iterable
from certron.prover.translator.kinds import INT, Kind, Scope, TypedCode


def list_assignment(node: ast.stmt, scope: Scope) -> tuple[ast.expr, TypedCode] | None:
    """The name and its new value, if this makes a list, or is `xs[i] = a` or `xs[i] += a`."""
    match node:
        case ast.Assign([ast.Name() as target], ast.Call(ast.Name("list"), [items], [])):
            code, item = iterable(items, scope)
            return target, TypedCode(code, Kind("list", (item,)))
        case ast.Assign([ast.Name() as target], ast.ListComp(element, loops)):
            items = ast.Call(ast.Name("tuple"), [ast.GeneratorExp(element, loops)], [])
            code, item = iterable(ast.fix_missing_locations(ast.copy_location(items, node)), scope)
            return target, TypedCode(code, Kind("list", (item,)))
        case ast.AugAssign(ast.Subscript() as place, sign, value):
            changed = ast.copy_location(ast.BinOp(place, sign, value), node)
            return list_assignment(ast.Assign([place], changed), scope)
        case ast.Assign([ast.Subscript(ast.Name(name) as target, index)], value):
            if (held := scope.variables.get(name, INT)).name == "list":
                codes = check(index, scope, INT), check(value, scope, held.parts[0])
                return target, TypedCode(f"set_item v_{name} {' '.join(codes)}", held)
    return None
