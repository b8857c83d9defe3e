"""The families of regression, and the inequalities that each asks of its coefficients."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

import numpy as np

from certron._cone.rows import SearchQuestion
from certron._design.families import _inequalities as inequalities
from certron._design.families._absorbed import absorbed
from certron._design.families._family import Family, Variables
from certron._design.families._inequalities import Chain, Inequalities
from certron._design.families._pairs import conditional_pairs
from certron._design.families._proved_rows import proved_rows
from certron._design.families._risk_sets import RiskSets
from certron._support import Bools, InputError, option, show

FamilyName: TypeAlias = Literal[
    "binary", "binomial", "multinomial", "ordinal", "poisson", "cox", "conditional"
]

FAMILIES: tuple[str, ...] = get_args(FamilyName)
TWO_CLASSES = ("binary", "cox", "conditional")
MANY_CLASSES = ("multinomial", "ordinal")
WITHOUT_INTERCEPT = ("ordinal", "cox", "conditional")  # the cuts take its place, or it cancels
SIGNED = ("binary", "binomial", "poisson")  # each inequality is a row of the table, or its negative
_NEEDS = {"binomial": "failures", "cox": "time", "conditional": "strata"}
_TAKES = (("cox", "strata"), ("cox", "entry"))


def require_sides(kind: str, sides: Sequence[str]) -> None:
    if (needed := _NEEDS.get(kind)) and needed not in sides:
        raise InputError(f"the family {kind!r} needs {option(needed)}: give it")
    for side in sides:
        takers = [k for k, wanted in (*_NEEDS.items(), *_TAKES) if wanted == side]
        if takers and kind not in takers:
            raise InputError(
                f"{option(side)} does not apply to the family {kind!r}: leave it out, or give "
                + option("family", takers[0])
            )


@dataclass(frozen=True)
class Regression(Family):
    """Its estimate fails to exist exactly when some of its inequalities can be strict."""

    kind: str  # one of `FAMILIES`
    effects: int = 0  # so many of the last terms are fixed effects, whose fates are not shown
    absorbed: tuple[str, ...] = ()  # the categories whose joint levels' effects are taken out
    reads_only_signs = False

    def __post_init__(self) -> None:
        count = len(self.classes)
        fits = count > 0 if self.kind in MANY_CLASSES else count == 2 * (self.kind in TWO_CLASSES)
        if not fits:
            raise InputError(f"the family {self.kind!r} has the wrong number of classes")
        if self.absorbed and self.kind not in SIGNED:
            raise InputError(f"no factor can be taken out of the family {self.kind!r}")

    def __str__(self) -> str:
        name = f"the {self.kind} family"
        if self.kind in TWO_CLASSES:
            part = {"cox": " as the event,", "conditional": " as the case,"}.get(self.kind, "")
            return f"{name} for {show(self.classes[1])}{part} against {show(self.classes[0])}"
        joint = " < " if self.kind == "ordinal" else ", "
        return f"{name} for {joint.join(map(show, self.classes))}" if self.classes else name

    def width(self, entries: int) -> int:
        blocks = len(self.classes) - 1 if self.kind == "multinomial" else 1
        return self._leading + blocks * entries

    def entry_of(self, j: int, entries: int) -> int:
        return j % entries if self.kind == "multinomial" else j - self._leading

    def weight_name(self, j: int, entries: int, entry_name: Callable[[int], str]) -> str:
        if self.kind == "multinomial":
            return f"{self.classes[1 + j // entries]}:{entry_name(j % entries)}"
        if j < self._leading and self.absorbed:
            return "(groups with one outcome)"
        return f"cut{j + 1}" if j < self._leading else entry_name(j - self._leading)

    @property
    def _leading(self) -> int:
        """How many weights multiply no term: the cuts, or the one for all unopposed rows."""
        return len(self.classes) - 1 if self.kind == "ordinal" else int(bool(self.absorbed))

    def rivals(self, intercept: bool) -> str:
        return "choice of coefficients"

    def question(self, table: Variables) -> Inequalities:
        design, intercept, y, sides = table
        if intercept and (self.absorbed or self.kind in WITHOUT_INTERCEPT):
            raise InputError(f"the family {self.kind!r} has no intercept: leave out that option")
        if self.kind in SIGNED:
            up, down = _up_and_down(self.kind, table)
            if self.absorbed:
                return absorbed(design, up, down, sides["groups"])
            return inequalities.signed_rows(design, intercept, up, down)
        match self.kind:
            case "multinomial":
                return inequalities.multinomial(design, intercept, y, len(self.classes))
            case "ordinal":
                return inequalities.ordinal(design, y, len(self.classes))
        used, strata = np.flatnonzero(y >= 0), sides.get("strata", np.zeros(len(y), np.intp))
        if self.kind == "conditional":
            pairs = conditional_pairs(y[used] == 1, strata[used])
            return inequalities.conditional(design, *(used[each] for each in pairs))
        entry = sides.get("entry", np.full(len(y), -1))
        risk_sets = RiskSets.of(y[used] == 1, entry[used], sides["time"][used], strata[used])
        links = inequalities.conditional(design, *(used[each] for each in risk_sets.pairs()))
        return Chain(**vars(links), used=used, risk_sets=risk_sets)

    def reference_question(self, table: Variables) -> SearchQuestion:
        width = self.width(table.intercept + table.x.shape[1])
        rows = proved_rows(self.kind, len(self.classes), table, width)
        return replace(self.question(table), rows=rows)


def _up_and_down(kind: str, table: Variables) -> tuple[Bools, Bools]:
    """The rows that ask for a score of at least 0, and those that ask for one of at most 0."""
    y = table.y
    if kind == "binomial":
        return y == 1, (y >= 0) & (table.sides["failures"] > 0)
    return y == 1, y == 0 if kind == "binary" else y >= 0
