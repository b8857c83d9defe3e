"""On wide data an estimator shows that no separator exists without solving for a witness."""

import pickle

import pytest

import certron
from certron._cone import _echelon
from certron._design.reading import as_dataset
from certron.estimators import (
    AveragedPerceptron,
    CertifiedPerceptron,
    InseparableWarning,
    MaxMarginClassifier,
)
from tests.benchmarks import shapes


@pytest.mark.parametrize("kind", [AveragedPerceptron, CertifiedPerceptron, MaxMarginClassifier])
def test_the_witness_is_found_when_read_or_pickled(kind, monkeypatch):
    X, y = shapes.embeddings(250, 45, dtype=float)
    rows = as_dataset(X.copy(), y).question.rows
    assert not hasattr(kind(), "witness_")
    with monkeypatch.context() as patch:
        patch.setattr(_echelon, "_reduce", lambda _: pytest.fail("a system was solved"))
        with pytest.warns(InseparableWarning):
            model = kind().fit(X, y)
    assert model.status_ == "inseparable"
    assert certron.check(X, y, certificate=model.certificate_)
    X[:] = 0
    assert pickle.loads(pickle.dumps(model)).witness_ == model.witness_
    assert min(model.witness_.values()) > 0
    assert not any(rows.combine(model.witness_))


def test_each_class_has_its_own():
    X, _ = shapes.embeddings(400, 42)
    with pytest.warns(InseparableWarning):
        model = AveragedPerceptron(epochs=1).fit(X, [i % 3 for i in range(400)])
    assert [len(witness) for witness in model.witness_] == [44] * 3
