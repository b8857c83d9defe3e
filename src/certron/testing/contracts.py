"""Any function's contracts as a theorem to test, on inputs from its types and preconditions."""

import ast
import linecache
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from inspect import BoundArguments, isfunction, unwrap
from io import StringIO
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from hypothesis.errors import InvalidArgument, Unsatisfiable

from certron._support import InputError, excerpt, plural
from certron.testing._arguments import as_python
from certron.testing._candidate import Function, Watchdog, describe_crash
from certron.testing._contract_search import ContractSearch, FailingCall
from certron.testing._contracted import Contract, Contracted
from certron.testing._report import BrokenContract, ContractReport, logged

_EXAMPLES = 800
_CONTRACT = re.compile(r"(icontract\.)?(require|ensure)\(")
_ENOUGH = 20  # inputs, for a contract to count as tried


class ContractFindings(NamedTuple):
    """What the inputs that `met` one function's preconditions show about each of its contracts."""

    met: int
    tried: Mapping[Contract, int]
    broken: Mapping[Contract, BrokenContract]
    untried: Mapping[str, str]
    notes: tuple[str, ...] = ()


def check_contracts(
    function_or_module: Function | ModuleType, *, deep: bool = False, seed: int = 0
) -> ContractReport:
    """Test a function's postconditions, invariants and asserts, and that it returns at all.

    Of a module, each function is tested that it defines and that has a contract. `deep` tries
    twenty times as many inputs, and longer ones.

    >>> from icontract import ensure
    >>> @ensure(lambda n, result: result > n, "grows")
    ... def double(n: int) -> int:
    ...     return 2 * n
    >>> check_contracts(double).broken["double.grows"].arguments
    {'n': '0'}
    """
    broken, met = dict[Contract, BrokenContract](), dict[str, int]()
    untried, notes, cases = dict[str, str](), list[str](), 0
    functions = _functions(function_or_module)
    if isinstance(function_or_module, ModuleType):
        source = linecache.getlines(getattr(function_or_module, "__file__", None) or "")
        lines = {Contracted(function).line for function in functions}
        why = "it is nested, redefined or under a decorator without functools.wraps"
        untried |= dict.fromkeys(_out_of_reach(ast.parse("".join(source)), lines), why)
    for function in functions:
        found = try_contracts(function, deep=deep, seed=seed)
        broken |= found.broken
        met |= {function.__name__: found.met} | {_label(c): n for c, n in found.tried.items()}
        untried |= found.untried
        notes += found.notes
        cases += found.met
    # A callee's fault is told once, where it is.
    own = {contract: call for contract, call in broken.items() if contract.kind != "callee"}
    labelled = {call.lemma: call for call in (own or broken).values()}
    return logged(ContractReport(labelled, met, cases, tuple(notes), untried))


def try_contracts(function: Function, *, deep: bool = False, seed: int = 0) -> ContractFindings:
    """For each contract of a function, a small call that breaks it, or how often it was tried."""
    subject, effort = Contracted(function), 20 if deep else 1
    try:
        with Watchdog() as watchdog, redirect_stdout(StringIO()):
            search = ContractSearch(subject, watchdog, effort)
            search.run(_EXAMPLES * effort, 20 if deep else 0, seed)
    except (InputError, InvalidArgument, Unsatisfiable) as error:
        return ContractFindings(0, {}, {}, {subject.name: str(error).removesuffix(".")})
    in_order = sorted(search.broken.items(), key=lambda pair: pair[0].line)
    broken = {contract: _written(subject, contract, call) for contract, call in in_order}
    tried = {each: search.reached[each] for each in subject.contracts if each not in broken}
    slow = f"{subject.name} was too slow on {plural(search.slow, 'input')}, left out of the counts."
    untried = {} if broken else _untried(search)
    return ContractFindings(search.met, tried, broken, untried, (slow,) * bool(search.slow))


def _untried(search: ContractSearch) -> dict[str, str]:
    """The function, or those of its contracts, that too few inputs came to, with the reasons."""
    fair, subject = search.reached_fairly, search.function
    # Where the preconditions are easy to meet and inputs still repeat, there are only so many.
    are_easy = search.met_as_drawn >= search.drawn / (4 if search.met > 1 else 1)
    enough = 1 if are_easy and search.drawn >= 4 * search.met and not search.slow else _ENOUGH
    if fair[None] < enough:
        share = f"only {fair[None]} of {search.drawn} inputs"
        why = f"{share} were new, met its preconditions and had no empty argument"
        obstacles = [f"Most often, {text}" for text, _ in search.obstacles.most_common(1)]
        return {subject.name: ". ".join([why, *obstacles])}
    rare = [c for c in subject.contracts if fair[c] < enough and c not in subject.dead_ends]
    return {
        _label(each): f"only {fair[each]} of {plural(fair[None], 'input')} reached it"
        for each in rare
    }


def _label(contract: Contract) -> str:
    function, kind, name, line = contract
    is_named = name and kind in ("postcondition", "invariant", "assert")
    return f"{function}.{name}" if is_named else f"{function}.{kind}:{line}"


def _written(subject: Contracted, contract: Contract, call: FailingCall) -> BrokenContract:
    arguments = {name: as_python(value) for name, value in call.arguments.items()}
    bound = BoundArguments(subject.signature, arguments)
    has_unnamed = subject.source.__code__.co_posonlyargcount > 0
    unnamed, named = (bound.args, bound.kwargs) if has_unnamed else ((), arguments)
    listed = ", ".join([*unnamed, *(f"{name}={text}" for name, text in named.items())])
    homes = {"mpq": "certron.verified", "Fraction": "fractions"}
    lines = [f"from {home} import {name}" for name, home in homes.items() if f"{name}(" in listed]
    code = "\n".join([*lines, f"{subject.name}({listed})"])
    return BrokenContract(_label(contract), None, call.reason(), code, arguments)


def _functions(given: Function | ModuleType) -> list[Function]:
    if not isinstance(given, ModuleType):
        if not isfunction(unwrap(given)):
            raise InputError(f"{excerpt(repr(given))} is not a function or a module: give one")
        members = [given]
    else:
        own = [m for m in vars(given).values() if getattr(m, "__module__", "") == given.__name__]
        own += [method for m in own if isinstance(m, type) for method in vars(m).values()]
        members = [*dict.fromkeys(m for m in own if callable(m) and isfunction(unwrap(m)))]
    if not (functions := [each for each in members if Contracted(each).has_contracts]):
        raise InputError(
            f"{given.__name__} has no contract to test: "
            "add icontract's @require or @ensure, an invariant or an assert"
        )
    return functions


def _out_of_reach(tree: ast.AST, tested: Collection[int]) -> Iterator[str]:
    """The functions with contracts that neither start on one of these lines nor are inside such."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.FunctionDef):
            if min([node.lineno, *(each.lineno for each in node.decorator_list)]) in tested:
                continue
            if any(_CONTRACT.match(ast.unparse(each)) for each in node.decorator_list):
                yield node.name
        yield from _out_of_reach(node, tested)


def run_source(path: Path, module: ModuleType, with_asserts: bool = True) -> ModuleType:
    """The module, once a file has run in it. No bytecode is read or left."""
    module.__file__, level = str(path), -1 if with_asserts else 1
    linecache.checkcache(str(path))  # or the source of an earlier version would be read
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True, optimize=level), vars(module))
    return module


@contextmanager
def load_file(path: Path) -> Iterator[ModuleType]:
    """Run a Python file as a module. Meanwhile it can import the files beside it."""
    module, folder = ModuleType(path.stem), str(path.resolve().parent)
    sys.path.insert(0, folder)
    sys.modules.setdefault(path.stem, module)  # dataclasses look for it there
    try:
        try:
            with redirect_stdout(StringIO()):
                run_source(path, module)
        except (Exception, SystemExit) as error:
            raise InputError(f"running {path} {describe_crash(error)}") from None
        yield module
    finally:
        sys.path.remove(folder)
        if sys.modules.get(path.stem) is module:
            del sys.modules[path.stem]
