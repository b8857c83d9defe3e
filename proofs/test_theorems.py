"""Every lemma as a Hypothesis property of `certron.verified`, under the name of its contract.

The statements, in `certron/testing/_theorems.py`, are those that judge anybody's learner. They use
the generated separator, where a contract knows only the one that its own run reaches. The contracts
stay on beneath them.
"""

from dataclasses import replace
from inspect import getmembers, isfunction

from hypothesis import given, settings
from hypothesis import strategies as st

from certron import verified
from certron.testing._candidate import Candidate
from certron.testing._search import cases
from certron.testing._strategies import separable_problems, slow_problems
from certron.testing._theorems import THEOREMS
from certron.testing._trial import Case, Trial
from certron.verified import lemmas
from proofs.gallery.loop import Learner

VERIFIED = Candidate(tested={}, trusted=dict(getmembers(verified, isfunction)))
# Fuel and data drawn apart seldom make a long run that also converges, so these get their own turn.
LONG_RUNS = st.builds(Case, st.just(300), slow_problems(4))
GOOD_STARTS = separable_problems().map(lambda p: Case(1, replace(p, w0=p.separator or p.w0)))


def holds(
    lemma: str,
    *,
    share: float = 1 / 4,
    mistakes: int = 20,
    aimed: st.SearchStrategy[Case] = LONG_RUNS,
) -> None:
    """Test the lemma on all kinds of case and on `aimed` ones, then that this was not vacuous.

    At least `share` of the cases must have rows and meet the premise, and one of those must be a
    run with at least `mistakes` mistakes.
    """
    tried: list[Case] = []
    met: list[Case] = []

    def on_every_case(case: Case) -> None:
        tried.append(case)
        if THEOREMS[lemma].holds(Trial(VERIFIED, case)) and case.problem.T:
            met.append(case)

    examples = max(100, settings().max_examples)
    settings(max_examples=examples)(given(cases())(on_every_case))()
    settings(max_examples=examples // 3)(given(aimed)(on_every_case))()
    assert len(met) >= share * len(tried), f"only {len(met)} of {len(tried)} cases met the premise"
    assert any(len(Learner().MCE(E, p.T, p.w0)) >= mistakes for E, p in met), "no run was long"


def test_soundness() -> None:
    """perceptron E T w0 = Some w  →  w separates T."""
    holds("soundness")


def test_inner_perceptron_MCE_correctly_classified() -> None:
    """inner_perceptron_MCE T w = None  →  w separates T. Such a w makes no mistakes."""
    holds("inner_perceptron_MCE_correctly_classified", share=1 / 10, mistakes=0, aimed=GOOD_STARTS)


def test_certifier_decides() -> None:
    """certifier T w = []  ↔  w separates T."""
    holds("certifier_decides")


def test_weights_are_sum() -> None:
    """perceptron_MCE E T w0 = Some (M, w)  →  w = w0 + Σ M."""
    holds("weights_are_sum")


def test_MCE_sub_perceptron_MCE() -> None:
    """M = MCE E T w0 = MCE (E+1) T w0  →  perceptron_MCE (E+1) T w0 = Some (M, w0 + Σ M)."""
    holds("MCE_sub_perceptron_MCE")


def test_perceptron_MCE_eq_perceptron() -> None:
    """(∃ M, perceptron_MCE E T w0 = Some (M, w))  ↔  perceptron E T w0 = Some w."""
    holds("perceptron_MCE_eq_perceptron")


def test_perceptron_averaged_perceptron() -> None:
    """perceptron converges  ↔  averaged_perceptron converges."""
    holds("perceptron_averaged_perceptron")


def test_perceptron_voted_perceptron() -> None:
    """perceptron_MCE converges with the mistakes M  ↔  voted_perceptron does."""
    holds("perceptron_voted_perceptron")


def test_Cauchy_Schwarz() -> None:
    """(u·v)² ≤ |u|² |v|²."""
    holds("Cauchy_Schwarz", mistakes=0)


def test_AC_lower_bound() -> None:
    """w* separates T  →  A k² ≤ |w_k - w0|²."""
    holds("AC_lower_bound")


def test_AC_upper_bound() -> None:
    """|w_k - w0|² ≤ C k, on inseparable data too."""
    holds("AC_upper_bound", mistakes=40)


def test_MCE_bounded() -> None:
    """Lemma 1. w* separates T  →  A k² ≤ B |w_k - w0|² ≤ C k, with whole A, B, C > 0."""
    holds("MCE_bounded")


def test_mistakes_bounded() -> None:
    """w* separates T  →  k ≤ ⌊C / A⌋."""
    holds("mistakes_bounded")


def test_perceptron_converges() -> None:
    """Theorem 1. w* separates T  →  ∃ w, ∀ E ≥ sufficient_fuel, perceptron E T w0 = Some w."""
    holds("perceptron_converges", share=1 / 8, mistakes=10)


def test_every_lemma_has_its_statement_and_its_property() -> None:
    names = {name for name, f in getmembers(lemmas, isfunction) if f.__module__ == lemmas.__name__}
    assert names == set(THEOREMS)
    assert {f"test_{name}" for name in names} <= set(globals())
