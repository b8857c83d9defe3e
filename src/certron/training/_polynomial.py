"""The kernel perceptron: the proved loop on the polynomial kernel, made total by the decision."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import comb, inf

import numpy as np

from certron._cone.decide import Separator, Witness, decide
from certron._cone.rows import SearchRows
from certron._design.families import MAX_DEGREE, Polynomial
from certron._support import (
    InputError,
    Integers,
    Reporter,
    Vector,
    mpq,
    public,
    require_count,
)
from certron.training._decide_then_run import BUDGET, TRIAL_EPOCHS, Outcome
from certron.training._lemmas import PerceptronRun
from certron.training._proved import WholeRows
from certron.training.dual import Gram, require_few_rows, run_dual


@public("certron.training")
@dataclass(frozen=True, kw_only=True)
class Kernel:
    """Settings for the perceptron on the kernel (1 + x·x')^degree."""

    degree: int = 2

    def __post_init__(self) -> None:
        if require_count("degree", self.degree, 1) > MAX_DEGREE:
            raise InputError(f"degree is {self.degree}: give a whole number from 1 to {MAX_DEGREE}")


class Lifted:
    """The rows label · (1, x) as the kernel sees them: z is a tensor power, and never built."""

    def __init__(self, rows: SearchRows, degree: int) -> None:
        require_few_rows(len(rows))
        self.rows, self.degree, self.whole = rows, int(degree), WholeRows.of(rows)
        self.sides = np.sign(self.whole.cells[:, 0]).astype(np.int64)
        self.gram = self._gram()

    def _gram(self) -> Gram:
        """The verified `polynomial_gram`, times a power of the rows' common denominator."""
        plain, degree = self.whole.gram(), self.degree
        largest = plain.largest**degree

        def entries(block: slice) -> Integers:
            bases = plain.rows(block).astype(np.int64 if largest < 2**63 else object)
            powers: Integers = bases**degree
            return powers if degree % 2 else powers * np.outer(self.sides[block], self.sides)

        ticks = plain.entry_ticks + 100 + largest.bit_length() ** 2 / 3000
        return Gram(plain.size, largest, entries, ticks)

    def family(self, supports: Iterable[int]) -> Polynomial:
        vectors = (tuple(x * int(self.sides[i]) for x in self.rows.z(i)[1:]) for i in supports)
        return Polynomial((-1, 1), self.degree, tuple(vectors))

    def decide(self) -> dict[int, int] | Witness:
        """Counts with which Σ count · z separates, or a witness.

        It is decided on a sample of supports. A witness that holds only for those adds its rows.
        """
        monomials = comb(self.rows.width - 1 + self.degree, self.degree)
        count = min(monomials, len(self.rows))
        supports = np.linspace(0, len(self.rows) - 1, count).astype(int).tolist()
        while True:
            found = decide(self.family(supports).rows(self.rows))
            if isinstance(found, Separator):
                pairs = zip(supports, found.weights, strict=True)
                return {i: int(w) * int(self.sides[i]) for i, w in pairs if w}
            if not any(self.family(found.multipliers).rows(self.rows).combine(found.multipliers)):
                return found
            supports = sorted({*supports, *found.multipliers})

    def scores(self, counts: Mapping[int, int]) -> list[int]:
        """Each row's score under Σ count · z, in the units of `gram`."""
        scores = np.zeros(len(self.rows), object)
        for i, count in counts.items():
            scores += self.gram.rows(slice(i, i + 1))[0].astype(object) * count
        return list(scores)

    def mistake_bound(self, counts: Mapping[int, int], scores: Sequence[int]) -> int:
        """⌊M |w|² / a²⌋ for a separator w = Σ count · z, whose |w|² is then Σ count · score."""
        return self.gram.largest * sum(k * scores[i] for i, k in counts.items()) // min(scores) ** 2


def run_kernel(
    rows: SearchRows, degree: int, epochs: int | None, progress: Reporter, *, decides: bool = False
) -> tuple[Outcome, Polynomial, tuple[int, ...]]:
    """The outcome, the family that its weights are about, and the rows that are its supports.

    Without `epochs`, or if it `decides`, a run that has not converged is followed by the decision.
    """
    lifted, bounds = Lifted(rows, degree), list[int]()
    witness, separator = None, None
    limits = (TRIAL_EPOCHS, BUDGET / 4) if epochs is None else (epochs, inf)
    run = run_dual(lifted.gram, limits[0], budget=limits[1], progress=progress)
    if (decides or epochs is None) and not run.converged:
        if isinstance(found := lifted.decide(), Witness):
            witness = found.multipliers
        elif epochs is None:
            separator = found
            bounds.append(lifted.mistake_bound(found, lifted.scores(found)))
            run = run_dual(lifted.gram, bounds[0] + 1, budget=BUDGET, progress=progress)
    counts = {i: int(run.counts[i]) for i in np.flatnonzero(run.counts).tolist()}
    if run.converged:
        bounds.append(lifted.mistake_bound(counts, run.scores))
        separator = None
    supports = tuple(sorted({*counts, *(witness or separator or ())}))

    def weights(counts: Mapping[int, int]) -> Vector:
        return tuple(mpq(counts.get(i, 0) * int(lifted.sides[i])) for i in supports)

    ending = run.converged, run.epochs, run.mistakes, weights(counts), weights({}), run.counts
    found_weights = weights(separator) if separator else None
    outcome = Outcome(PerceptronRun(*ending), witness, found_weights, min(bounds, default=None))
    return outcome, lifted.family(supports), supports
