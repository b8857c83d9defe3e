"""The digest names the exact table, however it is stored, and is only computed when wanted."""

import json
import pickle
import struct
from contextlib import suppress
from fractions import Fraction
from hashlib import sha256

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import certron
from certron._design.dataset import Dataset
from certron._design.reading import as_dataset
from tests.kernel.test_signs import cells

X, Y = [[1, 0], [2.5, 0], [0, 0.1], [4, 1]], [0, 0, 0, 1]


def row_hash(i, row, positive):
    """Written from docs/certificates.md alone."""
    listed, text = [], ""
    for j, cell in enumerate(Fraction(int(x.numerator), int(x.denominator)) for x in row):
        eight = b"\xff" * 8
        with suppress(OverflowError):
            if Fraction(repr(float(cell))) == cell:
                eight = struct.pack("<d", float(cell))
        if cell:
            listed.append(struct.pack("<I", j) + eight)
            text += f"{cell}," * (eight == b"\xff" * 8)
    record = struct.pack("<QBI", i, positive, len(listed)) + b"".join(listed) + text.encode()
    return int(sha256(record).hexdigest(), 16)


def by_the_specification(data):
    hashes = map(row_hash, range(len(data)), data.rows(), [s > 0 for s in data.labels()])
    summary = f"{len(data)},{len(data.columns)},{sum(hashes) % 2**256:064x}"
    return sha256(summary.encode()).hexdigest()


def digest(*data):
    data = as_dataset(*data)
    return data.digest()


@given(st.lists(st.tuples(cells, cells, cells), min_size=2, max_size=5))
def test_it_follows_the_specification(rows):
    data = as_dataset(rows, np.arange(len(rows)) % 2)
    assert digest(data) == by_the_specification(data)


@pytest.mark.parametrize("spelling", ["{!r}", "{:.17g}", "{:.16e}", "{:.18e}", "{:.15f}"])
def test_long_cells_of_a_file_follow_it_too(spelling, tmp_path):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(400, 4)) * 10.0 ** rng.integers(-7, 3, (400, 4)) * [1, 1, 1e17, 0]
    table[::7, 0], table[::5, 1] = 0, 2.0 ** np.arange(-40, 40)
    lines = [
        ",".join(map(spelling.format, row)) + f",{i % 2}" for i, row in enumerate(table.tolist())
    ]
    (tmp_path / "d.csv").write_text("\n".join(lines))
    data = certron.load(tmp_path / "d.csv", all_digits=True)
    assert digest(data) == by_the_specification(data)
    assert (digest(data) == digest(table, np.arange(400) % 2)) == (spelling == "{!r}")


def test_rows_keep_their_numbers_across_blocks(monkeypatch):
    monkeypatch.setattr("certron._support.arrays.BLOCK_CELLS", 100)
    data = certron.data.separable(300, 40)
    assert digest(data) == by_the_specification(data)


def test_storage_and_spelling_play_no_part():
    spelt = [["1.0", -0.0], ["5/2", "0e5"], [False, np.float32(0.1)], [4, True]]
    assert digest(X, Y) == digest(sparse.csr_array(X), Y) == digest(spelt, list("nnny"))


def test_every_cell_label_and_place_plays_one():
    tables = [
        (X, Y),
        (X, [0, 0, 1, 1]),
        ([X[1], X[0], *X[2:]], Y),
        ([row[::-1] for row in X], Y),
        ([[*row, 0] for row in X], Y),
        ([*X, [0, 0]], [*Y, 0]),
        ([*X[:3], [4, "1.00000000000000000000001"]], Y),
        ([*X[:3], [4, "1.00000000000000000000002"]], Y),
    ]
    assert len({digest(*table) for table in tables}) == len(tables)


def test_it_is_computed_on_saving_and_check_compares_it(tmp_path, monkeypatch):
    calls = []
    hashes = Dataset.row_hashes
    monkeypatch.setattr(Dataset, "row_hashes", lambda data: calls.append(1) or hashes(data))
    result = certron.train(X, Y)
    assert certron.check(X, Y, certificate=result)
    assert not calls
    result.save(path := tmp_path / "saved.json")
    pickle.dumps(result)
    assert calls == [1]
    saved = json.loads(path.read_text())
    assert (saved["version"], saved["data"]["digest"]) == (3, digest(X, Y))
    for certificate in (path, result, pickle.loads(pickle.dumps(result))):
        assert certron.check(X, Y, certificate=certificate).same_table is True
        other = certron.check([*X[:3], [4, 2]], Y, certificate=certificate)
        assert (other.valid, pickle.loads(pickle.dumps(other)).same_table) == (True, False)


@pytest.mark.parametrize("edit", [lambda a: a.__imul__(2), lambda a: np.copyto(a, a[::-1].copy())])
def test_an_array_changed_before_saving_lends_its_digest_to_nothing(edit, tmp_path):
    array = np.array(X)
    result = certron.train(array, Y)
    edit(array)
    result.save(tmp_path / "saved.json")
    found = certron.check(X, Y, certificate=tmp_path / "saved.json")
    assert (found.valid, found.same_table) == (True, None)
