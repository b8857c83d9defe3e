"""The parts of a `for` loop: its state, its items and its invariants."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from certron._support import excerpt
from certron.prover.translator.conversions import converted, join
from certron.prover.translator.expressions import check, truth
from certron.prover.translator.kinds import INT, Kind, TypedCode, binder, let, nested, product
from certron.prover.translator.scope import Rest, Scope, assigned
from certron.prover.translator.sequences import iterable

_LONGEST_TYPE = 1000  # in characters. `v = (v,)` in a loop would widen a type without end


class ForLoop(NamedTuple):
    """A loop's state is the variables that its body changes. Those that it creates end with it."""

    node: ast.For
    entry: Scope  # before the loop
    outer: Scope  # between turns and after them, where the state may have wider types
    inner: Scope  # in a turn
    state: Mapping[str, Kind]
    items: str
    each: str  # the binder of an item
    invariants: Sequence[ast.Assert]

    @property
    def body(self) -> Sequence[ast.stmt]:
        return self.node.body[len(self.invariants) :]

    @property
    def breaks(self) -> bool:
        return any(map(_breaks, self.node.body))

    @property
    def values(self) -> str:
        return _together(f"v_{name}" for name in self.state)

    @property
    def before(self) -> str:
        """The binder of the state."""
        kinds = [*self.state.values()]
        if not kinds:
            return "(_ : unit)"
        return binder(self.values, product(*kinds) if kinds[1:] else kinds[0])

    @property
    def start(self) -> str:
        return self.passed_to("")(self.entry)

    def passed_to(self, function: str) -> Rest:
        """The state as it then is. If it has outgrown its type, the next pass has a wider one."""

        def value(name: str, last: Scope) -> str:
            kind, now, widened = self.state[name], last.variables[name], last.findings.widened
            if (wider := join(kind, now)) == kind:
                return converted(TypedCode(f"v_{name}", now), kind)
            if wider and len(str(wider)) < _LONGEST_TYPE and not wider.holds_list:
                widened[self.node, name, self.entry.variables[name]] = wider
            else:
                reason = f"changes the type of {name} from {self.entry.variables[name]} to {now}"
                last.findings.refusals.append(last.refuse(self.node, excerpt(reason, 200)))
            return ""

        return lambda last: function + _together(value(name, last) for name in self.state)

    def between_turns(self, turns: str) -> tuple[str, Scope]:
        """What an invariant may use after so many turns: a binding of the index, and the scope."""
        match self.node.target, self.node.iter:
            case (ast.Name(index), ast.Call(ast.Name("range"), [*start, _])) | (
                ast.Tuple([ast.Name(index), _]),
                ast.Call(ast.Name("enumerate"), [_, *start]),
            ) if index != "_":
                value = f"(Z.add {check(start[0], self.entry, INT)} {turns})" if start else turns
                return let(f"v_{index}", value), self.outer.with_variable(self.node, index, INT)
        return "", self.outer

    def marked(self, code: str) -> str:
        """The loop's code, under the marker that lists its invariants with their lines."""
        (index, scope), tests = self.between_turns("turns"), []
        items = self.inner.variables.keys() - scope.variables.keys()
        for each in self.invariants:
            with scope.going_on():
                if used := sorted(items & _free_names(each.test)):
                    reason = f"uses the item {used[0]}, and there is none after the last turn"
                    raise scope.refuse(each.test, f"{reason}: use the index, or write assert")
                tests.append(f"({each.lineno}%Z, {truth(each.test, scope)})")
        listed = f"fun {self.before} => [{'; '.join(tests)}]"
        return scope.mark(f"keeping (fun (turns : Z) => {index}{listed})", code)

    def code(self, body: str, after: str, end: str = "") -> str:
        """The general form. The body goes on with `next`, and breaks with `leave`.

        The function `end`, if given, takes the place of `after` where the items run out.
        """
        step = f"(fun {self.before} {self.each} next =>{nested(body)})"
        last = f"(fun {self.before} =>{nested(after)})"
        end = end or ("leave" if self.breaks else last)
        whole = self.marked(f"loop {step} {end} {self.items} {self.start}")
        return let("leave", last) + whole if self.breaks else whole


def loop_parts(node: ast.For, scope: Scope) -> ForLoop:
    changed = {name for part in node.body for name in [*assigned(part), *_changed_in_place(part)]}
    state = {
        name: scope.findings.widened.get((node, name, kind), kind)
        for name, kind in scope.variables.items()
        if name in changed
    }
    for name in _walked(node.iter):
        if name in state and state[name].name == "list":
            raise scope.refuse(node, f"changes the list that it goes over: go over tuple({name})")
    items, item = iterable(node.iter, scope)
    outer = replace(scope, variables={**scope.variables, **state})
    pattern, inner = outer.bind(node.target, item, fresh=True)
    each = binder(pattern, item)
    return ForLoop(node, scope, outer, inner, state, items, each, invariants(node.body, scope))


def invariants(body: Sequence[ast.stmt], scope: Scope) -> list[ast.Assert]:
    """The calls of `invariant` with which a body starts, each as the assertion that it makes."""
    match body:
        case [ast.Expr(ast.Call(ast.Name("invariant"), [test, *others], keywords)) as node, *rest]:
            match [*others, *keywords]:
                case [] | [ast.Constant(str()) | ast.keyword("name", ast.Constant(str()))]:
                    if scope.names.get("invariant") == "invariant":
                        assertion = ast.copy_location(ast.Assert(test, None), node)
                        return [assertion, *invariants(rest, scope)]
    return []


def is_invariant(statement: ast.AST) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name("invariant"))):
            return True
    return False


def _together(codes: Iterable[str]) -> str:
    first, *others = [*codes] or ["tt"]
    return f"({', '.join([first, *others])})" if others else first


def _breaks(node: ast.AST) -> bool:
    """Whether this holds a `break` that is not an inner loop's."""
    inside = () if isinstance(node, ast.For) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Break) or any(map(_breaks, inside))


def _free_names(node: ast.expr) -> set[str]:
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    own = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    return {n.id for n in names} - {n.id for n in names if isinstance(n.ctx, ast.Store)} - own


def _walked(node: ast.expr) -> list[str]:
    """The variables from which a loop fetches items while it runs."""
    match node:
        case ast.Call(ast.Name("enumerate" | "zip"), sides):
            return [name for side in sides for name in _walked(side)]
    return [node.id] if isinstance(node, ast.Name) else []


def _changed_in_place(node: ast.stmt) -> Iterable[str]:
    for part in ast.walk(node):
        match part:
            case ast.Attribute(ast.Name(name), "append" | "extend") | ast.Subscript(
                ast.Name(name), _, ast.Store()
            ):
                yield name
