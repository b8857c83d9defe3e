"""Memory, limits and the size of a certificate follow the non-zeros."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import certron
from certron._cone import fates
from certron._cone.sparse import parts
from certron._cone.watch import watching
from certron.estimators import AveragedPerceptron, CertifiedPerceptron, InseparableWarning
from certron.verified.errors import InputError
from tests.benchmarks.harness import peak_bytes
from tests.benchmarks.sparse_tables import (
    panel,
    planted_labels,
    random_labels,
    with_contradictions,
    words,
)
from tests.cli.conftest import certron as command  # noqa: F401

FOUR_ROWS = "1 1:1 999999:1\n0 1:2 2:1\n1 2:3\n0 1:1 3:1\n"


def test_four_rows_with_a_high_index(command, tmp_path):  # noqa: F811
    assert "x999999" in command("separate four.svm -o saved.json", **{"four.svm": FOUR_ROWS}).out
    saved = json.loads((tmp_path / "saved.json").read_text())
    assert saved["data"]["columns"] == {"length": 999_999, "first": 1}
    assert saved["model"]["weights"]["length"] == 1_000_000
    assert (tmp_path / "saved.json").stat().st_size < 1000
    assert "It is the same table" in command("check four.svm saved.json --strict").out
    new = {"new.svm": "0 2:3\n1 1:1 3:1\n"}  # the last two rows, with the wrong labels
    assert command("predict saved.json new.svm", **new).out.split() == ["label", "1", "0"]
    assert "errs on 2 of 2 rows" in command("evaluate saved.json new.svm").out
    assert command("certify four.svm saved.json").code == 0
    assert "Converged" in command("train four.svm").out


def test_empty_columns_cost_the_diagnosis_nothing(tmp_path):
    (tmp_path / "four.svm").write_text(FOUR_ROWS)
    first, second = (certron.separate(certron.load(tmp_path / "four.svm")) for _ in range(2))
    assert first.separating_columns == ("x1", "x3", "x999999")
    assert peak_bytes(lambda: second.separating_columns) < 8_000_000  # one double for each


@pytest.mark.slow
@pytest.mark.parametrize(("index", "libraries"), [("9", []), ("999999", ["scipy"])])
def test_a_check_loads_scipy_only_for_a_table_that_is_stored_sparse(index, libraries, tmp_path):
    (tmp_path / "four.svm").write_text(FOUR_ROWS.replace("999999", index))
    certron.separate(certron.load(tmp_path / "four.svm")).save(tmp_path / "saved.json")
    program = (
        "import sys; from certron.cli._main import run;"
        "assert run(['check', 'four.svm', 'saved.json']) == 0; print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    heavy = ("scipy", "numba", "flint", "highspy", "sklearn")
    assert [name for name in output.splitlines()[-1].split() if name in heavy] == libraries


@pytest.fixture(scope="module")
def text():
    """4.8 GB as a dense table."""
    X = words(4000, 150_000, 20)
    return with_contradictions(X, planted_labels(X), 5)


def test_a_table_that_cannot_be_dense(text):
    X, y = text
    result = certron.separate(X, y)
    assert result.separated_rows == tuple(range(5, 3995))
    assert (set(result.witness), result.fragile) in [({i, 3995 + i}, False) for i in range(5)]
    assert len(pickle.dumps(result)) < 2_000_000
    assert certron.check(X, y, certificate=result).same_table
    assert len(certron.certify(X, y, model=result.weights).tied_rows) == 10


@pytest.mark.slow
def test_its_memory(text):
    assert peak_bytes(lambda: certron.separate(*text)) < 50_000_000


@pytest.mark.slow
def test_its_perceptrons_and_its_fates(text):
    X, y = text
    assert certron.train(X, y).status == "inseparable"
    with pytest.warns(InseparableWarning):
        assert CertifiedPerceptron().fit(X, y).score(X, y) > 0.99
    many = AveragedPerceptron(epochs=300).fit(X[:3000], np.arange(3000) % 3)
    assert certron.evaluate(X[3000:], np.arange(1000) % 3, model=many).errors > 500
    found = np.array(certron.separate(X, y, coefficients=True).coefficients)
    assert set(found[1:][X.sum(axis=0) == 0]) == {"undetermined"}


@pytest.mark.parametrize(
    "work",
    [
        certron.max_margin,
        lambda X, y: certron.train(X, y, algorithm="voted"),
        lambda X, y: certron.check(X, y, certificate=certron.separate(X, y), reference=True),
    ],
)
def test_what_needs_a_dense_table_says_so(text, work):
    with pytest.raises(InputError, match="needs a dense table, and 4,000 rows of 150,000 columns"):
        work(*text)


def test_tied_rows_that_span_too_many_columns():
    X = words(20_000, parts.MAX_TIED_COLUMNS + 500, 10, zipf=False)
    with pytest.raises(InputError, match=r"rows seem tied, .* over the limit of 5,000"):
        certron.separate(X, random_labels(X))


@pytest.mark.slow
def test_an_estimator_past_that_limit_says_that_it_cannot_tell():
    X = words(20_000, parts.MAX_TIED_COLUMNS + 500, 10, zipf=False)
    with pytest.warns(UserWarning, match="It is not known whether"):
        assert AveragedPerceptron(epochs=2).fit(X, random_labels(X)).status_ == "undecided"


def test_contradictions_on_the_commonest_words_leave_the_descent_quick():
    X, steps = words(8000, 1200, 30), []
    with watching(steps.append):
        result = certron.separate(*with_contradictions(X, planted_labels(X), 10))
    assert result.separated_rows == tuple(range(10, 7990))
    assert len(steps) < 500


@pytest.mark.parametrize("ticks", [None, 20])
def test_a_chain_of_nearly_independent_rows_needs_no_dense_search(ticks):
    """Two events with no feature tie all the events between them."""
    random, steps = np.random.default_rng(0), []
    X = sparse.random_array((300, 1200), density=5 / 1200, random_state=random).tocsr()
    X = sparse.diags_array(1.0 * ~np.isin(np.arange(300), (100, 200))) @ X
    time = np.arange(300) if ticks is None else np.arange(300) // ticks
    with watching(steps.append):
        result = certron.separate(X, np.ones(300, int), family="cox", time=time)
    assert result.verdict == "quasi-complete"
    assert "searching in doubles" not in steps


@pytest.mark.parametrize("reference", ["mixed", "separated"])
def test_the_fates_of_rare_levels_need_no_search_each(reference, monkeypatch):
    """Of 240 levels with four rows, 80 are all positive and 80 all negative."""
    g, random = np.arange(960) // 4, np.random.default_rng(0)
    kinds = (np.arange(240) + (reference == "separated")) % 3
    y = np.choose(kinds[g], [np.arange(960) % 2, 1, 0])
    frame = pd.DataFrame({"x": random.normal(size=960).round(2), "g": g, "y": y})
    result, searches = certron.separate(frame, formula="y ~ x + C(g)"), []
    search = fates.float_search
    monkeypatch.setattr(fates, "float_search", lambda *a: searches.append(a) or search(*a))
    intercept, *by_kind = {
        "mixed": ("finite", "finite", "+inf", "-inf"),
        "separated": ("+inf", "-inf", "undetermined", "-inf"),
    }[reference]
    assert result.coefficients == (intercept, "finite", *(by_kind[k] for k in kinds[1:]))
    assert len(searches) < 30


@pytest.mark.slow
def test_an_estimator_on_fixed_effects_finds_its_witness_when_asked():
    X, y = panel(200, 8)
    with pytest.warns(InseparableWarning):
        witness = AveragedPerceptron().fit(X, y).witness_
    assert certron.separate(X[[*witness]], y[[*witness]]).verdict == "overlap"


@pytest.mark.slow
def test_a_category_with_many_levels():
    frame = pd.DataFrame({"x": np.arange(60_000) / 8, "g": pd.Categorical(np.arange(60_000) // 3)})
    result = certron.separate(frame, np.arange(60_000) // 3 % 2)
    assert (result.verdict, len(result.weights)) == ("complete", 20_001)
    assert result.predict(frame[:6]).tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.slow
def test_a_long_chain_of_peeled_rows_needs_more_than_doubles():
    """Row i asks for w[i] > 1000 w[i + 1], and only the last is left to ask for w > 0."""
    X = sparse.diags_array([np.ones(300), np.full(299, -1000.0)], offsets=[0, 1]).tolil()
    X[299, 299] = -1
    result = certron.separate(X, np.arange(300) < 299, intercept=False)
    assert result.verdict == "complete"
    assert 10**897 < result.weights[0] < 10**1600


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"length": 10**12, "usual": "0", "others": {}}, "stand for 1,000,000,000,000 items"),
        ({"length": 2, "usual": "0", "others": {"2": "1"}}, "not below 'length'"),
        ({"length": 2, "usual": 0, "others": {}}, "in quotes"),
    ],
)
def test_a_short_form_that_is_malformed(tmp_path, weights, message):
    certron.separate([[1], [2]], [0, 1]).save(tmp_path / "saved.json")
    saved = json.loads((tmp_path / "saved.json").read_text())
    saved["model"]["weights"] = weights
    with pytest.raises(InputError, match=message):
        certron.check([[1], [2]], [0, 1], certificate=saved)
