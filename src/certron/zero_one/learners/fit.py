"""One entry point for the learners of this package."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from certron._cone.rows import SearchRows
from certron._kernel.models import Ensemble, Linear
from certron._support import Floats, InputError, Progress, Reporter, Vector
from certron._support.arguments import given_example_weights, require_count
from certron.zero_one.distinct_rows import DistinctRows
from certron.zero_one.learners._boost import boost
from certron.zero_one.learners._pocket import pocket
from certron.zero_one.learners._svm import svm
from certron.zero_one.learners.rcd import fisher, rcd
from certron.zero_one.learners.settings import RCD, AdaBoost, LinearSVM, Pocket, Settings

EPOCHS = {RCD: 2000, Pocket: 500, LinearSVM: 1000}
EPOCHS_PER_ROUND = {RCD: 200, Pocket: 50, LinearSVM: 1000}


@dataclass(frozen=True)
class Fit:
    model: Linear | Ensemble
    epochs: int  # for AdaBoost, over all rounds
    mistakes: int | None  # the perceptron's updates, for Pocket


def fit(
    settings: Settings,
    rows: SearchRows,
    *,
    epochs: int | None = None,
    seed: int = 0,
    example_weights: object = None,
    initial_weights: Vector | None = None,
    progress: Reporter = None,
    ask_learner: Callable[..., Vector] | None = None,
) -> Fit:
    """Train a model. Whole example weights act as repeated rows, and row order does not matter.

    For AdaBoost, `epochs` is for each round, and `initial_weights` start the first. A caller's own
    learner wants the table and not the rows, so `ask_learner(learner, weights, kept rows)` runs it.
    """
    require_count("seed", seed)
    if epochs is not None:
        require_count("epochs", epochs)
    learner = settings.learner if isinstance(settings, AdaBoost) else settings
    if initial_weights is not None and not isinstance(learner, RCD | Pocket):
        raise InputError("only RCD and Pocket start from initial_weights: leave them out")
    given = given_example_weights(example_weights, len(rows))
    if not rows.width:
        return Fit(Linear(()), 0, None)
    if not (kept := given > 0).all():
        rows, given = rows.take(np.flatnonzero(kept)), given[kept]
    problem, rng = DistinctRows.of(rows, given), np.random.default_rng(seed)
    if not isinstance(settings, AdaBoost):
        limit = EPOCHS[type(settings)] if epochs is None else epochs
        weights, done, mistakes = _learn(settings, problem, limit, rng, initial_weights, progress)
        return Fit(Linear(weights), done, mistakes if isinstance(settings, Pocket) else None)
    spent = [0, 0]

    def learn(round_: int, factors: Floats) -> Vector:
        def report(inner: Progress) -> None:
            if progress:
                progress(Progress(round_, settings.rounds, "rounds", f"epoch {inner.done:,}"))

        report(Progress(0, None, "epochs"))
        if not isinstance(learner, RCD | Pocket | LinearSVM):
            shares = given * factors[problem.group]
            assert ask_learner is not None
            return ask_learner(learner, shares / shares.mean(), kept)
        limit = EPOCHS_PER_ROUND[type(learner)] if epochs is None else epochs
        start = None if round_ else initial_weights
        weights, *counts = _learn(learner, problem.reweighted(factors), limit, rng, start, report)
        spent[:] = spent[0] + counts[0], spent[1] + counts[1]
        return weights

    model = boost(problem, settings.rounds, learn)
    return Fit(model, spent[0], spent[1] if isinstance(learner, Pocket) else None)


def _learn(
    settings: RCD | Pocket | LinearSVM,
    problem: DistinctRows,
    epochs: int,
    rng: np.random.Generator,
    initial: Vector | None,
    progress: Reporter,
) -> tuple[Vector, int, int]:
    """The weights, epochs and mistakes of one linear learner."""
    w, done, mistakes = np.zeros(problem.rows.width), 0, 0
    if initial is not None:
        w = problem.point(initial)
    elif not isinstance(settings, LinearSVM) and settings.start == "fisher":
        w = fisher(problem)
    if isinstance(settings, Pocket):
        states = pocket(problem, w, epochs, rng)
    elif isinstance(settings, RCD):
        states = ((*state, 0) for state in rcd(problem, w, settings.directions, epochs, rng))
    else:
        states = iter([(*svm(problem, settings.C, epochs, rng), 0)] if epochs else [])
    for state in states:
        done, w, mistakes = state
        if progress:
            progress(Progress(done, epochs, "epochs"))
    weights = problem.exact(w)
    # Doubles may be too coarse for the caller's weights, and the error must not rise.
    if initial is not None and (not done or problem.error(initial) < problem.error(weights)):
        weights = initial
    return weights, done, mistakes
