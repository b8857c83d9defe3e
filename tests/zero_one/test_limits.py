"""`minimize_errors` on tables that would keep it past its time."""

import pytest

from certron import check, minimize_errors
from certron._cone.watch import watching
from certron.zero_one.bracket import _climb, _minimize, _rough
from tests.benchmarks import shapes, sparse_tables
from tests.separation.sabotage import floats


def test_separable_data_is_decided_before_any_step():
    found = minimize_errors(*shapes.embeddings(900, 130, noise=0), time_limit=None)
    assert found.history[0].errors > 0
    assert (found.errors, found.optimal, found.history[-1].step) == (0, True, 0)


def test_an_exact_search_ends_with_the_time(monkeypatch):
    """The clock passes the limit at the first step in rationals."""
    heard, now = [], [0.0]
    monkeypatch.setattr(_minimize, "monotonic", lambda: now[0])

    def listen(doing):
        heard.append(doing)
        now[0] += 100 * (doing == "searching in rationals")

    with floats("stall"), watching(listen):
        found = minimize_errors(*shapes.embeddings(60, 4), time_limit=50)
    assert heard.count("searching in rationals") == 1
    assert (found.lower_bound, found.interrupted) == (0, False)


@pytest.mark.parametrize("is_sparse", [False, True])
def test_a_table_too_large_for_the_time_gets_a_rough_classifier(is_sparse, monkeypatch):
    monkeypatch.setattr(_rough, "LARGE", 1000)
    monkeypatch.setattr(_rough, "SECONDS_PER_CELL", 1)
    monkeypatch.setattr(_climb, "DistinctRows", None)
    X, y = shapes.embeddings(300, 6, noise=0.2)
    if is_sparse:
        X = sparse_tables.words(300, 2000, 20)
        X, y = sparse_tables.with_contradictions(X, sparse_tables.planted_labels(X), 5)
    found = minimize_errors(X, y, time_limit=60)
    assert (found.lower_bound, found.optimal) == (0, False)
    assert 0 < found.errors < 30
    assert check(X, y, certificate=found)
