"""Two questions about somebody's learner: whether it converges, and whether it does so in time.

Theorem 1 says that some fuel is enough. How much depends on the learner: a margin or a small
learning rate needs more than the plain perceptron, and breaks no theorem by that.
"""

import time
from collections.abc import Iterator
from typing import NamedTuple

from certron.testing._classifier import CLASSIFIER, classifier_of, fitted
from certron.testing._report import exactly
from certron.testing._theorems import AFFORDABLE_FUEL, Broken
from certron.testing._trial import Trial
from certron.verified import sufficient_fuel

# No test can show that no fuel is enough. This many times the plain perceptron's is taken for all,
# or the second figure if the learner is too slow to be given the first.
SLOWEST, SLOW = 10_000, 1000
_GROWTH = 4  # of the fuel, from one try to the next
_CHEAP = 0.02  # seconds; a try as short as this is made even when no time is to spare
_LONG = 0.5  # seconds; a try as long as this was a fair chance


class FuelBounds(NamedTuple):
    plain: int  # the plain perceptron's sufficient fuel
    own: int | None


class LastTry(NamedTuple):
    fuel: int  # the last that was tried
    converged: bool


def perceptron_converges(t: Trial) -> bool:
    if (bounds := _bounds(t)) is None:
        return False
    most = max(SLOWEST * bounds.plain, bounds.own or 0)
    fuel, converged = _raise_fuel(t, _first_fuel(bounds), most)
    if not converged:
        fair = max(SLOW * bounds.plain, bounds.own or 0)
        if fuel == most or (t.longest_call > _LONG and fuel >= fair):
            raise Broken(_never_converges(t, bounds, fuel))
        t.candidate.met_undecided = True
    elif CLASSIFIER not in t.candidate:
        E = max(t.E, fuel + 1)
        if (weights := t.perceptron(fuel)) != (later := t.perceptron(E)):
            raise Broken(
                f"fuel {fuel} gives {exactly(weights)}, but fuel {E} gives {exactly(later)}"
            )
    return converged


def within_fuel(t: Trial) -> bool:
    if (bounds := _bounds(t)) is None:
        return False
    if bounds.own is None and CLASSIFIER in t.candidate:
        return _within_patience(t, bounds)
    allowed = bounds.plain if bounds.own is None else bounds.own
    fuel, converged = _raise_fuel(t, _first_fuel(bounds), allowed)
    if converged or fuel < allowed:
        return converged
    whose = "the plain perceptron's bound" if bounds.own is None else "its own bound"
    more, converged = _raise_fuel(t, fuel, SLOWEST * bounds.plain)
    then = f"It does on fuel {more:,}" if converged else "More fuel might do"
    raise Broken(f"{whose} is fuel {fuel:,}, and on that the learner does not converge. {then}")


def _within_patience(t: Trial, bounds: FuelBounds) -> bool:
    """A class chooses its own initial weights, so no bound of ours holds it. Only our time does."""
    fuel, converged = _raise_fuel(t, bounds.plain, SLOWEST * bounds.plain)
    if not converged and t.longest_call > _LONG:
        raise Broken(f"{_never_converges(t, bounds, fuel)}. More would take too long to test")
    return converged


def _bounds(t: Trial) -> FuelBounds | None:
    """None if the case is inseparable, or so hard that a wrong learner would take too long."""
    if t.w_star is None:
        return None
    plain = sufficient_fuel(t.T, t.w0, t.w_star)
    if max(AFFORDABLE_FUEL, t.E) < plain:
        return None
    claimed = max(0, t.ask("sufficient_fuel", t.read.count, t.T, t.w0, t.w_star))
    return FuelBounds(plain, claimed if "sufficient_fuel" in t.candidate.tested else None)


def _first_fuel(bounds: FuelBounds) -> int:
    return bounds.plain if bounds.own is None else min(bounds.plain, bounds.own)


def _raise_fuel(t: Trial, first: int, most: int) -> LastTry:
    """Try more and more fuel, until the learner converges, has had `most`, or takes too long."""
    kept = len(t.asked)
    outcome = LastTry(first, _converges(t, first))
    for fuel in _growing(first, most):
        too_long = _GROWTH * t.longest_call > max(t.candidate.spare_seconds, _CHEAP)
        if outcome.converged or (too_long and fuel not in t.fuels_tried):
            break
        del t.asked[kept:]  # a report needs only the last try
        began = time.process_time()
        outcome = LastTry(fuel, _converges(t, fuel))
        t.candidate.spare_seconds -= time.process_time() - began
        t.fuels_tried.add(fuel)
    return outcome


def _growing(fuel: int, most: int) -> Iterator[int]:
    while fuel < most:
        fuel = min(most, max(1, _GROWTH * fuel))
        yield fuel


def _converges(t: Trial, E: int) -> bool:
    if CLASSIFIER in t.candidate:
        return fitted(t, E).claims_convergence or not fitted(t, E).wrong
    return t.perceptron(E) is not None


def _never_converges(t: Trial, bounds: FuelBounds, fuel: int) -> str:
    enough = f"and the plain perceptron needs at most {bounds.plain:,} epochs"
    if CLASSIFIER not in t.candidate:
        return f"w_star separates T {enough}, but fuel {fuel:,} still gives None"
    when = f"after {fuel:,} epochs" if classifier_of(t).takes_epochs else "after fit"
    fault = f"predict gets row {fitted(t, fuel).wrong[0]} wrong"
    return f"{exactly(t.w_star)} separates the rows {enough}, but {when} {fault}"
