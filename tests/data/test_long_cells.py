"""Cells of over 15 digits stay exact, whether they are kept as digits or as text."""

import pickle
from fractions import Fraction

import numpy as np
import pytest

from certron.data import load
from tests.data.helpers import load_features, spec_of

LONG = ["0.10000000000000001", "-1234567890123456.7", "-1.2345678901234567e-200", "+3e20", "-0.0"]


@pytest.mark.parametrize("extra", ["7", "1" * 22, "-8999999999999999999", "1/3", "?"])
@pytest.mark.parametrize("short_rows", [0, 12_000])
def test_every_digit_survives(tmp_path, extra, short_rows):
    cells = ["0.5"] * short_rows + [*LONG, extra]
    lines = [f"{cell},{LONG[i % 5]},{i % 2}\n" for i, cell in enumerate(cells)]
    (tmp_path / "d.csv").write_text("a,b,y\n" + "".join(lines))
    data = pickle.loads(pickle.dumps(load(tmp_path / "d.csv", drop_missing=True)))
    rows = [(Fraction(c), Fraction(LONG[i % 5])) for i, c in enumerate(cells) if c != "?"]
    assert [data.matrix.row(i) for i in range(-5, 0)] == rows[-5:]
    assert np.array_equal(data.floats(), np.array(rows, dtype=float))
    assert load_features(data, spec_of("b", "a")).matrix.row(-2) == rows[-2][::-1]
