"""The lemmas of `certron.verified`, under the same names, as statements about any candidate.

A theorem returns whether the case met its premise, and raises Broken if the conclusion then fails.
None of them compares the candidate with our perceptron, so the order of visits is free.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from certron._support import mpq
from certron.testing._report import exactly
from certron.testing._trial import Trial
from certron.verified import Run, lemmas, misclassified, normsq, sum_class
from certron.verified.definitions import drift, signed

Statement: TypeAlias = Callable[[Trial], bool]

# A thin margin can make the sufficient fuel astronomical, and a wrong learner would burn all of it.
AFFORDABLE_FUEL = 300


class Broken(Exception):
    """The conclusion is false. The message gives the values."""


class Theorem(NamedTuple):
    holds: Statement
    needs: tuple[tuple[str, ...], ...]  # the functions of any one of these groups


THEOREMS: dict[str, Theorem] = {}


def theorem(*needs: tuple[str, ...]) -> Callable[[Statement], Statement]:
    def register(statement: Statement) -> Statement:
        THEOREMS[statement.__name__] = Theorem(statement, needs)
        return statement

    return register


@theorem(("perceptron",))
def soundness(t: Trial) -> bool:
    weights = t.perceptron(t.E)
    if weights is None:
        return False
    if not lemmas.soundness(t.T, weights):
        wrong = misclassified(t.T, weights)[0]
        raise Broken(f"the weights {exactly(weights)} are wrong on the example {exactly(wrong)}")
    return True


@theorem(("inner_perceptron_MCE",))
def inner_perceptron_MCE_correctly_classified(t: Trial) -> bool:
    result = t.ask("inner_perceptron_MCE", t.read.run, t.T, t.w0)
    if not lemmas.inner_perceptron_MCE_correctly_classified(t.T, t.w0, result):
        wrong = misclassified(t.T, t.w0)[0]
        raise Broken(f"the pass found no mistake, but w0 is wrong on the example {exactly(wrong)}")
    return result is None


@theorem(("certifier",))
def certifier_decides(t: Trial) -> bool:
    objections = t.ask("certifier", t.read.examples, t.T, t.w0)
    if not lemmas.certifier_decides(t.T, t.w0, objections):
        wrong = misclassified(t.T, t.w0)
        raise Broken(
            f"the certifier lists {exactly(objections)}, but w0 is wrong on {exactly(wrong)}"
        )
    return True


@theorem(("perceptron", "MCE"), ("perceptron_MCE",))
def weights_are_sum(t: Trial) -> bool:
    run = t.perceptron_MCE(t.E)
    if run is None:
        return False
    if not lemmas.weights_are_sum(t.w0, run):
        total = sum_class(t.w0, run[0])
        raise Broken(
            f"the weights are {exactly(run[1])}, but w0 and the mistakes make {exactly(total)}"
        )
    return True


@theorem(("perceptron", "MCE"), ("perceptron_MCE", "MCE"))
def MCE_sub_perceptron_MCE(t: Trial) -> bool:
    expected = _run_by_trace(t, t.E + 1)
    if expected is None:
        return False
    if (run := t.perceptron_MCE(t.E + 1)) != expected:
        raise Broken(
            f"epoch {t.E + 1} adds no mistake, so fuel {t.E + 1} should give "
            f"{_outcome(expected)}, but it gives {_outcome(run)}"
        )
    return True


@theorem(("perceptron", "MCE"), ("perceptron", "perceptron_MCE"))
def perceptron_MCE_eq_perceptron(t: Trial) -> bool:
    run = t.perceptron_MCE(t.E) if "perceptron_MCE" in t.candidate else _run_by_trace(t, t.E)
    weights = t.perceptron(t.E)
    if not lemmas.perceptron_MCE_eq_perceptron(run, weights):
        raise Broken(
            f"on fuel {t.E}, which must cover the final clean epoch, the mistakes lead to "
            f"{_outcome(run)}, but the perceptron gives {exactly(weights)}"
        )
    return weights is not None


@theorem(("perceptron", "averaged_perceptron"))
def perceptron_averaged_perceptron(t: Trial) -> bool:
    plain = t.perceptron(t.E)
    averaged = t.ask("averaged_perceptron", t.read.weights, t.E, t.T, t.w0)
    if not lemmas.perceptron_averaged_perceptron(plain, averaged):
        raise Broken(
            f"the plain one gives {exactly(plain)}, but the averaged one {exactly(averaged)}"
        )
    return plain is not None


@theorem(("perceptron", "MCE", "voted_perceptron"), ("perceptron_MCE", "voted_perceptron"))
def perceptron_voted_perceptron(t: Trial) -> bool:
    run = t.perceptron_MCE(t.E)
    voted = t.ask("voted_perceptron", t.read.votes, t.E, t.T, t.w0)
    if not lemmas.perceptron_voted_perceptron(run, voted):
        plain_trace, voted_trace = (exactly(result and result[0]) for result in (run, voted))
        raise Broken(f"the plain one's mistakes are {plain_trace}, but its are {voted_trace}")
    return run is not None


@theorem(("normsq",))
def Cauchy_Schwarz(t: Trial) -> bool:
    u = t.w0
    for v in (*(signed(x, label) for x, label in t.T), u):  # with v = u the two sides are equal
        product = t.ask("dot", t.read.number, u, v)
        norms = t.ask("normsq", t.read.number, u) * t.ask("normsq", t.read.number, v)
        _at_most("(u·v)²", product * product, "|u|² |v|²", norms)
        t.asked.clear()  # a report needs the calls for one pair only
    return True


@theorem(("MCE", "lower_constant"))
def AC_lower_bound(t: Trial) -> bool:
    if t.w_star is None:
        return False
    k, distance = _progress(t)
    A = t.ask("lower_constant", t.read.number, t.T, t.w_star)
    _at_most(f"k = {k} and A k²", A * k * k, "|w_k - w0|²", distance)
    return True


@theorem(("MCE", "upper_constant"))
def AC_upper_bound(t: Trial) -> bool:
    k, distance = _progress(t)
    C = t.ask("upper_constant", t.read.number, t.T, t.w0)
    _at_most(f"k = {k} and |w_k - w0|²", distance, "C k", C * k)
    return True


@theorem(("MCE", "ABC"))
def MCE_bounded(t: Trial) -> bool:
    if t.w_star is None:
        return False
    k, distance = _progress(t)
    A, B, C = t.ask("ABC", t.read.three_counts, t.T, t.w0, t.w_star)
    if min(A, B, C) <= 0:
        raise Broken(f"A, B, C = {exactly((A, B, C))} are not all positive")
    _at_most(f"k = {k} and A k²", A * k * k, "B |w_k - w0|²", B * distance)
    _at_most(f"k = {k} and B |w_k - w0|²", B * distance, "C k", C * k)
    return True


@theorem(("MCE", "mistake_bound"))
def mistakes_bounded(t: Trial) -> bool:
    if t.w_star is None:
        return False
    bound = t.ask("mistake_bound", t.read.count, t.T, t.w0, t.w_star)
    _at_most("the number of mistakes", len(t.MCE(t.E)), "the bound", bound)
    return True


@theorem(("perceptron", "sufficient_fuel"))
def perceptron_converges(t: Trial) -> bool:
    """For the plain perceptron. Another learner may need more fuel: see `_convergence`."""
    if t.w_star is None:
        return False
    E0 = max(0, t.ask("sufficient_fuel", t.read.count, t.T, t.w0, t.w_star))
    if max(AFFORDABLE_FUEL, t.E) < E0:
        return False
    if (weights := t.perceptron(E0)) is None:
        raise Broken(f"w_star separates T, so fuel {E0} should be enough, but the result is None")
    E = max(t.E, E0 + 1)
    if (later := t.perceptron(E)) != weights:
        raise Broken(f"fuel {E0} gives {exactly(weights)}, but fuel {E} gives {exactly(later)}")
    return True


def _run_by_trace(t: Trial, E: int) -> Run | None:
    """perceptron_MCE according to MCE alone: a run has converged when an epoch adds no mistake."""
    if E == 0 or t.MCE(E - 1) != t.MCE(E):
        return None
    return t.MCE(E), sum_class(t.w0, t.MCE(E))


def _outcome(run: Run | None) -> str:
    return "None" if run is None else f"{exactly(run[1])} after k = {len(run[0])} mistakes"


def _progress(t: Trial) -> tuple[int, mpq]:
    """k and |w_k - w0|²."""
    mistakes = t.MCE(t.E)
    return len(mistakes), normsq(drift(t.w0, mistakes))


def _at_most(left: str, small: int | mpq, right: str, large: int | mpq) -> None:
    if mpq(small) > large:
        raise Broken(f"{left} = {exactly(small)}, which is more than {right} = {exactly(large)}")
