"""A Python file as its top-level definitions, so that a student's can join a lecturer's."""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator, Mapping
from importlib.util import decode_source
from pathlib import Path
from symtable import SymbolTable, symtable
from typing import NamedTuple


class Definition(NamedTuple):
    """A function's `head` is its contracts and its signature. All else has only a `body`."""

    node: ast.stmt
    head: str
    body: str
    line: int  # of the body

    @property
    def has_postcondition(self) -> bool:
        decorators = map(ast.unparse, getattr(self.node, "decorator_list", []))
        return any(each.startswith(("ensure(", "icontract.ensure(")) for each in decorators)


def has_hole(node: ast.AST) -> bool:
    """Whether `...` stands for something that is still to write, as it does in no subscript."""
    if isinstance(node, ast.Constant):
        return node.value is ...
    return not isinstance(node, ast.Subscript) and any(map(has_hole, ast.iter_child_nodes(node)))


def definitions(path: Path) -> dict[str, Definition]:
    source, found = decode_source(path.read_bytes()), {}
    for node in ast.parse(source).body:
        match node:
            case ast.FunctionDef(name, _, [first, *_], decorators):
                top = decorators[0].lineno if decorators else node.lineno
                head = _between(source, top, 0, first.lineno, first.col_offset).rstrip()
                end = node.end_lineno, node.end_col_offset
                body = _between(source, first.lineno, first.col_offset, *end)
                found[name] = Definition(node, head, body, first.lineno)
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                found[name] = Definition(node, "", ast.unparse(node), node.lineno)
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                for alias in aliases:
                    node.names = [alias]
                    found[alias.asname or alias.name] = Definition(node, "", ast.unparse(node), 1)
    return found


def unsettled_names(path: Path, text: str) -> list[str]:
    """The names in `text` that the file may give another meaning than its `definitions` do."""
    found, seen = set[str](), set[str]()
    for node in ast.parse(path.read_bytes()).body:
        symbols = symtable(ast.unparse(node), path.name, "exec").get_symbols()
        bound = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
        match node:
            case ast.ImportFrom(_, [ast.alias("*")]):
                return ["*"]
            case ast.FunctionDef() | ast.Import() | ast.ImportFrom():
                found |= {each.get_name() for each in symbols if each.is_declared_global()}
            case ast.Assign([ast.Name()]) | ast.AnnAssign(ast.Name()):
                found |= bound & seen
            case _:
                found |= bound
        seen |= bound
    found |= seen & {*dir(builtins)}
    return sorted(found & {*_globals(symtable(text, path.name, "exec"))})


def _between(source: str, line: int, column: int, *end: int | None) -> str:
    """A part of the source, as far indented as it stands there."""
    lines = [each.encode() for each in source.split("\n")[line - 1 : end[0]]]
    lines[-1] = lines[-1][: end[1]]
    if lines[0][:column].strip():  # the body is on the line of its `def`
        lines[0] = b" " + lines[0][column:]
    return b"\n".join(lines).decode()


def joined(
    set_by: Mapping[str, Definition], answered: Mapping[str, Definition], asked: Collection[str]
) -> dict[str, Definition]:
    """The lecturer's definitions, with the student's helpers and bodies of the `asked` functions.

    No helper can stand in for a name that a contract uses. Each keeps the student's line.
    """
    found = {name: each for name, each in answered.items() if not hasattr(builtins, name)}
    for name, ours in set_by.items():
        theirs = answered.get(name, ours._replace(line=1))
        is_answer = name in asked and bool(theirs.head) == bool(ours.head)  # a lambda has no body
        found[name] = (theirs if is_answer else ours)._replace(head=ours.head, line=theirs.line)
    return found


def needed_by(name: str, known: Mapping[str, Definition]) -> list[str]:
    """The name and all that it rests on, each after what it uses, and else in the lines' order."""

    def visit(names: Iterable[str], seen: set[str]) -> Iterator[str]:
        for each in sorted(known.keys() & names, key=lambda n: (known[n].line, n)):
            if each not in seen:
                seen.add(each)
                table = symtable(as_text([known[each]]), each, "exec")
                yield from visit(_globals(table), seen)
                yield each

    return list(visit([*visit([name], set())], set()))


def _globals(table: SymbolTable) -> Iterator[str]:
    yield from (each.get_name() for each in table.get_symbols() if each.is_global())
    for inner in table.get_children():
        yield from _globals(inner)


def as_text(chosen: Collection[Definition]) -> str:
    """A file of these definitions. Each body is on its own line number, where there is room."""
    imports = [each for each in chosen if isinstance(each.node, ast.Import | ast.ImportFrom)]
    text = "; ".join(each.body for each in imports) + "\n"
    for each in chosen:
        if each not in imports:
            head = each.head and f"{each.head}\n"
            text += "\n" * (each.line - 1 - (text + head).count("\n")) + f"{head}{each.body}\n"
    return text
