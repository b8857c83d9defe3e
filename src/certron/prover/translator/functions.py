"""One function: its definition in Gallina, and the statements that its contracts make."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from certron.prover.translator.contracts import Clause, Contracts, read_contracts
from certron.prover.translator.kinds import NONE, Scope, Signature, nested
from certron.prover.translator.returning import Returning, returning
from certron.prover.translator.statements import block


@dataclass(frozen=True)
class Function:
    node: ast.FunctionDef
    scope: Scope  # at the start of its body
    signature: Signature
    contracts: Contracts

    @property
    def file(self) -> str:
        return self.scope.file

    @property
    def body(self) -> Sequence[ast.stmt]:
        return without_docstring(self.node.body)

    @property
    def returning(self) -> Returning:
        return returning(self.signature, self.body, self.contracts, self.scope)

    def definition(self, prefix: str = "py") -> str:
        name, result = self.node.name, self.signature.result

        def falls_off(scope: Scope) -> str:
            if result == NONE:
                return "tt"
            reason = "can end without a return: end it with one, such as `return None`"
            raise scope.refuse(self.node, reason)

        body = nested(block(self.body, self.scope, result, falls_off)).rstrip()
        return f"Definition {prefix}_{name} {self.signature.binders} : {result.coq} :={body}.\n"

    @property
    def steps(self) -> str:
        """Copies of `py_f` and `returns_f` with markers for a tactic. Coq sees no difference."""
        marked = replace(self, scope=replace(self.scope, marked=True))
        head = f"Definition steps_returns_{self.node.name} {self.signature.binders} : bool :="
        return f"{marked.definition('steps')}{head}{nested(marked.returning.returns).rstrip()}.\n"

    @property
    def premises(self) -> list[str]:
        return [f"{condition.code} = true" for condition in self.contracts.preconditions]

    def stated(self, postcondition: Clause) -> str:
        """That the postcondition follows from the preconditions."""
        code, call = postcondition.code, f"(py_{self.node.name} {self.signature.arguments})"
        if "Some v_result =>" in code:  # a test for None binds the name anew
            code = f"(let v_result := {call} in {code})"
        else:
            code = re.sub(r"\bv_result\b", call, code)
        claim = " -> ".join([*self.premises, f"{code} = true"])
        return f"(forall {self.signature.binders}, {claim})"


def read_function(node: ast.FunctionDef, scope: Scope) -> Function:
    """A function joins the scope only afterwards, so there is no recursion."""
    given = node.args
    fancy = given.posonlyargs or given.vararg or given.kwonlyargs or given.kwarg or given.defaults
    if fancy or not given.args or not node.returns or getattr(node, "type_params", None):
        raise scope.refuse(node, "needs plain parameters, with no defaults, and a return type")
    for parameter in given.args:
        if not parameter.annotation or parameter.arg == "_":
            raise scope.refuse(node, f"needs a name and a type for {parameter.arg}")
        scope = scope.with_variable(node, parameter.arg, scope.annotation(parameter.annotation))
    result = NONE if ast.unparse(node.returns) == "None" else scope.annotation(node.returns)
    signature = Signature(node.name, scope.variables, result)
    return Function(node, scope, signature, read_contracts(node, signature, scope))


def without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    match body:
        case [ast.Expr(ast.Constant(str())), *rest]:
            return rest
    return body
