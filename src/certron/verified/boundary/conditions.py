"""A condition's source, read for its name and for the comparison that fails. It decides nothing."""

import ast
import linecache
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from functools import lru_cache
from inspect import getclosurevars, isfunction, unwrap
from itertools import chain
from typing import NamedTuple, TypeAlias

Condition: TypeAlias = Callable[..., object]
Definition: TypeAlias = ast.Lambda | ast.FunctionDef

_SIGNS = {ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥", ast.Eq: "=", ast.NotEq: "≠"}


class Comparison(NamedTuple):
    left: object
    sign: str
    right: object
    source: str


class InlineClaim(NamedTuple):
    """An `invariant(...)` or an `assert` in the body of a function."""

    statement: ast.stmt
    condition: ast.expr
    name: str


def inline_claims(tree: ast.AST) -> Iterator[InlineClaim]:
    for node in ast.walk(tree):
        match node:
            case ast.Assert(condition, message):
                yield InlineClaim(node, condition, _text([message]))
            case ast.Expr(ast.Call(callee, positional, keywords)) if _is_invariant(callee):
                if given := [*positional, *(keyword.value for keyword in keywords)]:
                    yield InlineClaim(node, given[0], _text(given[1:]))


def _is_invariant(callee: ast.expr) -> bool:
    return ast.unparse(callee).rpartition(".")[2] == "invariant"


def _text(nodes: Iterable[ast.expr | None]) -> str:
    return next((str(node.value) for node in nodes if isinstance(node, ast.Constant)), "")


@lru_cache(maxsize=64)
def claim_at(source: str, line: int) -> InlineClaim | None:
    """The invariant or assert that covers a line of a function."""
    functions = chain.from_iterable(_definitions(source).values())
    for claim in chain.from_iterable(map(inline_claims, functions)):
        if claim.statement.lineno <= line <= (claim.statement.end_lineno or 0):
            return claim
    return None


def definition(condition: Condition) -> Definition | None:
    """None if Python has no source for it, or cannot tell it from another on its line."""
    function = unwrap(condition)
    if not isfunction(function):
        return None
    code = function.__code__
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    found = _definitions(source).get((code.co_firstlineno, code.co_name), [])
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=8)
def _definitions(source: str) -> Mapping[tuple[int, str], list[Definition]]:
    found: dict[tuple[int, str], list[Definition]] = defaultdict(list)
    try:
        tree = ast.parse(source)
    except SyntaxError:  # the file has changed since it was imported
        return found
    for node in ast.walk(tree):
        if isinstance(node, ast.Lambda):
            found[node.lineno, "<lambda>"].append(node)
        elif isinstance(node, ast.FunctionDef):
            start = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            found[start, node.name].append(node)
    return found


def called(node: ast.AST | None) -> str | None:
    """The name of the predicate, if this is a lambda that only calls one."""
    match node:
        case ast.Lambda(_, ast.Call(ast.Name(name))) if name not in ("all", "any"):
            return name
    return None


def predicate_of(condition: Condition) -> Condition:
    """The named predicate that a lambda only calls, or else the condition itself."""
    if isfunction(condition) and (name := called(definition(condition))):
        predicate: Condition = visible_names(condition).get(name, condition)
        return predicate
    return condition


def visible_names(function: Condition) -> dict[str, Condition]:
    function = unwrap(function)
    return {**function.__globals__, **getclosurevars(function).nonlocals}


class Watcher(ast.NodeTransformer):
    """Makes copies of functions that note what they compare, and short-circuit as before."""

    def __init__(self) -> None:
        self.nodes: list[ast.Compare] = []
        self.operands: dict[int, list[object]] = {}
        self.failure: Comparison | None = None

    def copy(self, function: Condition, replaced: Mapping[str, Condition]) -> Condition:
        node = deepcopy(definition(function))
        if node is None:
            return function
        return self.compile(node, {**visible_names(function), **replaced})

    def compile(self, node: Definition, visible: Mapping[str, Condition]) -> Condition:
        names = {**visible, "_operand_": self.note, "_verdict_": self.judge}
        if isinstance(node, ast.Lambda):
            assigned = ast.Assign([ast.Name("_copy_", ast.Store())], self.visit(node))
            module = ast.Module([assigned], [])
        else:
            node.name, node.decorator_list = "_copy_", []
            module = ast.Module([self.visit(node)], [])
        exec(compile(ast.fix_missing_locations(module), "<condition>", "exec"), names)
        return names["_copy_"]

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if not all(type(operator) in _SIGNS for operator in node.ops):
            return node
        index = ast.Constant(len(self.nodes))
        self.nodes.append(node)
        first, *others = (
            ast.Call(ast.Name("_operand_", ast.Load()), [index, operand], [])
            for operand in (node.left, *node.comparators)
        )
        watched = ast.Compare(first, node.ops, [*others])
        return ast.Call(ast.Name("_verdict_", ast.Load()), [index, watched], [])

    def forget(self) -> None:
        self.operands, self.failure = {}, None

    def note(self, index: int, operand: object) -> object:
        self.operands.setdefault(index, []).append(operand)
        return operand

    def judge(self, index: int, verdict: object) -> object:
        node, (*earlier, left, right) = self.nodes[index], self.operands.pop(index)
        sign = _SIGNS[type(node.ops[len(earlier)])]
        self.failure = (
            Comparison(left, sign, right, ast.unparse(node)) if verdict is False else None
        )
        return verdict


def false_comparison(condition: Condition, arguments: Mapping[str, object]) -> Comparison | None:
    """Evaluate a failed condition again, for its last comparison, if that one is false."""
    watcher = Watcher()
    name = called(definition(condition))
    try:
        replaced = {name: watcher.copy(predicate_of(condition), {})} if name else {}
        watcher.copy(condition, replaced)(**arguments)
    except Exception:  # nothing may hide the violation that is being reported
        return None
    return watcher.failure
