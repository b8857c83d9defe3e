"""The generated sets of the experiments have the distributions that their definitions give."""

import numpy as np
import pytest

from tests.benchmarks.synthetic import ringnorm, threenorm, yinyang

A = 20**-0.5


def classes(generator):
    X, y = generator(40_000, np.random.default_rng(0))
    assert y.mean() == pytest.approx(0, abs=0.02)
    return X[y > 0], X[y < 0]


def test_ringnorm():
    wide, shifted = classes(ringnorm)
    moments = [wide.mean(), wide.std(), shifted.mean(), shifted.std()]
    assert moments == pytest.approx([0, 2, A, 1], abs=0.01)


def test_threenorm():
    mixed, single = classes(threenorm)
    assert single.mean(axis=0) == pytest.approx([2 * A, -2 * A] * 10, abs=0.03)
    assert [mixed.mean(), np.cov(mixed.T)[0, 1]] == pytest.approx([0, 4 * A * A], abs=0.03)


@pytest.mark.parametrize("point", [(0, 0.8), (0.5, 0), (-0.5, -0.35)])
def test_yinyang_has_these_points_positive_and_their_mirror_images_negative(point):
    inside, outside = classes(yinyang)

    def near(X, sign):
        return (np.linalg.norm(X - sign * np.array(point), axis=1) < 0.1).any()

    assert [near(inside, 1), near(outside, 1)] == [True, False]
    assert [near(inside, -1), near(outside, -1)] == [False, True]
