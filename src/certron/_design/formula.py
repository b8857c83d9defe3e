"""A formula as terms. formulaic parses it and says which levels get a column, on no real data.

Products, whole powers and indicators are left to be built exactly. Any other transform is computed
by formulaic, in doubles, and only for a caller in Python.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, product
from math import prod
from typing import Any

from certron._design._factors import ExactFactor, exact_factor, split_off_effects
from certron._design._formula_size import MAX_TERMS, parse_small_formula
from certron._design.summary import Levels
from certron._design.terms import Factor, Term, require_small_degree
from certron._support import InputError, excerpt, listing, option, show, some
from certron._tables.arrays import columns_grid
from certron._tables.grid import typed_table
from certron._tables.spelling import level_name
from certron._tables.table import Table

_INSTEAD_OF_R = {
    "Surv": f"write 'event ~ ...' with {option('family', 'cox')} and {option('time')}, and for "
    f"start times {option('entry')}",
    "strata": f"leave it out, and name that column with {option('strata')}",
    "cbind": f"write 'successes + failures ~ ...' with {option('family', 'binomial')}",
    "offset": "leave it out, as an offset does not change whether the estimate exists",
}


class Formula:
    """`responses ~ terms` about a table, parsed. Nothing in it has been evaluated."""

    def __init__(self, text: str, table: Table, sides: Collection[int]) -> None:
        import formulaic

        self.table = table
        text, self.effects = split_off_effects(text)
        sides = {*sides, *(self._place(name) for factor in self.effects for name in factor)}
        left_out = {*sides, *table.row_names, *table.positions(table.request.drop, "drop")}
        parsed, self.has_dot = parse_small_formula(
            text, [*map(table.name, table.without(left_out))]
        )
        halves: tuple[Any, Any] = getattr(parsed, "lhs", None), getattr(parsed, "rhs", None)
        if not all(isinstance(half, formulaic.SimpleFormula) for half in halves):
            wanted = "one outcome and one list of terms, as in 'y ~ a * b'"
            raise InputError(f"the formula {show(text)} needs {wanted}")
        _refuse_spellings_of_r(factor.expr for half in halves for t in half for factor in t.factors)
        self.responses, self.terms = [_response(term) for term in halves[0]], halves[1]
        factors = {f.expr: f for term in self.terms if str(term) != "1" for f in term.factors}
        self.factors = {expr: exact_factor(factor) for expr, factor in factors.items()}
        self.intercept = bool(self.effects) or any(str(term) == "1" for term in self.terms)
        self.computed: Any = None  # formulaic's account of the terms, once it has computed some

    @property
    def transforms(self) -> list[str]:
        """The factors that are not built exactly."""
        return [expr for expr, exact in self.factors.items() if exact is None]

    def with_transforms(self, frame: Any, context: Mapping[str, object]) -> Table:
        """The table, with the columns that formulaic computes from it as a pandas frame."""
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
        self.computed, table = matrix.model_spec.structure, self.table
        names = tuple(name for name in self._computed_names() if table.find(name) is None)
        cells = [matrix[name].reindex(frame.index).to_numpy() for name in names]
        added = typed_table(columns_grid(cells, len(table), names), table.request)
        self.table = table.with_columns(list(map(added.column, range(len(names)))))
        return self.table

    def _computed_names(self) -> list[str]:
        parts = (part for part in self.computed or () if str(part.term) != "1")
        return [name for part in parts if not self._is_exact(part.term) for name in part.columns]

    def roles(self, placed: Mapping[str, int], family: str) -> dict[str, int]:
        """The columns of the outcome, and of the failures if they stand beside it."""
        most = 2 if family == "binomial" and "failures" not in (*placed, *self.table.apart) else 1
        if not 0 < len(self.responses) <= most:
            raise InputError(
                f"the formula has the outcomes {some(self.responses) or 'none'}: give one, or "
                f"'successes + failures ~ ...' with {option('family', 'binomial')}"
            )
        roles = dict(zip(("label", "failures"), map(self._place, self.responses), strict=False))
        if placed.get("label", roles["label"]) != roles["label"]:
            raise InputError(f"the formula names the outcome: leave out {option('label')}")
        if roles["label"] in self.features():
            raise InputError(
                f"the formula has the outcome {show(self.responses[0])} on both sides: "
                "take it out of the terms"
            )
        return roles

    def features(self) -> list[int]:
        """The columns that its terms read, in the table's order."""
        names = [name for factor in self._exact_factors() for name, _ in factor.powers]
        return sorted({*map(self._place, [*names, *self._computed_names()]), *self.categories()})

    def categories(self) -> set[int]:
        """The columns that stand in `C(...)`, or after the bar."""
        names = [f.powers[0][0] for f in self._exact_factors() if f.is_category]
        return {*map(self._place, chain(names, *self.effects))}

    def fixed_effects(self) -> list[tuple[str, ...]]:
        """The factors after the bar, under the table's own names."""
        return [tuple(self.table.name(self._place(n)) for n in names) for names in self.effects]

    def _place(self, name: str) -> int:
        if (j := self.table.find(name)) is None:
            raise InputError(
                f"the model needs {show(name)}, and the columns here are "
                f"{self.table.some_names()}: add or rename it"
            )
        return j

    def _is_exact(self, term: Any) -> bool:
        return str(term) != "1" and all(self.factors[factor.expr] for factor in term.factors)

    def _exact_factors(self) -> list[ExactFactor]:
        terms = filter(self._is_exact, self.terms)
        return [found for term in terms for f in term.factors if (found := self.factors[f.expr])]

    def expand(self, levels: Mapping[str, Levels], has_one: bool) -> tuple[Term, ...]:
        """A term for each column, named and ordered as by formulaic, beside a constant or not."""
        if self.computed is not None and self.intercept != has_one:
            raise InputError(
                "write the formula with '- 1' to have no intercept, "
                "and without it for a family that has none"
            )
        used = {id(factor) for factor in self._exact_factors()}
        factors = {
            e: self._resolved(e, f, levels) for e, f in self.factors.items() if id(f) in used and f
        }
        terms: list[Term] = []
        for part in self.computed or self._structure(factors, has_one):
            if self._is_exact(part.term):
                for scoped in filter(lambda scoped: scoped.factors, part.scoped_terms):
                    terms += _products(scoped.factors, factors, levels, len(terms))
            elif str(part.term) != "1":
                terms += ((name, ((name, 1),)) for name in part.columns)
        return tuple(map(require_small_degree, terms))

    def _resolved(self, expr: str, exact: ExactFactor, levels: Mapping[str, Levels]) -> ExactFactor:
        """The factor under the table's own names, and known to be a category or not."""
        powers = tuple((self.table.name(self._place(name)), k) for name, k in exact.powers)
        texts = [name for name, _ in powers if name in levels and self._is_text(levels[name])]
        if exact.is_category is False and texts:
            fault = f"{show(expr)} needs numbers, and {show(texts[0])} is a category"
            raise InputError(f"{fault}: leave it out of that")
        return replace(exact, powers=powers, is_category=exact.is_category or bool(texts))

    def _is_text(self, levels: Levels) -> bool:
        """Whether it is a category even where it stands without `C`."""
        table, j = self.table, self._place(levels.name)
        is_asked = j in table.positions(table.request.categorical, "categorical")
        return is_asked or bool(table.column(j).declared) or not levels.is_ordered

    def _structure(self, factors: Mapping[str, ExactFactor], has_one: bool) -> Any:
        """formulaic's account of the terms, from two made-up rows of a column for each factor."""
        import formulaic
        import pandas
        from formulaic.parser.types import Factor as Parsed
        from formulaic.parser.types import Term as Product

        made_up = {
            expr: pandas.Categorical(["a", "b"]) if exact.is_category else [1.0, 2.0]
            for expr, exact in factors.items()
        }
        terms = [Product([Parsed("1", eval_method="literal")])] * has_one
        terms += [
            Product(Parsed(f.expr, eval_method="lookup") for f in term.factors)
            for term in self.terms
            if str(term) != "1"
        ]
        if not terms:
            return []
        proxy = pandas.DataFrame(made_up, index=[0, 1])
        return formulaic.Formula(terms).get_model_matrix(proxy).model_spec.structure


def _products(
    scoped: Any, factors: Mapping[str, ExactFactor], levels: Mapping[str, Levels], before: int
) -> Iterator[Term]:
    """The columns of one product of factors, after so many others."""
    choices = [_choices(f.factor.expr, factors[f.factor.expr], f.reduced, levels) for f in scoped]
    if before + prod(map(len, choices)) > MAX_TERMS:
        name = show(":".join(f.factor.expr for f in scoped))
        raise InputError(
            f"with {name} the formula has over {MAX_TERMS:,} columns: merge levels, or drop terms"
        )
    for backwards in product(*reversed(choices)):
        chosen = backwards[::-1]
        yield ":".join(name for name, _ in chosen), tuple(f for _, each in chosen for f in each)


def _choices(
    expr: str, exact: ExactFactor, is_reduced: bool, levels: Mapping[str, Levels]
) -> Sequence[Term]:
    """The columns of one factor. A reduced category has none for its reference level."""
    if not exact.is_category:
        powers: tuple[Factor, ...] = exact.powers
        return [(expr, powers)]
    column, reference = exact.powers[0][0], exact.reference
    known = {level_name(level): str(level) for level in levels[column].values}
    first = [name for name in known if reference is None or str(reference) in (name, known[name])]
    if not first:
        names = listing(map(show, known), len(known))
        raise InputError(f"{show(column)} has no level {show(reference)}: give one of {names}")
    kept = (name for name in known if not (is_reduced and name == first[0]))
    return [(f"{expr}[{'T.' * is_reduced}{known[name]}]", ((column, name),)) for name in kept]


def _refuse_spellings_of_r(factors: Iterable[str]) -> None:
    for factor in factors:
        if advice := "(" in factor and _INSTEAD_OF_R.get(factor.partition("(")[0]):
            raise InputError(f"the formula has {show(factor)}, as in R: {advice}")


def _response(term: Any) -> str:
    exact = exact_factor(term.factors[0]) if len(term.factors) == 1 else None
    if exact is None or [power for _, power in exact.powers] != [1]:
        raise InputError(
            f"the outcome {show(str(term))} is not a column: compute it first, and give its name"
        )
    return exact.powers[0][0]
