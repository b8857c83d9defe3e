"""A sparse table gives the exact answers of its dense copy."""

import json
import pickle
import warnings

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import certron
from certron._cone.compilation import Loop
from certron._cone.decide import Separator, Witness
from certron._cone.routes import decide
from certron._cone.sparse.elimination import split_by_elimination
from certron._design.reading import as_dataset
from certron._kernel.claims import Inseparable, Separates
from certron._kernel.gate import Checked
from certron._kernel.models import Linear
from certron._tables.sparse_matrix import SparseMatrix
from certron.certificates.certificate import certificate_text
from certron.estimators import AveragedPerceptron, CertifiedPerceptron
from tests.benchmarks.sparse_tables import (
    panel,
    planted_labels,
    random_labels,
    with_contradictions,
    words,
)
from tests.sparse.forcing import as_if_large, untidy_matrices


def facts(result):
    return result.verdict, result.separated_rows, result.coefficients, result.certificate.digest


@given(untidy_matrices(), st.booleans(), st.booleans())
def test_verdicts_separated_rows_fates_and_digests(data, intercept, descends):
    X, y = data
    before, cells = pickle.dumps(X.copy()), X.toarray()
    expected = certron.separate(cells, y, intercept=intercept, coefficients=True)
    with as_if_large(descends):
        assert isinstance(as_dataset(X, y).matrix, SparseMatrix)
        found = certron.separate(X, y, intercept=intercept, coefficients=True)
        assert facts(found) == facts(expected)
        assert (found.witness is None) == (expected.witness is None)
        assert found.fragile == expected.fragile
        answer = decide(as_dataset(X, y).for_model(intercept=intercept).question.rows)
        assert isinstance(answer, Witness) == (expected.verdict != "complete")
        assert certron.check(X, y, certificate=expected).same_table
        saved = json.loads(certificate_text(found.certificate))
    assert certron.check(cells, y, certificate=saved, reference=True)
    assert pickle.dumps(X.copy()) == before


@given(untidy_matrices(most_columns=12), st.booleans())
def test_elimination_finds_the_separated_rows_or_gives_up(data, intercept):
    expected = certron.separate(data[0].toarray(), data[1], intercept=intercept)
    with as_if_large():
        question = as_dataset(*data).for_model(intercept=intercept).question
    assume(found := split_by_elimination(question.rows))
    if isinstance(found, Separator):
        assert expected.verdict == "complete"
        Checked(question, Linear(found.weights), (Separates(),))
    else:
        assert found.claim.rows == expected.separated_rows
        assert len(found.witness.multipliers) <= question.rows.width + 1
        Checked(question, None, (found.claim, Inseparable(found.witness.multipliers)))


weights = st.sampled_from([0, 0, 1, -1, 3, -10, 0.1, "1/3", 1e-300, "1e400"])


@given(untidy_matrices(), st.lists(weights, min_size=8, max_size=8))
def test_errors_and_predictions(data, model):
    X, y = data
    cells, model = X.toarray(), model[: X.shape[1] + 1]
    expected, bound = (f(cells, y, model=model) for f in (certron.certify, certron.evaluate))
    labels = expected.predict(cells).tolist()
    with as_if_large():
        found = certron.certify(X, y, model=model)
        assert found.misclassified_rows == expected.misclassified_rows
        assert found.tied_rows == expected.tied_rows
        assert pickle.loads(pickle.dumps(found)).predict(X).tolist() == labels
        assert certron.evaluate(X, y, model=model).error_bound == bound.error_bound


def run_facts(run):
    return run.status, run.weights, run.epochs, run.mistakes, run.errors


runs = st.fixed_dictionaries(
    {
        "algorithm": st.sampled_from(["perceptron", "averaged", "voted"]),
        "epochs": st.integers(0, 30),
        "intercept": st.booleans(),
    }
)


def same_run(data, options, start):
    X, y = data
    start = start and start[: X.shape[1] + options["intercept"]]
    expected = certron.train(X.toarray(), y, initial_weights=start, **options)
    with as_if_large():
        found = certron.train(X, y, initial_weights=start, **options)
    assert run_facts(found) == run_facts(expected)
    assert found.mistake_bound == expected.mistake_bound


starts = st.none() | st.lists(weights, min_size=8, max_size=8)


@given(untidy_matrices(), runs, starts)
def test_perceptron_weights_in_plain_python(data, options, start):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Loop, "is_warm", False)
        same_run(data, options, start)


@pytest.mark.slow
@settings(max_examples=200)
@given(untidy_matrices(), runs, starts)
def test_perceptron_weights_when_compiled(data, options, start):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("certron.training._run.python_allowance", lambda: 0)
        patch.setattr("certron.training._sums._FEW_CELLS", 0)
        same_run(data, options, start)


@pytest.mark.slow
@given(untidy_matrices(), st.sampled_from([CertifiedPerceptron, AveragedPerceptron]))
def test_estimators(data, kind):
    X, y = data
    with warnings.catch_warnings(action="ignore"):
        expected = kind(epochs=20).fit(X.toarray(), y)
        scores = expected.decision_function(X.toarray())
        with as_if_large():
            found = kind(epochs=20).fit(X, y)
            assert expected.decision_function(X) == pytest.approx(scores)
            assert found.status_ == expected.status_
            assert found.status_ == "fallback" or found.weights_ == expected.weights_


def tables(seed):
    counts = words(300, 250, 8, seed=seed)
    yield "peeled", words(150, 600, 6, seed=seed), random_labels(counts[:150], seed)
    yield "noisy", counts, random_labels(counts, seed)
    even = words(400, 220, 12, zipf=False, seed=seed)
    yield "planted", even, planted_labels(even, seed)
    yield "contradicted", *with_contradictions(even, planted_labels(even, seed), 3)
    yield "overlap", (tall := words(900, 170, 8, zipf=False, seed=seed)), random_labels(tall, seed)
    yield "panel", *panel(160, 4, seed)


@pytest.mark.slow
def test_tables_that_are_large_enough_to_stay_sparse():
    for name, X, y in tables(0):
        assert isinstance(as_dataset(X, y).matrix, SparseMatrix), name
        found, expected = certron.separate(X, y), certron.separate(X.toarray(), y)
        assert facts(found) == facts(expected), name
        assert found.fragile == expected.fragile, name
        for table in (X, X * 0.1, X / np.sqrt(7)):
            run, same = (certron.train(each, y, epochs=12) for each in (table, table.toarray()))
            assert run_facts(run) == run_facts(same), name
