"""The fewest errors: a classifier and a certified lower bound, closing in on each other."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from math import inf
from numbers import Real
from queue import Empty, SimpleQueue
from threading import Event, Thread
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


class _Searcher:
    """The search for classifiers, in a thread of its own. Its loops run without the GIL.

    An executor would refuse the work once the main thread has ended.
    """

    def __init__(self, steps: Iterator[Vector | None]) -> None:
        self.results = SimpleQueue[Vector | Exception | None]()
        self.stop = Event()
        self.thread = Thread(target=self._run, args=(steps,), name="certron search")

    def _run(self, steps: Iterator[Vector | None]) -> None:
        try:
            for weights in steps:
                self.results.put(weights)
                if self.stop.is_set():
                    return
        except Exception as error:  # raised again in the caller's thread
            self.results.put(error)

    def start(self) -> None:
        if self.thread.ident is None:
            self.thread.start()

    def deliver(self, bracket: Bracket, wait: float) -> bool:
        """Offer the result of the next step, if that is done within `wait` seconds."""
        try:
            result = self.results.get(timeout=wait)
        except Empty:
            return False
        if isinstance(result, Exception):
            raise result
        bracket.offer(result)
        return True

    def close(self) -> None:
        """The thread ends after its step. Waiting long would delay the answer to Ctrl-C."""
        self.stop.set()
        if self.thread.is_alive():
            self.thread.join(PULSE)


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
    """Climb in this thread and search in another.

    The search never hears from the tree. Under a budget of steps the tree takes one result of the
    search per step, so timing decides nothing.
    """
    for_tree, for_search = np.random.default_rng(seed).spawn(2)
    climb = bracket.climb(for_tree)
    searcher = _Searcher(islice(search(bracket.problem, for_search), steps))

    def running() -> bool:
        while steps is None and searcher.deliver(bracket, 0):
            pass
        return has_budget()

    def watch(_: str) -> None:
        if not running():
            raise OutOfTime
        if monotonic() > bracket.halfway:  # a slow decision must not leave the search no time
            searcher.start()

    with closing(searcher), suppress(OutOfTime), watching(watch):
        if not bracket.rough and steps != 0:
            _decide(bracket)
        while running() and bracket.step != steps:
            if bracket.step or bracket.problem.z.size > TINY_CELLS:
                searcher.start()
            bracket.step += 1
            pieces = sum(1 for _ in takewhile(lambda _: running(), islice(climb, PIECES_PER_STEP)))
            while (steps is not None or not pieces) and running():
                searcher.start()
                if searcher.deliver(bracket, PULSE):
                    break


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
