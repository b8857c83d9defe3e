"""Expressions. Every rule ends in a refusal, and `want` only guides tuples and None."""

import ast
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import pairwise, zip_longest

from certron.prover.translator import calls, operators
from certron.prover.translator.conversions import converted, join
from certron.prover.translator.kinds import (
    BOOL,
    INT,
    MPQ,
    NONE,
    NOTHING,
    NUMBERS,
    SEQUENCES,
    Kind,
    RecordKind,
    Signature,
    TypedCode,
    binder,
    optional,
    product,
    sequence,
)
from certron.prover.translator.operators import alike, as_mpq, chain, prefix
from certron.prover.translator.scope import Rest, Scope


def check(node: ast.expr, scope: Scope, want: Kind) -> str:
    """Code of exactly this kind. An int never passes for an mpq, which could lead to int / int."""
    term = infer(node, scope, want)
    if join(term.kind, want) != want:
        raise scope.mistyped(node, term.kind, want)
    return converted(term, want)


def fitted(node: ast.expr, scope: Scope, want: Kind) -> TypedCode:
    """As `check`, but an int may stand for an mpq, and the kind then says so."""
    term = infer(node, scope, want)
    kind = join(term.kind, want)
    if not kind or kind.coq != want.coq:
        raise scope.mistyped(node, term.kind, want)
    return TypedCode(converted(term, kind), kind)


def infer(node: ast.expr, scope: Scope, want: Kind | None = None) -> TypedCode:
    """The value. If it is a list, it is a new one, which nothing else holds."""
    match node:
        case ast.Name() | ast.Constant():
            return _atom(node, scope, want)
        case ast.Tuple() | ast.List():
            return _display(node, scope, want)
        case ast.ListComp():
            code, item = consumed(node, scope)
            return TypedCode(code, Kind("list", (item,)))
        case ast.UnaryOp() | ast.BinOp() if term := _operation(node, scope):
            return term
        case ast.Attribute():
            return _attribute(node, scope)
        case ast.BoolOp():
            return TypedCode(_connective(node, scope, partial(check, want=BOOL)), BOOL)
        case ast.Compare(first, signs, others):
            links = zip(signs, pairwise([first, *others]), strict=True)
            codes = [_compare(node, sign, *sides, scope) for sign, sides in links]
            return TypedCode(chain("andb", codes), BOOL)
        case ast.IfExp(test, yes, no):
            whole, if_so, if_not = fork(test, scope)
            arms = [infer(yes, if_so, want), infer(no, if_not, want)]
            codes, kind = common(node, arms, scope, want)
            return TypedCode(whole(*codes), kind)
        case ast.Subscript():
            return _subscript(node, scope)
        case ast.Call() if term := _call(node, scope):
            return term
    raise scope.refuse(node)


def read_at_once(node: ast.expr, scope: Scope, want: Kind | None = None) -> TypedCode:
    """A value that is read and not kept, so that it may be a local list."""
    if isinstance(node, ast.Name) and scope.variables.get(node.id, INT).name == "list":
        return TypedCode(f"v_{node.id}", scope.variables[node.id])
    return infer(node, scope, want)


def element(node: ast.expr, scope: Scope, want: Kind | None = None) -> TypedCode:
    """A value that goes into another one, from which two names could take it."""
    term = infer(node, scope, want)
    if term.kind.name == "list":
        raise scope.refuse(node, "is a list inside another value: use tuple() on it")
    return term


def common(
    node: ast.expr, terms: Sequence[TypedCode], scope: Scope, want: Kind | None = None
) -> tuple[list[str], Kind]:
    """The terms as values of one kind, which is `want` if that has them all."""
    kind = NOTHING
    for term in terms:
        if not (wider := join(kind, term.kind)):
            raise scope.mistyped(node, term.kind, kind)
        kind = wider
    kind = want if want and join(kind, want) == want else kind
    if kind.holds_list:
        raise scope.refuse(node, "is a list or None: use tuple() on the list")
    return [converted(term, kind) for term in terms], kind


def number(node: ast.expr, scope: Scope) -> TypedCode:
    """An operand of arithmetic, where True counts as 1."""
    return _counted(node, infer(node, scope), scope)


def _counted(node: ast.expr, term: TypedCode, scope: Scope) -> TypedCode:
    if term.kind not in (BOOL, *NUMBERS):
        raise scope.mistyped(node, term.kind, "a number")
    return TypedCode(f"(Z.b2z {term.code})", INT) if term.kind == BOOL else term


def truth(test: ast.expr, scope: Scope) -> str:
    """A bool, where Python asks only whether a value is true. A sequence is, unless it is empty."""
    if isinstance(test, ast.BoolOp):
        return _connective(test, scope, truth)
    code, kind = read_at_once(test, scope)
    if kind.name in SEQUENCES:
        return f"(Z.ltb 0%Z (len {code}))"
    if kind != BOOL:
        raise scope.mistyped(test, kind, BOOL)
    return code


def fork(test: ast.expr, scope: Scope) -> tuple[Callable[[str, str], str], Scope, Scope]:
    """What joins a conditional's arms, and their scopes. A test for None narrows a type."""
    if not (tested := _none_test(test, scope)):
        code = truth(test, scope)
        return (lambda yes, no: f"(if {code} then {yes} else {no})"), scope, scope
    name, is_none = tested
    narrowed = scope.with_variable(test, name, scope.variables[name].parts[0])

    def cases(absent: str, present: str) -> str:
        return f"match v_{name} with | None => {absent} | Some v_{name} => {present} end"

    return (cases, scope, narrowed) if is_none else (lambda a, b: cases(b, a), narrowed, scope)


def branch(test: ast.expr, scope: Scope, yes: Rest, no: Rest) -> str:
    whole, if_so, if_not = fork(test, scope)
    return whole(yes(if_so), no(if_not))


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


def _atom(node: ast.expr, scope: Scope, want: Kind | None) -> TypedCode:
    match node:
        case ast.Name(name) if name in scope.variables:
            if scope.variables[name].name == "list":
                raise scope.refuse(node, "is a list, which must not be shared: use tuple() on it")
            if scope.variables[name].name == "Counter":
                raise scope.refuse(node, "is a Counter, which must not be shared: read one count")
            return TypedCode(f"v_{name}", scope.variables[name])
        case ast.Name(name) if isinstance(constant := scope.names.get(name), TypedCode):
            return constant
        case ast.Name():
            raise scope.refuse(
                node, "is not a variable here: pass it in, or set it before the loop or the `if`"
            )
        case ast.Constant(bool(truth)):
            return TypedCode("true" if truth else "false", BOOL)
        case ast.Constant(int(n)):
            return TypedCode(f"{n}%Z" if n.bit_length() < 1000 else f"{n:#x}%Z", INT)
        case ast.Constant(None):
            kind = want if want and want.name == "optional" else optional(NOTHING)
            return TypedCode(f"(@None {kind.parts[0].coq})", kind)
    raise scope.refuse(node)


def _display(node: ast.Tuple | ast.List, scope: Scope, want: Kind | None) -> TypedCode:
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


def _operation(node: ast.UnaryOp | ast.BinOp, scope: Scope) -> TypedCode | None:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return TypedCode(f"(negb {truth(operand, scope)})", BOOL)
        case ast.UnaryOp(ast.USub(), operand):
            code, kind = number(operand, scope)
            return TypedCode(f"({prefix(kind)}opp {code})", kind)
        case ast.BinOp(ast.List([one]) | ast.Tuple([one]) as few, ast.Mult(), n) | ast.BinOp(
            n, ast.Mult(), ast.List([one]) | ast.Tuple([one]) as few
        ):
            code = f"(repeat {element(one, scope).code} (Z.to_nat {check(n, scope, INT)}))"
            return TypedCode(code, infer(few, scope).kind)
    return _binary(node, scope) if isinstance(node, ast.BinOp) else None


def _binary(node: ast.BinOp, scope: Scope) -> TypedCode | None:
    a = read_at_once(node.left, scope, sequence(NOTHING))
    if a.kind.name in SEQUENCES and isinstance(node.op, ast.Add):
        codes, kind = common(node.right, [a, read_at_once(node.right, scope, a.kind)], scope)
        return TypedCode(f"({' ++ '.join(codes)})", kind) if kind.name in SEQUENCES else None
    a, b = _counted(node.left, a, scope), number(node.right, scope)
    if isinstance(node.op, ast.Pow):
        return operators.power(a, b, node.right)
    match node.left:  # a mean of nothing raises, so its sum is never the int 0
        case ast.Call(_, [terms]) if calls.is_mean(node) and consumed(terms, scope).kind == MPQ:
            a = TypedCode(a.code, MPQ)
    return operators.arithmetic(node.op, a, b)


def _field(node: ast.Attribute, scope: Scope) -> TypedCode | None:
    code, kind = read_at_once(node.value, scope)
    if isinstance(kind, RecordKind) and (held := dict(kind.fields).get(node.attr)):
        return TypedCode(f"({kind.coq}_{node.attr} {code})", held)
    return None


def _attribute(node: ast.Attribute, scope: Scope) -> TypedCode:
    if field := _field(node, scope):
        if field.kind.name == "Callable":
            raise scope.refuse(node, "is a function, which can only be called")
        return field
    if node.attr in ("numerator", "denominator"):
        return TypedCode(f"({node.attr} {as_mpq(number(node.value, scope))})", INT)
    raise scope.refuse(node)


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
        return chain("orb" if either else "andb", operands)
    if either:
        return branch(first, scope, lambda _: "true", lambda s: operand(rest, s))
    return branch(first, scope, lambda s: operand(rest, s), lambda _: "false")


def _compare(node: ast.expr, sign: ast.cmpop, left: ast.expr, right: ast.expr, scope: Scope) -> str:
    if type(sign) in operators.ORDER:
        a, b, kind = alike(number(left, scope), number(right, scope))
        return operators.ORDER[type(sign)].format(prefix(kind), a, b)
    if isinstance(sign, ast.Is | ast.IsNot):
        if ast.unparse(right) != "None":
            raise scope.refuse(node, "must compare a value with None: for others, write ==")
        term = infer(left, scope)
        code = f"(is_none {converted(term, optional(term.kind))})"
    elif isinstance(sign, ast.In | ast.NotIn):
        code = search("member", left, consumed(right, scope, any_order=True), scope)
    else:
        one = read_at_once(left, scope)
        other = read_at_once(right, scope, one.kind)
        if one.kind in NUMBERS or (one.kind == BOOL and other.kind in NUMBERS):
            one, other = _counted(left, one, scope), _counted(right, other, scope)
        code = _equality("equal", node, *common(right, [one, other], scope), scope)
    return f"(negb {code})" if isinstance(sign, ast.NotEq | ast.NotIn | ast.IsNot) else code


def search(function: str, wanted: ast.expr, items: TypedCode, scope: Scope) -> str:
    """A function of Prelude.v that compares a value with each of the items."""
    (code, _), kind = common(wanted, [infer(wanted, scope, items.kind), items], scope)
    within = converted(TypedCode(items.code, sequence(items.kind)), sequence(kind))
    return _equality(function, wanted, [code, within], kind, scope)


def _equality(function: str, node: ast.expr, codes: Sequence[str], kind: Kind, scope: Scope) -> str:
    if not kind.comparable:
        raise scope.refuse(node, "compares sets or records")
    return f"(@{function} {kind.coq} _ {' '.join(codes)})"


def counter_entry(node: ast.expr, scope: Scope) -> tuple[str, str] | None:
    """The counter and the key, if this is an entry of a local Counter."""
    match node:
        case ast.Subscript(ast.Name(name), key) if scope.variables.get(name, INT).name == "Counter":
            return f"v_{name}", check(key, scope, scope.variables[name].parts[0])
    return None


def _subscript(node: ast.Subscript, scope: Scope) -> TypedCode:
    if entry := counter_entry(node, scope):
        return TypedCode(f"({' '.join(entry)})", INT)
    code, kind = read_at_once(node.value, scope)
    match kind.name, node.slice:
        case "product", ast.Constant(0 | 1 as i) if len(kind.parts) == 2 and type(i) is int:
            return TypedCode(f"({'snd' if i else 'fst'} {code})", kind.parts[i])
        case "tuple" | "list", ast.Slice(ast.expr() as start, None, None):
            return TypedCode(f"(drop {code} {check(start, scope, INT)})", kind)
        case "tuple" | "list", ast.Slice(None, ast.expr() as stop, None):
            return TypedCode(f"(take {code} {check(stop, scope, INT)})", kind)
        case "tuple" | "list", index:
            return TypedCode(f"(item {code} {check(index, scope, INT)})", kind.parts[0])
    raise scope.refuse(node)


def own_arguments(node: ast.expr, scope: Scope) -> tuple[Signature, list[TypedCode]] | None:
    """The function and all its arguments, if this is a call of a translated function."""
    match node:
        case ast.Call(ast.Name(name)) if isinstance(f := scope.names.get(name), Signature):
            if (given := calls.arguments(node, f)) is not None:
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


def _call(node: ast.Call, scope: Scope) -> TypedCode | None:
    if called := own_call(node, scope):
        if called.kind == NONE:
            raise scope.refuse(node, "gives no value: call it on a line of its own")
        return called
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
        case ast.Call(ast.Name("min" | "max" as name)) if keys := calls.keys(node):
            items, item, inner = clause(keys, 0, scope, any_order=False)
            key = f"(fun {item} => {as_mpq(number(keys.elt, inner))})"
            return operators.extreme(name, items, key)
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
            return operators.extreme(name, consumed(items, scope), None)
        case "sum", [items, *start] if not start[1:]:
            zero = TypedCode("0%Z", INT)
            first = infer(start[0], scope) if start else zero
            return operators.total(consumed(items, scope), first) if first.kind in NUMBERS else None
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
