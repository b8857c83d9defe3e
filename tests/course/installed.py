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

from tests.course.answers import (
    ASSIGNMENT,
    CHEATS,
    COURSE,
    FALSE_PROOFS,
    SUBMISSIONS,
    WRONG,
    submit,
)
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
def test_the_notebook_runs_and_prints_what_the_page_says(run, folder, page):
    """A block of `sh` may be followed by one of `text`, which is how its output ends."""
    path = (folder / page).with_suffix(".ipynb")
    run(f"python -W error -c 'import nbformat as n; n.validate(n.read(\"{path.name}\", 4))'")
    # So that a command's exit code shows in its cell.
    path.write_text(path.read_text("utf-8").replace("%%sh --no-raise-error", "%%sh"), "utf-8")
    run(f"jupyter execute --inplace --allow-errors {path.name}")
    printed = {}
    for cell in code_cells(path):
        source, outputs = "".join(cell["source"]), cell["outputs"]
        fails = "raises-exception" in cell["metadata"].get("tags", []) or "# exits with" in source
        assert any(output["output_type"] == "error" for output in outputs) == fails, cell
        printed[source.removeprefix("%%sh\n")] = printed_by(cell)
        if answered := re.match(r"%%script .* answer (\S+)", source):
            assert re.match(rf"{answered[1]} (to do|wrong) .*\n0 of 1", printed_by(cell), re.S), (
                cell
            )
    blocks = BLOCK.findall((folder / page).read_text("utf-8"))
    for (language, commands), (following, expected) in pairwise(blocks):
        if (language, following) == ("sh", "text"):
            found = "".join(printed[command] for command in commands.splitlines())
            assert doctest.OutputChecker().check_output(f"...{expected}", found, FLAGS), found


def code_cells(path):
    return [c for c in json.loads(path.read_text("utf-8"))["cells"] if c["cell_type"] == "code"]


def printed_by(cell):
    text = "".join("".join(o["text"]) for o in cell["outputs"] if o.get("name") == "stdout")
    return re.sub(r"\x1b(\[[\d;]*m|\(B)", "", text)  # Jupyter asks programs for colours


def test_exercises_are_answered_in_a_notebook(run, folder):
    run("certron course init ada")
    path = folder / "ada" / "8-certificates.ipynb"
    notebook = json.loads(path.read_text("utf-8"))
    cell = notebook["cells"][-3]
    answer = cell["source"].replace("WITNESS = ...", "WITNESS = {0: 2, 1: 1, 2: 1, 3: 4}")
    path.write_text(json.dumps(notebook | {"cells": [cell | {"source": answer}]}), "utf-8")
    run(f"jupyter execute --inplace {path}")
    assert printed_by(*code_cells(path)).startswith("8.1 ok")
    assert "8.1 ok" in run("cd ada && certron course check 8  # exits with 1")


def test_the_solutions_earn_everything(run, folder):
    shutil.copytree(COURSE / "solutions", folder / "term" / "solutions")
    run("certron course grade term -o term.csv")
    solved, *verdicts, reasons = table(folder / "term.csv")["solutions"]
    assert (solved, verdicts.count("ok"), verdicts.count("proved"), reasons) == ("56", 39, 17, "")


def test_a_lecturers_assignment(run, folder):
    (folder / "class").mkdir()
    (folder / "homework.py").write_text(ASSIGNMENT)
    for name, (text, _, _) in SUBMISSIONS.items():
        (folder / "class" / f"{name}.py").write_text(text)
    run("certron course grade class --assignment homework.py -o class.csv --time-limit 20")
    marks = table(folder / "class.csv")
    for name, (_, verdict, says) in SUBMISSIONS.items():
        page = (folder / "feedback" / f"{name}.txt").read_text("utf-8")
        assert (marks[name][2], says in page) == (verdict, True), page


def test_wrong_answers_earn_nothing(run, folder):
    """The rest of them are in test_exercises.py."""
    chosen = [case for case in WRONG if re.search(r"E \+ 5|import perceptron$|invariant", case[1])]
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


def test_false_proofs_earn_nothing(run, folder):
    solution = (COURSE / "solutions" / "chapter_16.v").read_text("utf-8")
    (folder / "proofs").mkdir()
    for name, (edits, _) in FALSE_PROOFS.items():
        text = solution
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new, 1)
        (folder / "proofs" / f"{name} chapter_16.v").write_text(text, "utf-8")
    run("certron course grade proofs -o proofs.csv")
    marks = table(folder / "proofs.csv")
    for name, (_, verdicts) in FALSE_PROOFS.items():
        assert marks[name][1:4] == verdicts, (name, marks[name])
