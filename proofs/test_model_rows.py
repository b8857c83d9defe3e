"""The theorems about each family's rows as properties, and the wrong rows that they catch."""

from collections import Counter
from collections.abc import Callable, Iterator
from inspect import getmembers, isfunction
from typing import NamedTuple, TypeAlias

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from certron.verified import Vector, dot, mpq, qvec
from certron.verified.claims.oracle import Ints, Vectors
from certron.verified.model_rows import (
    Flags,
    Pairs,
    binomial_rows,
    conditional_pairs,
    cox_pairs,
    difference_rows,
    late_entry_pairs,
    multinomial_rows,
    ordinal_rows,
    poisson_rows,
)
from certron.verified.model_rows.fixed_effects import group_pairs
from proofs.gallery import model_rows as wrong

# A theorem is an equivalence. Each function below yields the truth of its two sides.
Sides: TypeAlias = Iterator[tuple[bool, bool]]
CountRows: TypeAlias = Callable[..., Vectors]
ClassRows: TypeAlias = Callable[[Vectors, Ints, int], Vectors]
Chain: TypeAlias = Callable[[Flags, Vector, Ints], Pairs]
GroupPairs: TypeAlias = Callable[[Flags, Flags, Ints], Pairs]
LatePairs: TypeAlias = Callable[[Flags, Vector, Vector, Ints], Pairs]


class Table(NamedTuple):
    """Features, an outcome for every family, and enough weights for any of them."""

    X: Vectors
    successes: Vector
    failures: Vector
    labels: Ints
    classes: int
    flags: Flags
    time: Vector
    strata: Ints
    weights: Vector
    stays: Ints  # from each row's entry to its time

    @property
    def entry(self) -> Vector:
        return tuple(end - stay for end, stay in zip(self.time, self.stays, strict=True))

    @property
    def w(self) -> Vector:
        return self.weights[: len(self.X[0])]

    @property
    def scores(self) -> Vector:
        return tuple(dot(self.w, x) for x in self.X)


@st.composite
def tables(draw: st.DrawFn, most_rows: int) -> Table:
    """Full of ties. Time nearly falls with the score, so that w is often in Cox's cone."""
    rows, width, classes = (draw(st.integers(*ends)) for ends in ((2, most_rows), (1, 2), (2, 4)))
    cells = rows * (width + 7) + classes * width + 1
    choices = iter(draw(st.binary(min_size=cells, max_size=cells)))  # one draw is much quicker

    def column(*values: int, length: int = rows) -> Ints:
        return tuple(values[next(choices) % len(values)] for _ in range(length))

    X = tuple(qvec(column(1, 0, -1, 2, length=width)) for _ in range(rows))
    weights = qvec(column(1, 0, -1, 2, length=classes * width + 1))
    slips = column(0, 0, 0, 1, -1)
    return Table(
        X,
        successes=qvec(column(0, 0, 1, 2)),
        failures=qvec(column(0, 0, 1, 2)),
        labels=column(*range(classes)),
        classes=classes,
        flags=tuple(map(bool, column(1, 1, 0))),
        time=tuple(slip - dot(weights[:width], x) for x, slip in zip(X, slips, strict=True)),
        strata=column(0, 0, 0, 1),
        weights=weights,
        stays=column(1, 2, 9),
    )


def in_cone(rows: Vectors, w: Vector) -> bool:
    return all(dot(w, z) >= 0 for z in rows)


def binomial_cone(t: Table, rows: CountRows = binomial_rows) -> Sides:
    outcomes = zip(t.scores, t.successes, t.failures, strict=True)
    condition = not any((won and s < 0) or (lost and s > 0) for s, won, lost in outcomes)
    yield in_cone(rows(t.X, t.successes, t.failures), t.w), condition


def poisson_cone(t: Table, rows: CountRows = poisson_rows) -> Sides:
    outcomes = zip(t.scores, t.successes, strict=True)
    condition = all(s == 0 if count else s <= 0 for s, count in outcomes)
    yield in_cone(rows(t.X, t.successes), t.w), condition


def multinomial_cone(t: Table, rows: ClassRows = multinomial_rows) -> Sides:
    n = len(t.w)
    blocks = [t.weights[c * n :][:n] for c in range(t.classes - 1)]
    scores = [[mpq(0), *(dot(block, x) for block in blocks)] for x in t.X]
    condition = all(s[label] == max(s) for s, label in zip(scores, t.labels, strict=True))
    yield in_cone(rows(t.X, t.labels, t.classes), sum(blocks, ())), condition


def ordinal_cone(t: Table, rows: ClassRows = ordinal_rows) -> Sides:
    cuts = t.weights[len(t.w) :][: t.classes - 1]
    bounds = [min(t.scores), *cuts, max(t.scores)]  # the outer two bind no row
    condition = all(
        bounds[k] <= s <= bounds[k + 1] for s, k in zip(t.scores, t.labels, strict=True)
    )
    yield in_cone(rows(t.X, t.labels, t.classes), (*cuts, *t.w)), condition


def conditional_cone(t: Table, pairs: Callable[[Flags, Ints], Pairs] = conditional_pairs) -> Sides:
    rows = list(zip(t.scores, t.flags, t.strata, strict=True))
    condition = all(
        high >= low
        for high, is_case, stratum in rows
        for low, other_is_case, other_stratum in rows
        if is_case and not other_is_case and stratum == other_stratum
    )
    yield in_cone(difference_rows(t.X, pairs(t.flags, t.strata)), t.w), condition


def risk_sets(t: Table) -> dict[int, list[int]]:
    rows = range(len(t.X))
    return {
        i: [j for j in rows if t.strata[j] == t.strata[i] and t.time[j] >= t.time[i]]
        for i in rows
        if t.flags[i]
    }


def cox_cone(t: Table, chain: Chain = cox_pairs) -> Sides:
    s = t.scores
    condition = all(s[i] >= s[j] for i, at_risk in risk_sets(t).items() for j in at_risk)
    yield in_cone(difference_rows(t.X, chain(t.flags, t.time, t.strata)), t.w), condition


def cox_separated_events(t: Table, chain: Chain = cox_pairs) -> Sides:
    s, pairs = t.scores, chain(t.flags, t.time, t.strata)
    if in_cone(difference_rows(t.X, pairs), t.w):
        for i, at_risk in risk_sets(t).items():
            by_chain = any(a in at_risk and s[a] > s[b] for a, b in pairs)
            yield by_chain, any(s[i] > s[j] for j in at_risk)


def cox_complete(t: Table, chain: Chain = cox_pairs) -> Sides:
    s = t.scores
    condition = all(s[i] > s[j] for i, at_risk in risk_sets(t).items() for j in at_risk if j != i)
    yield all(s[a] > s[b] for a, b in chain(t.flags, t.time, t.strata)), condition


def late_risks(t: Table) -> Pairs:
    return tuple((i, j) for i, rows in risk_sets(t).items() for j in rows if t.entry[j] < t.time[i])


def late_entry_cone(t: Table, make: LatePairs = late_entry_pairs) -> Sides:
    s, pairs = t.scores, make(t.flags, t.entry, t.time, t.strata)
    yield in_cone(difference_rows(t.X, pairs), t.w), all(s[i] >= s[j] for i, j in late_risks(t))


def late_entry_ties(t: Table, make: LatePairs = late_entry_pairs) -> Sides:
    s, pairs = t.scores, make(t.flags, t.entry, t.time, t.strata)
    if in_cone(difference_rows(t.X, pairs), t.w):
        group = list(range(len(s)))
        for a, b in (pair for pair in pairs if s[pair[0]] == s[pair[1]]):
            group = [group[a] if g == group[b] else g for g in group]
        yield from ((group[i] == group[j], s[i] == s[j]) for i, j in late_risks(t))


def late_entry_complete(t: Table, make: LatePairs = late_entry_pairs) -> Sides:
    s, pairs = t.scores, make(t.flags, t.entry, t.time, t.strata)
    yield all(s[a] > s[b] for a, b in pairs), all(s[i] > s[j] for i, j in late_risks(t) if i != j)


def up_and_down(t: Table) -> tuple[Flags, Flags]:
    return tuple(won > 0 for won in t.successes), tuple(lost > 0 for lost in t.failures)


def thresholds(t: Table, i: int) -> list[mpq]:
    """Those that row i's group allows, of the scores and of a number beyond each end."""
    s, (up, down) = t.scores, up_and_down(t)
    group = [k for k in range(len(s)) if t.strata[k] == t.strata[i]]
    return [
        c
        for c in (min(s) - 1, *s, max(s) + 1)
        if not any((up[k] and s[k] < c) or (down[k] and s[k] > c) for k in group)
    ]


def absorbed_cone(t: Table, make: GroupPairs = group_pairs) -> Sides:
    rows = difference_rows(t.X, make(*up_and_down(t), t.strata))
    yield in_cone(rows, t.w), all(thresholds(t, i) for i in range(len(t.X)))


def absorbed_separated_rows(t: Table, make: GroupPairs = group_pairs) -> Sides:
    s, pairs = t.scores, make(*up_and_down(t), t.strata)
    if in_cone(difference_rows(t.X, pairs), t.w):
        for i in (i for i in range(len(s)) if t.successes[i] or t.failures[i]):
            by_pairs = all(s[a] > s[b] for a, b in pairs if i in (a, b))
            yield by_pairs, any(c != s[i] for c in thresholds(t, i))


Theorem: TypeAlias = Callable[..., Sides]
THEOREMS: dict[Theorem, st.SearchStrategy[Table]] = {
    **dict.fromkeys((binomial_cone, poisson_cone, multinomial_cone, ordinal_cone), tables(3)),
    **dict.fromkeys((conditional_cone, cox_cone, cox_separated_events, cox_complete), tables(7)),
    **dict.fromkeys((late_entry_cone, late_entry_ties, late_entry_complete), tables(7)),
    **dict.fromkeys((absorbed_cone, absorbed_separated_rows), tables(5)),
}
GALLERY: list[tuple[Callable[..., object], Theorem]] = [
    (wrong.majority_taken_for_the_label, binomial_cone),
    (wrong.zero_against_positive, poisson_cone),
    (wrong.zero_counts_dropped, poisson_cone),
    (wrong.one_rival_for_each_row, multinomial_cone),
    (wrong.slopes_added_to_the_cuts, ordinal_cone),
    (wrong.controls_of_other_strata, conditional_cone),
    (wrong.tied_events_linked_one_way, cox_cone),
    (wrong.censored_before_a_tied_event, cox_cone),
    (wrong.leaders_not_linked, cox_separated_events),
    (wrong.events_paired_with_themselves, cox_complete),
    (wrong.at_risk_at_the_entry, late_entry_cone),
    (wrong.only_the_latest_leader, late_entry_ties),
    (wrong.entries_ignored, late_entry_complete),
    (wrong.groups_without_an_anchor_dropped, absorbed_cone),
    (wrong.anchor_not_paired_with_itself, absorbed_separated_rows),
]


@pytest.mark.parametrize("theorem", THEOREMS)
def test_both_sides_agree(theorem: Theorem) -> None:
    seen: Counter[bool] = Counter()

    @settings(max_examples=max(150, settings().max_examples))
    @given(THEOREMS[theorem])
    def on_every_table(table: Table) -> None:
        for by_rows, by_condition in theorem(table):
            assert by_rows == by_condition
            seen[by_rows] += 1

    on_every_table()
    assert min(seen[True], seen[False]) >= 5, seen


@given(tables(7))
def test_the_chain_is_short_and_at_risk(t: Table) -> None:
    pairs = cox_pairs(t.flags, t.time, t.strata)
    assert len(pairs) <= 2 * len(t.X)
    assert all(i != j and j in risk_sets(t)[i] for i, j in pairs)


@given(tables(7))
def test_late_pairs_are_at_risk(t: Table) -> None:
    pairs = late_entry_pairs(t.flags, t.entry, t.time, t.strata)
    assert all(i != j and (i, j) in late_risks(t) for i, j in pairs)


@pytest.mark.parametrize(("exhibit", "theorem"), GALLERY)
def test_exhibit(exhibit: Callable[..., object], theorem: Theorem) -> None:
    table = find(
        THEOREMS[theorem],
        lambda t: any(left != right for left, right in theorem(t, exhibit)),
        settings=settings(max_examples=1000, phases=[Phase.generate]),
    )
    assert all(left == right for left, right in theorem(table))


def test_every_exhibit_is_on_show_and_every_theorem_catches_one() -> None:
    exhibits = {f for _, f in getmembers(wrong, isfunction) if f.__module__ == wrong.__name__}
    assert {exhibit for exhibit, _ in GALLERY} == exhibits
    assert {theorem for _, theorem in GALLERY} == set(THEOREMS)
