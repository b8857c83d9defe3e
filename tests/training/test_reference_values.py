"""Known runs: by hand, as published, and as the paper's authors' program gave them."""

import pytest

from certron.data import load
from certron.separation._weights_file import read_weights
from certron.training import train
from certron.verified import qvec
from tests.shared import public_data

TWO = [[2], [1]], [1, 0]


def totals(result):
    return result.status, result.epochs, result.mistakes, result.errors


def test_two_rows():
    result = train(*TWO)
    assert (totals(result), result.weights) == (("converged", 9, 13, 0), qvec([-3, 2]))
    assert [train(*TWO, epochs=E).mistakes for E in (0, 1, 2, 7, 8)] == [0, 2, 3, 11, 13]


def test_the_clean_epoch_needs_fuel_too():
    assert totals(train(*TWO, epochs=8)) == ("out-of-fuel", 8, 13, 0)
    assert totals(train(*TWO, epochs=9)) == ("converged", 9, 13, 0)


def test_the_average_need_not_separate():
    result = train(*TWO, algorithm="averaged")
    assert (totals(result), result.weights) == (("converged", 9, 13, 1), qvec(["-26/19", "28/19"]))
    assert result.predict([[1]]).tolist() == [1]


def test_four_rows_far_from_the_origin():
    result = train([[100], [101], [102], [103]], [0, 0, 1, 1])
    assert (totals(result), result.weights) == (("converged", 10_254, 20_707, 0), qvec([-203, 2]))


def test_iris():
    result = train(load("iris", positive="setosa"))
    assert totals(result) == ("converged", 4, 5, 0)
    assert result.weights == qvec([1, "13/10", "41/10", "-26/5", "-11/5"])


@pytest.mark.parametrize("epochs", [None, 10**30])
def test_sonar(epochs):
    result = train(load("sonar", positive="R"), epochs=epochs)
    assert totals(result) == ("converged", 275_227, 2_729_231, 0)
    assert result.weights[:4] == qvec([219, "-385111/1000", "-83093/1250", "1454997/2000"])
    assert result.mistakes <= result.mistake_bound


@pytest.mark.parametrize(
    ("name", "epochs", "mistakes"), [("vec50_1", 4, 32), ("feat100_1", 4, 57), ("vec400_1", 7, 236)]
)
def test_the_authors_files(name, epochs, mistakes):
    result = train(load(public_data(f"authors/{name}.dat")))
    assert totals(result) == ("converged", epochs, mistakes, 0)
    assert result.weights == read_weights(public_data(f"authors/{name}.weights"))
