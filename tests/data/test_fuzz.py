"""Seeded damage to every format gives a result or our own error, and fast paths agree with slow."""

import gzip
import io
import random
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from certron._tables.formats._texts import columns_of, text_grid
from certron._tables.reading import Reading
from certron.data import load
from certron.separation._weights_file import read_weights
from certron.verified.boundary.number import DECIMAL, rational
from certron.verified.errors import InputError
from tests.data.helpers import HEADER, ROWS, load_again, load_features, save, text, typed, workbook
from tests.data.test_formats import ARFF, AUTHORS, LIBSVM

ROUNDS = 160
SEEDS = {
    "commas": text(),
    "no header": text(ROWS),
    "tiny": "x,y\n1,a\n2,b\n",
    "semicolons": "Title\n\n" + text(separator=";").replace(".", ","),
    "blanks": "# x y\n3.3333333333333333148e-01 0\n 2   1\n",
    "quotes": text(cell='"{}"'.format),
    "authors": AUTHORS,
    "libsvm": LIBSVM,
    "arff": ARFF,
}
PIECES = [
    *(bytes([byte]) for byte in b",,;\t \n\n\n\r\"'#%{}:/.-+e019?\\\0\xff\x0c\x1c"),
    *(word.encode() for word in ["NA", "1e999", "9" * 25, "é", "\xa0", "\ufeff", "²", "@data"]),
]
OPTIONS = [
    *[{}] * 6,
    {"drop_missing": True},
    {"header": False},
    {"header": True},
    {"skip_rows": 1},
    {"decimal": ","},
    {"separator": "blank"},
    {"categorical": [1], "label": 2},
    {"row_names": True, "missing": ["1"], "drop_missing": True},
    *({"format": name} for name in ("delimited", "authors", "libsvm", "arff")),
]


def damage(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        start = chance.randrange(len(content) + 1)
        stop = start + chance.choice([0, 0, 1, 1, 3, 10, 1000])
        content[start:stop] = chance.choice([b"", content[:9], *PIECES])
    return bytes(content)


def assert_consistent(data):
    assert data.floats().shape == (len(data.lines), len(data.columns))
    assert len(set(data.labels())) == 2
    assert not set(data.lines.tolist()) & set(data.left_out_lines)
    for exact, doubles in zip(data.rows(), data.floats().tolist(), strict=True):
        assert all(abs(x) > 1e308 or float(x) == y for x, y in zip(exact, doubles, strict=True))


@pytest.mark.parametrize("kind", SEEDS)
def test_damaged_text(tmp_path, kind):
    chance, results = random.Random(kind), 0
    model = load(save(tmp_path, SEEDS[kind]))
    for _ in range(ROUNDS):
        path = save(tmp_path, damage(SEEDS[kind].encode(), chance))
        with suppress(InputError):
            data = load(path, **chance.choice(OPTIONS))
            assert_consistent(data)
            try:
                same = load_again(path, data.spec)
            except InputError as error:
                pytest.fail(f"{path.read_bytes()} cannot be read again: {error}")
            assert (same.rows(), same.labels()) == (data.rows(), data.labels())
            results += 1
        with suppress(InputError):
            load_features(path, model)
        with suppress(InputError):
            read_weights(path)
    assert 0 < results < ROUNDS


def parquet():
    return pd.read_csv(io.StringIO(text())).to_parquet()


@pytest.mark.parametrize(
    "make",
    [lambda: gzip.compress(text().encode(), mtime=0), parquet, lambda: workbook(a=ROWS)],
    ids=["gzip", "parquet", "xlsx"],
)
def test_damaged_containers(tmp_path, make):
    chance, refusals, content = random.Random(0), 0, make()
    for _ in range(ROUNDS // 4):
        flipped = bytearray(content)
        flipped[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
        try:
            assert_consistent(load(save(tmp_path, bytes(flipped))))
        except InputError:
            refusals += 1
    assert refusals


def test_odd_cells_in_a_workbook(tmp_path):
    chance, results = random.Random(0), 0
    odd = [None, "", "#", "x", True, 1e300, 2**70, "1,5", "=1+1", pd.Timestamp("2024"), "9" * 5000]
    for _ in range(ROUNDS // 4):
        rows = [[*row, None] for row in (HEADER, *map(typed, ROWS))]
        for _ in range(chance.choice([1, 2, 20])):
            chance.choice(rows)[chance.randrange(6)] = chance.choice(odd)
        with suppress(InputError):
            assert_consistent(load(save(tmp_path, workbook(a=rows)), drop_missing=True))
            results += 1
    assert 0 < results < ROUNDS // 4


def test_bulk_reading_agrees_with_the_rules_for_one_number():
    chance = random.Random(0)

    def digits(most):
        return "".join(chance.choices("00123456789", k=chance.randint(0, most)))

    cells = ["18446744073709551616", "9" * 19, "9" * 24, "9007199254740993", "1e-310", "1" * 260]
    for _ in range(50 * ROUNDS):
        number = chance.choice(["", "-", "+"]) + digits(12) + chance.choice(["", "."]) + digits(14)
        cells += [number, f"{number}{chance.choice(['e', 'E-', 'e+'])}{digits(3)}"]
        cells += ["".join(chance.choices("0123456789.+-eE x:/", k=chance.randint(0, 6)))]
        cells += [repr(chance.gauss() * 10.0 ** chance.randint(-8, 20))]
    cells += ["0e4001", "1e-400", "4.9e-324", "nan(1)", "-inf", "0x10", "1_0", "0.000000", "1e309"]
    short = [cell for cell in cells if sum(map(str.isdigit, cell.lower().partition("e")[0])) < 16]
    for some, long in ((cells, True), (cells[9:-9:4], True), (short, False)):
        table = one_column(some)
        read = [(c.strip(), x) for c, x in zip(some, table.floats[:, 0].tolist(), strict=True)]
        read = [(cell, double) for cell, double in read if double == double]
        assert bool(table.exact) == long
        assert len(read) > len(some) / 2
        for cell, double in read:
            assert DECIMAL.fullmatch(cell)
            assert double == float(cell), cell
            assert long or rational(double) == rational(cell) == Fraction(cell), cell
    assert not np.isnan(one_column(cells[9:-9:4]).floats).any()


def one_column(cells):
    columns = columns_of(([cell] for cell in cells), 1, 10**6)
    return text_grid(columns, None, np.arange(len(cells)), Reading(decimal=".")).numbers
