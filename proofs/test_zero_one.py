"""The lemmas of pocket, RCD, AdaBoost and linear networks as properties, and what each catches.

Each `*_holds` takes the function to be tried and a case, so that one statement serves for the
right function and for those of the gallery.
"""

from collections import Counter
from collections.abc import Callable
from inspect import getmembers, isfunction
from itertools import pairwise, product
from math import prod
from typing import Any, NamedTuple, TypeAlias

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from certron.verified import (
    RCD,
    AdaBoost,
    LemmaViolation,
    TrainingSet,
    Vector,
    add,
    dot,
    misclassified,
    mpq,
    normsq,
    pocket,
    qvec,
    scale,
    training_set,
)
from certron.verified.claims.oracle import Vectors
from certron.verified.learners import network
from certron.verified.learners.row_bounds import rows_of
from certron.verified.line_search import WeightedRows, weighted_error
from certron.verified.zero_one import boosting, descent
from certron.verified.zero_one.pocket import pocket_keeps_best
from proofs.gallery import zero_one as gallery

Descent: TypeAlias = Callable[[WeightedRows, Vector, Vectors], Vector]
Booster: TypeAlias = Callable[[TrainingSet, Vector, tuple[Vectors, ...], mpq], boosting.Rounds]
Layers: TypeAlias = tuple[Vectors, ...]

NUMBERS = st.sampled_from(qvec([0, 1, -1, 2, -2, 3, -3, "1/2", "-1/3", 7]))
SEARCH = settings(max_examples=2000, phases=[Phase.generate])
SIX_EXAMPLES = training_set([[1], [2], [3], [4], [5], [6]], [1, 1, 0, 0, 0, 1])


class Case(NamedTuple):
    """A table with many ties, and all that a learner may draw for it."""

    T: TrainingSet
    rows: WeightedRows
    w: Vector
    u: Vector
    directions: Vectors
    draws: tuple[int, ...]
    base: mpq


def several(item: st.SearchStrategy[Any], least: int, most: int) -> st.SearchStrategy[Any]:
    return st.lists(item, min_size=least, max_size=most).map(tuple)


@st.composite
def cases(draw: st.DrawFn) -> Case:
    n = draw(st.integers(1, 2))
    T = draw(several(st.tuples(several(NUMBERS, n, n), st.booleans()), 3, 6))
    costs = draw(several(NUMBERS.map(abs), len(T), len(T)))
    weights = several(NUMBERS, n + 1, n + 1)
    return Case(
        T,
        tuple(zip(rows_of(T), costs, strict=True)),
        draw(weights),
        draw(weights),
        draw(several(weights, 1, 3)),
        draw(several(st.integers(0, len(T) - 1), 0, 10)),
        draw(st.sampled_from(qvec(["11/10", "4/3", "3/2", 2, 3]))),
    )


@st.composite
def networks(draw: st.DrawFn) -> tuple[Layers, Vector]:
    widths = draw(several(st.integers(0, 3), 2, 5))
    units = (several(several(NUMBERS, n + 1, n + 1), m, m) for n, m in pairwise(widths))
    return draw(st.tuples(*units)), draw(several(NUMBERS, widths[0], widths[0]))


def in_cone(rows: WeightedRows, u: Vector, d: Vector) -> bool:
    return all(dot(d, z) > 0 for z, _ in rows if dot(u, z) > 0)


def squared_radius(rows: WeightedRows, d: Vector) -> mpq:
    """The squared distance from d to the nearest plane of a row that it gets right."""
    return min((dot(d, z) ** 2 / normsq(z) for z, _ in rows if dot(d, z) > 0), default=mpq(1))


def keeps_best_holds(run: Callable[..., Vector], case: Case) -> bool:
    return pocket_keeps_best(case.T, case.w, case.draws, run(case.T, case.w, case.draws))


def never_rises_holds(run: Descent, case: Case) -> bool:
    return descent.RCD_error_never_rises(case.rows, case.w, run(case.rows, case.w, case.directions))


def cone_reaches_holds(run: Descent, case: Case) -> bool:
    rows, result = case.rows, run(case.rows, case.w, case.directions)
    hit = any(in_cone(rows, case.u, d) for d in case.directions)
    reached = weighted_error(rows, result) <= weighted_error(rows, case.u)
    return descent.cone_reaches_optimum(rows, case.directions, result) and (reached or not hit)


def cone_is_open_holds(radius: Callable[[WeightedRows, Vector], mpq], case: Case) -> bool:
    """u stays in its cone when it moves by less than the radius, even straight at a plane."""
    r, ways = radius(case.rows, case.u), (*case.directions, *(z for z, _ in case.rows))
    moves = (scale(mpq(-k, 8), way) for way in ways for k in range(1, 17))
    return r > 0 and all(in_cone(case.rows, case.u, add(case.u, e)) for e in moves if normsq(e) < r)


def chances(run: Descent, case: Case, n: int = 2) -> tuple[mpq, mpq]:
    """The exact chance that n draws end above u's error, and (1 - p)ⁿ. The k-th has odds of k."""
    rows, choices = case.rows, (*case.directions[:2], case.u)
    drawn = [(d, mpq(k, sum(range(len(choices) + 1)))) for k, d in enumerate(choices, 1)]
    p, missed = sum((chance for d, chance in drawn if in_cone(rows, case.u, d)), mpq(0)), mpq(0)
    for sample in product(drawn, repeat=n):
        result = run(rows, case.w, tuple(d for d, _ in sample))
        if weighted_error(rows, result) > weighted_error(rows, case.u):
            missed += prod((chance for _, chance in sample), start=mpq(1))
    return missed, (1 - p) ** n


def misses_are_rare_holds(run: Descent, case: Case) -> bool:
    missed, bound = chances(run, case)
    return missed <= bound


def boosted(run: Booster, case: Case) -> boosting.Rounds:
    return run(case.T, case.w, tuple((d,) for d in case.directions) * 3, case.base)


def bounded_holds(run: Booster, case: Case) -> bool:
    rounds = boosted(run, case)
    factors = tuple(boosting.normaliser(case.base, votes, error) for _, votes, error in rounds)
    return boosting.training_error_bounded(boosting.share_wrong(case.T, rounds), factors)


def falls_holds(run: Booster, case: Case) -> bool:
    return boosting.error_falls_exponentially(case.T, case.base, boosted(run, case))


def one_unit_holds(run: Callable[[Layers, Vector], Vector], case: tuple[Layers, Vector]) -> bool:
    return network.network_is_one_unit(*case, run(*case))


def always(
    holds: Callable[[Any], bool], is_telling: Callable[[Any], object], inputs: Any = None
) -> None:
    """The property holds on every case, and on enough of them it says something."""
    seen: Counter[bool] = Counter()

    @given(cases() if inputs is None else inputs)
    def on_every_case(case: Any) -> None:
        assert holds(case)
        seen[bool(is_telling(case))] += 1

    on_every_case()
    assert seen[True] >= 3, seen


def test_pocket_keeps_best() -> None:
    """pocket returns the best of the weights that the perceptron had."""
    always(lambda c: keeps_best_holds(pocket, c), lambda c: pocket(c.T, c.w, c.draws) != c.w)


def test_RCD_error_never_rises() -> None:
    """error (RCD w directions) ≤ error w."""
    always(
        lambda c: never_rises_holds(descent.weighted_RCD, c),
        lambda c: descent.weighted_RCD(c.rows, c.w, c.directions) != c.w,
    )


def test_cone_reaches_optimum() -> None:
    """Some direction is in the cone of u  →  error (RCD w directions) ≤ error u."""
    always(
        lambda c: cone_reaches_holds(descent.weighted_RCD, c),
        lambda c: (
            weighted_error(c.rows, c.u) < weighted_error(c.rows, c.w)
            and any(in_cone(c.rows, c.u, d) for d in c.directions)
        ),
    )


def test_cone_is_open() -> None:
    """A ball about u lies in the cone of u."""
    always(
        lambda c: cone_is_open_holds(squared_radius, c),
        lambda c: any(dot(c.u, z) > 0 for z, _ in c.rows),
    )


def test_misses_are_rare() -> None:
    """P[n searches end above the error of u] ≤ (1 - P[a draw is in the cone of u])ⁿ."""
    always(
        lambda c: misses_are_rare_holds(descent.weighted_RCD, c),
        lambda c: weighted_error(c.rows, c.u) < weighted_error(c.rows, c.w),
    )


@given(several(NUMBERS.flatmap(lambda c: st.sampled_from([(c, mpq(0)), (mpq(0), c)])), 0, 8))
def test_coordinates_get_stuck(axes: Vectors) -> None:
    """Along the axes RCD stays at 2 errors. One direction that is not an axis then reaches 1."""
    stuck = RCD(SIX_EXAMPLES, qvec([-11, 2]), axes)
    assert len(misclassified(SIX_EXAMPLES, stuck)) == 2
    assert len(misclassified(SIX_EXAMPLES, RCD(SIX_EXAMPLES, stuck, (qvec([5, -2]),)))) == 1


def test_training_error_bounded() -> None:
    """The vote's share of errors ≤ Π (ε baseᵏ + (1 - ε) base⁻ᵏ)."""
    always(
        lambda c: bounded_holds(AdaBoost, c),
        lambda c: 0 < boosting.share_wrong(c.T, boosted(AdaBoost, c)) < 1,
    )


def test_error_falls_exponentially() -> None:
    """n rounds have ε ≤ 1/2 - edge  →  the share of errors ≤ (1 - 2 edge²)ⁿ."""
    always(
        lambda c: falls_holds(AdaBoost, c),
        lambda c: any(0 < error <= 1 - c.base / 2 for _, _, error in boosted(AdaBoost, c)),
    )


def test_network_is_one_unit() -> None:
    """linear_network layers x = the scores of x under one_layer layers."""
    always(
        lambda c: one_unit_holds(network.linear_network, c),
        lambda c: len(c[0]) > 1 and c[1] and all(c[0]),
        networks(),
    )


EXHIBITS: dict[Any, Callable[..., bool]] = {
    gallery.pocket_without_ratchet: keeps_best_holds,
    gallery.pocket_judges_too_early: keeps_best_holds,
    gallery.steps_onto_a_crossing: never_rises_holds,
    gallery.steps_at_most_one: cone_reaches_holds,
    gallery.restarts_each_search: misses_are_rare_holds,
    gallery.radius_ignores_the_rows_lengths: cone_is_open_holds,
    gallery.radius_from_the_farthest_row: cone_is_open_holds,
    gallery.right_rows_gain_weight: bounded_holds,
    gallery.only_the_last_round_reweights: bounded_holds,
    gallery.most_votes_to_the_worst: falls_holds,
    gallery.hidden_units_rectified: one_unit_holds,
}


@pytest.mark.parametrize("wrong", EXHIBITS)
def test_a_lemma_catches_a_wrong_version(wrong: Callable[..., object]) -> None:
    holds = EXHIBITS[wrong]
    inputs: Any = networks() if holds is one_unit_holds else cases()
    assert not holds(wrong, find(inputs, lambda case: not holds(wrong, case), settings=SEARCH))


def test_the_contract_catches_a_wrong_merge(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(network, "merged_unit", gallery.outer_bias_dropped)
    with pytest.raises(LemmaViolation, match=r"^network_is_one_unit fails in linear_network"):
        network.linear_network(((qvec([1, 2]),), (qvec([3, 4]),)), qvec([5]))


def test_every_exhibit_is_on_show() -> None:
    members = getmembers(gallery, isfunction)
    exhibits = {function for _, function in members if function.__module__ == gallery.__name__}
    assert exhibits == {*EXHIBITS, gallery.outer_bias_dropped, gallery.boost_with}
