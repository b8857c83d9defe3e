"""A regression model as its user wrote it: the family, the columns that it reads, and its terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from certron._cone.rows import SearchQuestion
from certron._support import Indices, InputError, listing, mpq, option, show, some
from certron.data.dataset import Dataset
from certron.data.families import _inequalities as inequalities
from certron.data.families._design import MAX_DEGREE_OF_TERM, Term, design_matrix, term_text
from certron.data.families._family import Family
from certron.data.families._inequalities import Chain, Inequalities
from certron.data.families._pairs import conditional_pairs, cox_pairs
from certron.data.table.cells import Notation
from certron.data.table.labels import find_class, is_against_rest
from certron.data.table.roles import Roles

FamilyName: TypeAlias = Literal[
    "binary", "binomial", "multinomial", "ordinal", "poisson", "cox", "conditional"
]

TWO_CLASSES = ("binary", "cox", "conditional")
MANY_CLASSES = ("multinomial", "ordinal")
WITHOUT_INTERCEPT = ("ordinal", "cox", "conditional")  # the cuts take its place, or it cancels
_NEEDS = {"binomial": "failures", "cox": "time", "conditional": "strata"}


def require_sides(kind: str, sides: Sequence[str]) -> None:
    if (needed := _NEEDS.get(kind)) and needed not in sides:
        raise InputError(f"the family {kind!r} needs {option(needed)}: give it")
    for side in sides:
        takers = [k for k, wanted in (*_NEEDS.items(), ("cox", "strata")) if wanted == side]
        if takers and kind not in takers:
            raise InputError(
                f"{option(side)} does not apply to the family {kind!r}: leave it out, or give "
                + option("family", takers[0])
            )


@dataclass(frozen=True)
class Regression(Family):
    """Its estimate fails to exist exactly when some of its inequalities can be strict."""

    kind: FamilyName
    classes: tuple[object, ...] = ()  # of two, the negative and the positive one; none for counts
    sides: tuple[tuple[str, str], ...] = ()  # as in `Roles`
    formula: tuple[Term, ...] | None = None  # without the intercept

    def __post_init__(self) -> None:
        require_sides(self.kind, [side for side, _ in self.sides])
        count = len(self.classes)
        fits = count > 0 if self.kind in MANY_CLASSES else count == 2 * (self.kind in TWO_CLASSES)
        if not fits or len(dict(self.sides)) < len(self.sides):
            raise InputError(f"the family {self.kind!r} has the wrong number of classes or sides")
        for name, factors in self.formula or ():
            powers = [power for _, power in factors if isinstance(power, int)]
            if not factors or sum(powers) > MAX_DEGREE_OF_TERM or min(powers, default=1) < 1:
                raise InputError(
                    f"the term {show(name)} needs a degree from 1 to {MAX_DEGREE_OF_TERM}"
                )

    @property
    def roles(self) -> Roles:
        """A formula reads the columns of its terms, and no others."""
        if self.formula is None:
            return Roles(self.sides)
        factors = [factor for _, factors in self.formula for factor in factors]
        features = dict.fromkeys(column for column, _ in factors)
        categories = dict.fromkeys(column for column, level in factors if isinstance(level, str))
        return Roles(self.sides, tuple(features), tuple(categories))

    def terms(self, columns: Sequence[str], intercept: bool) -> Sequence[str]:
        if self.formula is not None:
            columns = ("Intercept",) * intercept + tuple(name for name, _ in self.formula)
        if self.kind == "multinomial":
            return tuple(f"{label}:{column}" for label in self.classes[1:] for column in columns)
        cuts = range(1, len(self.classes)) if self.kind == "ordinal" else ()
        return (*(f"cut{k}" for k in cuts), *columns) if cuts else columns

    def rivals(self, intercept: bool) -> str:
        return "choice of coefficients"

    def outline(self) -> str:
        """The family, its classes and its sides, in words."""
        parts = [f"the {self.kind} family"]
        if self.kind in TWO_CLASSES:
            part = {"cox": " as the event,", "conditional": " as the case,"}.get(self.kind, "")
            parts[0] += f" for {show(self.classes[1])}{part} against {show(self.classes[0])}"
        elif self.classes:
            joint = " < " if self.kind == "ordinal" else ", "
            parts[0] += f" for {joint.join(map(show, self.classes))}"
        parts += [f"{side.replace('_', ' ')} in {show(name)}" for side, name in self.sides]
        return "; ".join(parts)

    def __str__(self) -> str:
        if self.formula is None:
            return self.outline()
        terms = listing(map(term_text, self.formula), len(self.formula), 30)
        return f"{self.outline()}; the terms {terms or 'none'}"

    def outcome(self, data: Dataset) -> Indices:
        """Each row's class as a position, or whether its count is above 0. With no weight, -1."""
        weighty = data.sides.get("example_weights", np.ones(len(data))) > 0
        present = np.unique(data.codes[weighty]).tolist()
        labels, places = [data.classes[k] for k in present], np.zeros(len(data.classes), np.intp)
        places[present] = (
            self._positions(labels) if self.classes else _above_zero(labels, data.label)
        )
        return np.where(weighty, places[data.codes], -1)

    def _positions(self, labels: Sequence[object]) -> list[int]:
        found = [find_class(self.classes, label) for label in labels]
        if self.kind in MANY_CLASSES:
            fits = None not in found and set(found) == set(range(len(self.classes)))
        else:  # one class against the rest, if that class is there
            fits = None not in found or (is_against_rest(self.classes) and 1 in found)
        if not fits:
            raise InputError(
                f"the data's classes are {some(labels)}, and the model's {some(self.classes)}"
            )
        return [k or 0 for k in found]

    def outcomes(self, data: Dataset) -> list[Indices]:
        return [self.outcome(data), *(data.sides[side] for side, _ in sorted(self.sides))]

    def question(self, data: Dataset, intercept: bool) -> SearchQuestion:
        if intercept and self.kind in WITHOUT_INTERCEPT:
            raise InputError(f"the family {self.kind!r} has no intercept: leave out that option")
        design = data.matrix if self.formula is None else design_matrix(data, self.formula)
        y, count = self.outcome(data), len(self.classes)
        match self.kind:
            case "binary":
                return inequalities.signed_rows(design, intercept, y == 1, y == 0)
            case "binomial":
                failed = (y >= 0) & (data.sides["failures"] > 0)
                return inequalities.signed_rows(design, intercept, y == 1, failed)
            case "poisson":
                return inequalities.signed_rows(design, intercept, y == 1, y >= 0)
            case "multinomial":
                return inequalities.multinomial(design, intercept, y, count)
            case "ordinal":
                return inequalities.ordinal(design, y, count)
        used, strata = np.flatnonzero(y >= 0), data.sides.get("strata", np.zeros(len(y), np.intp))
        if self.kind == "conditional":
            pairs = conditional_pairs(y[used] == 1, strata[used])
            return inequalities.conditional(design, *(used[each] for each in pairs))
        time = data.sides["time"]
        pairs = cox_pairs(y[used] == 1, time[used], strata[used])
        links: Inequalities = inequalities.conditional(design, *(used[each] for each in pairs))
        return Chain(**vars(links), is_event=y == 1, time=time, strata=strata)


def _above_zero(labels: Sequence[object], name: str) -> list[int]:
    amounts = [Notation().meaning(label) for label in labels]
    pairs = zip(labels, amounts, strict=True)
    if wrong := [label for label, x in pairs if not (isinstance(x, mpq) and x >= 0)]:
        raise InputError(
            f"{show(name)} holds {some(wrong)}, and this family needs counts or amounts from 0 up: "
            f"choose another column, or another {option('family')}"
        )
    return [int(amount != 0) for amount in amounts]
