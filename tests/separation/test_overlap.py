"""The overlap rule: its search, its oracle, and that it accepts no false claim."""

import pickle
from contextlib import suppress
from dataclasses import replace
from time import monotonic

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import certron
from certron._cone import _echelon, split
from certron._cone.decide import Separator, Witness, decide
from certron._cone.fates import fates
from certron._cone.watch import OutOfTime, reporting_to, stopping_at
from certron._design.reading import as_dataset
from certron._kernel.claims import Blocked, Coefficient, Overlap, OverlapFates
from certron._kernel.gate import Checked, Rejected
from certron._kernel.long_products import long_products
from certron._kernel.oracles import oracles
from certron._kernel.spans import fast_spans, rounded_coordinates
from certron._support import mpq
from certron.verified.claims.span_oracle import score_of
from tests.benchmarks import shapes
from tests.separation import brute
from tests.separation.sabotage import floats
from tests.separation.test_separate import assert_evidence, layered

SIZES = st.sampled_from([1, -1, 3, mpq(1, 7), 10**6, 10**15, 10**40, mpq(1, 10**320), 10**320])


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def rows_of(X, y):
    return as_dataset(X, y).question.rows


def accepts(question, claim):
    with suppress(Rejected):
        return bool(Checked(question, None, (claim,)))
    return False


@pytest.mark.parametrize("mode", ["working", slow("stall"), slow("lie")])
@given(data=brute.hard_data() | brute.float_data(), intercept=st.booleans())
def test_tiny_tables_sent_to_the_rule_agree_with_brute_force(data, intercept, mode):
    Z = brute.signed(*data, intercept)
    with floats(mode), pytest.MonkeyPatch.context() as patch:
        patch.setattr(split, "SMALL", 0)
        result = certron.separate(*data, intercept=intercept, coefficients=True)
    assert result.separated_rows == brute.separated(Z)
    assert brute.exact_fates(result, data[0]) == brute.fates(Z)
    assert_evidence(result, Z)
    assert certron.check(*data, certificate=result, reference=True)
    assert result.fragile <= (result.verdict != "complete")


@pytest.mark.slow
@given(st.integers(0, 10**6))
def test_the_rule_and_the_exact_way_agree(seed):
    X, y = layered(seed, rows=60, columns=4)
    exact, rows = certron.separate(X, y), rows_of(X, y)
    found = split.split_in_doubles(rows).claim
    assert found.rows == exact.separated_rows
    assume(isinstance(found, Overlap))
    claim = Checked(as_dataset(X, y).question, None, (fates(rows, found),)).claims[0]
    assert tuple(entry.fate for entry in claim.fates) == exact.coefficients


@given(st.integers(0, 10**6), st.data())
def test_true_evidence_is_not_accepted_where_it_is_false(seed, data):
    """One cell, label or fate is changed, or the separated rows are denied."""
    X, y = layered(seed, rows=10, columns=2)
    found = split.split_in_doubles(rows_of(X, y))
    assume(isinstance(found, split.Split) and isinstance(found.claim, Overlap))
    claim, i = fates(rows_of(X, y), found.claim), data.draw(st.integers(2, 9))
    change = data.draw(st.sampled_from(["cell", "label", "fate", "rows"]))
    if change == "cell":
        X[i][i % 2] += data.draw(st.sampled_from(brute.NUDGES[7:]))
    if change == "label":
        y[i] = not y[i]
    if change == "fate":
        finite = Coefficient("finite", Blocked({}), Blocked({}))
        claim = replace(claim, fates=(*claim.fates[: i % 3], finite, *claim.fates[i % 3 + 1 :]))
    if change == "rows":
        claim = replace(claim, overlap=replace(claim.overlap, rows=(), direction=(mpq(0),) * 3))
    question, Z = as_dataset(X, y).question, brute.signed(X, y)
    if accepts(question, claim.overlap):
        assert claim.overlap.rows == brute.separated(Z)
    if accepts(question, claim):
        assert tuple(entry.fate for entry in claim.fates) == brute.fates(Z)


@pytest.mark.parametrize("scale", [1, 10**3, 10**6, 10**14, 10**30])
def test_no_scale_lets_rounding_pass_for_a_balance(scale):
    """Rows 1 and 2 all but cancel, and the others weigh next to nothing. The data is separable."""
    question = as_dataset([["-1"], ["0"], ["1e-20"], ["1"]], [0, 0, 1, 1]).question
    axes = (((0, mpq(scale)),), ((1, mpq(scale)),))
    for outer in (1, 10**3, 10**6):
        multipliers = dict(enumerate(map(mpq, [outer, 10**6, 10**6, outer])))
        assert not accepts(question, Overlap((), (mpq(0),) * 2, multipliers, axes))


@given(brute.hard_data() | brute.float_data(), st.data())
def test_the_fast_oracle_keeps_its_promises(table, data):
    rows = rows_of(*table)
    row, column = st.integers(0, len(rows) - 1), st.integers(0, rows.width - 1)
    terms = st.lists(st.tuples(column, SIZES.map(mpq)), min_size=1, max_size=3).map(tuple)
    frame = tuple(data.draw(st.lists(terms, max_size=3)))
    multipliers = tuple(data.draw(st.lists(st.tuples(row, SIZES.map(mpq).map(abs)), max_size=4)))
    apart, columns = (tuple(sorted(data.draw(st.sets(kind)))) for kind in (row, column))
    fast, plain = fast_spans(rows), oracles(rows, reference=True)[1]
    assert fast.confined(apart, columns) == plain.confined(apart, columns)
    assert fast.orthogonal(apart, frame) == plain.orthogonal(apart, frame)
    A = rounded_coordinates(rows, multipliers, frame).astype(object)
    for (i, weight), line in zip(multipliers, A, strict=True):
        for axis, entry in zip(frame, line, strict=True):
            assert abs(entry - weight * score_of(axis, rows.z(i))) <= 2
    sums, gram = fast.moments(multipliers, frame)
    assert (list(sums), list(map(list, gram))) == (A.sum(axis=0).tolist(), (A.T @ A).tolist())


@given(st.integers(0, 99), st.sampled_from([1, 24, 26, 29, 31, 62, 63, 64, 130]), st.booleans())
def test_long_products_are_exact(seed, bits, same):
    random = np.random.default_rng(seed)
    us, vs = random.choice(np.array([-(2**bits), 2**bits - 1, 2**bits // 3, 0], object), (2, 13, 5))
    vs = us if same else vs >> int(random.integers(bits))
    assert long_products(us, vs).tolist() == (us @ vs.T).tolist()


@pytest.mark.parametrize("bits", [slow(20), 28, slow(31)])
def test_a_large_sparse_product_is_exact(bits):
    random = np.random.default_rng(0)
    us = random.integers(1, 2**bits, (700, 1100)) * (random.random((700, 1100)) < 0.02)
    assert long_products(us, us)[5].tolist() == (us.astype(object) @ us[5].astype(object)).tolist()


@pytest.mark.usefixtures("floats_suffice")
class TestWideData:
    def test_nothing_is_solved_until_the_witness_is_read(self, monkeypatch, tmp_path):
        X, y = shapes.embeddings(600, 60)
        with monkeypatch.context() as patch:
            patch.setattr(_echelon, "_reduce", lambda _: pytest.fail("a system was solved"))
            result = certron.separate(X, y, coefficients=True)
            assert (result.verdict, set(result.coefficients)) == ("overlap", {"finite"})
            assert not result.fragile
            assert "witness" not in repr(copy := pickle.loads(pickle.dumps(result)))
            result.save(path := tmp_path / "saved.json")
            assert certron.check(X, y, certificate=path)
        assert path.stat().st_size < 30_000
        assert min(copy.witness.values()) > 0
        assert not any(rows_of(X, y).combine(copy.witness))
        assert copy == result

    def test_tied_rows_with_collinear_and_empty_columns(self):
        X, y = shapes.embeddings(1500, 140, dtype=float)
        X = X.round(2)
        X[:, 1], X[:, 2], X[:, 3], y[:7] = 3 * X[:, 0].round(), np.arange(1500) < 7, 0, False
        X[:, 0] = X[:, 0].round()
        result = certron.separate(X, y, coefficients=True)
        assert result.separated_rows == tuple(range(7))
        unknown = "undetermined"
        assert result.coefficients[:6] == ("finite", unknown, unknown, "-inf", unknown, "finite")
        (claim,) = result.certificate.claims
        assert isinstance(claim, OverlapFates)
        assert [[j for j, _ in normal] for normal in claim.overlap.normals] == [[2, 1]]

    def test_a_few_contradictions_in_wide_separable_data_get_an_exact_balance(self):
        X, y = shapes.embeddings(500, 130, noise=0)
        X[-3:], y[-3:] = X[:3], ~y[:3]
        found = split.split_in_doubles(rows_of(X, y))
        assert (found.claim.rows, found.claim.normals) == (tuple(range(3, 497)), ())
        assert accepts(as_dataset(X, y).question, found.claim)

    def test_wide_separable_data(self):
        assert certron.separate(*shapes.embeddings(900, 130, noise=0)).verdict == "complete"

    @pytest.mark.parametrize(
        ("table", "answer"),
        [
            (shapes.low_rank(200, 20, 3), Witness),
            (shapes.low_rank(30, 90, 3), Separator),
            (shapes.low_rank(45, 40, 3), Separator),
            slow(shapes.polynomial(400, 28), Witness),
        ],
    )
    def test_columns_dependent_up_to_rounding_need_no_search_in_rationals(self, table, answer):
        assert isinstance(decide(rows_of(*table)), answer)
        assert certron.separate(*table).verdict == ("overlap" if answer is Witness else "complete")

    def test_a_changed_array_has_no_witness(self):
        X, y = shapes.embeddings(300, 45, dtype=float)
        result = certron.separate(X, y)
        X[:, 0] = y
        with pytest.raises(certron.InputError, match="has changed"):
            _ = result.witness


@pytest.mark.parametrize(("rows", "verdict"), [(7, "complete"), (16, "overlap")])
def test_cells_far_beyond_the_doubles(rows, verdict):
    X, y = shapes.huge_exponents(rows, 4, 1000)
    result = certron.separate(X, y)
    assert result.verdict == verdict
    assert certron.check(X, y, certificate=result, reference=True)


def test_the_exact_way_takes_over_from_a_rejected_claim(monkeypatch):
    monkeypatch.setattr(split, "_least_singular_value", lambda _: 1e6)
    result = certron.separate(*shapes.embeddings(300, 5))
    assert result.verdict == "overlap"
    assert repr(result.certificate).endswith("inseparable, separated-rows>")


def test_the_exact_search_reports_its_steps_and_obeys_a_deadline():
    rows, heard = rows_of(*layered(0)), []
    with floats("stall"), reporting_to(heard.append):
        decide(rows)
    assert "searching in rationals" in {state.detail for state in heard}
    with pytest.raises(OutOfTime), stopping_at(monotonic()):
        decide(rows)


def test_a_deadline_ends_a_long_linear_solve():
    matrix = np.random.default_rng(0).integers(2**62, size=(400, 800)).tolist()  # minutes of work
    with pytest.raises(OutOfTime), stopping_at(monotonic() + 0.2):
        _echelon.echelon(matrix)


@pytest.mark.parametrize("bits", [10, 40])
def test_long_products_of_tables_that_are_mostly_zeros_are_exact(bits):
    rng = np.random.default_rng(bits)
    us = rng.integers(-(2**bits), 2**bits, (800, 1000)) * (rng.random((800, 1000)) < 0.01)
    for vs in (us, rng.integers(-9, 9, (20, 1000))):
        assert (
            long_products(us, vs)[5].tolist() == (vs.astype(object) @ us[5].astype(object)).tolist()
        )
