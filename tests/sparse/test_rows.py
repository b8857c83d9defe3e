"""Sparse rows answer as plain rationals do, and so do their two primitives."""

from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import certron
from certron._cone.routes import split_rows
from certron._design.families import Multiclass
from certron._design.reading import as_dataset
from certron._design.sparse_rows import placed_blocks, signed_copies
from certron._kernel import primitives
from certron._kernel.gate import Checked, Question
from certron._tables.sparse_matrix import SparseMatrix
from certron.verified import qvec
from certron.verified.claims.oracle import plain_signs
from tests.kernel.test_primitives import as_array, doubles, extremes, integers
from tests.sparse.forcing import as_if_large, untidy_matrices
from tests.sparse.test_same_answers import weights


@given(st.lists(st.lists(doubles, max_size=40), max_size=4))
def test_rounded_entry_sums(rows):
    starts, given = np.cumsum([0, *map(len, rows)]), [x for row in rows for x in row]
    terms = np.array(given, np.float64)
    sums, k = primitives.rounded_entry_sums(terms, starts)
    assert list(map(int, sums)) == [sum(map(int, run)) for run in np.split(terms, starts[1:])[:-1]]
    for q, double in zip(terms, given, strict=True):
        assert all(abs(int(q) - x * Fraction(2) ** k) <= 2 for x in extremes(double))


@given(integers, integers, arrays(np.intp, 9, elements=st.integers(0, 2)))
def test_grouped_products(us, vs, groups):
    count = 3 * min(len(us), len(vs))
    us, vs, groups = as_array(us).ravel()[:count], as_array(vs).ravel()[:count], groups[:count]
    terms = list(zip(us.tolist(), vs.tolist(), groups, strict=True))
    expected = [sum(u * v for u, v, group in terms if group == k) for k in range(4)]
    assert primitives.grouped_products(us, vs, groups, 4).tolist() == expected


@given(untidy_matrices(), st.booleans(), st.lists(weights, min_size=11, max_size=11), st.data())
def test_the_answers_of_the_dense_rows(data, intercept, numbers, choices):
    dense = as_dataset(data[0].toarray(), data[1]).examples(intercept)
    with as_if_large():
        rows = as_dataset(*data).for_model(intercept=intercept).question.rows
    chosen = np.array(choices.draw(st.lists(st.integers(0, len(rows) - 1))), np.intp)
    columns = sorted(choices.draw(st.sets(st.integers(0, rows.width - 1))))
    for ours, theirs in [(rows, dense), (r.take(chosen).select(columns) for r in (rows, dense))]:
        Z = tuple(map(theirs.z, range(len(theirs))))
        w, level = qvec(numbers[: ours.width]), qvec(numbers[-1:])[0]
        assert tuple(map(ours.z, range(len(ours)))) == Z
        assert tuple(map(ours.dense().z, range(len(ours)))) == Z
        assert ours.filled_columns() == [j for j in range(ours.width) if any(z[j] for z in Z)]
        assert ours.most_terms() == max((sum(map(bool, z)) for z in Z), default=0)
        assert tuple(ours.signs(w, level)) == plain_signs(Z, w, level)
        assert tuple(ours.signs(w)) == plain_signs(Z, w, 0)
        multipliers = dict(zip(range(len(Z)), qvec(numbers), strict=False))
        assert ours.combine(multipliers) == theirs.combine(multipliers)
        named = ours.named(range(len(Z)))
        assert tuple(tuple(Fraction(n, below) for n in top) for top, below in named) == Z


def test_other_families_are_made_from_signed_copies():
    data = certron.load("iris", positive="setosa")
    kesler = data.for_model(family=Multiclass(data.classes)).question.rows
    matrix = SparseMatrix.of(data.matrix)
    every, plus = np.arange(300), np.ones(300, np.int8)
    own, rival = (
        signed_copies(matrix, s * plus, intercept=True, sources=every // 2) for s in (1, -1)
    )
    rows = placed_blocks((300, 15), (own, every, 5 * kesler.own), (rival, every, 5 * kesler.rival))
    assert [rows.z(i) for i in every] == [kesler.z(i) for i in every]
    claim = split_rows(rows).claim
    assert claim.rows == split_rows(kesler).claim.rows
    assert Checked(Question(rows, False, plus > 0), None, (claim,))
