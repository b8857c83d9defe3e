"""What is to be marked: the exercises of a chapter, or the functions of an assignment."""

import ast
import re
import shutil
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from certron._support import InputError
from certron._support.children import scratch_folder
from certron.course._source import definitions, has_hole, needed_by

# pyproject.toml puts the course into the wheel. A checkout has only the original.
_SHIPPED = Path(__file__).with_name("docs")
DOCS = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[3] / "docs"
STARTERS = DOCS / "course" / "exercises"
CHAPTERS = {int(page.name.split("-")[0]): page for page in DOCS.glob("course/[0-9]*.md")}
_SECTION = re.compile(r"^(?=(?:#|\(\*) (\d+\.\d+)\s)", re.MULTILINE)


class Grade(StrEnum):
    OK = "ok"
    PROVED = "proved"
    TESTED = "tested"
    WRONG = "wrong"
    TO_DO = "to do"
    MISSING = "missing"
    DOES_NOT_RUN = "does not run"
    NOT_MARKED = "not marked"


SOLVED = (Grade.OK, Grade.PROVED)


class Exercise(NamedTuple):
    """It is marked by the contracts of `function` in the file `set_in`, or else by its check."""

    name: str  # such as "1.2"
    title: str
    set_in: Path  # its answer is in a file of the same name
    function: str = ""
    wants_proof: bool = False


def sections(text: str) -> dict[str, str]:
    """A file of answers, cut at each comment such as `# 1.2`. Its opening has the name ""."""
    opening, *rest = _SECTION.split(text)
    return {"": opening, **dict(zip(rest[::2], rest[1::2], strict=True))}


def exercises(chapter: int) -> list[Exercise]:
    """The page gives the titles. Where a section of the starter has contracts, they mark it."""
    python, coq = (STARTERS / f"chapter_{chapter}{suffix}" for suffix in (".py", ".v"))
    in_coq = sections(coq.read_text("utf-8")) if coq.exists() else {}
    in_python, found = sections(python.read_text("utf-8")), []
    page = CHAPTERS[chapter].read_text("utf-8").partition("\n## Exercises\n")[2]
    for number, title in re.findall(r"^(\d+)\. \*\*(.+?)\.\*\*", page, re.MULTILINE):
        name = f"{chapter}.{number}"
        contracted = re.search(r"^@ensure.*?^def (\w+)", in_python[name], re.MULTILINE | re.DOTALL)
        wants_proof = "prove" in in_python[name].partition("\n")[0].lower()
        file, function = coq if name in in_coq else python, contracted[1] if contracted else ""
        found.append(Exercise(name, title, file, function, wants_proof))
    return found


def assigned(path: Path) -> list[Exercise]:
    """Each function with `...` in it, and each without parameters that reads such a constant."""
    from certron.testing.contracts import load_file  # it loads Hypothesis, which is slow

    # A copy, as the marker has: the files beside it may be submissions.
    with scratch_folder() as alone, load_file(Path(shutil.copy(path, alone))):
        known, found = definitions(path), []
    holes = {name for name, each in known.items() if has_hole(each.node)}
    for name, each in known.items():
        if not isinstance(each.node, ast.FunctionDef):
            continue
        place, given = f"{path}:{each.node.lineno}: {name}", each.node.args
        if name in holes:
            if not each.has_postcondition:
                raise InputError(f"{place} has nothing to be marked by: give it an @ensure")
            if given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
                raise InputError(f"{place} needs plain parameters, with no * or /")
            if not all(parameter.annotation for parameter in given.args):
                raise InputError(f"{place} cannot be tested: give each parameter a type")
            found.append(Exercise(name, "", path, name, wants_proof=bool(given.args)))
        elif each.has_postcondition and not given.args and holes & {*needed_by(name, known)}:
            found.append(Exercise(name, "", path, name))
    if not found:
        raise InputError(f"{path} asks for nothing: give a function an @ensure, and `...` for body")
    return found
