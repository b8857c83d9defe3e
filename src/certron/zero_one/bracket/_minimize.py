"""The fewest errors: a classifier and a certified lower bound, closing in on each other."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from math import inf
from numbers import Real
from time import monotonic

import numpy as np

from certron._cone.decide import Separator
from certron._cone.routes import TooWide, decide_without_solving
from certron._cone.watch import OutOfTime, stopping_at, watching
from certron._design.reading import as_dataset
from certron._kernel.models import Linear
from certron._support import InputError, Progress, Vector, public, require_count
from certron.certificates.decisions import errors_of
from certron.certificates.issue import issue
from certron.certificates.result import Result
from certron.zero_one.bracket._climb import Bracket, Moment
from certron.zero_one.bracket._rough import can_search, is_large
from certron.zero_one.bracket._search import search

PIECES_PER_STEP = 100  # of the tree's work: nodes and exact solves
STEPS_AHEAD = 16  # of the search, so that it need not wait while a tree is checked
TINY_CELLS = 300  # the tree alone usually settles these in its first step, without numba or HiGHS
PULSE = 0.1  # seconds between reports, and the longest wait that ignores the clock


@public("certron.zero_one")
@dataclass(frozen=True, repr=False)
class Minimum(Result):
    """`weights` make `errors` errors, and no weights make fewer than `lower_bound`."""

    errors: int
    lower_bound: int
    optimal: bool
    weights: Vector
    misclassified_rows: tuple[int, ...] = field(repr=False)
    history: tuple[Moment, ...] = field(repr=False, compare=False)
    interrupted: bool = field(repr=False)


def minimize_errors(
    X: object,
    y: object = None,
    *,
    time_limit: float | None = 10,
    steps: int | None = None,
    seed: int = 0,
    positive: object = None,
    intercept: bool = True,
    progress: Callable[[Progress], None] | None = None,
) -> Minimum:
    """The linear classifier with the fewest training errors found, and a certified lower bound.

    It stops when the two meet, after `time_limit` seconds (None for no limit), or on Ctrl-C, which
    sets `interrupted`. A budget of `steps` replaces the time limit, and gives the same result on
    every run. The fewest training errors can overfit: judge the model on other rows.

    >>> best = minimize_errors([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])
    >>> best.errors, best.lower_bound, best.optimal
    (1, 1, True)
    """
    started = monotonic()
    require_count("seed", seed)
    if steps is not None:
        require_count("steps", steps)
    if time_limit is not None and not (isinstance(time_limit, Real) and time_limit >= 0):
        raise InputError(f"time_limit is {time_limit!r}: give seconds, or None for no limit")
    data = as_dataset(X, y, positive, intercept)
    data = data if is_large(data.question.rows) else data.dense()
    question = data.question
    seconds = inf if time_limit is None or steps is not None else float(time_limit)
    bracket, interrupted = Bracket(question, started, started + seconds), False
    try:
        _close(bracket, steps, seed, _reporter(bracket, steps, progress))
    except KeyboardInterrupt:
        interrupted = True
    weights, _, bound, checked = bracket.state
    wrong = errors_of(Linear(weights), question.rows, question.ties)
    certificate = issue(data, Linear(weights), [wrong, *filter(None, [checked])])
    errors, history = len(wrong.rows), tuple(bracket.history)
    optimal = errors == bound
    return Minimum(certificate, errors, bound, optimal, weights, wrong.rows, history, interrupted)


def _close(bracket: Bracket, steps: int | None, seed: int, report: Callable[[], None]) -> None:
    """Work until the bracket closes or the budget ends."""

    def running() -> bool:
        report()
        return not bracket.closed and monotonic() < bracket.deadline

    if bracket.rough and running() and steps != 0:
        with suppress(OutOfTime), stopping_at(bracket.halfway), watching(lambda _: report()):
            _decide(bracket)
    if running() and can_search(bracket.question.rows, bracket.deadline - monotonic()):
        _climb_and_search(bracket, steps, seed, running)
    elif running():
        for weights in takewhile(lambda _: running(), islice(bracket.rough or (), steps)):
            bracket.step += 1
            bracket.offer(weights)


def _decide(bracket: Bracket) -> None:
    """This comes first, as a separator closes the bracket at once."""
    with suppress(TooWide):
        if isinstance(found := decide_without_solving(bracket.question.rows), Separator):
            bracket.offer(found.weights)


def _climb_and_search(
    bracket: Bracket, steps: int | None, seed: int, has_budget: Callable[[], bool]
) -> None:
    """Climb in this thread and search in another, whose loops run without the GIL.

    The search never hears from the tree. Under a budget of steps the tree takes one result of the
    search per step, so timing decides nothing.
    """
    for_tree, for_search = np.random.default_rng(seed).spawn(2)
    climb, found = bracket.climb(for_tree), islice(search(bracket.problem, for_search), steps)
    searcher, pending = ThreadPoolExecutor(1, "certron search"), deque[Future[Vector | None]]()
    first_searched = 2 if bracket.problem.z.size <= TINY_CELLS else 1

    def deliver(timeout: float) -> bool:
        """Keep the search going, and offer the result of its next step if that comes in time."""
        while len(pending) < STEPS_AHEAD:
            pending.append(searcher.submit(next, found, None))
        if is_done := bool(wait([pending[0]], timeout).done):
            bracket.offer(pending.popleft().result())
        return is_done

    def running() -> bool:
        # A slow decision must not leave the search no time.
        is_needed = bracket.step >= first_searched or monotonic() > bracket.halfway
        if steps is None and is_needed:
            deliver(0)
        return has_budget()

    def watch(_: str) -> None:
        if not running():
            raise OutOfTime

    with ExitStack() as stack, suppress(OutOfTime), watching(watch):
        stack.callback(searcher.shutdown, wait=False, cancel_futures=True)
        if not bracket.rough and steps != 0:
            _decide(bracket)
        while running() and bracket.step != steps:
            bracket.step += 1
            pieces = sum(1 for _ in takewhile(lambda _: running(), islice(climb, PIECES_PER_STEP)))
            while (steps is not None or not pieces) and running() and not deliver(PULSE):
                pass


def _reporter(
    bracket: Bracket, steps: int | None, progress: Callable[[Progress], None] | None
) -> Callable[[], None]:
    """A function to call often. It reports every move of the bracket, and a pulse in between."""
    due, moves = 0.0, 0

    def report() -> None:
        nonlocal due, moves
        if progress and ((now := monotonic()) >= due or moves < len(bracket.history)):
            due, moves = now + PULSE, len(bracket.history)
            detail = f"{bracket.state.lower_bound:,} <= fewest errors <= {bracket.state.errors:,}"
            if bracket.deadline < inf:
                total = max(1, round(bracket.deadline - bracket.started))
                progress(Progress(min(total, int(now - bracket.started)), total, "seconds", detail))
            else:
                progress(Progress(bracket.step, steps, "steps", detail))

    return report
