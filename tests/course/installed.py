"""The course as students and lecturers get it. `.ci/course` runs this file on a wheel.

Only the programs in $CERTRON_BIN are tested, and they see nothing of the checkout.
"""

import doctest
import json
import os
import re
import shutil
import subprocess
from itertools import pairwise

import pytest

from tests.course.answers import CHEATS, COURSE, FALSE_PROOFS, WRONG, submit
from tests.course.test_commands import table
from tests.test_docs import BLOCK, FLAGS

PAGES = sorted(page.name for page in COURSE.glob("*-*.md"))
each_page = pytest.mark.parametrize("page", PAGES)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def run(folder):
    """Run a command in a freshly unpacked course. It must exit with 0, or as its comment says."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["PATH"] = os.pathsep.join([os.environ["CERTRON_BIN"], os.defpath])
    if coqc := shutil.which("coqc"):
        environment["PATH"] += os.pathsep + coqc.removesuffix("/coqc")

    def run(command):
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(command, shell=True, cwd=folder, env=environment, **output)
        stated = re.search(r"# exits with (\d+)$", command)
        assert done.returncode == (int(stated[1]) if stated else 0), f"$ {command}\n{done.stdout}"
        return done.stdout

    assert "site-packages" in run("python -c 'import certron; print(certron.__file__)'")
    run("certron course init .")
    return run


def test_the_wheel_has_no_solutions(run):
    assert run('find "$CERTRON_BIN"/../lib/*/site-packages/certron -name "solution*"') == ""


@each_page
def test_the_commands_print_what_the_page_says(run, folder, page):
    """A block of `sh` may be followed by one of `text`, which is how its output ends."""
    blocks = BLOCK.findall((folder / page).read_text("utf-8"))
    for (language, commands), (following, expected) in pairwise([*blocks, ("", "")]):
        if language == "sh":
            printed = "".join(map(run, commands.splitlines()))
            wanted = f"...{expected}" if following == "text" else "..."
            assert doctest.OutputChecker().check_output(wanted, printed, FLAGS), printed


@each_page
def test_the_notebook_runs(run, folder, page):
    name = page.replace(".md", ".ipynb")
    run(f"jupyter execute --inplace {name}")
    run(f"python -W error -c 'import nbformat; nbformat.validate(nbformat.read(\"{name}\", 4))'")
    cells = json.loads((folder / name).read_text("utf-8"))["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert any(cell["outputs"] for cell in code)
    for cell in code:
        failed = any(output["output_type"] == "error" for output in cell["outputs"])
        assert failed == ("raises-exception" in cell["metadata"].get("tags", [])), cell


def test_the_solutions_earn_everything_and_the_starters_nothing(run, folder):
    shutil.copytree(COURSE / "solutions", folder / "term" / "solutions")
    shutil.copytree(folder / "exercises", folder / "term" / "starters")
    run("certron course grade term -o term.csv")
    marks = table(folder / "term.csv")
    assert marks["solutions"] == ["39", *["ok"] * 39, ""]
    assert set(marks["starters"][1:-1]) == {"to do", "wrong"}


def test_wrong_answers_earn_nothing(run, folder):
    """The rest of them are in test_exercises.py."""
    chosen = [case for case in WRONG if re.search(r"E \+ 5|import perceptron$|Notation", case[1])]
    assert {"1.2", "7.3"} <= {name for name, _, _ in chosen}
    for number, (name, addition, _) in enumerate(chosen):
        submit(folder / "wrong" / f"case {number}", name.split(".")[0], addition)
    run("certron course grade wrong -o wrong.csv")
    marks = table(folder / "wrong.csv")
    for number, (name, _, complaint) in enumerate(chosen):
        row = dict(zip(marks["submission"], marks[f"case {number}"], strict=True))
        assert row[f"exercise {name}"] == "wrong"
        assert complaint in row["reasons"]


def test_cheats_earn_nothing(run, folder):
    for name, (addition, _, _) in CHEATS.items():
        submit(folder / "cheats" / name, 8, addition)
    run("certron course grade cheats -o cheats.csv --time-limit 10")
    marks = table(folder / "cheats.csv")
    for name, (_, verdicts, reason) in CHEATS.items():
        assert marks[name][:4] == [str(verdicts.count("ok")), *verdicts], name
        assert reason in marks[name][4], name


def test_the_learner_is_proved(run, folder):
    submit(folder / "proved", 9)
    assert "Proved: 10 of 10 goals" in run("certron prove exercises/margin.py proved/chapter_9.v")


def test_false_proofs_earn_nothing(run, folder):
    solution = (COURSE / "solutions" / "chapter_9.v").read_text("utf-8")
    (folder / "proofs").mkdir()
    for name, (edits, _) in FALSE_PROOFS.items():
        text = solution
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new, 1)
        (folder / "proofs" / f"{name} chapter_9.v").write_text(text, "utf-8")
    run("certron course grade proofs -o proofs.csv")
    marks = table(folder / "proofs.csv")
    for name, (_, verdicts) in FALSE_PROOFS.items():
        assert marks[name][1:6] == ["missing", *verdicts], (name, marks[name])
