"""A local list that starts as a copy of a tuple, and whose items are read and changed in place.

The list is never shared and its items never change, so `xs[i] += a` only assigns to the name xs.
"""

import ast

from proofs.coq.translator.expressions import check, iterable
from proofs.coq.translator.kinds import INT, Kind, Scope, Term


def list_assignment(node: ast.stmt, scope: Scope) -> tuple[ast.expr, Term] | None:
    """The name and its new value, if this is `xs = list(items)` or the like of `xs[i] += a`."""
    match node:
        case ast.Assign([ast.Name() as target], ast.Call(ast.Name("list"), [items], [])):
            code, item = iterable(items, scope)
            return target, Term(code, Kind("list", (item,)))
        case ast.AugAssign(ast.Subscript(ast.Name(name) as target, index) as place, sign, value):
            if (held := scope.variables.get(name, INT)).name == "list":
                changed = ast.copy_location(ast.BinOp(place, sign, value), node)
                codes = check(index, scope, INT), check(changed, scope, held.parts[0])
                return target, Term(f"set_item v_{name} {' '.join(codes)}", held)
    return None
