"""`certron plot`, `certron replay`, and life without Matplotlib."""

import subprocess
import sys
from pathlib import Path

import pytest

from certron.cli._main import run

FILES = {
    "apart.csv": "a,b,y\n0,0,no\n2,2,yes\n5,2,yes\n",
    "xor.csv": "a,b,y\n0,0,no\n1,1,no\n0,1,yes\n1,0,yes\n",
    "wide.csv": "a,b,c,y\n0,0,1,no\n2,2,0,yes\n5,2,3,yes\n",
    "kanji.csv": "長さ,y\n0,no\n2,yes\n",
    "w.txt": "-1 1 0\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "title"),
    [
        ("apart.csv", "The widest line"),
        ("xor.csv", "No weights separate the data: the hulls meet"),
        ("apart.csv --no-intercept", "No weights separate the data: a hull holds 0"),
        ("wide.csv", "Complete separation"),
        ("xor.csv --kind boundary", "No line separates"),
        ("xor.csv --weights w.txt", "This line misclassifies"),
        ("apart.csv --epochs 1", "The AC bound"),
        ("xor.csv --kind line-search --seed 3", "One step of RCD"),
        ("xor.csv --kind bracket --steps 5", "The bracket closes"),
    ],
)
def test_each_kind(arguments, title, capsys):
    assert run(f"plot {arguments} -o a.svg".split()) == 0
    assert capsys.readouterr().out.startswith(title)
    assert title in Path("a.svg").read_text(encoding="utf-8")


def test_a_png_and_a_note_on_missing_letters(capsys):
    assert run(["plot", "kanji.csv", "-o", "a.PNG"]) == 0
    assert Path("a.PNG").read_bytes().startswith(b"\x89PNG")
    assert "the font lacks some letters" in capsys.readouterr().err


def test_replay(capsys):
    options = "--epochs 2 --samples 2 --initial-weights 1,0,0"
    assert run(f"replay xor.csv {options} -o a.html".split()) == 0
    summary = capsys.readouterr().out.strip()
    assert summary.startswith("Inseparable: stopped after 8 mistakes in 2 epochs. Sampled: 2 of")
    assert summary in Path("a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("plot apart.csv", "--output"),
        ("plot apart.csv -o a.pdf", "end its name in .png or .svg"),
        ("plot apart.csv -o nowhere/a.png", "existing folder"),
        ("plot apart.csv --kind witness -o old.png --force", "no witness"),
        ("plot apart.csv --kind scores --epochs 3 -o old.png --force", "--epochs does not apply"),
        ("plot apart.csv -o old.png", "not a picture that certron drew"),
        ("replay apart.csv -o apart.csv", "would overwrite the input"),
        ("replay apart.csv -o old.png --force", "a replay is a web page"),
        ("replay apart.csv --initial-weights 1,x,2 -o a.html", "'x' is not a finite number"),
    ],
)
def test_a_refusal_touches_no_file(line, message, capsys):
    Path("old.png").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(line.split()) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_only_figures_need_matplotlib():
    program = """
import sys
sys.modules["matplotlib"] = None
from certron import plots
from certron.cli._main import run
from certron.verified.errors import MissingExtraError
assert run("replay apart.csv -o a.html".split()) == 0
assert run("plot apart.csv -o a.png".split()) == 2
assert "numba" not in sys.modules
for name in set(plots.__all__) - {"replay", "Replay"}:
    try:
        getattr(plots, name)([[0], [1]], [0, 1])
    except MissingExtraError:
        print("missing")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.count("missing") == 6, done.stderr
    assert 'pip install -e ".[plot]"' in done.stderr
    assert Path("a.html").exists()
