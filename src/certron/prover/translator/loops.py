"""The parts of a `for` loop: its state, its items and its invariants."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from certron.prover.translator.expressions import check, iterable, truth
from certron.prover.translator.kinds import INT, Kind, Rest, Scope, binder, let, nested, product


class ForLoop(NamedTuple):
    """A loop's state is the variables that its body changes. Those that it creates end with it."""

    state: Mapping[str, Kind]
    values: str
    before: str  # the binder of the state
    items: str
    each: str  # the binder of an item
    inner: Scope
    breaks: bool
    node: ast.For
    outer: Scope
    invariants: Sequence[ast.Assert]
    body: Sequence[ast.stmt]  # what follows the invariants

    def between_turns(self, turns: str) -> tuple[str, Scope]:
        """What an invariant may use after so many turns: a binding of the index, and the scope."""
        match self.node.target, self.node.iter:
            case ast.Name(index), ast.Call(ast.Name("range"), [*start, _]) if index != "_":
                pass
            case ast.Tuple([ast.Name(index), _]), ast.Call(ast.Name("enumerate"), [_, *start]) if (
                index != "_"
            ):
                pass
            case _:
                return "", self.outer
        value = f"(Z.add {check(start[0], self.outer, INT)} {turns})" if start else turns
        return let(f"v_{index}", value), self.outer.with_variable(self.node, index, INT)

    def marked(self, code: str) -> str:
        """The loop's code, under the marker that lists its invariants with their lines."""
        index, scope = self.between_turns("turns")
        tests = "; ".join(f"({a.lineno}%Z, {truth(a.test, scope)})" for a in self.invariants)
        return scope.mark(
            f"keeping (fun (turns : Z) => {index}fun {self.before} => [{tests}])", code
        )

    def passed_to(self, function: str) -> Rest:
        """The state as it then is. An optional variable may be known not to be None by then."""

        def state(last: Scope) -> str:
            values = []
            for name, kind in self.state.items():
                now = last.variables[name]
                if kind not in (now, Kind("optional", (now,))):
                    raise last.refuse(self.node, f"changes the type of {name} from {kind} to {now}")
                values.append(f"v_{name}" if now == kind else f"(Some v_{name})")
            return function + (f"({', '.join(values)})" if values[1:] else "".join(values) or "tt")

        return state

    def code(self, body: str, after: str, end: str = "") -> str:
        """The general form. The body goes on with `next`, and breaks with `leave`.

        The function `end`, if given, takes the place of `after` where the items run out.
        """
        step = f"(fun {self.before} {self.each} next =>{nested(body)})"
        last = f"(fun {self.before} =>{nested(after)})"
        end = end or ("leave" if self.breaks else last)
        whole = self.marked(f"loop {step} {end} {self.items} {self.values}")
        return let("leave", last) + whole if self.breaks else whole


def loop_parts(node: ast.For, scope: Scope) -> ForLoop:
    changed = {_changes(part) for statement in node.body for part in ast.walk(statement)}
    state = {name: kind for name, kind in scope.variables.items() if name in changed}
    names, kinds = ", ".join(f"v_{name}" for name in state), list(state.values())
    values = names if len(state) == 1 else f"({names})"
    before = binder(values, kinds[0] if len(state) == 1 else product(*kinds))
    if not state:
        values, before = "tt", "(_ : unit)"
    items, item = iterable(node.iter, scope)
    pattern, inner = scope.bind(node.target, item, fresh=True)
    breaks = any(map(_breaks, node.body))
    each, invariants = binder(pattern, item), [*_invariants(node.body, scope)]
    body = node.body[len(invariants) :]
    return ForLoop(state, values, before, items, each, inner, breaks, node, scope, invariants, body)


def _invariants(body: Sequence[ast.stmt], scope: Scope) -> Iterator[ast.Assert]:
    """The calls of `invariant` with which a body starts, each as the assertion that it makes."""
    for node in body if scope.names.get("invariant") == "invariant" else ():
        match node:
            case ast.Expr(
                ast.Call(ast.Name("invariant"), [test] | [test, ast.Constant(str())], [])
                | ast.Call(
                    ast.Name("invariant"), [test], [ast.keyword("name", ast.Constant(str()))]
                )
            ):
                yield ast.copy_location(ast.Assert(test, None), node)
            case _:
                return


def _breaks(node: ast.AST) -> bool:
    """Whether this holds a `break` that is not an inner loop's."""
    inside = () if isinstance(node, ast.For) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Break) or any(map(_breaks, inside))


def _changes(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()) | ast.Attribute(ast.Name(name), "append" | "extend"):
            return name
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            return name
    return None
