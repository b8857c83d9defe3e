"""The two calls: one judges a learner by our bounds, the other judges bounds by our learner."""

import re
from collections.abc import Collection, Mapping
from inspect import signature

from certron import verified
from certron._support import InputError, excerpt, plural
from certron.testing import _classifier_checks as classes
from certron.testing._candidate import Candidate, Function, Watchdog
from certron.testing._classifier import (
    CLASSIFIER,
    ClassUnderTest,
    Convention,
    Fittable,
    is_classifier,
)
from certron.testing._convergence import perceptron_converges, within_fuel
from certron.testing._report import RULE, WELL_FORMED, WITHIN_FUEL, Report, logged
from certron.testing._search import CounterexampleSearch, stages
from certron.testing._theorems import THEOREMS, Statement

_CONSTANTS = ("lower_constant", "upper_constant", "ABC")
_BOUNDS = ("mistake_bound", "sufficient_fuel")
_LEARNER = ("perceptron", "MCE", "dot")
_PARTNERS = {
    "averaged_perceptron": "perceptron",
    "voted_perceptron": "perceptron and MCE",
    "sufficient_fuel": "perceptron",
    "mistake_bound": "MCE",
}
_CONVERGES = perceptron_converges.__name__
_EXAMPLES = 150


def check_learner(
    perceptron: Function | Fittable | None = None,
    MCE: Function | None = None,
    *,
    perceptron_MCE: Function | None = None,
    inner_perceptron_MCE: Function | None = None,
    certifier: Function | None = None,
    averaged_perceptron: Function | None = None,
    voted_perceptron: Function | None = None,
    sufficient_fuel: Function | None = None,
    mistake_bound: Function | None = None,
    only: Collection[str] | None = None,
    deep: bool = False,
    seed: int = 0,
) -> Report:
    """Test the paper's lemmas on functions shaped like their namesakes in `certron.verified`.

    `perceptron(E, T, w)` returns weights, or None when E epochs were not enough. `MCE(E, T, w)`
    returns the examples (x, label) that caused the updates of the first E epochs. Labels are True
    and False. Every lemma about the functions given is run, or those named in `only`. `deep` tries
    thirty times as many cases, and larger ones.

    A learner that converges, but not on the plain perceptron's fuel, breaks only `within_fuel`.
    `sufficient_fuel(T, w, w_star)` and `mistake_bound(T, w, w_star)` are bounds of its own.

    `perceptron` may also be a class with `fit` and `predict`, or an instance of one.
    """
    # The constants of the AC bound are steps towards our bound, and not towards anybody else's.
    return _check(_BOUNDS + _CONSTANTS * (mistake_bound is None), **locals())


def check_bounds(
    *,
    lower_constant: Function | None = None,
    upper_constant: Function | None = None,
    ABC: Function | None = None,
    mistake_bound: Function | None = None,
    sufficient_fuel: Function | None = None,
    normsq: Function | None = None,
    only: Collection[str] | None = None,
    deep: bool = False,
    seed: int = 0,
) -> Report:
    """Test other constants for the proof against runs of the verified perceptron.

    Each function is shaped like its namesake in `certron.verified`. A bound that is true but
    looser than ours passes. The options are those of `check_learner`.
    """
    return _check(_LEARNER, **locals())


def _functions(given: Mapping[str, Function | None]) -> dict[str, Function]:
    functions = {role: function for role, function in given.items() if function is not None}
    if is_classifier(functions.get("perceptron")):
        functions[CLASSIFIER] = ClassUnderTest(functions.pop("perceptron"), Convention())
        if others := [role for role in functions if role not in (CLASSIFIER, "sufficient_fuel")]:
            raise InputError(f"a class is tested by its predictions alone: leave out {others[0]}")
    for role, function in functions.items():
        if not callable(function):
            found = excerpt(repr(function))
            raise InputError(f"{role} is {found}: give the function itself, without calling it")
        if role == "perceptron" and _takes_X_and_y(function):
            raise InputError(
                f"{getattr(function, '__name__', role)} takes X and y, and a learner is "
                "perceptron(E, T, w): wrap it in one, or in a class with fit and predict"
            )
    if not functions:
        raise InputError(f"there is nothing to test: give a function for {' or '.join(given)}")
    return functions


def _takes_X_and_y(function: Function) -> bool:
    try:
        names = [name.lower() for name in signature(function).parameters]
    except ValueError:  # some built-in functions have no signature
        return False
    return any(re.fullmatch(r"ys?|y_train|labels?|targets?", name) for name in names[1:2])


def _check(
    ours: Collection[str], only: Collection[str] | None, deep: bool, seed: int, **given: Function
) -> Report:
    """Test the `given` functions, beside those of `verified` that are named in `ours`."""
    candidate = Candidate(_functions(given), {role: getattr(verified, role) for role in ours})
    statements = _chosen(_statements(candidate), only)
    sizes = {"max_rows": 20, "max_features": 6} if deep else {}
    with Watchdog() as watchdog:
        cases = stages(**sizes)
        if isinstance(classifier := candidate.tested.get(CLASSIFIER), ClassUnderTest):
            classes.choose_convention(candidate, classifier, watchdog)
            cases = classes.stages(classifier, **sizes)
        search = CounterexampleSearch(candidate, statements, watchdog)
        search.run(cases, _EXAMPLES * (30 if deep else 1), seed)
        if isinstance(classifier, ClassUnderTest) and only is None and not search.broken:
            found = classes.departure(classifier, watchdog)
            search.broken |= {RULE: found} if found else {}
    return logged(_report(search, list(statements), whole=only is None))


def _statements(candidate: Candidate) -> dict[str, Statement]:
    """What is to be tested, in the order of the proof."""
    of_fuel: dict[str, Statement] = {_CONVERGES: perceptron_converges, WITHIN_FUEL: within_fuel}
    if CLASSIFIER in candidate:
        return {"soundness": classes.soundness} | of_fuel
    statements = {name: THEOREMS[name].holds for name in _theorems(candidate)}
    return statements | of_fuel if "perceptron" in candidate.tested else statements


def _theorems(candidate: Candidate) -> list[str]:
    """The theorems that speak of a function under test, and need none that is missing."""
    needs = [(name, set(group)) for name, theorem in THEOREMS.items() for group in theorem.needs]
    tested, known = {*candidate.tested}, {*candidate.tested, *candidate.trusted}
    groups = [(name, group) for name, group in needs if group <= known and group & tested]
    for role in candidate.tested:
        if not any(role in group for _, group in groups):
            raise InputError(f"{role} cannot be tested alone: give {_PARTNERS[role]} too")
    return list(dict.fromkeys(name for name, _ in groups))


def _chosen(statements: dict[str, Statement], only: Collection[str] | None) -> dict[str, Statement]:
    if only is None:
        return statements
    chosen = [only] if isinstance(only, str) else list(only)
    if not chosen or not set(chosen) <= set(statements):
        names = ", ".join(statements)
        raise InputError(f"only is {only!r}: for these functions, choose from {names}")
    return {name: statement for name, statement in statements.items() if name in chosen}


def _report(search: CounterexampleSearch, names: list[str], *, whole: bool) -> Report:
    candidate = search.candidate
    # A crash comes first, as it ended the search. The rest follow the order of the proof.
    order = (WELL_FORMED, *names, RULE)
    broken = {name: search.broken[name] for name in order if name in search.broken}
    met = {name: search.met[name] for name in names if name not in broken}
    if _CONVERGES in broken:  # which says more
        broken.pop(WITHIN_FUEL, None)
    if _CONVERGES in names and "sufficient_fuel" not in candidate.tested:
        met.pop(WITHIN_FUEL, None)  # on our bound, its count is that of Theorem 1
    notes = _notes(candidate, passed=whole and not broken)
    if list(broken) == [WITHIN_FUEL] and met.get(_CONVERGES):
        notes.append(f"no lemma is broken, and it converged on {plural(met[_CONVERGES], 'case')}.")
        if "sufficient_fuel" not in candidate.tested:
            notes.append("if it is meant to be slower, give its own bound as sufficient_fuel=.")
    if CLASSIFIER in candidate and _CONVERGES in broken:
        notes.append(
            "without converged_ = True, only right predictions show that a class converged. "
            "An averaged or voted perceptron can converge without them."
        )
    if CLASSIFIER in candidate and met.get("soundness") == 0 and not broken:
        notes.append("soundness is about a model that sets converged_ to True, and none did.")
    return Report(broken, met, search.cases, tuple(notes))


def _notes(candidate: Candidate, *, passed: bool) -> list[str]:
    notes = classes.notes(candidate) if CLASSIFIER in candidate else []
    if candidate.met_floats:
        notes.append("the answers hold floats. Each was read as the decimal that it prints as.")
    if candidate.met_undecided:
        notes.append("some runs had not converged when their time ran out, and count for nothing.")
    if passed and "perceptron" in candidate.tested and "MCE" not in candidate:
        notes.append("give an MCE as well, to test the lemmas about the list of mistakes.")
    return notes
