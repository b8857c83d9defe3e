"""Every example in the README and the manual runs, and prints what the page says.

A command must exit with 0, unless its line ends with a comment such as `# exits with 1`.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shared import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
QUICK = ("README.md", "docs/commands.md", "docs/python.md")  # the other pages' examples are slow


def each_page(marks=()):
    names = {str(page.relative_to(ROOT)): page for page in PAGES}
    pages = [pytest.param(p, id=n, marks=() if n in QUICK else marks) for n, p in names.items()]
    return pytest.mark.parametrize("page", pages)


def run_python(source, namespace, page):
    test = doctest.DocTestParser().get_doctest(source, namespace, page.name, str(page), 0)
    report = []
    result = doctest.DocTestRunner(optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert result.attempted
    assert not result.failed, "".join(report)
    namespace.update(test.globs)


def run_commands(source):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    commands = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", source, re.MULTILINE)
    assert commands
    for command, expected in commands:
        found = subprocess.run(
            command,
            shell=True,
            env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        shown = f"$ {command}\n{found.stdout}"
        assert doctest.OutputChecker().check_output(expected, found.stdout, FLAGS), shown
        stated = re.search(r"# exits with (\d+)$", command)
        assert found.returncode == (int(stated[1]) if stated else 0), shown


@pytest.mark.parametrize("command", ["exit 1", "exit 0  # exits with 1", "exit 2  # exits with 1"])
def test_a_wrong_exit_code_fails_an_example(command):
    run_commands("$ exit 1  # exits with 1\n")
    with pytest.raises(AssertionError, match="returncode"):
        run_commands(f"$ {command}\n")


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page()
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), f"broken link to {name}"
        assert not anchor or anchor in anchors(target), f"{target.name} has no #{anchor}"
    for name in re.findall(r'<img src="([^"]+)"', prose(page)):
        assert (page.parent / name).exists(), f"no picture {name}"


@each_page(pytest.mark.slow)
def test_examples(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, source in BLOCK.findall(text):
        if language == "pycon":
            run_python(source, namespace, page)
        elif language == "console":
            run_commands(source)
