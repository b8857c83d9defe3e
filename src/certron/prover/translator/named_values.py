"""`:=`, rewritten as a plain assignment before its statement, or as a loop of its generator.

The subset is pure, so a value may be computed early if it is sure to be computed. Any `:=` that is
left afterwards is refused.
"""

import ast
from collections.abc import Sequence
from copy import deepcopy


def without_named_values(function: ast.FunctionDef) -> ast.FunctionDef:
    if not any(isinstance(part, ast.NamedExpr) for part in ast.walk(function)):
        return function
    function = deepcopy(function)
    for node in [*ast.walk(function)]:
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            _into_loops(node, function)
    function.body = _block(function.body)
    return function


def _block(statements: Sequence[ast.stmt]) -> list[ast.stmt]:
    done: list[ast.stmt] = []
    for node in statements:
        match node:
            case ast.If(ast.BoolOp(ast.And(), [first, *later]), yes, no) if any(map(_names, later)):
                rest = ast.BoolOp(ast.And(), later) if later[1:] else later[0]
                inner = ast.If(ast.copy_location(rest, node), yes, deepcopy(no))
                node.test, node.body = first, [ast.copy_location(inner, node)]
        if not isinstance(node, ast.Assert | ast.While):  # one may be skipped, the other repeats
            while named := _take_first(node):
                done.append(ast.copy_location(ast.Assign([named.target], named.value), named))
        if isinstance(node, ast.If | ast.For):
            node.body, node.orelse = _block(node.body), _block(node.orelse)
        done.append(node)
    return done


def _into_loops(node: ast.GeneratorExp | ast.ListComp, function: ast.FunctionDef) -> None:
    """`if (y := f(x)) > 0` becomes `for y in (f(x),) if y > 0`, if nothing else has the name y."""
    loops = []
    for loop in node.generators:
        tests, loop.ifs = loop.ifs, []
        loops.append(loop)
        for test in tests:
            holder = ast.Expr(test)
            while all(_uses(node, n) == _uses(function, n) for n in _names(holder)) and (
                named := _take_first(holder)
            ):
                one = ast.copy_location(ast.Tuple([named.value], ast.Load()), named)
                loops.append(ast.comprehension(named.target, one, [], 0))
            loops[-1].ifs.append(holder.value)
    node.generators = loops


def _names(node: ast.AST) -> list[str]:
    return [part.target.id for part in ast.walk(node) if isinstance(part, ast.NamedExpr)]


def _uses(node: ast.AST, name: str) -> int:
    return sum(name in (getattr(p, "id", None), getattr(p, "arg", None)) for p in ast.walk(node))


def _take_first(node: ast.AST, earlier: Sequence[ast.AST] = ()) -> ast.NamedExpr | None:
    """The first `:=`, if it is sure to run and nothing before it uses its name, which it leaves."""
    for part in _always_evaluated(node):
        if named := _take_first(part, earlier):
            return named
        if isinstance(part, ast.NamedExpr) and not _names(part.value):
            if any(_uses(before, part.target.id) for before in earlier):
                return None
            _Replacer(part).generic_visit(node)
            return part
        if _names(part):
            return None
        earlier = [*earlier, part]
    return None


def _always_evaluated(node: ast.AST) -> Sequence[ast.expr]:
    """In Python's order."""
    match node:
        case ast.If(one) | ast.IfExp(one) | ast.BoolOp(_, [one, *_]) | ast.For(_, one):
            return [one]
        case ast.Assign(_, one) | ast.AnnAssign(_, _, ast.expr() as one) | ast.NamedExpr(_, one):
            return [one]
        case ast.Compare(left, _, [right, *_]):
            return [left, right]
        case ast.GeneratorExp() | ast.ListComp() | ast.Lambda() | ast.AnnAssign():
            return []
    return [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]


class _Replacer(ast.NodeTransformer):
    def __init__(self, named: ast.NamedExpr) -> None:
        self.named = named

    def visit(self, node: ast.AST) -> ast.AST:
        name = ast.Name(self.named.target.id, ast.Load())
        return ast.copy_location(name, node) if node is self.named else node
