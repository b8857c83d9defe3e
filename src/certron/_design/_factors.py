"""What a factor of a formula means, read from its text. Nothing in that is evaluated."""

import ast
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from certron._design._formula_size import MAX_LENGTH
from certron._support import InputError, show

_TREATMENT = ("Treatment", "contr.treatment")
_QUOTED = re.compile(r"""`[^`]*`|'[^']*'|"[^"]*\"""")
_NAME = r"(?:`[^`]+`|[\w.]++)"
_FACTOR = rf"{_NAME}(?:\s*+\^\s*+{_NAME})*+"
_EFFECTS = re.compile(rf"\s*+{_FACTOR}(?:\s*+\+\s*+{_FACTOR})*+\s*+")


@dataclass(frozen=True)
class ExactFactor:
    """One factor of a term: a product of powers, or a column that may be a category."""

    powers: tuple[tuple[str, int], ...]
    is_category: bool | None = False  # None if it is what the table makes it
    reference: object = None


def exact_factor(factor: Any) -> ExactFactor | None:
    """None unless its text has only names, products, whole powers, `I`, `Q` and `C`."""
    from formulaic.utils.code import sanitize_variable_names

    if factor.eval_method.value != "python":
        is_column = factor.eval_method.value == "lookup"
        return ExactFactor(((factor.expr, 1),), None) if is_column else None
    quoted: dict[str, str] = {}
    try:
        node = ast.parse(sanitize_variable_names(factor.expr, {}, quoted), mode="eval").body
    except (SyntaxError, RecursionError):
        return None
    if name := _name(node, quoted):
        return ExactFactor(((name, 1),), None)
    powers = _powers(node, quoted)
    return ExactFactor(tuple(powers.items())) if powers else _category(node, quoted)


def split_off_effects(text: str) -> tuple[str, list[tuple[str, ...]]]:
    """As in fixest, "y ~ x | a + b^c" is "y ~ x" with an effect for each a, and each b and c."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        return text, []  # which is then refused
    blanked = _QUOTED.sub(lambda found: " " * len(found[0]), text)
    depths = accumulate((mark in "([{") - (mark in ")]}") for mark in blanked)
    bars = [k for k, depth in enumerate(depths) if blanked[k] == "|" and not depth]
    if not bars:
        return text, []
    if not _EFFECTS.fullmatch(effects := text[bars[0] + 1 :]):
        raise InputError(
            f"after | the formula has {show(effects.strip())}: give columns, as in 'firm + year' "
            "or 'exporter^year'. Write a slope for each level before the |, as in 'x:C(firm)'"
        )
    factors = (re.findall(_NAME, factor) for factor in re.findall(_FACTOR, effects))
    return text[: bars[0]], [*dict.fromkeys(tuple(n.strip("`") for n in f) for f in factors)]


def _category(node: ast.expr, quoted: Mapping[str, str]) -> ExactFactor | None:
    """`C(g)`, or `C(g, Treatment(level))` with the level written out."""
    match node:
        case ast.Call(ast.Name("C"), [column, *coding], []) if name := _name(column, quoted):
            levels = list(map(_reference, coding))
            if len(levels) <= 1 and None not in levels:
                return ExactFactor(((name, 1),), True, *levels)
    return None


def _reference(coding: ast.expr) -> object:
    match coding:
        case ast.Call(callee, [ast.Constant(level)], []) | ast.Call(
            callee, [], [ast.keyword("reference" | "base", ast.Constant(level))]
        ):
            return level if ast.unparse(callee) in _TREATMENT else None
    return None


def _name(node: ast.expr, quoted: Mapping[str, str]) -> str | None:
    match node:
        case ast.Name(name):
            return quoted.get(name, name)
        case ast.Call(ast.Name("Q"), [ast.Constant(str(name))], []):
            return name
    return None


def _powers(node: ast.expr, quoted: Mapping[str, str]) -> Counter[str] | None:
    match node:
        case ast.Call(ast.Name("I"), [inner], []):
            return _powers(inner, quoted)
        case ast.BinOp(left, ast.Mult(), right):
            one, other = _powers(left, quoted), _powers(right, quoted)
            return one + other if one and other else None
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(power))) if power > 0:
            found = _powers(base, quoted)
            return found and Counter({name: k * power for name, k in found.items()})
    return Counter([name]) if (name := _name(node, quoted)) else None
