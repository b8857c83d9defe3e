"""A formula as terms. formulaic parses it and says which levels get a column, on no real data.

Products, whole powers and indicators are left to be built exactly. Any other transform is computed
by formulaic, in doubles, and only for a caller in Python.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from certron._support import InputError, excerpt, listing, show
from certron._support.text import single_spaced
from certron.data.families import Factor, Term
from certron.data.formula_factors import ExactFactor, exact_factor

MAX_TERMS = 20_000
MAX_LENGTH = 10_000


@dataclass(frozen=True)
class Level:
    name: str  # as the table's record has it
    shown: str  # as formulaic would write it


class Formula:
    """`responses ~ terms`, parsed. Nothing in it has been evaluated."""

    def __init__(self, text: str, columns: Sequence[str]) -> None:
        import formulaic

        if not isinstance(text, str) or len(text) > MAX_LENGTH or not _is_small(text, len(columns)):
            raise InputError(
                f"the formula {show(text)} is not text, or is too large: give at most "
                f"{MAX_LENGTH:,} characters and {MAX_TERMS:,} terms"
            )
        try:
            parsed = formulaic.Formula(
                text, _context={"__formulaic_variables_available__": columns}
            )
        except (formulaic.errors.FormulaicError, SyntaxError, ValueError, RecursionError) as error:
            reason = excerpt(str(error).partition("\n")[0], 150)
            raise InputError(f"the formula {show(text)} cannot be read: {reason}") from None
        sides: tuple[Any, Any] = getattr(parsed, "lhs", None), getattr(parsed, "rhs", None)
        if not all(isinstance(side, formulaic.SimpleFormula) for side in sides):
            wanted = "one outcome and one list of terms, as in 'y ~ a * b'"
            raise InputError(f"the formula {show(text)} needs {wanted}")
        self.responses, self.terms = [_response(term) for term in sides[0]], sides[1]
        factors = {f.expr: f for term in self.terms if str(term) != "1" for f in term.factors}
        self.factors = {expr: exact_factor(factor) for expr, factor in factors.items()}
        self.intercept = any(str(term) == "1" for term in self.terms)

    @property
    def transforms(self) -> list[str]:
        return [expr for expr, exact in self.factors.items() if exact is None]

    def _is_exact(self, term: Any) -> bool:
        return str(term) != "1" and all(self.factors[factor.expr] for factor in term.factors)

    def mark_categories(self, categories: Collection[str]) -> None:
        """Say which columns are categories where they stand alone. The others are then numbers."""
        for expr, exact in self.factors.items():
            if exact is None or exact.is_category:
                continue
            named = dict(exact.powers).keys() & categories
            if exact.is_category is None:
                self.factors[expr] = replace(exact, is_category=bool(named))
            elif named:
                fault = f"{show(expr)} needs numbers, and {show(min(named))} is a category"
                raise InputError(f"{fault}: leave it out of that")

    def exact_factors(self) -> list[ExactFactor]:
        terms = filter(self._is_exact, self.terms)
        return [found for term in terms for f in term.factors if (found := self.factors[f.expr])]

    def computed(self, frame: Any, context: Mapping[str, object]) -> tuple[Any, Any]:
        """formulaic's own account of the terms, and as a frame the columns of those not exact."""
        import formulaic

        needed = [name for name in frame.columns if name in self.terms.required_variables]
        try:
            matrix = self.terms.get_model_matrix(
                frame.dropna(subset=needed), context=context, na_action="ignore"
            )
        except formulaic.errors.FormulaicError as error:
            raise InputError(
                f"formulaic cannot compute the formula: {excerpt(str(error), 300)}"
            ) from None
        structure = matrix.model_spec.structure
        terms = (part for part in structure if str(part.term) != "1")
        names = [name for part in terms if not self._is_exact(part.term) for name in part.columns]
        return structure, matrix[names].reindex(frame.index)

    def structure(self, intercept: bool) -> Any:
        """The same account, from two made-up rows in which each factor is looked up by its text."""
        import formulaic
        import pandas
        from formulaic.parser.types import Factor as Parsed
        from formulaic.parser.types import Term as Product

        made_up = {
            expr: pandas.Categorical(["a", "b"]) if exact and exact.is_category else [1.0, 2.0]
            for expr, exact in self.factors.items()
        }
        terms = [Product([Parsed("1", eval_method="literal")])] * intercept
        terms += [
            Product(Parsed(f.expr, eval_method="lookup") for f in term.factors)
            for term in self.terms
            if str(term) != "1"
        ]
        if not terms:
            return []
        proxy = pandas.DataFrame(made_up, index=[0, 1])
        return formulaic.Formula(terms).get_model_matrix(proxy).model_spec.structure

    def expand(self, structure: Any, levels: Mapping[str, Sequence[Level]]) -> tuple[Term, ...]:
        """A term for each column, named and ordered as by formulaic."""
        terms: list[Term] = []
        for part in structure:
            if self._is_exact(part.term):
                for scoped in filter(lambda scoped: scoped.factors, part.scoped_terms):
                    terms += self._products(scoped.factors, levels, len(terms))
            elif str(part.term) != "1":
                terms += ((name, ((single_spaced(name), 1),)) for name in part.columns)
        return tuple(terms)

    def _products(
        self, factors: Any, levels: Mapping[str, Sequence[Level]], before: int
    ) -> Iterator[Term]:
        choices = [self._choices(f.factor.expr, f.reduced, levels) for f in factors]
        if before + prod(map(len, choices)) > MAX_TERMS:
            name = show(":".join(f.factor.expr for f in factors))
            raise InputError(
                f"with {name} the formula has over {MAX_TERMS:,} columns: "
                "merge levels, or drop terms"
            )
        for backwards in product(*reversed(choices)):
            chosen = backwards[::-1]
            yield ":".join(name for name, _ in chosen), tuple(f for _, each in chosen for f in each)

    def _choices(
        self, expr: str, reduced: bool, levels: Mapping[str, Sequence[Level]]
    ) -> list[Term]:
        exact = self.factors[expr]
        assert exact is not None
        column = exact.powers[0][0]
        if not exact.is_category:
            factors: tuple[Factor, ...] = exact.powers
            return [(expr, factors)]
        known, reference = levels[column], exact.reference
        first = [k for k in known if reference is None or str(reference) in (k.name, k.shown)]
        if not first:
            names = listing((show(level.name) for level in known), len(known))
            raise InputError(f"{show(column)} has no level {show(reference)}: give one of {names}")
        kept = [level for level in known if not (reduced and level == first[0])]
        return [
            (f"{expr}[{'T.' * reduced}{level.shown}]", ((column, level.name),)) for level in kept
        ]


def _is_small(text: str, columns: int) -> bool:
    """Each `*` may double the terms, and formulaic lists them all before they can be counted."""
    powers = [int(power[:3]) for power in re.findall(r"\)\s*(?:\*\*|\^)\s*(\d+)", text)]
    stars = max(part.count("*") - 2 * part.count("**") for part in re.split(r"\+(?![^(]*\))", text))
    has_dot = re.search(r"(?<![\w.])\.(?![\w.])", text)  # which stands for every column
    names = len(re.findall(r"[\w.]+", text)) + (columns if has_dot else 0)
    return bool(2**stars <= MAX_TERMS and names ** max(powers, default=1) <= 1000 * MAX_TERMS)


def _response(term: Any) -> str:
    exact = exact_factor(term.factors[0]) if len(term.factors) == 1 else None
    if exact is None or [power for _, power in exact.powers] != [1]:
        raise InputError(
            f"the outcome {show(str(term))} is not a column: compute it first, and give its name"
        )
    return exact.powers[0][0]
