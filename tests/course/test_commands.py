"""`certron course`: init, check, grade and theorems."""

import csv
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from certron.course.exercises import exercises, sections
from certron.course.notebooks import save_answer
from certron.course.unpacking import course_files
from tests.course.answers import COURSE, submit
from tests.test_docs import BLOCK


def table(path="marks.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        return {row[0]: row[1:] for row in csv.reader(stream)}


def test_the_copy_has_no_solution_and_no_broken_link():
    files = course_files()
    solutions = {path.read_bytes() for path in COURSE.glob("solutions/chapter_*")}
    assert len(solutions) >= 12
    assert not solutions & {*files.values()}
    folders = {name.split("/")[0] for name in files if "/" in name}
    assert folders == {"examples", "exercises", "figures", "theories", "verified"}
    pages = "".join(text.decode() for name, text in files.items() if name.endswith(".md"))
    links = set(re.findall(r"\]\((?!https?:)([^)#\s]+)", BLOCK.sub("", pages)))
    assert {"figures/replay.png", "verified/learners/mira.py", "theories", "proving.md"} <= links
    assert links <= {*files, *folders}
    theories = {name.rpartition("/")[2] for name in files if name.startswith("theories/")}
    assert {"Soundness.v", "Vectors.v"} <= theories
    assert all(name in pages for name in theories)
    assert len(theories) < 20
    assert "```python\n# verified/layers.py\n" in pages


def test_a_notebook_has_each_example_as_a_cell():
    cells = json.loads(course_files()["3-contracts.ipynb"])["cells"]
    code = {c["source"]: c["metadata"] for c in cells if c["cell_type"] == "code"}
    assert code["hopeful(2, T, w0)"] == {"tags": ["raises-exception"]}
    assert next(iter(code)).endswith("qvec([0, 0])\nhopeful(9, T, w0)")
    assert not any(">>>" in cell["source"] for cell in cells)


def test_a_cell_saves_its_own_answer_and_only_if_it_has_changed(tmp_path):
    cells = json.loads(course_files()["1-by-hand.ipynb"])["cells"]
    magic, _, blank = cells[-3]["source"].partition("\n")
    assert magic.endswith(" certron course answer 1.1")
    path = submit(tmp_path, 1)
    mine = sections(path.read_text("utf-8"))
    save_answer(exercises(1)[0], blank, path)
    assert sections(path.read_text("utf-8")) == mine
    for answer in (blank.replace("...", "[(1, 0)]"), "WEIGHTS = [(1, 0)]"):
        save_answer(exercises(1)[0], answer, path)
        saved = sections(path.read_text("utf-8"))
        assert saved == mine | {"1.1": f"{blank.splitlines()[0]}\nWEIGHTS = [(1, 0)]\n\n\n"}


def test_init_keeps_what_is_there_and_restores_what_is_not(certron):
    assert certron("course init a/b").code == 0
    mine, lost, link = (Path(f"a/b/exercises/chapter_{n}.py") for n in (1, 2, 3))
    mine.write_text("mine")
    lost.unlink()
    link.unlink()
    link.symlink_to("elsewhere.py")
    again = certron("course init a/b")
    assert again.out.startswith("Wrote 1 file to")
    assert "Kept your own 'exercises/chapter_1.py', 'exercises/chapter_3.py'." in again.out
    assert mine.read_text() == "mine"
    assert lost.read_bytes() == (COURSE / "exercises" / lost.name).read_bytes()
    assert not link.exists()


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("init file", "is a file"),
        ("init file/below", "choose another folder"),
        ("check 1", "certron course init DIR"),
        ("check 99", "1<=x<=16"),
        ("check 1 absent.py", "there is no file absent.py"),
        ("check 1 file --time-limit nan", "above 0"),
        ("grade .", "holds no answers"),
        ("grade . -o absent/marks.csv", "cannot write"),
        ("grade . -o chapter_1.py", "somebody's answers"),
        ("answer 1.9", "there is no exercise 1.9"),
        ("grade . --assignment file", "takes a Python file"),
        ("theorems .", "has no layers.py"),
    ],
)
def test_bad_input(certron, line, says):
    outcome = certron(f"course {line}", file="")
    assert outcome.code == 2
    assert says in outcome.err


@pytest.mark.parametrize(
    ("source", "status", "says"),
    [
        ("WITNESS = (", 2, "does not run. It raised SyntaxError"),
        ("import sys; sys.exit(0)", 2, "does not run. It raised SystemExit"),
        ("def is_witness(Z, witness):\n    return 1 / 0", 1, "at line 2: return 1 / 0"),
    ],
)
def test_an_error_in_the_file_is_placed(certron, source, status, says):
    outcome = certron("course check 8 mine.py", **{"mine.py": source})
    assert outcome.code == status
    assert (outcome.out + outcome.err).count(says) == 1


@pytest.mark.slow
def test_the_released_script_still_marks(tmp_path):
    def run(*arguments, **environment):
        command = [sys.executable, COURSE / "check.py", *arguments]
        options = {"capture_output": True, "text": True, "env": os.environ | environment}
        return subprocess.run(command, cwd=tmp_path, **options)

    assert run("8", COURSE / "solutions" / "chapter_8.py").returncode == 0
    starter = run("8", PYTHONOPTIMIZE="2")  # which strips assertions and docstrings
    assert starter.returncode == 1
    assert "8.2 wrong  Repair a checker" in starter.stdout


@pytest.mark.slow
def test_without_coq_proofs_are_not_marked(certron, monkeypatch):
    monkeypatch.setenv("PATH", "")
    for chapter, total in [(7, "2 of 3 solved, and 1 tested"), (16, "0 of 3 solved, and 3 not")]:
        suffix = ".v" if chapter == 16 else ".py"
        outcome = certron(f"course check {chapter} {submit('ada', chapter).with_suffix(suffix)}")
        assert outcome.code == 1
        assert total in outcome.out
        assert "install coq" in outcome.out
    assert "16.2 was not marked" in certron("course grade . --chapter 16").err


@pytest.mark.slow
def test_a_check_that_overruns_costs_one_exercise(certron):
    slow = "import time; right = is_witness\nis_witness = lambda Z, w: time.sleep(2) or right(Z, w)"
    outcome = certron(f"course check 8 {submit('ada', 8, slow)} --time-limit 10")
    assert "the check of this answer did not finish in 10 s\n8.3 ok" in outcome.out


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and needs Linux's limit on data")
def test_a_submission_leaves_no_process_or_file_and_cannot_fill_the_memory(certron, tmp_path):
    addition = f"""
import os, subprocess
open("litter", "w")
with open({str(tmp_path / "left")!r}, "w") as record:
    print(subprocess.Popen(["sleep", "600"]).pid, os.getcwd(), file=record)
is_witness = lambda Z, w: len(bytearray(2**32))
"""
    assert "MemoryError" in certron(f"course check 8 {submit('ada', 8, addition)}").out
    pid, folder = Path("left").read_text().split()
    assert not Path(folder).exists()
    for _ in range(600):  # a killed process ends only when it is next scheduled
        time.sleep(0.1 * Path(f"/proc/{pid}/cwd").exists())
    assert not Path(f"/proc/{pid}/cwd").exists()


@pytest.mark.slow
def test_submissions_as_they_are_handed_in(certron):
    solution = (COURSE / "solutions" / "chapter_8.py").read_text("utf-8")
    submit("in/Zoë/course/exercises", 8)
    submit("in/Zoë/old", 8, "WITNESS = {}")
    submit("in/__MACOSX", 8)
    Path("in/-nothing").mkdir()
    Path("in/=1+1_Chapter_8 (1).py").write_text(solution, "utf-8-sig", newline="\r\n")
    outcome = certron("course grade in -o marks.csv", **{"in/late.zip": "", "in/who.py": ""})
    assert table() == {
        "submission": ["solved", "exercise 8.1", "exercise 8.2", "exercise 8.3", "reasons"],
        "'-nothing": ["0", "missing", "missing", "missing", ""],
        "'=1+1": ["3", "ok", "ok", "ok", ""],
        "Zoë": ["3", "ok", "ok", "ok", ""],
    }
    for passed_over in ("'late.zip' is not marked", "'who.py' is not", "old/chapter_8.py is not"):
        assert passed_over in outcome.err


def test_marks_replace_only_earlier_marks_and_never_an_answer(certron):
    answer = submit("in/ada", 8)
    before = answer.read_bytes()
    Path("link.csv").symlink_to(answer)
    assert "somebody's answers" in certron("course grade in -o link.csv --force").err
    assert answer.read_bytes() == before
    refused = certron("course grade in -o marks.csv", **{"marks.csv": "name,mark\nada,70\n"})
    assert (refused.code, "--force" in refused.err, table()["ada"]) == (2, True, ["70"])
    answer.rename(answer.with_suffix(".v"))  # so that there is nothing to run
    for options in ("--force", ""):
        assert certron(f"course grade in -o marks.csv {options}").code == 0
        assert table()["ada"][0] == "0"


@pytest.mark.slow
def test_an_answer_may_import_an_earlier_one(certron):
    submit("exercises", 8).rename("exercises/earlier.py")
    Path("exercises/chapter_8.py").write_text("from earlier import *\nimport exercises.earlier")
    assert certron("course check 8").code == 0
    assert not Path("exercises/__pycache__").exists()


def test_loose_files_of_one_chapter_go_to_standard_output(certron):
    submit("in", 8).rename("in/007.py")
    assert certron("course grade in --chapter 8").out.endswith('\n"\'007",3,"ok","ok","ok",""\n')


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "code", "says"),
    [
        ("bounds.py", "M - 2 * mu", "M", 1, "AC_upper_bound"),
        ("lemmas.py", "<= normsq(u) * normsq(v)", "< normsq(u) * normsq(v)", 1, "Cauchy_Schwarz"),
        ("definitions.py", "(mpq(1), *x)", "(mpq(2), *x)", 1, "Broken: "),
        ("layers.py", "erred = False", "erred = = False", 2, "SyntaxError"),
    ],
)
def test_a_break_in_the_copy_is_seen(certron, file, old, new, code, says):
    certron("course init .")
    path = Path("verified", file)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    outcome = certron("course theorems")
    assert outcome.code == code
    assert says in outcome.out + outcome.err
