"""`certron test`: files, exit codes and JSON."""

import os
import re
import subprocess
import sys

import pytest

from certron.testing import contracts
from tests.shared import ROOT

HELPER = "from icontract import ensure\n@ensure(lambda: False)\ndef other(n: int): ...\n"
MINE = """from icontract import ensure
from beside_mine import other
print("loading")

@ensure(lambda n, result: result >= n, "grows")
def double(n: int) -> int:
    print("called")
    return {}

def no_contract(n: int) -> int:
    return 1 // 0

if __name__ == "__main__":
    raise SystemExit(9)
"""


@pytest.fixture(autouse=True)
def few_inputs(monkeypatch):
    monkeypatch.setattr(contracts, "_EXAMPLES", 100)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


def test_only_the_file_s_own_contracts_are_tested_and_nothing_is_left(certron):
    outcome = certron("test m.py", **{"m.py": MINE.format("2 * abs(n)"), "beside_mine.py": HELPER})
    assert (outcome.code, outcome.err) == (0, "")
    assert outcome.out.startswith("No contract is broken: tested on ")
    assert sorted(os.listdir()) == ["beside_mine.py", "m.py"]  # noqa: PTH208


def test_json_has_the_counterexample(certron):
    outcome = certron(
        "test m.py --json", **{"m.py": MINE.format("2 * n"), "beside_mine.py": HELPER}
    )
    assert (outcome.code, outcome.json["passed"]) == (1, False)
    assert outcome.json["broken"]["double.grows"]["arguments"] == {"n": "-1"}


def test_a_contract_that_cannot_be_tried_exits_with_1(certron):
    outcome = certron("test m.py", **{"m.py": "class A:\n    def f(self):\n        assert self"})
    assert outcome.code == 1
    assert outcome.out.startswith("Not tested: f.")


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("m.py", "def f(:", "running m.py raised SyntaxError"),
        ("m.py", "\nimport not_installed", "at line 2 of m.py"),
        ("m.py", "raise SystemExit(0)", "raised SystemExit"),
        ("m.py", "def f(n: int): ...", "m has no contract to test"),
        ("m.csv", "1,2", "not a Python file"),
    ],
)
def test_a_file_that_cannot_be_tested_is_bad_input(certron, name, text, says):
    outcome = certron(f"test {name}", **{name: text})
    assert outcome.code == 2
    assert says in outcome.err


@pytest.mark.slow
def test_python_O_is_refused(tmp_path):
    (tmp_path / "m.py").write_text("import icontract\n@icontract.ensure(bool)\ndef f(): ...")
    command = [sys.executable, "-O", "-m", "certron", "test", tmp_path / "m.py"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 2
    assert "python -O" in run.stderr


@pytest.mark.slow
def test_the_manual_s_example(certron):
    page = (ROOT / "docs" / "testing.md").read_text("utf-8")
    source, shown = re.findall(r"^```\w+\n(.*?)^```$", page, re.M | re.S)[:2]
    printed = certron("test mine.py", **{"mine.py": source}).out
    words = [re.sub(r"\d+ inputs|(?s:  M = .*)", "", text) for text in (printed, shown)]
    assert words[0] == words[1]
