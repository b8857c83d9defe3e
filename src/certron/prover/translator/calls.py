"""Which argument of a call is which."""

import ast
from collections.abc import Mapping

from certron.prover.translator.kinds import Signature


def arguments(call: ast.Call, function: Signature) -> Mapping[str, ast.expr] | None:
    """The arguments that are written, by parameter. None if Python would not accept them."""
    given = dict(zip(function.parameters, call.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    whole = len(given) == len(call.args) + len(call.keywords)
    return given if whole and {*given, *function.defaults} == {*function.parameters} else None


def keys(call: ast.Call) -> ast.GeneratorExp | None:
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


def is_mean(node: ast.BinOp) -> bool:
    """Whether this is `sum(...) / len(v)` with a term for each item of v."""
    match node:
        case ast.BinOp(
            ast.Call(ast.Name("sum"), [terms], []),
            ast.Div(),
            ast.Call(ast.Name("len"), [ast.Name() as v], []),
        ):
            match terms:
                case ast.GeneratorExp(_, [loop]) | ast.ListComp(_, [loop]) if not loop.ifs:
                    terms = loop.iter
            return ast.dump(terms) == ast.dump(v)
    return False
