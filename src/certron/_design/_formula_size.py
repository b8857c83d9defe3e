"""A formula is parsed only if it is small: formulaic lists every term before any is counted."""

from collections.abc import Sequence
from math import comb
from typing import Any

from certron._support import InputError, excerpt, show

MAX_TERMS = 20_000
MAX_LENGTH = 10_000
_MAX_PRODUCTS = 300_000  # that formulaic multiplies out for one power, before it drops the repeats


def parse_small_formula(text: str, columns: Sequence[str]) -> tuple[Any, bool]:
    """formulaic's `Formula`, and whether it has a dot, which stands for `columns`."""
    import formulaic

    too_large = InputError(
        f"the formula {show(text)} is not text, or is too large: give at most "
        f"{MAX_LENGTH:,} characters and {MAX_TERMS:,} terms"
    )
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise too_large
    try:
        nodes = _children_first(formulaic.parser.DefaultFormulaParser().get_ast(text))
        if _most_terms(nodes, len(columns)) <= MAX_TERMS:
            parsed = formulaic.Formula(
                text, _context={"__formulaic_variables_available__": columns}
            )
            return parsed, any(_symbol(node) == "." for node in nodes)
    except (formulaic.errors.FormulaicError, SyntaxError, ValueError, RecursionError) as error:
        reason = excerpt(str(error).partition("\n")[0], 150)
        raise InputError(f"the formula {show(text)} cannot be read: {reason}") from None
    raise too_large


def _symbol(node: Any) -> str | None:
    return str(node.operator.symbol) if hasattr(node, "operator") else None


def _children_first(root: Any) -> list[Any]:
    nodes = [root]
    for node in nodes:
        nodes += getattr(node, "args", ())
    return nodes[::-1]


def _most_terms(nodes: list[Any], columns: int) -> int:
    """An upper bound on the terms of any part of the syntax tree, or the first that is too many."""
    sizes: dict[int, int] = {}
    for node in nodes:
        parts = [sizes[id(child)] for child in getattr(node, "args", ())]
        match _symbol(node), parts:
            case ".", _:
                size = columns
            case ":", [a, b]:
                size = a * b
            case "*", [a, b]:
                size = a * b + a + b
            case "**" | "^", [a, _] if str(node.args[1]).isdecimal():
                size = _size_of_power(a, int(str(node.args[1])[:9]))
            case "-", [a, _]:
                size = a
            case _:
                size = max(1, sum(parts))
        if size > MAX_TERMS:
            return size
        sizes[id(node)] = size
    return max(sizes.values())


def _size_of_power(terms: int, power: int) -> int:
    if power > 64 or terms**power > _MAX_PRODUCTS:
        return MAX_TERMS + 1
    return sum(comb(terms, k) for k in range(1, power + 1))
