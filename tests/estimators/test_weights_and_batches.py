"""`class_weight`, `partial_fit`, and the two estimators that are not one line for each class."""

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

import certron
from certron.estimators import (
    AdaBoostRCD,
    CertifiedPerceptron,
    InseparableWarning,
    KernelPerceptron,
    MulticlassPerceptron,
    PocketPerceptron,
    RCDClassifier,
)

LINE = [[2], [3], [5], [7], [11], [13]], list("aabbcc")
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


@pytest.mark.parametrize("kind", [PocketPerceptron, RCDClassifier, AdaBoostRCD])
def test_class_weight_decides_a_contested_point(kind):
    X, y = [[0]] * 3 + [[5]] * 6, ["rare", "usual", "usual"] + ["usual"] * 6
    for class_weight, label in [(None, "usual"), ({"rare": 3}, "rare"), ("balanced", "rare")]:
        assert kind(class_weight=class_weight).fit(X, y).predict([[0]]).tolist() == [label]
    model = kind(class_weight={"rare": 3}).fit(X, y, sample_weight=[1, 2, 2] + [1] * 6)
    assert model.predict([[0]]).tolist() == ["usual"]


@pytest.mark.parametrize("class_weight", ["even", {2: 1}, {0: -1}, {0: "1"}, [1, 2]])
def test_a_bad_class_weight_is_named(class_weight):
    with pytest.raises(certron.InputError, match="class_weight"):
        RCDClassifier(class_weight=class_weight).fit(*XOR)


def test_batches_make_the_updates_of_whole_epochs():
    (X, y), model = LINE, CertifiedPerceptron(shuffle=False)
    for _ in range(7):
        for batch in (slice(0, 2), slice(2, 3), slice(3, 6)):  # two of them have one class
            model.partial_fit(X[batch], y[batch], classes=list("cab"))
    assert model.weights_ == tuple(certron.train(X, y, positive=c, epochs=7).weights for c in "abc")
    assert model.status_ == ("partial",) * 3
    with pytest.raises(certron.InputError, match="labels include 'd'"):
        model.partial_fit([[1]], ["d"])
    with pytest.raises(certron.InputError, match="first call"):
        CertifiedPerceptron().partial_fit(X, y)


@pytest.mark.parametrize(("kind", "table"), [(MulticlassPerceptron, LINE), (KernelPerceptron, XOR)])
def test_not_finished_is_told_from_impossible(kind, table):
    X, y = table
    model = kind().fit(X, y)
    assert (model.score(X, y), model.status_, model.errors_) == (1, "converged", 0)
    assert certron.check(X, y, certificate=model.certificate_)
    with pytest.warns(ConvergenceWarning, match="had not converged"):
        assert kind(epochs=1).fit(X, y).status_ == "out-of-fuel"
    with pytest.warns(InseparableWarning, match="^No "):
        model = kind(epochs=1).fit([*X, X[0]], [*y, y[2]])
    assert len(X) in model.witness_
    assert certron.check([*X, X[0]], [*y, y[2]], certificate=model.certificate_)


def test_the_highest_score_is_found_where_doubles_tie():
    model = MulticlassPerceptron(shuffle=False).fit(*LINE)
    edge, tiny = (
        certron.verified.mpq(43, 12),
        certron.verified.mpq(1, 10**40),
    )  # 85 - 15 x = 42 - 3 x
    X = [[edge - tiny], [edge], [edge + tiny]]
    assert model.predict(X).tolist() == ["a", "b", "b"]
    assert np.allclose(model.decision_function(LINE[0]), LINE[0] @ model.coef_.T + model.intercept_)
