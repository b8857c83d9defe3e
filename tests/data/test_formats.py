"""The authors' format, LIBSVM, ARFF, and public files as they are published."""

from fractions import Fraction

import pytest

from certron.data import load
from certron.separation._weights_file import read_weights
from certron.verified.errors import InputError
from tests.data.helpers import save
from tests.shared import public_data

AUTHORS = "2\n2\n1\n-4 % 25\n0.1\n\n0\n1/3\n7\n"
LIBSVM = "# made by hand\n+1 1:0.5 3:0.12345678901234567891 # first\n-1 qid:4 2:1e400\n-1\n"
ARFF = """% A comment
@RELATION 'a b'
@attribute 'the x' REAL
@attribute kind {0, 'p, q', "it\\'s"}
@attribute n integer % a remark
@attribute class{no,yes}

@data
0.1, 'p, q', 9007199254740993, yes % a remark
% a comment
{0 2.5, 1 "it's"}
{}
"""


def test_authors_format(tmp_path):
    data = load(save(tmp_path, AUTHORS))
    assert data.rows() == [(Fraction(-4, 25), Fraction(1, 10)), (Fraction(1, 3), 7)]
    assert (data.labels(), data.lines.tolist()) == ([1, -1], [3, 7])


def test_libsvm(tmp_path):
    data = load(save(tmp_path, LIBSVM))
    assert data.rows() == [(0.5, 0, Fraction("0.12345678901234567891")), (0, 10**400, 0), (0, 0, 0)]
    assert (data.labels(), data.lines.tolist()) == ([1, -1, -1], [2, 3, 4])
    assert data.left_out_lines == (1,)
    assert load(save(tmp_path, "1 0:2 1:3\n0 1:4\n")).columns == ("x0", "x1")


def test_arff(tmp_path):
    data = load(save(tmp_path, ARFF))
    assert data.columns == ("the x", "kind=p, q", "kind=it's", "n")
    assert data.rows() == [(Fraction(1, 10), 1, 0, 2**53 + 1), (2.5, 0, 1, 0), (0, 0, 0, 0)]
    assert (data.labels(), data.lines.tolist()) == ([1, -1, -1], [9, 11, 12])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (AUTHORS + "5\n", "promise 2 rows.*6 values, and 7 follow"),
        (AUTHORS.replace("0.1", "abc"), "line 5: 'abc' is not a finite number"),
        (LIBSVM + "1 2:1 2:3\n", "line 5 has the index 2 twice"),
        (LIBSVM + "1 2\n", "line 5: '2' is not a pair"),
        (LIBSVM + "1 2:x\n", "line 5: 'x' is not a number"),
        (LIBSVM + "1 2:1,234\n", "line 5: '1,234' is not a number"),
        (LIBSVM + "1 2:nan\n", "line 5, column 'x2'.*missing"),
        (ARFF + "1,0,2\n", "line 13 has 3 cells"),
        (ARFF + "1,z,2,no\n", "line 13, column 2: 'z' is not among the declared"),
        (ARFF + "1,'0,2,no\n", "line 13: a quotation mark"),
        (ARFF + "{4 1}\n", "line 13: '4 1' is not a new index"),
        (ARFF + "1,?,2,no\n", "line 13, column 'kind'.*missing"),
        (ARFF.replace("REAL", "relational"), "line 3: .* not an attribute"),
        (ARFF.replace("@data", ""), "no @data"),
    ],
    ids=range(14),
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load(save(tmp_path, content))


@pytest.mark.parametrize(
    "content",
    ["(-7) % 2\r\n0.1\r\n\r\n3/1\r\n", "-3.5,0.1,3", "[-7/2, 1e-1, 3]", "# bias first\n-3.5 .1 3"],
)
def test_weights(tmp_path, content):
    assert read_weights(save(tmp_path, content)) == (-3.5, Fraction(1, 10), 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [("1\nx\n", "line 2: 'x'"), ("1,5\n2,5\n", "ambiguous"), ("\n", "no weights"), ("1 %", "'%'")],
)
def test_bad_weights(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_weights(save(tmp_path, content))


@pytest.mark.parametrize("name", ["vec50_1", "feat100_1", "vec400_1"])
def test_the_authors_weights_separate_their_data(name):
    rows = load(public_data(f"authors/{name}.dat")).examples(intercept=True)
    assert rows.signs(read_weights(public_data(f"authors/{name}.weights"))).min() == 1


PUBLISHED = {  # the options that the messages name, in turn; then rows, features and positives
    "banknote_authentication.csv": ({}, 1372, 4, 610),
    "breast-cancer-wisconsin.data": ({"drop_missing": True}, 683, 10, 239),
    "processed.cleveland.data": ({"drop_missing": True, "positive": 0}, 297, 13, 160),
    "german.data-numeric": ({}, 1000, 24, 300),
    "heart.dat": ({}, 270, 13, 120),
    "heart_scale": ({}, 270, 13, 120),
    "diabetes.arff": ({}, 768, 8, 268),
    "vote.arff": ({"drop_missing": True}, 232, 16, 108),
    "winequality-red.csv": ({"positive": 8}, 1599, 11, 18),
    "Heart.csv": ({"drop_missing": True}, 297, 16, 137),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_files(name):
    path, given = public_data(f"raw/{name}"), {}
    for option, value in PUBLISHED[name][0].items():
        with pytest.raises(InputError, match="--" + option.replace("_", "-")):
            load(path, **given)
        given[option] = value
    data = load(path, **given)
    assert (len(data), len(data.columns), data.labels().count(1)) == PUBLISHED[name][1:]


@pytest.mark.parametrize(
    ("raw", "clean", "options"),
    [
        ("raw/breast-cancer-wisconsin.data", "rcd/breast.csv", {"drop": 1, "drop_missing": True}),
        ("raw/german.data-numeric", "rcd/german.csv", {}),
        ("raw/diabetes.arff", "rcd/pima.csv", {}),
        ("raw/banknote_authentication.csv", "separation/banknote.csv", {}),
        ("authors/rocks_and_mines.dat", "rcd/sonar.csv", {}),
    ],
)
def test_published_files_equal_their_clean_copies(raw, clean, options):
    ours, theirs = load(public_data(raw), **options), load(public_data(clean))
    assert (ours.rows(), ours.labels()) == (theirs.rows(), theirs.labels())


def test_a_table_with_no_numbers():
    data = load(public_data("separation/mushroom.csv"), missing=[])
    assert (len(data), len(data.columns), data.classes) == (8124, 95, ("e", "p"))
