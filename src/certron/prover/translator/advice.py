"""For what is outside the subset: the name of the construct, and a way to write it."""

import ast
import builtins

_BY_NODE: dict[tuple[type[ast.AST], ...], tuple[str, str]] = {
    (ast.While,): ("a while loop", "write `for _ in range(fuel):`, and `break` when it is done"),
    (ast.For,): ("a loop with else", "set a flag before `break`, and test it after the loop"),
    (ast.Raise,): ("an exception", "state the condition with @require, @ensure or assert"),
    (ast.Assert,): ("a message that is computed", "give plain text, or no message"),
    (ast.Try, ast.With): ("handling of exceptions", "test with `if` before the operation"),
    (ast.Match,): ("a match statement", "write `if` and `elif`"),
    (ast.Return,): ("a return that does not suit the type", "give a value, unless that is None"),
    (ast.Assign, ast.AnnAssign): ("this form of assignment", "give one name a value at a time"),
    (ast.AugAssign, ast.Delete): ("a change in place", "change a name, or an item of a local list"),
    (ast.Expr,): ("a call for its effect", "only a local list's append and extend have one"),
    (ast.FunctionDef, ast.Lambda): ("an inner function", "define it at the top of the file"),
    (ast.Global, ast.Nonlocal): ("shared state", "pass the value in, and return the new one"),
    (ast.Import, ast.ImportFrom): ("an import in a function", "move it to the top of the file"),
    (ast.NamedExpr,): ("an assignment expression", "here, assign on a line of its own"),
    (ast.GeneratorExp,): ("a bare generator", "put it in tuple(), sum(), all(), any() or max()"),
    (ast.Dict, ast.DictComp): ("a dict", "use a tuple of pairs, or a local Counter"),
    (ast.Set, ast.SetComp): ("a set", "use a tuple, or frozenset(a for a in v)"),
    (ast.Subscript, ast.Slice): (
        "this form of index",
        "write v[i] or v[i:j], and unpack a tuple of fixed size: `a, b, c = triple`",
    ),
    (ast.Attribute,): ("an attribute", "only numerator and denominator can be read"),
}
_BY_OPERATOR: dict[type[ast.operator], tuple[str, str]] = {
    ast.Div: (
        "int / int, which is a float",
        "write mpq(a, b). A sum is the int 0 if it is empty, unless it starts at mpq(0), "
        "as in sum(v, mpq(0)), and max(0, q) may be an int too",
    ),
    ast.Mod: ("a remainder of rationals", "write a - b * (a // b)"),
    ast.Pow: ("a power that may be a float", "write mpq(a) ** k, with an int for k"),
}
_BY_CALLEE = {
    "zip": "write zip(u, v) or zip(u, v, strict=True), in a loop, a generator or tuple()",
    "enumerate": "write enumerate(v), in a loop, a generator or tuple()",
    "range": "write range(stop) or range(start, stop), in a loop, a generator or tuple()",
    "sum": "give it numbers or tests of a known type, and at most a number to start from",
    "mpq": "import it from certron.verified, and give it numbers, as in mpq(1, 10)",
    **dict.fromkeys(["all", "any"], "give it tests, as in all(a > 0 for a in v)"),
    **dict.fromkeys(["min", "max"], "give it numbers, or items and a key that gives a number"),
}
_CALLS = (
    "give each argument once, to a function that is defined above or imported from "
    "certron.verified or a file of your own; for recursion, write a loop"
)
_INVARIANT = (
    'import it from certron.verified, and start a loop with invariant(test, "name"); '
    "elsewhere, write assert"
)
_CONVERSIONS = {
    ("int", "mpq"): "write mpq(n)",
    ("int | mpq", "mpq"): "write mpq(q)",
    ("list", "tuple"): "write tuple(xs)",
    ("mpq", "int"): "write int(q // 1) to round down",
    ("int", "bool"): "write n != 0",
    ("mpq", "bool"): "write q != 0",
    ("optional", "bool"): "write `is None` or `is not None`",
    ("bool", "int"): "write int(test)",
    ("tuple", "a number"): "use add, scale and dot on vectors",
}


def outside(node: ast.expr | ast.stmt) -> str:
    construct, way = _advice(node)
    return f"is outside the subset ({construct}): {way}"


def conversion(found: str, wanted: str) -> str:
    """How to mend a type, from the outermost names of the two. Empty if there is no one way."""
    way = _CONVERSIONS.get((found, wanted))
    if found == "optional":
        way = way or "first give it a name, and test that with `is None`"
    if found == "nothing":
        way = "annotate the None or the empty list, as in `best: Vector | None = None`"
    return f": {way}" if way else ""


def _advice(node: ast.expr | ast.stmt) -> tuple[str, str]:
    match node:
        case ast.Constant(float()):
            return "a float", "write an exact number, such as mpq(1, 2) for 0.5"
        case ast.BinOp(_, operator) if type(operator) in _BY_OPERATOR:
            return _BY_OPERATOR[type(operator)]
        case ast.Expr(ast.Call(ast.Name("invariant"))):
            return "an invariant out of place", _INVARIANT
        case ast.Call(callee):
            name = ast.unparse(callee)
            way = "do without it, or write a loop" if hasattr(builtins, name) else _CALLS
            return f"this call of {name}", _BY_CALLEE.get(name, way)
    found = (advice for kinds, advice in _BY_NODE.items() if isinstance(node, kinds))
    return next(
        found, (f"Python's {type(node).__name__}", "compute with numbers, bools and tuples")
    )
