"""Tuples, lists and generators: making them, going over them, and taking an item."""

import ast
from functools import reduce
from itertools import zip_longest

from certron.prover.translator.conversions import converted
from certron.prover.translator.expressions import (
    check,
    common,
    element,
    infer,
    read_at_once,
    truth,
)
from certron.prover.translator.kinds import (
    INT,
    NOTHING,
    SEQUENCES,
    Kind,
    TypedCode,
    binder,
    product,
    sequence,
)
from certron.prover.translator.scope import Scope


def stored(node: ast.expr, scope: Scope, *, any_order: bool = False) -> TypedCode:
    """The items of a tuple, of a list, or in `any_order` of a set, and the kind of one."""
    code, kind = read_at_once(node, scope, sequence(NOTHING))
    if kind.name in SEQUENCES or (any_order and kind.name == "frozenset"):
        return TypedCode(code, kind.parts[0])
    raise scope.mistyped(node, kind, "a tuple")


def iterable(node: ast.expr, scope: Scope, *, any_order: bool = False) -> TypedCode:
    """As `stored`, for all that a loop can go over."""
    match node:
        case ast.Call(ast.Name("range"), [n], []):
            return TypedCode(f"(range {check(n, scope, INT)})", INT)
        case ast.Call(ast.Name("range"), [start, stop], []):
            first, end = check(start, scope, INT), check(stop, scope, INT)
            return TypedCode(f"(map (Z.add {first}) (range (Z.sub {end} {first})))", INT)
        case ast.Call(ast.Name("enumerate"), [inner], []):
            code, item = iterable(inner, scope)
            return TypedCode(f"(enumerate {code})", product(INT, item))
        case ast.Call(
            ast.Name("zip"), [_, _, *_], [] | [ast.keyword("strict", ast.Constant(True))] as strict
        ):
            codes, kinds = zip(*(iterable(side, scope) for side in node.args), strict=True)
            pair = "zip" if strict else "combine"
            return TypedCode(reduce(lambda a, b: f"({pair} {a} {b})", codes), product(*kinds))
    return stored(node, scope, any_order=any_order)


def consumed(
    node: ast.expr, scope: Scope, each: str = "map", *, any_order: bool = False
) -> TypedCode:
    """As `iterable`, where nothing changes meanwhile, so that a generator may supply the items."""
    if isinstance(node, ast.GeneratorExp | ast.ListComp):
        any_order = any_order and isinstance(node, ast.GeneratorExp)
        return _generator(node, 0, scope, each, any_order)
    code, item = iterable(node, scope, any_order=any_order)
    return TypedCode(code if each == "map" else f"({each} (fun a => a) {code})", item)


def clause(
    node: ast.GeneratorExp | ast.ListComp, depth: int, scope: Scope, any_order: bool = True
) -> tuple[TypedCode, str, Scope]:
    """For one `for` of a generator: its items, the binder of one, and the scope under that."""
    loop = node.generators[depth]
    if loop.is_async:
        raise scope.refuse(loop.iter)
    items = consumed(loop.iter, scope, any_order=any_order)
    if depth == 0:  # from here on, the generator's own names hide the function's
        scope = scope.without([each.target for each in node.generators])
    pattern, scope = scope.bind(loop.target, items.kind, fresh=True)
    return items, binder(pattern, items.kind), scope


def _generator(
    node: ast.GeneratorExp | ast.ListComp, depth: int, scope: Scope, each: str, any_order: bool
) -> TypedCode:
    """`each` over the loops from this one inwards, and the kind of the element."""
    if depth == len(node.generators):
        return element(node.elt, scope)
    (items, _), item, scope = clause(node, depth, scope, any_order)
    for test in node.generators[depth].ifs:
        items = f"(filter (fun {item} => {truth(test, scope)}) {items})"
    body = _generator(node, depth + 1, scope, each, any_order)
    walk = "flat_map" if node.generators[depth + 1 :] and each == "map" else each
    return TypedCode(f"({walk} (fun {item} => {body.code}) {items})", body.kind)


@infer.register
def _comprehension(node: ast.ListComp, scope: Scope, want: Kind | None = None) -> TypedCode:
    code, item = consumed(node, scope)
    return TypedCode(code, Kind("list", (item,)))


@infer.register
def _display(node: ast.Tuple | ast.List, scope: Scope, want: Kind | None = None) -> TypedCode:
    """Several items in brackets are a pair or the like, unless a tuple of any length is wanted."""
    want = want.parts[0] if want and want.name == "optional" else want
    starred = {a: consumed(a.value, scope) for a in node.elts if isinstance(a, ast.Starred)}
    guides = want.parts if want and want.name in SEQUENCES else [a.kind for a in starred.values()]
    if isinstance(node, ast.Tuple) and node.elts[1:] and not guides:
        parts = want.parts if want and len(want.parts) == len(node.elts) else ()
        each = [
            common(a, [element(a, scope, k)], scope, k) for a, k in zip_longest(node.elts, parts)
        ]
        code = ", ".join(code for (code,), _ in each)
        return TypedCode(f"({code})", product(*(kind for _, kind in each)))
    guide = guides[0] if guides else None
    terms = [
        starred[a] if isinstance(a, ast.Starred) else element(a, scope, guide) for a in node.elts
    ]
    item = common(node, terms, scope, guide)[1]
    code = f"(@nil {item.coq})"
    for part, term in reversed([*zip(node.elts, terms, strict=True)]):
        if part in starred:
            items = converted(TypedCode(term.code, sequence(term.kind)), sequence(item))
            code = items if part is node.elts[-1] else f"({items} ++ {code})"
        else:
            code = f"({converted(term, item)} :: {code})"
    return TypedCode(code, Kind("list" if isinstance(node, ast.List) else "tuple", (item,)))


def counter_entry(node: ast.expr, scope: Scope) -> tuple[str, str] | None:
    """The counter and the key, if this is an entry of a local Counter."""
    match node:
        case ast.Subscript(ast.Name(name), key) if scope.variables.get(name, INT).name == "Counter":
            return f"v_{name}", check(key, scope, scope.variables[name].parts[0])
    return None


@infer.register
def _subscript(node: ast.Subscript, scope: Scope, want: Kind | None = None) -> TypedCode:
    if entry := counter_entry(node, scope):
        return TypedCode(f"({' '.join(entry)})", INT)
    code, kind = read_at_once(node.value, scope)
    match kind.name, node.slice:
        case "product", ast.Constant(0 | 1 as i) if len(kind.parts) == 2 and type(i) is int:
            return TypedCode(f"({'snd' if i else 'fst'} {code})", kind.parts[i])
        case "tuple" | "list", ast.Slice(ast.expr() as first, None, None):
            return TypedCode(f"(drop {code} {check(first, scope, INT)})", kind)
        case "tuple" | "list", ast.Slice(start, stop, None):
            head = f"(take {code} {check(stop, scope, INT)})" if stop else code
            skipped = f"(position {code} {check(start, scope, INT)})" if start else ""
            return TypedCode(f"(skipn {skipped} {head})" if start else head, kind)
        case "tuple" | "list", index:
            return TypedCode(f"(item {code} {check(index, scope, INT)})", kind.parts[0])
    raise scope.refuse(node)
