"""The bulk answers that a check trusts, against plain rational arithmetic."""

from fractions import Fraction

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from certron._design.rows import DenseRows
from certron._kernel.models import Ensemble, Voted
from certron._kernel.oracles import fast_oracle, oracles
from certron._kernel.rows import Rows
from certron._support.rationals import dot
from certron._tables.memory import exact_matrix
from certron.certificates.decisions import tallies
from certron.verified.boundary.number import rational
from certron.verified.claims.oracle import sign
from certron.verified.gmp import mpq

cells = st.one_of(
    st.integers(-3, 3),
    st.decimals(-100, 100, places=3),
    st.floats(allow_nan=False, allow_infinity=False),
    st.fractions(max_denominator=50),
    st.builds(
        "{}e{}".format, st.integers(-9, 9), st.sampled_from([-400, -324, -308, 15, 308, 400])
    ),
    st.integers(-2, 2).map(lambda k: 2**53 + k),
)
vectors = st.tuples(cells, cells, cells).map(lambda v: tuple(map(rational, v)))
nudges = st.sampled_from([0, 0, *(s * Fraction(1, 10**k) for s in (1, -1) for k in (12, 17, 500))])


def unlabelled(rows):
    return DenseRows.unlabelled(exact_matrix(rows), True)


def score(w, row):
    return sum((a * rational(x) for a, x in zip(w, row, strict=True)), mpq(0))


@settings(max_examples=8 * settings.default.max_examples)
@given(st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=4), vectors, nudges)
@example([(0.1, 0.2, 0.3)], (mpq(1), mpq(1), mpq(-1)), 0)
@example([(1e308, 1e308, -1e308)], (mpq(1), mpq(1), mpq(1)), 0)
@example([(0, 1e308, 0)], (mpq(1), mpq(1, 10**400), mpq(0)), 0)
def test_signs_are_exact_next_to_the_boundary(rows, w, nudge):
    bias = -score(w, rows[0]) * (1 + rational(nudge))
    expected = [sign(bias + score(w, row)) for row in rows]
    assert unlabelled(rows).signs((bias, *w)).tolist() == expected


@given(st.lists(st.tuples(cells, cells, cells), max_size=4), st.data())
def test_weighted_sums_are_exact(rows, data):
    factors = [rational(data.draw(cells)) for _ in rows]
    examples = DenseRows(
        exact_matrix(rows or np.empty((0, 3))), np.arange(len(rows)) % 2 == 0, True
    )
    columns = [[examples.z(i)[j] for i in range(len(rows))] for j in range(4)]
    assert examples.combine(dict(enumerate(factors))) == tuple(score(factors, c) for c in columns)


small = st.tuples(*[st.integers(-2, 2).map(mpq)] * 3)


@given(
    st.lists(st.tuples(cells, cells) | small.map(lambda v: v[:2]), min_size=1, max_size=4),
    st.lists(vectors, min_size=2, max_size=3) | st.lists(small, min_size=2, max_size=3),
    st.sampled_from([0, 5, 600]),
)
def test_a_voted_model_tallies_like_its_voters_one_by_one(rows, steps, length):
    initial, *updates = steps
    updates += [tuple(-x for x in update) for update in updates]  # so that voters return to ties
    rng = np.random.default_rng(length)
    sequence, survivals = rng.integers(len(updates), size=length), rng.integers(3, size=length + 1)
    voters = [initial]
    for k in sequence:
        voters.append(tuple(a + b for a, b in zip(voters[-1], updates[k], strict=True)))
    expected = [
        sum(n if score(w, (1, *row)) >= 0 else -n for w, n in zip(voters, survivals, strict=True))
        for row in rows
    ]
    ties = np.ones(len(rows), bool)
    model = Voted(initial, tuple(updates), sequence, survivals)
    assert tallies(model, unlabelled(rows), ties)[0].tolist() == expected
    if length < 10:
        ensemble = Ensemble(tuple(voters), tuple(map(rational, survivals)))
        assert tallies(ensemble, unlabelled(rows), ties)[0].tolist() == expected


tables = st.lists(st.tuples(cells, cells) | small.map(lambda v: v[:2]), min_size=1, max_size=5)
levels = cells.map(rational)


@settings(max_examples=4 * settings.default.max_examples)
@given(tables, st.data())
def test_the_fast_oracle_answers_as_the_proved_one(table, data):
    table += table[:2]
    positive = np.array(data.draw(st.lists(st.booleans(), min_size=7, max_size=7)))[: len(table)]
    rows = DenseRows(exact_matrix(table), positive, data.draw(st.booleans()))
    fast, plain = fast_oracle(rows), oracles(rows, reference=True)[0]
    w, update = (data.draw(vectors | small)[: rows.width] for _ in range(2))
    near = dot(w, rows.z(0)) * (1 + rational(data.draw(nudges)))
    for level in (mpq(0), near, data.draw(levels)):
        assert fast.signs(w, level) == plain.signs(w, level)
    assert fast.sizes() == plain.sizes()
    named = (len(rows) - 1, 0, 0)
    assert [tuple(mpq(a, below) for a in top) for top, below in fast.whole(named)] == [
        rows.z(i) for i in named
    ]
    lineage = w, (update, tuple(-x for x in w)), (1, 0, 0, 1), (2, 3, 0, 5, 7)
    ties = tuple(positive.tolist())
    assert fast.tallies(ties, lineage) == plain.tallies(ties, lineage)


def test_the_filter_leaves_only_close_calls_to_exact_arithmetic(monkeypatch):
    X = 1e6 + np.random.default_rng(0).normal(size=(5000, 20))
    rows, exact, asked = DenseRows.unlabelled(exact_matrix(X), True), Rows.exact_signs, []
    monkeypatch.setattr(Rows, "exact_signs", lambda *a: asked.append(len(a[0])) or exact(*a))
    w = (-sum(rows.z(7)[1:]), *[mpq(1)] * 20)
    assert rows.signs(w).tolist() == [sign(dot(w, rows.z(i))) for i in range(5000)]
    assert asked == [1]
