"""A model that the caller's own learner returns is read as `certify` reads it."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge

from certron.training._own_learner import ask_learner
from certron.verified import qvec
from certron.verified.errors import InputError
from tests.training.reference import examples

X, Y = [[0, 1], [1, 0], [3, 1], [4, 0]], [False, False, True, True]


def asked(learner, intercept=True):
    return ask_learner(examples(X, Y, intercept), learner, np.ones(4), np.ones(4, bool))


@pytest.mark.parametrize(
    ("classes", "sign"), [([-1, 1], 1), ([False, True], 1), (["no", "yes"], 1), ([1, -1], -1)]
)
def test_the_models_classes_give_the_sign(classes, sign):
    model = SimpleNamespace(coef_=[[2, 0.5]], intercept_=[-3], classes_=classes)
    assert asked(lambda *_: model) == qvec([-3 * sign, 2 * sign, 0.5 * sign])


def test_sparse_coefficients():
    dense = asked(LogisticRegression().fit)
    assert asked(lambda *given: LogisticRegression().fit(*given).sparsify()) == dense


def test_a_regressor_of_the_signs_is_read_by_its_sign():
    model = Ridge().fit(X, [-1, -1, 1, 1])
    assert asked(Ridge().fit) == qvec([model.intercept_, *model.coef_])


def test_models_that_are_refused():
    with pytest.raises(InputError, match="does not predict by one threshold"):
        asked(lambda X, y, _: PoissonRegressor().fit(X, y + 1))
    with pytest.raises(InputError, match=r"must return 2 weights, with no bias.*has a bias"):
        asked(LogisticRegression().fit, intercept=False)
    with pytest.raises(InputError, match=r"must return 3 weights.*has 1 feature"):
        asked(lambda *_: SimpleNamespace(coef_=[1]))
