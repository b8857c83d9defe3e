"""The lemmas of the learners beyond the paper's as Hypothesis properties, and what each catches.

A property uses the generated separator, where a contract knows only the one that its run reaches.
"""

from collections.abc import Callable
from inspect import getmembers, isfunction
from random import Random
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certron._support.rationals import read_binary, to_float
from certron.testing import Problem, inseparable_problems, separable_problems
from certron.testing._strategies import slow_problems
from certron.verified import (
    TrainingSet,
    Vector,
    add,
    consb,
    correctly_classified,
    dot,
    normsq,
    qvec,
    scale,
    training_set,
    zero,
)
from certron.verified.claims.oracle import Vectors
from certron.verified.gmp import mpq
from certron.verified.learners import family_lemmas as lemmas
from certron.verified.learners.float_bound import float_mistake_bound
from certron.verified.learners.margin import margin_epochs, margin_perceptron, margin_run
from certron.verified.learners.mira import MIRA, MIRA_epochs, MIRA_run
from certron.verified.learners.multiclass import (
    MulticlassSet,
    multiclass_perceptron,
    multiclass_soundness,
)
from certron.verified.learners.rounded import rounded_perceptron, rounded_run
from certron.verified.learners.row_bounds import (
    growth_constant,
    least_score,
    progress,
    rows_of,
    squared_distance,
    squared_margin,
    squared_radius,
)
from certron.verified.lemmas import soundness
from proofs.gallery import family as gallery

Case = TypeVar("Case")
Format: TypeAlias = type[np.floating[Any]]

FUEL = 80
SEPARABLE = separable_problems(max_rows=5, max_features=2) | slow_problems(3)
THRESHOLDS = st.sampled_from([mpq(0), mpq(1, 2), mpq(1), mpq(7), mpq(-1)])
GRIDS = st.sampled_from([mpq(1, 1000), mpq(1, 64), mpq(1, 10), mpq(2, 3)])


def holds(cases: st.SearchStrategy[Case], lemma: Callable[[Case], int], *, longest: int) -> None:
    """`lemma` asserts, and gives the length of the run or 0 if the case misses its premise.

    A quarter of the cases must meet the premise, and one of those must be a long run.
    """
    lengths: list[int] = []

    def on_every_case(case: Case) -> None:
        lengths.append(lemma(case))

    settings(max_examples=max(30, settings().max_examples // 2))(given(cases)(on_every_case))()
    assert 4 * sum(length > 0 for length in lengths) >= len(lengths), "few cases met the premise"
    assert max(lengths) >= longest, "no run was long"


def separator(problem: Problem) -> Vector:
    assert problem.separator is not None
    return problem.separator


def test_AC_argument() -> None:
    """In any order, with each step off by rho √A against w*:  A (1 - rho)² k ≤ C."""

    def lemma(case: tuple[Problem, mpq, mpq, int]) -> int:
        problem, threshold, rho, seed = case
        Z, w, w_star, order = rows_of(problem.T), problem.w0, separator(problem), Random(seed)
        k = 0
        while k < FUEL and (wrong := [z for z in Z if dot(w, z) <= threshold]):
            error = scale(-rho * least_score(Z, w_star) / normsq(w_star), w_star)
            w, k = add(add(w, order.choice(wrong)), error), k + 1
        A, C = squared_margin(Z, w_star), growth_constant(Z, problem.w0, threshold)
        assert A * (1 - rho) ** 2 * k <= C
        return k

    shares = st.sampled_from([mpq(1, 2), mpq(9, 10), mpq(0)])
    holds(st.tuples(SEPARABLE, THRESHOLDS, shares, st.integers(0, 9)), lemma, longest=40)


def test_far_along() -> None:
    """a k ≤ w*·(w - w0). The run checks its invariants against a real separator."""

    def lemma(case: tuple[Problem, mpq]) -> int:
        problem, threshold = case
        Z, w, w_star = rows_of(problem.T), problem.w0, separator(problem)
        a, C = least_score(Z, w_star), growth_constant(Z, w, threshold)
        mistakes, last, _ = margin_epochs(FUEL, Z, w, threshold, w_star, a, C)
        assert a * len(mistakes) <= progress(w_star, w, last)
        return len(mistakes)

    holds(st.tuples(SEPARABLE, THRESHOLDS), lemma, longest=40)


def test_slow_growth() -> None:
    """|w - w0|² ≤ C k, where there is no separator too."""

    def lemma(case: tuple[Problem, mpq]) -> int:
        problem, threshold = case
        Z, w = rows_of(problem.T), problem.w0
        mistakes, last, _ = margin_run(FUEL // 4, Z, w, threshold)
        assert squared_distance(last, w) <= growth_constant(Z, w, threshold) * len(mistakes)
        return len(mistakes)

    holds(st.tuples(inseparable_problems(max_rows=4), THRESHOLDS), lemma, longest=20)


def test_margin_soundness() -> None:
    """margin_perceptron E T w0 τ = Some w  →  w·z > τ on every row."""

    def lemma(case: tuple[Problem, mpq]) -> int:
        problem, threshold = case
        result = margin_perceptron(FUEL, problem.T, problem.w0, threshold)
        assert lemmas.margin_soundness(problem.T, threshold, result)
        return len(problem.T) * (result not in (None, problem.w0))

    holds(st.tuples(SEPARABLE, THRESHOLDS), lemma, longest=3)


def test_margin_mistakes_bounded() -> None:
    """A k ≤ C, and so the run converges on any fuel above C / A."""

    def lemma(case: tuple[Problem, mpq]) -> int:
        problem, threshold = case
        Z, w, w_star = rows_of(problem.T), problem.w0, separator(problem)
        mistakes, _, converged = run = margin_run(FUEL, Z, w, threshold)
        assert lemmas.margin_mistakes_bounded(Z, w, threshold, w_star, run)
        assert converged or len(mistakes) >= FUEL
        return len(mistakes)

    holds(st.tuples(SEPARABLE, THRESHOLDS), lemma, longest=40)


def test_hinge_bound() -> None:
    """C k ≤ |w0 - u|² + 2 L for every u, where there is no separator too."""

    def lemma(case: tuple[Problem, mpq, int]) -> int:
        problem, threshold, multiple = case
        Z, w = rows_of(problem.T), problem.w0
        run = margin_run(FUEL // 4, Z, w, threshold)
        for u in (*Z, problem.separator or w):
            assert lemmas.hinge_bound(Z, w, threshold, scale(mpq(multiple), u), run)
        return len(run[0]) * (problem.separator is None)

    overlapping = inseparable_problems(max_rows=5, max_features=2)
    holds(st.tuples(overlapping | SEPARABLE, THRESHOLDS, st.integers(1, 9)), lemma, longest=40)


@st.composite
def classes_apart(draw: st.DrawFn) -> tuple[MulticlassSet, Vectors]:
    """Points, each labelled with the one class that some weights score highest; those weights."""
    pairs = st.tuples(st.integers(-3, 3), st.integers(-3, 3)).map(qvec)
    W = tuple(consb(v) for v in draw(st.lists(pairs, min_size=2, max_size=4, unique=True)))
    T = []
    for x in draw(st.lists(pairs, min_size=3, max_size=6, unique=True)):
        scores = [dot(v, consb(x)) for v in W]
        if scores.count(max(scores)) == 1:
            T.append((x, scores.index(max(scores))))
    return tuple(T), W


def test_multiclass_soundness() -> None:
    """From zero, fuel above 2 M |W*|² / a² gives weights under which each example's class wins."""

    def lemma(case: tuple[MulticlassSet, Vectors]) -> int:
        T, W = case
        leads = [dot(W[c], consb(x)) - dot(v, consb(x)) for x, c in T for v in W if v != W[c]]
        M, a = squared_radius(tuple(consb(x) for x, _ in T)), min(leads, default=mpq(1))
        fuel = int(2 * M * sum(map(normsq, W), mpq(0)) // a**2) + 1
        result = multiclass_perceptron(fuel, T, (zero(3),) * len(W))
        assert result is not None
        assert multiclass_soundness(T, result)
        return len({c for _, c in T})

    holds(classes_apart(), lemma, longest=3)


def test_MIRA_soundness() -> None:
    """MIRA E T w0 = Some w  →  w separates T."""

    def lemma(problem: Problem) -> int:
        result = MIRA(FUEL // 2, problem.T, problem.w0)
        assert soundness(problem.T, result)
        return len(problem.T) * (result not in (None, problem.w0))

    holds(SEPARABLE, lemma, longest=3)


def test_MIRA_comes_nearer() -> None:
    """k ≤ M (|w0 - u|² - |w - u|²). The run checks its invariants against u."""

    def lemma(problem: Problem) -> int:
        Z, w, w_star = rows_of(problem.T), problem.w0, separator(problem)
        u, M = scale(1 / (least_score(Z, w_star) or mpq(1)), w_star), squared_radius(Z)
        mistakes, last, _ = MIRA_epochs(FUEL // 4, problem.T, w, u, M)
        assert len(mistakes) <= M * (squared_distance(w, u) - squared_distance(last, u))
        return len(mistakes)

    holds(SEPARABLE, lemma, longest=20)


def test_MIRA_mistakes_bounded() -> None:
    """k ≤ M |w0 - w* / a|²."""

    def lemma(problem: Problem) -> int:
        run = MIRA_run(FUEL // 2, problem.T, problem.w0)
        assert lemmas.MIRA_mistakes_bounded(problem.T, problem.w0, separator(problem), run)
        return len(run[0])

    holds(SEPARABLE, lemma, longest=20)


def test_rounded_soundness() -> None:
    """rounded_perceptron E T w0 grid = Some w  →  w separates T, and is w0 or on the grid."""

    def lemma(case: tuple[Problem, mpq]) -> int:
        problem, grid = case
        result = rounded_perceptron(FUEL, problem.T, problem.w0, grid)
        assert soundness(problem.T, result)
        if result is None or result == problem.w0:
            return 0
        assert all((a / grid).denominator == 1 for a in result)
        return len(problem.T)

    holds(st.tuples(SEPARABLE, GRIDS), lemma, longest=3)


def test_rounded_mistakes_bounded() -> None:
    """ε² = n grid² / 4 < A  →  (A - ε²)² k ≤ 4 A C."""

    def lemma(case: tuple[Problem, mpq]) -> int:
        problem, grid = case
        T, w, w_star = problem.T, problem.w0, separator(problem)
        mistakes, last, _ = run = rounded_run(FUEL, T, w, grid)
        assert lemmas.rounded_mistakes_bounded(T, w, grid, w_star, run)
        error = len(w) * grid**2 / 4
        if len(mistakes) == 1:
            assert squared_distance(last, add(w, mistakes[0])) <= error
        return len(mistakes) * (error < squared_margin(rows_of(T), w_star))

    holds(st.tuples(SEPARABLE, GRIDS), lemma, longest=20)


def in_floats(
    kind: Format, T: TrainingSet, w_star: Vector, bound: Callable[..., int | None]
) -> tuple[np.ndarray[Any, Any], int | None]:
    """The rows in this format, and the bound for them."""
    rows = np.array([[to_float(a) for a in z] for z in rows_of(T)], kind).reshape(-1, len(w_star))
    limits = np.finfo(kind)
    model = (read_binary(float(a)) for a in (limits.eps / 2, limits.smallest_normal, limits.max))
    return rows, bound(tuple(tuple(map(read_binary, z)) for z in rows.tolist()), w_star, *model)


def float_run(rows: np.ndarray[Any, Any], most: int) -> tuple[int, bool]:
    """The mistakes until a clean epoch, or `most`; and whether the run went round in a circle."""
    w, mistakes, seen = np.zeros(rows.shape[1], rows.dtype), 0, set()
    while mistakes < most and w.tobytes() not in seen:
        seen.add(w.tobytes())
        before = mistakes
        for z in rows:
            if not sum(w * z, rows.dtype.type(0)) > 0:
                w, mistakes = w + z, mistakes + 1
        if mistakes == before:
            return mistakes, False
    return mistakes, mistakes < most


def test_float_converges() -> None:
    """float_mistake_bound = Some K  →  in that format the run makes at most K mistakes."""

    def lemma(case: tuple[Problem, Format]) -> int:
        problem, kind = case
        rows, bound = in_floats(kind, problem.T, separator(problem), float_mistake_bound)
        if bound is None:
            return 0
        mistakes, circles = float_run(rows, min(bound + 1, 500))
        assert mistakes <= bound
        assert not circles
        return mistakes

    formats: list[Format] = [np.float32, np.float64]
    holds(st.tuples(SEPARABLE, st.sampled_from(formats)), lemma, longest=20)


ONE = training_set([[]], [True])  # z = (1), on which the bounds are tight
PAIR = training_set([[2], [1]], [True, False])
THREE = tuple((qvec([x]), label) for x, label in [(-1, 0), (0, 1), (1, 2)])
w0, w1 = zero(1), qvec([1])


def _margin_bound(run: Callable[..., Any]) -> bool:
    Z, threshold = rows_of(ONE), mpq(3)
    return lemmas.margin_mistakes_bounded(Z, w0, threshold, w1, run(20, Z, w0, threshold))


# lemma: (the right learner, a wrong one, the lemma on one run of either)
EXHIBITS: dict[str, tuple[Callable[..., Any], Callable[..., Any], Callable[[Any], bool]]] = {
    "margin_soundness": (
        margin_perceptron,
        gallery.threshold_counted_enough,
        lambda learn: lemmas.margin_soundness(ONE, mpq(1), learn(9, ONE, w0, mpq(1))),
    ),
    "margin_mistakes_bounded": (
        margin_run,
        gallery.learning_rate_beside_a_threshold,
        _margin_bound,
    ),
    "hinge_bound": (
        margin_run,
        gallery.updates_when_right,
        lambda run: lemmas.hinge_bound((w1,), w0, mpq(0), w1, run(2, (w1,), w0, mpq(0))),
    ),
    "multiclass_soundness": (
        multiclass_perceptron,
        gallery.last_class_never_a_rival,
        lambda learn: multiclass_soundness(THREE, learn(99, THREE, (zero(2),) * 3)),
    ),
    "MIRA_soundness": (
        MIRA,
        gallery.MIRA_stops_after_one_epoch,
        lambda learn: soundness(PAIR, learn(99, PAIR, zero(2))),
    ),
    "MIRA_mistakes_bounded": (
        MIRA_run,
        gallery.MIRA_steps_to_the_boundary,
        lambda run: lemmas.MIRA_mistakes_bounded(ONE, w0, w1, run(2, ONE, w0)),
    ),
    "rounded_soundness": (
        rounded_perceptron,
        gallery.rounded_only_at_the_end,
        lambda learn: soundness(PAIR, learn(99, PAIR, zero(2), mpq(2))),
    ),
    "rounded_mistakes_bounded": (
        rounded_run,
        gallery.rounded_down,
        lambda run: lemmas.rounded_mistakes_bounded(
            ONE, w0, mpq(3, 2), w1, run(30, ONE, w0, mpq(3, 2))
        ),
    ),
}


@pytest.mark.parametrize("lemma", EXHIBITS)
def test_exhibit(lemma: str) -> None:
    right, wrong, is_met = EXHIBITS[lemma]
    assert is_met(right)
    assert not is_met(wrong)


def test_a_coarse_grid_never_converges_and_a_fine_one_does() -> None:
    T = gallery.TOO_FINE_FOR_THE_GRID
    assert correctly_classified(T, qvec([0, 1]))
    assert rounded_run(1, T, zero(2), mpq(1)) == (rows_of(T), zero(2), False)  # a circle
    assert rounded_perceptron(2, T, zero(2), mpq(1, 2)) == qvec([0, 1])


def test_a_bound_that_ignores_precision_promises_too_much() -> None:
    T, w_star = gallery.TOO_FINE_FOR_HALVES, qvec([-1, 128])
    rows, promised = in_floats(np.float16, T, w_star, gallery.precision_ignored)
    assert promised is not None
    assert float_run(rows, promised)[1]
    assert in_floats(np.float16, T, w_star, float_mistake_bound)[1] is None


def test_rows_that_round_to_one_double_get_no_bound() -> None:
    T, w_star = gallery.TOO_FINE_FOR_DOUBLES, qvec(["-0.1000000000000000005", 1])
    assert correctly_classified(T, w_star)
    rows, bound = in_floats(np.float64, T, w_star, float_mistake_bound)
    assert (bound, float_run(rows, 9)) == (None, (2, True))


def test_every_contract_has_its_property_and_its_exhibit() -> None:
    runs = (margin_run, MIRA_run, rounded_run)
    learners = (margin_perceptron, multiclass_perceptron, MIRA, rounded_perceptron)
    names = {c.description for f in (*runs, *learners) for c in vars(f)["__postconditions__"]}
    assert names == set(EXHIBITS)
    assert {f"test_{name}" for name in names} <= set(globals())
    shown = {wrong for _, wrong, _ in EXHIBITS.values()}
    members = getmembers(gallery, isfunction)
    written: set[object] = {f for _, f in members if f.__module__ == gallery.__name__}
    assert written - shown == {gallery.run_with, gallery.precision_ignored}
