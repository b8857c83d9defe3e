"""The lemmas at each step of a run, as chains of exact values, and their check."""

import operator
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from certron._support import Vector, dot, mpq
from certron.plots._run import SampledRun
from certron.training.bound import least_score
from certron.training.trace import Step
from certron.verified.boundary.contracts import LemmaViolation

_RELATIONS: dict[str, Callable[[mpq, mpq], bool]] = {"≤": operator.le, "<": operator.lt}


class Lemma(NamedTuple):
    """`name` is that of its predicate in `certron.verified`, or None for a step of the argument."""

    title: str
    name: str | None
    terms: tuple[str, ...]
    values: tuple[mpq, ...]
    relation: str = "≤"
    is_a_score: bool = False  # and so is shown with the algorithm, before any proof


def lemmas_at(run: SampledRun, a: mpq | None, step: Step | None) -> list[Lemma]:
    """What holds after a step, or before the first. `a` is the separator's least score."""
    k, weights = (step.k, step.after) if step else (0, run.initial)
    distance = run.distance(weights)
    found = []
    if step:
        score = dot(step.before, run.rows.z(step.row)), mpq(0)
        found.append(Lemma("The row was a mistake", None, ("wₖ₋₁·z", "0"), score, is_a_score=True))
    terms = ("|wₖ - w₀|²", "C k")
    found.append(Lemma("Upper bound", "AC_upper_bound", terms, (distance, run.C * k)))
    if run.separator is not None and a is not None:
        found += _from_below(run, run.separator, a, k, weights)
    if run.bound is not None:
        values = mpq(k), mpq(run.bound)
        found.append(Lemma("Mistakes are bounded", "mistakes_bounded", ("k", "⌊C/A⌋"), values))
    if run.converged and k == run.mistakes:
        found += _at_the_end(run, weights)
    for lemma in found:
        if not all(_RELATIONS[lemma.relation](*pair) for pair in pairwise(lemma.values)):
            raise LemmaViolation(f"{lemma.name or lemma.title} fails at mistake {k:,}")
    return found


def _from_below(run: SampledRun, separator: Vector, a: mpq, k: int, weights: Vector) -> list[Lemma]:
    distance, gain = run.distance(weights), dot(separator, run.drift(weights))
    sides = gain * gain, dot(separator, separator) * distance
    whole = run.B * run.A * k * k, run.B * distance, run.B * run.positive_C * k
    chain = "(BA) k²", "B |wₖ - w₀|²", "(BC) k"
    return [
        Lemma("Each update gains on w*", None, ("a k", "w*·(wₖ - w₀)"), (a * k, gain)),
        Lemma("Cauchy-Schwarz", "Cauchy_Schwarz", ("(w*·(wₖ - w₀))²", "|w*|² |wₖ - w₀|²"), sides),
        Lemma("Lower bound", "AC_lower_bound", ("A k²", "|wₖ - w₀|²"), (run.A * k * k, distance)),
        Lemma("Lemma 1", "MCE_bounded", chain, whole),
    ]


def _at_the_end(run: SampledRun, weights: Vector) -> list[Lemma]:
    assert run.bound is not None
    fuel, least = (mpq(run.epochs), mpq(run.bound + 1)), least_score(run.rows, weights, above=0)
    return [
        Lemma("Theorem 1", "perceptron_converges", ("epochs", "⌊C/A⌋ + 1"), fuel),
        Lemma("The result separates", "soundness", ("0", "least wₖ·z"), (mpq(0), least), "<", True),
    ]
