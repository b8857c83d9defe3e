"""The multiclass and kernel perceptrons against `verified`, and their certificates."""

import json
import pickle
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import certron
from certron import verified
from certron._design.families import Multiclass, Polynomial
from certron._design.reading import as_dataset
from certron._support import mpq, to_float
from certron.training import Kernel
from certron.training._polynomial import Lifted
from certron.verified.learners.gram import lifted, polynomial_kernel
from certron.verified.learners.multiclass import kesler_rows

LINE = [[2], [3], [5], [7], [11], [13]], list("aabbcc")
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
CELLS = st.sampled_from([0, 1, -1, 2, "0.5", "-1/3", 0.1 + 0.2, "1e30"])


@st.composite
def tables(draw, classes, cells=CELLS):
    y = [*range(classes), *draw(st.lists(st.integers(0, classes - 1), max_size=4))]
    width = draw(st.integers(1, 2))
    return [draw(st.lists(cells, min_size=width, max_size=width)) for _ in y], y


def examples(X, y):
    return tuple((verified.qvec(x), label) for x, label in zip(X, y, strict=True))


@pytest.mark.parametrize(("table", "algorithm"), [(LINE, "multiclass"), (XOR, "kernel")])
def test_no_errors_where_a_line_fails(table, algorithm, tmp_path):
    result = certron.train(*table, algorithm=algorithm)
    assert (result.status, result.errors) == ("converged", 0)
    assert result.mistakes <= result.mistake_bound
    result.save(tmp_path / "m.json", with_rows=True)
    for saved in (
        certron.load_certificate(tmp_path / "m.json"),
        pickle.loads(pickle.dumps(result)),
    ):
        assert saved.predict(table[0]).tolist() == table[1]
        assert certron.check(*table, certificate=saved, reference=True).same_table
    assert b"families" not in pickle.dumps(result)


@given(tables(3), st.booleans())
def test_multiclass_makes_the_verified_run(table, proved):
    result = certron.train(*table, algorithm="multiclass", epochs=12, proved=proved)
    W = verified.multiclass_perceptron(
        12, examples(*table), (verified.zero(len(table[0][0]) + 1),) * 3
    )
    assert (result.weights if result.status == "converged" else None) == (W and sum(W, ()))
    vectors = result.certificate.spec.family.split(result.weights)
    scores = [[verified.dot(w, verified.consb(x)) for w in vectors] for x, _ in examples(*table)]
    assert result.predict(table[0]).tolist() == [2 - s[::-1].index(max(s)) for s in scores]
    assert result.errors == sum(
        sum(v >= s[k] for v in s) > 1 for s, k in zip(scores, table[1], strict=True)
    )


@given(tables(2), st.integers(1, 3))
def test_the_kernel_makes_the_verified_run(table, degree):
    result, T = (
        certron.train(*table, algorithm=Kernel(degree=degree), epochs=12),
        verified.training_set(*table),
    )
    mistakes = verified.kernel_perceptron(12, T, degree)
    assert (result.status == "converged") == (mistakes is not None)
    if mistakes is not None:
        values = [
            sum((2 * s - 1) * polynomial_kernel(v, x, degree) for v, s in mistakes) for x, _ in T
        ]
        family = result.certificate.spec.family
        rows = as_dataset(*table).examples(True)
        assert family.values(result.weights, rows) == list(map(abs, values))
        assert result.mistakes == len(mistakes) <= result.mistake_bound


@given(tables(2, st.integers(-2, 2)), st.integers(1, 3))
def test_the_kernel_is_total(table, degree):
    result, T = (
        certron.train(*table, algorithm=Kernel(degree=degree)),
        verified.training_set(*table),
    )
    explicit = certron.separate([x for x, _ in lifted(T, degree)], table[1])
    assert result.status == ("converged" if explicit.verdict == "complete" else "inseparable")


def test_a_sample_of_supports_that_spans_too_little_is_widened():
    X, y = [[0], [1], [2], [0], [3], [0], [0]], [0, 0, 1, 0, 0, 0, 0]  # the sample is rows 0, 3, 6
    kernel = Lifted(as_dataset(X, y).examples(True), 2)
    assert min(kernel.scores(kernel.decide())) > 0


@given(tables(3), tables(2), st.integers(1, 3), st.data())
def test_the_bulk_answers_are_those_of_the_exact_rows(many, two, degree, data):
    kesler = as_dataset(*many, 0).for_model(family=Multiclass((0, 1, 2))).question.rows
    assert tuple(map(kesler.z, range(len(kesler)))) == kesler_rows(examples(*many), 3)
    supports = tuple(x for x, _ in examples(*two))
    table = as_dataset(*two)
    kernel = table.for_model(family=Polynomial(table.classes, degree, supports)).question.rows
    for whole in (kesler, kernel):
        columns = sorted(data.draw(st.sets(st.integers(0, whole.width - 1))))
        rows = whole.take(slice(1, None)).select(columns)
        Z = [tuple(whole.z(i)[j] for j in columns) for i in range(1, len(whole))]
        assert [tuple(mpq(a, d) for a in cells) for cells, d in rows.named(range(len(Z)))] == Z
        assert rows.floats().tolist() == [list(map(to_float, z)) for z in Z]
        w = verified.qvec(data.draw(st.lists(CELLS, min_size=rows.width, max_size=rows.width)))
        assert rows.signs(w, 1).tolist() == [np.sign(verified.dot(w, z) - 1) for z in Z]
        first, group = rows.groups()
        assert first[group].tolist() == list(map(Z.index, Z))


def test_classes_that_no_scores_separate_get_a_witness_by_the_tables_rows():
    X, y = [[1], [2], [3], [9]], list("abac")
    result = certron.train(X, y, algorithm="multiclass")
    assert (result.status, sorted(result.witness)) == ("inseparable", [0, 1, 2])
    assert certron.check(X, y, certificate=result).claims[1].endswith("a witness of 3 rows")


def saved(table, tmp_path, **options):
    certron.train(*table, **options).save(tmp_path / "m.json", with_rows=True)
    return json.loads((tmp_path / "m.json").read_text())


def test_a_witness_against_some_supports_is_not_one_against_all_polynomials(tmp_path):
    forged = saved(XOR, tmp_path, algorithm="kernel", epochs=0)
    forged["data"]["family"]["supports"], forged["model"]["weights"] = [["0", "0"]], ["0"]
    forged["claims"].append({"claim": "inseparable", "witness": {"0": "1", "1": "1"}})
    assert "row 1 of the witness is not a support" in certron.check(*XOR, certificate=forged).reason


def test_another_labelling_is_rejected_at_the_tables_row(tmp_path):
    certificate = saved(LINE, tmp_path, algorithm="multiclass")
    found = certron.check(LINE[0], list("aabacc"), certificate=certificate)
    assert (found.valid, found.row, found.same_table) == (False, 3, False)
    found = certron.check(LINE[0], list("aazbcc"), certificate=certificate)
    assert (found.reason[:22], found.same_table) == ("the labels include 'z'", False)
    certificate["data"]["family"]["classes"] = list("bac")
    assert not certron.check(*LINE, certificate=certificate)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda d: d.update(model=None), "needs a linear model"),
        (lambda d: d["data"].update(intercept=False), "needs an intercept"),
        (lambda d: d["data"]["family"]["supports"][0].pop(), "an entry for each column"),
        (lambda d: d["data"]["family"].update(degree=10**9), "degree"),
        (
            lambda d: (d.update(version=2), d["data"].update(reading={"spelling": "exact"})),
            "which version 2 lacks",
        ),
        (
            lambda d: d["claims"].append(
                {"claim": "lower-bound", "errors": 0, "witnesses": [], "tree": []}
            ),
            "does not take this claim 'lower-bound'",
        ),
    ],
)
def test_what_a_family_makes_malformed(edit, reason, tmp_path):
    edit(certificate := deepcopy(saved(XOR, tmp_path, algorithm="kernel")))
    with pytest.raises(certron.InputError, match=reason):
        certron.check(*XOR, certificate=certificate)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"algorithm": "multiclass", "positive": "a"}, "takes no positive"),
        ({"algorithm": "multiclass", "initial_weights": [0] * 4}, "a vector for each of 3"),
        ({"algorithm": "multiclass", "example_weights": [1] * 6}, "takes no example_weights"),
        ({"algorithm": "kernel", "positive": "a", "intercept": False}, "takes no intercept"),
        ({"algorithm": "kernel", "positive": "a", "initial_weights": [0, 0]}, "takes no initial"),
        ({}, "train takes --algorithm multiclass"),
    ],
)
def test_options_that_do_not_apply(options, reason):
    with pytest.raises(certron.InputError, match=reason):
        certron.train(*LINE, **options)


def test_a_multiclass_run_resumes_from_its_weights():
    first = certron.train(*LINE, algorithm="multiclass", epochs=50).weights
    whole = certron.train(*LINE, algorithm="multiclass").weights
    for start in (first, [first[:2], first[2:4], first[4:]]):
        assert certron.train(*LINE, algorithm="multiclass", initial_weights=start).weights == whole


def test_a_label_of_amounts_is_refused_at_once():
    with pytest.raises(certron.InputError, match="the label is the right column"):
        certron.train(np.ones((5000, 2)), np.arange(5000), algorithm="multiclass")


@pytest.mark.parametrize(("table", "algorithm"), [(LINE, "multiclass"), (XOR, "kernel")])
def test_certify_does_not_take_such_a_model_for_one_vector(table, algorithm):
    with pytest.raises(certron.InputError, match="evaluate"):
        certron.certify(*XOR, model=certron.train(*table, algorithm=algorithm))


def test_small_certificates_that_stand_for_huge_ones_are_refused(tmp_path):
    certificate = saved(XOR, tmp_path, algorithm="kernel")
    certificate["data"]["family"] |= {
        "degree": 20,
        "supports": [[f"1/{10**2000 + k}", "0"] for k in range(4)],
    }
    with pytest.raises(certron.InputError, match="100,000 bits"):
        certron.check(*XOR, certificate=certificate)
    certificate["model"]["weights"] = {"length": 120_000_000, "usual": "1", "others": {}}
    with pytest.raises(certron.InputError, match="the limit is 20,000,001"):
        certron.check(*XOR, certificate=certificate)
