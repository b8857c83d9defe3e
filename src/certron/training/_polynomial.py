"""The kernel perceptron: the proved loop on the polynomial kernel, made total by the decision."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import comb, inf

import numpy as np

from certron._cone.decide import Separator, Witness, decide
from certron._cone.rows import SearchRows
from certron._design.families import MAX_DEGREE, Polynomial
from certron._support import InputError, Reporter, Vector, mpq, public, require_count
from certron.training._decide_then_run import BUDGET, TRIAL_EPOCHS, Outcome
from certron.training._kernel_scores import ExactScores, KernelMatrix
from certron.training._lemmas import PerceptronRun
from certron.training._recorder import Recorder
from certron.training._run import Run, finished_run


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
        self.rows, self.degree = rows, int(degree)
        self.gram = KernelMatrix(rows, self.degree)
        self.sides = self.gram.sides

    def run(self, epochs: int, budget: float, progress: Reporter) -> Run[ExactScores]:
        def start() -> Run[ExactScores]:
            return Run(ExactScores(self.gram), epochs, budget, Recorder())

        return finished_run(start, 20 * len(self.rows) ** 2, progress)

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
        return list(self.gram.scores(np.array([*counts], np.intp), [*counts.values()]))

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
    run = lifted.run(*limits, progress)
    if (decides or epochs is None) and not run.converged:
        if isinstance(found := lifted.decide(), Witness):
            witness = found.multipliers
        elif epochs is None:
            separator = found
            bounds.append(lifted.mistake_bound(found, lifted.scores(found)))
            run = lifted.run(bounds[0] + 1, BUDGET, progress)
    counts = {i: int(run.counts[i]) for i in np.flatnonzero(run.counts).tolist()}
    if run.converged:
        bounds.append(lifted.mistake_bound(counts, list(run.exact.scores)))
        separator = None
    supports = tuple(sorted({*counts, *(witness or separator or ())}))

    def weights(counts: Mapping[int, int]) -> Vector:
        return tuple(mpq(counts.get(i, 0) * int(lifted.sides[i])) for i in supports)

    ending = *run.ending(), weights(counts), weights({}), run.counts
    found_weights = weights(separator) if separator else None
    outcome = Outcome(PerceptronRun(*ending), witness, found_weights, min(bounds, default=None))
    return outcome, lifted.family(supports), supports
