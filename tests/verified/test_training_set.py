"""`training_set` on a `Dataset`, and for many classes."""

import pytest

import certron
from certron.verified import multiclass_perceptron, perceptron, training_set, zero

IRIS = certron.load("iris", positive="setosa")


def test_a_data_set_gives_the_run_that_train_makes():
    assert perceptron(9, training_set(IRIS), zero(5)) == certron.train(IRIS).weights
    made = certron.data.separable(6, 2)
    assert training_set(made) == training_set(made.rows(), made.labels())
    assert training_set(made, classes=made.classes) == training_set(made)


def test_a_data_set_keeps_all_its_classes():
    assert [k for _, k in training_set(IRIS, classes=IRIS.classes)] == sorted([0, 1, 2] * 50)
    assert [k for _, k in training_set(IRIS, positive="virginica")] == [False] * 100 + [True] * 50


def test_many_classes_give_the_run_that_train_makes():
    X, y = [[2], [3], [5], [7], [11], [13]], [10, 10.0, 20, 20, 30, 30]
    found = multiclass_perceptron(999, training_set(X, y, classes=[10, 20, 30]), (zero(2),) * 3)
    assert sum(found, ()) == certron.train(X, y, algorithm="multiclass").weights


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((IRIS, [1] * 150), {}, "leave out y"),
        ((IRIS,), {"classes": ["setosa"]}, "label 50 is versicolor: add it to classes"),
        ((IRIS,), {"classes": IRIS.classes, "positive": "setosa"}, "give only one"),
        (([[1]], [1]), {"classes": [1, 1.0]}, "list each once"),
        (([[1]], [1]), {"classes": 3}, "classes is 3: give a list"),
        (([[1]],), {}, "y is None"),
    ],
)
def test_bad_input_is_named(arguments, options, message):
    with pytest.raises(certron.InputError, match=message):
        training_set(*arguments, **options)
