"""The two calls: one judges a learner by our bounds, the other judges bounds by our learner."""

from collections.abc import Collection, Mapping

from certron import verified
from certron._support import InputError, excerpt
from certron.testing._candidate import Candidate, Function, Watchdog, random_state_kept
from certron.testing._report import WELL_FORMED, Report
from certron.testing._search import Search, cases
from certron.testing._theorems import THEOREMS

_BOUNDS = ("lower_constant", "upper_constant", "ABC", "mistake_bound", "sufficient_fuel")
_LEARNER = ("perceptron", "MCE", "dot")
_PARTNERS = {"averaged_perceptron": "perceptron too", "voted_perceptron": "perceptron and MCE too"}
_EXAMPLES = 150


def check_learner(
    perceptron: Function | None = None,
    MCE: Function | None = None,
    *,
    perceptron_MCE: Function | None = None,
    inner_perceptron_MCE: Function | None = None,
    certifier: Function | None = None,
    averaged_perceptron: Function | None = None,
    voted_perceptron: Function | None = None,
    only: Collection[str] | None = None,
    deep: bool = False,
    seed: int = 0,
) -> Report:
    """Test the paper's lemmas on functions shaped like their namesakes in `certron.verified`.

    `perceptron(E, T, w)` returns weights, or None when E epochs were not enough. `MCE(E, T, w)`
    returns the examples (x, label) that caused the updates of the first E epochs. Labels are True
    and False. Every lemma about the functions given is run, or those named in `only`. `deep` tries
    thirty times as many cases, and larger ones.
    """
    return _check(_BOUNDS, **locals())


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
    for role, function in functions.items():
        if not callable(function):
            found = excerpt(repr(function))
            raise InputError(f"{role} is {found}: give the function itself, without calling it")
    if not functions:
        raise InputError(f"there is nothing to test: give a function for {' or '.join(given)}")
    return functions


def _check(
    ours: Collection[str], only: Collection[str] | None, deep: bool, seed: int, **given: Function
) -> Report:
    """Test the `given` functions, beside those of `verified` that are named in `ours`."""
    candidate = Candidate(_functions(given), {role: getattr(verified, role) for role in ours})
    names = _theorems(candidate, only)
    with random_state_kept(), Watchdog() as watchdog:
        search = Search(candidate, names, watchdog)
        if deep:
            search.run(cases(max_rows=20, max_features=6), 30 * _EXAMPLES, seed)
        else:
            search.run(cases(), _EXAMPLES, seed)
    # A crash comes first, as it ended the search. The rest follow the order of the proof.
    broken = {name: search.broken[name] for name in (WELL_FORMED, *names) if name in search.broken}
    met = {name: search.met[name] for name in names if name not in broken}
    return Report(broken, met, search.cases, _notes(candidate, passed=not broken and only is None))


def _theorems(candidate: Candidate, only: Collection[str] | None) -> list[str]:
    """The theorems that speak of a function under test, and need none that is missing."""
    needs = [(name, set(group)) for name, theorem in THEOREMS.items() for group in theorem.needs]
    tested, known = {*candidate.tested}, {*candidate.tested, *candidate.trusted}
    groups = [(name, group) for name, group in needs if group <= known and group & tested]
    for role in candidate.tested:
        if not any(role in group for _, group in groups):
            raise InputError(f"the lemma about {role} compares two runs: give {_PARTNERS[role]}")
    names = list(dict.fromkeys(name for name, _ in groups))
    if only is None:
        return names
    chosen = [only] if isinstance(only, str) else list(only)
    if not chosen or not set(chosen) <= set(names):
        raise InputError(f"only is {only!r}: for these functions, choose from {', '.join(names)}")
    return [name for name in names if name in chosen]


def _notes(candidate: Candidate, *, passed: bool) -> tuple[str, ...]:
    notes = []
    if candidate.met_floats:
        notes.append("the answers hold floats. Each was read as the decimal that it prints as.")
    if passed and "perceptron" in candidate.tested and "MCE" not in candidate:
        notes.append("give an MCE as well, to test the lemmas about the list of mistakes.")
    return tuple(notes)
