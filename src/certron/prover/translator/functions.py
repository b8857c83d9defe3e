"""One function: its definition in Gallina, and the statements that its contracts make."""

import ast
import re
from dataclasses import dataclass, replace
from functools import cache

from certron.prover.translator.contracts import Clause, Contracts, read_contracts
from certron.prover.translator.expressions import check, element
from certron.prover.translator.hazards import SAFE, every, safe
from certron.prover.translator.kinds import NONE, NOTHING, Kind, Signature, TypedCode, nested
from certron.prover.translator.loops import is_invariant
from certron.prover.translator.named_values import without_named_values
from certron.prover.translator.returning import Returning, returning, size_guard
from certron.prover.translator.scope import Findings, Scope
from certron.prover.translator.statements import block


@dataclass(frozen=True)
class Function:
    node: ast.FunctionDef  # with plain assignments for each `:=`
    scope: Scope  # at the start of its body
    signature: Signature
    contracts: Contracts
    code: str  # its body in Gallina

    @property
    def file(self) -> str:
        return self.scope.file

    @property
    def has_invariants(self) -> bool:
        return any(map(is_invariant, ast.walk(self.node)))

    @property
    def returning(self) -> Returning:
        body = without_docstring(self.node.body)
        return returning(self.signature, body, self.contracts, self.scope)

    def definition(self, prefix: str = "py") -> str:
        head = f"{prefix}_{self.node.name} {self.signature.binders} : {self.signature.result.coq}"
        return f"Definition {head} :={nested(self.code).rstrip()}.\n"

    @property
    def steps(self) -> str:
        """Copies of `py_f` and `returns_f` with markers for a tactic. Coq sees no difference."""
        scope = replace(self.scope, marked=True, findings=Findings([], self.scope.findings.widened))
        marked = replace(self, scope=scope, code=_body(self.node, scope, self.signature.result))
        head = f"Definition hazards_{self.node.name} {self.signature.binders} : bool :="
        return f"{marked.definition('steps')}{head}{nested(marked.returning.returns).rstrip()}.\n"

    @property
    def premises(self) -> list[str]:
        return [f"{condition.code} = true" for condition in self.contracts.preconditions]

    @property
    def satisfiable(self) -> str:
        """That some arguments pass the guard and meet the preconditions, of which it has some."""
        first, *others = (condition.code for condition in self.contracts.preconditions)
        first = every([*size_guard(self.signature, self.contracts, self.scope), first])
        claims = " /\\ ".join(f"{code} = true" for code in (first, *others))
        return f"(exists {self.signature.binders}, {claims})"

    def stated(self, postcondition: Clause) -> str:
        """That the postcondition follows from the preconditions."""
        code, call = postcondition.code, f"(py_{self.node.name} {self.signature.arguments})"
        binders = " ".join(re.findall(r"\b(?:Some|fun) [^|=]*=>", code))
        bound = set(re.findall(r"\bv_(\w+)", binders))
        if bound & {"result", *self.signature.parameters}:  # the call would mean something else
            code = f"(let v_result := {call} in {code})"
        else:
            code = re.sub(r"\bv_result\b", call, code)
        claim = " -> ".join([*self.premises, f"{code} = true"])
        return f"(forall {self.signature.binders}, {claim})"


def read_function(node: ast.FunctionDef, scope: Scope) -> Function:
    """Its refusals go to the scope's findings. It joins the scope later, so cannot call itself."""
    node = without_named_values(node)
    declared = _signature(node, scope)

    @cache
    def result_for(kinds: tuple[Kind, ...]) -> Kind | None:
        """The Gallina is the same, as it computes with rationals either way."""
        parameters = dict(zip(declared.parameters, kinds, strict=True))
        again = _typed(node, scope, replace(declared, parameters=parameters))
        # A result that is remembered for 1 would be handed out for mpq(1).
        unsafe = again.scope.findings.refusals or again.contracts.remembered
        return None if unsafe else again.signature.result

    function = _typed(node, scope, replace(declared, result_for=result_for))
    scope.findings.refusals += function.scope.findings.refusals
    return function


def _signature(node: ast.FunctionDef, scope: Scope) -> Signature:
    given, result = node.args, NOTHING
    if given.posonlyargs or given.vararg or given.kwonlyargs or given.kwarg or not given.args:
        raise scope.refuse(node, "needs plain parameters: at least one, and no * or /")
    parameters, defaults = {each.arg: NOTHING for each in given.args}, {}
    values = [None] * (len(given.args) - len(given.defaults)) + [*given.defaults]
    for parameter, value in zip(given.args, values, strict=True):
        with scope.going_on():
            if not parameter.annotation or parameter.arg == "_":
                raise scope.refuse(node, f"needs a name and a type for {parameter.arg}")
            scope.require_unclaimed(node, parameter.arg)
            kind = parameters[parameter.arg] = scope.annotation(parameter.annotation)
            if value:
                defaults[parameter.arg] = constant(value, scope, kind)
    with scope.going_on():
        if not node.returns or getattr(node, "type_params", None):
            raise scope.refuse(node, "needs a return type, and no type parameters")
        result = NONE if ast.unparse(node.returns) == "None" else scope.annotation(node.returns)
    return Signature(node.name, parameters, result, defaults)


def constant(node: ast.expr, scope: Scope, kind: Kind | None = None) -> TypedCode:
    """A value that Python computes as it imports the file, where no goal could speak of it."""
    term = TypedCode(check(node, scope, kind), kind) if kind else element(node, scope)
    if safe(node, scope) != SAFE:
        raise scope.refuse(node, "could raise as the file is imported: compute it in a function")
    return term


def _typed(node: ast.FunctionDef, outer: Scope, declared: Signature) -> Function:
    """Translates the body until no type has to be widened, and then reads the contracts."""
    findings, code, before = Findings(widened={"result": declared.result}), "", None
    scope = replace(outer, variables=declared.parameters, findings=findings)
    while before != findings.widened:
        before, findings.refusals = dict(findings.widened), []
        code = _body(node, scope, findings.widened["result"])
    signature = replace(declared, result=findings.widened["result"])
    return Function(node, scope, signature, read_contracts(node, signature, scope), code)


def _body(node: ast.FunctionDef, scope: Scope, result: Kind) -> str:
    def falls_off(_: Scope) -> str:
        if result != NONE:
            reason = "can end without a return: end it with one, such as `return None`"
            scope.findings.refusals.append(scope.refuse(node, reason, result))
        return "tt"

    return block(without_docstring(node.body), scope, result, falls_off)


def without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    match body:
        case [ast.Expr(ast.Constant(str())), *rest]:
            return rest
    return body
