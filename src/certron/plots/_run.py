"""A perceptron run, sampled, with the constants of its AC bound."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from certron._cone.decide import Separator, decide
from certron._cone.margin import find_widest
from certron._cone.rounding import roundings
from certron._design.dataset import Dataset
from certron._design.reading import given_weights
from certron._design.rows import DenseRows
from certron._support import Vector, mpq, plural, require_count
from certron._support.rationals import dot, primitive
from certron.training.bound import lower_constant, upper_constant
from certron.training.engine import run_perceptron
from certron.training.trace import Step, trace

_BUDGET = 0.6e9  # the engine's ticks, for a run that is given no number of epochs
_FUTILE_EPOCHS = 20  # for such a run on inseparable data
_WIDEST_CELLS = 1_000_000  # beyond this much work, the widest separator is not worth the wait
SHORT = 100  # mistakes; a run of no more gets linear axes
_LINEAR = 8  # so does one that gets at least 1 / _LINEAR of the way to the bound


@dataclass(frozen=True, eq=False)
class SampledRun:
    """A k² ≤ |w_k - w_0|² ≤ C k after k mistakes. A is 0 if there is no separator."""

    rows: DenseRows
    initial: Vector
    converged: bool
    epochs: int
    mistakes: int
    separator: Vector | None
    A: mpq
    C: mpq

    @property
    def bound(self) -> int | None:
        """The most mistakes that the theorem allows."""
        return max(0, int(self.C // self.A)) if self.A else None

    @property
    def positive_C(self) -> mpq:
        """Lemma 1's C. It differs only if w_0 separates, and then there is no mistake to bound."""
        return self.C if self.C > 0 else mpq(1)

    @property
    def B(self) -> mpq:
        """Lemma 1's B, which clears the denominators."""
        return mpq(self.A.denominator * self.positive_C.denominator)

    @property
    def is_logarithmic(self) -> bool:
        """Whether the run is long, and would be lost in a corner of linear axes."""
        if self.mistakes <= SHORT:
            return False
        return self.bound is None or self.bound > _LINEAR * self.mistakes

    @property
    def ending(self) -> str:
        counts = f"{plural(self.mistakes, 'mistake')} in {plural(self.epochs, 'epoch')}"
        stopped = "Inseparable: stopped" if self.bound is None else "Separable, but stopped"
        return f"{'Converged' if self.converged else stopped} after {counts}"

    def drift(self, weights: Vector) -> Vector:
        """w_k - w_0."""
        return tuple(map(mpq.__sub__, weights, self.initial))

    def distance(self, weights: Vector) -> mpq:
        """|w_k - w_0|²."""
        drift = self.drift(weights)
        return dot(drift, drift)

    def steps(self, samples: int) -> tuple[Step, ...]:
        """Every update, or if there are more than `samples`, at most that many.

        Half of them are evenly spaced, and half spaced for a logarithmic axis.
        """
        wanted: Iterable[int] = range(1, self.mistakes + 1)
        if self.mistakes > samples:
            early = set(np.geomspace(1, self.mistakes, max(2, samples // 2)).round().tolist())
            even = np.linspace(1, self.mistakes, samples - len(early) + 2)  # both have the ends
            wanted = {round(k) for k in [*early, *even.tolist()]}
        return trace(self.rows, self.initial, self.epochs, sorted(wanted))


def run_of(
    data: Dataset, intercept: bool, epochs: int | None, initial_weights: Iterable[object] | None
) -> SampledRun:
    rows = data.examples(intercept)
    initial = (mpq(0),) * rows.width
    if initial_weights is not None:
        initial = given_weights(
            "initial_weights", initial_weights, data.for_model(intercept=intercept).spec
        )
    if epochs is not None:
        require_count("epochs", epochs)
    found, C = decide(rows), upper_constant(rows, initial)
    separators = [found.weights, *_widest(rows)] if isinstance(found, Separator) else []
    if epochs is not None:
        run = run_perceptron(rows, initial, int(epochs))
    else:
        fuel = [max(0, int(C // lower_constant(rows, w))) + 1 for w in separators]
        run = run_perceptron(rows, initial, min(fuel, default=_FUTILE_EPOCHS), budget=_BUDGET)
    constants = {w: lower_constant(rows, w) for w in [run.weights] * run.converged + separators}
    best = max(constants, key=constants.__getitem__, default=None)
    A = mpq(0) if best is None else constants[best]
    return SampledRun(rows, initial, run.converged, run.epochs, run.mistakes, best, A, C)


def _widest(rows: DenseRows) -> list[Vector]:
    """A short separator whose A is nearly the largest, unless that would take long to find.

    A is the squared margin with the bias in the norm.
    """
    if rows.width * min(len(rows), rows.width) ** 2 > _WIDEST_CELLS:
        return []
    widest, _ = find_widest(rows, bias=False)
    enough = lower_constant(rows, widest) * 49 / 50
    sizes = [*range(1, 13), *(m * 10**p for p in range(1, 9) for m in (2, 5, 10))]
    for _, rounded in roundings(np.array(widest), sizes):
        short = primitive(rounded.tolist())
        if (rows.signs(short) > 0).all() and lower_constant(rows, short) >= enough:
            return [short]
    return [widest]
