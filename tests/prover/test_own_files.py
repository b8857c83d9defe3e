"""A file may import those beside it, which are then held to the subset too."""

import py_compile

import pytest

from certron.prover.translator.kinds import Refusal
from certron.prover.translator.modules import translate_file
from tests.prover.comparing import LIBRARY, translated

HELPERS = """from gmpy2 import mpq
from icontract import ensure

Row = tuple[mpq, ...]
RATE = mpq(1, 4)

def first(v: Row) -> mpq:
    return v[0]

def last(v: Row) -> mpq:
    return v[-1]

@ensure(lambda result: result >= 0)
def square(q: mpq) -> mpq:
    return q * q

if __name__ == "__main__":
    print(first((0.5,)))
"""
MINE = """from helpers import RATE, Row, first, mpq

def f(v: Row) -> mpq:
    return RATE * first(v)
"""


def test_its_contracts_are_goals_and_its_helpers_are_followed_where_called(tmp_path):
    (tmp_path / "helpers.py").write_text(HELPERS)
    translation = translated(tmp_path, MINE)
    assert (translation.must_return, translation.lemmas) == (["f_returns"], {"square_ensures"})
    assert "returns_first" in translation.returnings["f"].returns
    assert translation.functions["first"].file == "helpers.py"


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("print(1)\n", r"^helpers\.py:1: `print\(1\)`"),
        ("from mine import f\n", "break the circle"),
        ("def f(n: int) -> int:\n    return n\n", "two functions are called f"),
        ("def (", r"^helpers\.py:1: "),
    ],
)
def test_a_fault_in_it_is_refused(tmp_path, more, reason):
    (tmp_path / "helpers.py").write_text(more + HELPERS)
    with pytest.raises(Refusal, match=reason):
        translated(tmp_path, MINE)


def test_it_cannot_give_another_meaning_to_a_function_of_the_library(tmp_path):
    (tmp_path / "helpers.py").write_text("def dot(n: int) -> int:\n    return n\n" + HELPERS)
    with pytest.raises(Refusal, match="two functions are called dot"):
        translated(tmp_path, "from certron.verified import dot\n" + MINE)


def test_it_must_be_the_file_that_python_would_import(tmp_path):
    (tmp_path / "time.py").write_text(HELPERS)
    with pytest.raises(Refusal, match="not translated"):
        translated(tmp_path, MINE.replace("helpers", "time"))
    (tmp_path / "helpers.py").write_text(HELPERS)
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers/__init__.py").write_text("print(1)")
    with pytest.raises(Refusal, match=r"in place of helpers\.py"):
        translated(tmp_path, MINE)


def test_a_link_to_another_folder_has_no_one_file_beside_it(tmp_path):
    (tmp_path / "real").mkdir()
    for name, text in {"mine.py": MINE, "helpers.py": HELPERS}.items():
        (tmp_path / "real" / name).write_text(text)
    (tmp_path / "mine.py").symlink_to("real/mine.py")
    (tmp_path / "folder").symlink_to("real")
    assert translate_file(tmp_path / "folder/mine.py", LIBRARY).must_return == ["f_returns"]
    with pytest.raises(Refusal, match="link to another folder"):
        translate_file(tmp_path / "mine.py", LIBRARY)


@pytest.mark.parametrize("name", ["gmpy2", "icontract", "certron", "typing"])
def test_no_file_beside_it_stands_in_for_a_trusted_package(tmp_path, name):
    (tmp_path / f"{name}.py").write_text("mpq = float")
    with pytest.raises(Refusal, match=f"in place of {name}"):
        translated(tmp_path, HELPERS)


def test_its_own_bytecode_must_be_fresh_too(tmp_path):
    (file := tmp_path / "mine.py").write_text(HELPERS.replace("q * q", "q - q"))
    py_compile.compile(file, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    file.write_text(HELPERS)
    with pytest.raises(Refusal, match=r"in place of mine\.py"):
        translate_file(file, LIBRARY)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("def f(n: int) -> bool:\n    return [n] in frozenset(())", "is a list"),
        ("from certron.verified.claims.oracle import Oracle", "Oracle, which is not translated"),
    ],
)
def test_a_list_as_a_member_and_a_record_are_refused(tmp_path, text, reason):
    with pytest.raises(Refusal, match=reason):
        translated(tmp_path, text)
