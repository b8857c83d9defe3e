"""Expressions. Every rule ends in a refusal, and `want` only guides tuples and None."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from certron.prover.translator.kinds import (
    BOOL,
    INT,
    MPQ,
    NONE,
    Kind,
    RecordKind,
    Rest,
    Scope,
    Signature,
    TypedCode,
    binder,
    product,
    sequence,
)

# int / int is a float and so is missing. mpq // mpq rounds down, as Z.div does, and a remainder
# has the sign of the divisor in both languages.
ARITHMETIC: dict[tuple[type[ast.operator], Kind], tuple[str, Kind]] = {
    (ast.Add, INT): ("Z.add", INT),
    (ast.Sub, INT): ("Z.sub", INT),
    (ast.Mult, INT): ("Z.mul", INT),
    (ast.Mod, INT): ("Z.modulo", INT),
    (ast.Add, MPQ): ("Qcplus", MPQ),
    (ast.Sub, MPQ): ("Qcminus", MPQ),
    (ast.Mult, MPQ): ("Qcmult", MPQ),
    (ast.Div, MPQ): ("Qcdiv", MPQ),
    (ast.FloorDiv, MPQ): ("floor_div", INT),
}
ORDER: dict[type[ast.cmpop], str] = {
    ast.Lt: "({0}ltb {1} {2})",
    ast.LtE: "({0}leb {1} {2})",
    ast.Gt: "({0}ltb {2} {1})",
    ast.GtE: "({0}leb {2} {1})",
}
EXTREMES = {"min": "least", "max": "greatest"}
PREFIX = {INT: "Z.", MPQ: "Qc"}
HIGHEST_POWER = 64


def check(node: ast.expr, scope: Scope, want: Kind) -> str:
    """Code of exactly this kind. An int never passes for an mpq, which could lead to int / int."""
    code, kind = infer(node, scope, want)
    if kind == want:
        return code
    if want == Kind("optional", (kind,)):
        return f"(Some {code})"
    raise scope.mistyped(node, kind, want)


def infer(node: ast.expr, scope: Scope, want: Kind | None = None) -> TypedCode:
    match node:
        case ast.Name() | ast.Constant():
            return _atom(node, scope, want)
        case ast.Tuple():
            return _display(node, scope, want)
        case ast.UnaryOp() | ast.BinOp():
            return _arithmetic(node, scope)
        case ast.Attribute():
            return _attribute(node, scope)
        case ast.BoolOp():
            return TypedCode(_connective(node, scope, partial(check, want=BOOL)), BOOL)
        case ast.Compare(first, operators, others):
            links = zip(operators, pairwise([first, *others]), strict=True)
            codes = [_compare(node, operator, *sides, scope) for operator, sides in links]
            return TypedCode(_chain("andb", codes), BOOL)
        case ast.IfExp(test, yes, no):
            kind = want or infer(yes, scope).kind
            code = branch(test, scope, lambda s: check(yes, s, kind), lambda s: check(no, s, kind))
            return TypedCode(code, kind)
        case ast.Subscript():
            return _subscript(node, scope)
        case ast.Call():
            return _call(node, scope)
    raise scope.refuse(node)


def truth(test: ast.expr, scope: Scope) -> str:
    """A bool, where Python asks only whether a value is true. A sequence is, unless it is empty."""
    if isinstance(test, ast.BoolOp):
        return _connective(test, scope, truth)
    code, kind = read_at_once(test, scope)
    if kind.name == "tuple":
        return f"(Z.ltb 0%Z (len {code}))"
    if kind != BOOL:
        raise scope.mistyped(test, kind, BOOL)
    return code


def branch(test: ast.expr, scope: Scope, yes: Rest, no: Rest) -> str:
    """A conditional. Where the test shows that a variable is not None, its type narrows."""
    match _none_test(test, scope):
        case (name, is_none):
            absent, present = (yes, no) if is_none else (no, yes)
            narrowed = scope.with_variable(test, name, scope.variables[name].parts[0])
            cases = f"| None => {absent(scope)} | Some v_{name} => {present(narrowed)}"
            return f"match v_{name} with {cases} end"
    return f"(if {truth(test, scope)} then {yes(scope)} else {no(scope)})"


def iterable(node: ast.expr, scope: Scope, *, any_order: bool = False) -> TypedCode:
    """The items to loop over, and the kind of one. A set has no order, so few loops may use one."""
    match node:
        case ast.Call(ast.Name("range"), [n], []):
            return TypedCode(f"(range {check(n, scope, INT)})", INT)
        case ast.Call(ast.Name("range"), [start, stop], []):
            first, end = check(start, scope, INT), check(stop, scope, INT)
            return TypedCode(f"(map (Z.add {first}) (range (Z.sub {end} {first})))", INT)
        case ast.Call(ast.Name("enumerate"), [inner], []):
            code, item = iterable(inner, scope)
            return TypedCode(f"(enumerate {code})", product(INT, item))
        case ast.Call(ast.Name("zip"), [u, v], [ast.keyword("strict", ast.Constant(True))]):
            left, right = iterable(u, scope), iterable(v, scope)
            return TypedCode(f"(zip {left.code} {right.code})", product(left.kind, right.kind))
    code, kind = infer(node, scope)
    if kind.name == "tuple" or (any_order and kind.name == "frozenset"):
        return TypedCode(code, kind.parts[0])
    raise scope.mistyped(node, kind, "a tuple")


def _atom(node: ast.expr, scope: Scope, want: Kind | None) -> TypedCode:
    match node:
        case ast.Name(name) if name in scope.variables:
            if scope.variables[name].name == "list":
                raise scope.refuse(node, "is a list, which must not be shared: use tuple() on it")
            if scope.variables[name].name == "Counter":
                raise scope.refuse(node, "is a Counter, which must not be shared: read one count")
            return TypedCode(f"v_{name}", scope.variables[name])
        case ast.Name():
            raise scope.refuse(
                node, "is not a variable here: pass it in, or set it before the loop or the `if`"
            )
        case ast.Constant(bool(truth)):
            return TypedCode("true" if truth else "false", BOOL)
        case ast.Constant(int(number)):
            return TypedCode(f"{number}%Z", INT)
        case ast.Constant(None) if want and want.name == "optional":
            return TypedCode("None", want)
    raise scope.refuse(node)


def _display(node: ast.Tuple, scope: Scope, want: Kind | None) -> TypedCode:
    if want and want.name == "optional":
        want = want.parts[0]
    if not want and (starred := [item for item in node.elts if isinstance(item, ast.Starred)]):
        want = sequence(_contents(starred[0].value, scope).kind)
    if want and want.name == "tuple":
        code = f"(@nil {want.parts[0].coq})"
        for item in reversed(node.elts):
            if not isinstance(item, ast.Starred):
                code = f"({check(item, scope, want.parts[0])} :: {code})"
                continue
            items = _contents(item.value, scope)
            if items.kind != want.parts[0]:
                raise scope.refuse(item, f"holds {items.kind}, expected {want.parts[0]}")
            code = items.code if item is node.elts[-1] else f"({items.code} ++ {code})"
        return TypedCode(code, want)
    if want and want.name == "product" and len(want.parts) == len(node.elts):
        pairs = zip(node.elts, want.parts, strict=True)
        terms = [TypedCode(check(item, scope, part), part) for item, part in pairs]
    elif len(node.elts) > 1:
        terms = [infer(item, scope) for item in node.elts]
    else:
        raise scope.refuse(node, "needs an annotation, as in `v: Vector = ()`")
    return TypedCode(f"({', '.join(t.code for t in terms)})", product(*(t.kind for t in terms)))


def _contents(node: ast.expr, scope: Scope) -> TypedCode:
    """As `iterable`, where the items are read at once, so that a local list may supply them."""
    if isinstance(node, ast.Name) and scope.variables.get(node.id, INT).name == "list":
        return TypedCode(f"v_{node.id}", scope.variables[node.id].parts[0])
    return iterable(node, scope)


def _as_mpq(term: TypedCode) -> str:
    literals = {"0%Z": "0%Qc", "1%Z": "1%Qc"}
    return term.code if term.kind == MPQ else literals.get(term.code, f"(of_Z {term.code})")


def _number(node: ast.expr, scope: Scope) -> TypedCode:
    term = infer(node, scope)
    if term.kind not in PREFIX:
        raise scope.mistyped(node, term.kind, "a number")
    return term


def _numbers(left: ast.expr, right: ast.expr, scope: Scope) -> tuple[str, str, Kind]:
    """Two operands of one numeric kind. Beside an mpq, gmpy2 reads an int exactly."""
    a, b = _number(left, scope), _number(right, scope)
    return (a.code, b.code, INT) if a.kind == b.kind == INT else (_as_mpq(a), _as_mpq(b), MPQ)


def _arithmetic(node: ast.expr, scope: Scope) -> TypedCode:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return TypedCode(f"(negb {truth(operand, scope)})", BOOL)
        case ast.UnaryOp(ast.USub(), operand):
            code, kind = _number(operand, scope)
            return TypedCode(f"({PREFIX[kind]}opp {code})", kind)
        case ast.BinOp(base, ast.Pow(), ast.Constant(n)) if type(n) is int and n <= HIGHEST_POWER:
            code, kind = _number(base, scope)
            return TypedCode(
                f"(Z.pow {code} {n}%Z)" if kind == INT else f"(Qcpower {code} {n})", kind
            )
        case ast.BinOp(left, operator, right):
            a, b, kind = _numbers(left, right, scope)
            if rule := ARITHMETIC.get((type(operator), kind)):
                return TypedCode(f"({rule[0]} {a} {b})", rule[1])
    raise scope.refuse(node)


def _field(node: ast.Attribute, scope: Scope) -> TypedCode | None:
    code, kind = infer(node.value, scope)
    if isinstance(kind, RecordKind) and (held := dict(kind.fields).get(node.attr)):
        return TypedCode(f"({kind.coq}_{node.attr} {code})", held)
    return None


def _attribute(node: ast.Attribute, scope: Scope) -> TypedCode:
    if field := _field(node, scope):
        if field.kind.name == "Callable":
            raise scope.refuse(node, "is a function, which can only be called")
        return field
    if node.attr in ("numerator", "denominator"):
        return TypedCode(f"({node.attr} {check(node.value, scope, MPQ)})", INT)
    raise scope.refuse(node)


def _chain(operator: str, codes: Sequence[str]) -> str:
    return codes[0] if len(codes) == 1 else f"({operator} {codes[0]} {_chain(operator, codes[1:])})"


def _none_test(node: ast.expr, scope: Scope) -> tuple[str, bool] | None:
    match node:
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]):
            if scope.variables.get(name, INT).name == "optional":
                return name, isinstance(test, ast.Is)
    return None


def _connective(node: ast.BoolOp, scope: Scope, operand: Callable[[ast.expr, Scope], str]) -> str:
    first, *others = node.values
    rest = ast.copy_location(ast.BoolOp(node.op, others), node) if others[1:] else others[0]
    either = isinstance(node.op, ast.Or)
    if not _none_test(first, scope):
        operands = [operand(first, scope), operand(rest, scope)]
        return _chain("orb" if either else "andb", operands)
    if either:
        return branch(first, scope, lambda _: "true", lambda s: operand(rest, s))
    return branch(first, scope, lambda s: operand(rest, s), lambda _: "false")


def _compare(
    node: ast.expr, operator: ast.cmpop, left: ast.expr, right: ast.expr, scope: Scope
) -> str:
    if type(operator) in ORDER:
        a, b, kind = _numbers(left, right, scope)
        return ORDER[type(operator)].format(PREFIX[kind], a, b)
    if isinstance(operator, ast.Is | ast.IsNot):
        code, kind = infer(left, scope)
        if kind.name != "optional" or ast.unparse(right) != "None":
            raise scope.refuse(node, f"must compare an optional value with None, not {kind}")
        return f"(is_none {code})" if isinstance(operator, ast.Is) else f"(negb (is_none {code}))"
    if isinstance(operator, ast.In | ast.NotIn):
        b, kind = iterable(right, scope, any_order=True)
        a, test = check(left, scope, kind), "member"
    else:
        (a, kind), test = infer(left, scope), "equal"
        if kind in PREFIX:
            a, b, kind = _numbers(left, right, scope)
        else:
            b = check(right, scope, kind)
    if not kind.comparable:
        raise scope.refuse(node, "compares sets or records")
    code = f"(@{test} {kind.coq} _ {a} {b})"
    return f"(negb {code})" if isinstance(operator, ast.NotEq | ast.NotIn) else code


def counter_entry(node: ast.expr, scope: Scope) -> tuple[str, str] | None:
    """The counter and the key, if this is an entry of a local Counter."""
    match node:
        case ast.Subscript(ast.Name(name), key) if scope.variables.get(name, INT).name == "Counter":
            return f"v_{name}", check(key, scope, scope.variables[name].parts[0])
    return None


def read_at_once(node: ast.expr, scope: Scope) -> TypedCode:
    """A value of which an item is taken, so that a local list may pass for a tuple."""
    if isinstance(node, ast.Name) and scope.variables.get(node.id, INT).name == "list":
        return TypedCode(f"v_{node.id}", sequence(scope.variables[node.id].parts[0]))
    return infer(node, scope)


def _subscript(node: ast.Subscript, scope: Scope) -> TypedCode:
    if entry := counter_entry(node, scope):
        return TypedCode(f"({' '.join(entry)})", INT)
    code, kind = (infer if isinstance(node.slice, ast.Slice) else read_at_once)(node.value, scope)
    match kind.name, node.slice:
        case "product", ast.Constant(0 | 1 as i) if len(kind.parts) == 2 and type(i) is int:
            return TypedCode(f"({'snd' if i else 'fst'} {code})", kind.parts[i])
        case "tuple", ast.Slice(ast.expr() as start, None, None):
            return TypedCode(f"(drop {code} {check(start, scope, INT)})", kind)
        case "tuple", ast.Slice(None, ast.expr() as stop, None):
            return TypedCode(f"(take {code} {check(stop, scope, INT)})", kind)
        case "tuple", index:
            return TypedCode(f"(item {code} {check(index, scope, INT)})", kind.parts[0])
    raise scope.refuse(node)


def own_call(node: ast.expr, scope: Scope) -> TypedCode | None:
    """The call, if this is one of a translated function."""
    match node:
        case ast.Call(ast.Name(name), args, []) if isinstance(
            f := scope.names.get(name), Signature
        ):
            if len(args) == len(f.parameters):
                pairs = zip(args, f.parameters.values(), strict=True)
                codes = [check(argument, scope, kind) for argument, kind in pairs]
                return TypedCode(f"(py_{name} {' '.join(codes)})", f.result)
    return None


def _call(node: ast.Call, scope: Scope) -> TypedCode:
    if called := own_call(node, scope):
        if called.kind == NONE:
            raise scope.refuse(node, "gives no value: call it on a line of its own")
        return called
    match node:
        case ast.Call(ast.Name(name), [ast.GeneratorExp() as items, *start], []):
            return _reduction(node, name, items, start, scope)
        case ast.Call(ast.Attribute() as method, args, []) if field := _field(method, scope):
            if field.kind.name == "Callable" and len(args) == len(field.kind.parts) - 1:
                pairs = zip(args, field.kind.parts[:-1], strict=True)
                codes = [check(argument, scope, kind) for argument, kind in pairs]
                return TypedCode(f"({field.code} {' '.join(codes) or 'tt'})", field.kind.parts[-1])
        case ast.Call(ast.Attribute(value, "count"), [wanted], []):
            code, kind = infer(value, scope)
            if kind.name == "tuple" and kind.comparable:
                return TypedCode(f"(count {check(wanted, scope, kind.parts[0])} {code})", INT)
        case ast.Call(ast.Name(name), args, []):
            return _builtin(node, name, args, scope)
    raise scope.refuse(node)


def _builtin(node: ast.Call, name: str, args: Sequence[ast.expr], scope: Scope) -> TypedCode:
    match name, args:
        case "mpq", [n] if "mpq" in scope.names:
            return TypedCode(_as_mpq(TypedCode(check(n, scope, INT), INT)), MPQ)
        case "mpq", [n, d] if "mpq" in scope.names:
            top, bottom = (_as_mpq(TypedCode(check(part, scope, INT), INT)) for part in (n, d))
            return TypedCode(f"(Qcdiv {top} {bottom})", MPQ)
        case "int", [n]:
            return TypedCode(check(n, scope, INT), INT)
        case "abs", [a]:
            code, kind = _number(a, scope)
            return TypedCode(f"({PREFIX[kind]}abs {code})", kind)
        case (("min" | "max"), [_, _, *_]):  # all of one type, as the result is one of them
            kind = MPQ if MPQ in {_number(a, scope).kind for a in args} else INT
            return TypedCode(
                _chain(PREFIX[kind] + name, [check(a, scope, kind) for a in args]), kind
            )
        case (("min" | "max"), [items]):
            return TypedCode(f"({EXTREMES[name]} {check(items, scope, sequence(MPQ))})", MPQ)
        case "len", [items]:
            return TypedCode(f"(len {_contents(items, scope).code})", INT)
        case "tuple", [items]:
            code, item = _contents(items, scope)
            return TypedCode(code, sequence(item))
    raise scope.refuse(node)


def _reduction(
    node: ast.Call, name: str, items: ast.GeneratorExp, start: Sequence[ast.expr], scope: Scope
) -> TypedCode:
    """A built-in function of a generator."""
    each = {"all": "forallb", "any": "existsb"}.get(name, "map")
    any_order = name in ("all", "any", "frozenset")
    code, item = _generator(items.elt, items.generators, scope, each, any_order)
    match name, item.name, [check(zero, scope, MPQ) for zero in start]:
        case (("all" | "any"), "bool", []):
            return TypedCode(code, BOOL)
        case (("tuple" | "frozenset"), _, []) if name == "tuple" or item.comparable:
            return TypedCode(code, Kind(name, (item,)))
        case "sum", "int", []:
            return TypedCode(f"(Zsum {code})", INT)
        case "sum", "mpq", ["0%Qc"]:  # without a start, an empty sum would be an int
            return TypedCode(f"(Qcsum {code})", MPQ)
        case (("min" | "max"), "mpq", []):
            return TypedCode(f"({EXTREMES[name]} {code})", MPQ)
    raise scope.refuse(node)


def _generator(
    element: ast.expr, loops: Sequence[ast.comprehension], scope: Scope, each: str, any_order: bool
) -> TypedCode:
    """`each` over the loops, and the kind of the element."""
    loop, *inner = loops
    if loop.is_async:
        raise scope.refuse(loop.iter)
    items, item = iterable(loop.iter, scope, any_order=any_order)
    pattern, scope = scope.bind(loop.target, item, fresh=True)
    for test in loop.ifs:
        items = f"(filter (fun {binder(pattern, item)} => {truth(test, scope)}) {items})"
    body = _generator(element, inner, scope, each, any_order) if inner else infer(element, scope)
    walk = "flat_map" if inner and each == "map" else each
    return TypedCode(f"({walk} (fun {binder(pattern, item)} => {body.code}) {items})", body.kind)
