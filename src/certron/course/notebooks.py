"""A chapter as a Jupyter notebook: its examples and exercises become cells, and the rest text."""

import doctest
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from certron._support import write_atomically
from certron.course.exercises import Exercise, sections

_EXAMPLE = re.compile(r"^```(pycon|console|sh)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_HOW_TO_ANSWER = """### Your answers

Run a cell to check it. What you have changed is saved in `exercises/{}`, which is what you hand in.
To try its functions here, use `%run` on that file. Each answer may use what the file opens with:

```
{}
```"""


def notebook(markdown: str, exercises: Sequence[Exercise]) -> str:
    parts = [*_cells(markdown), *_answer_cells(exercises)]
    cells = [{"id": f"cell-{i}", **cell} for i, cell in enumerate(parts)]
    document = {"cells": cells, "metadata": {"kernelspec": _KERNEL}}
    return json.dumps(document | {"nbformat": 4, "nbformat_minor": 5}, indent=1) + "\n"


def _answer_cells(exercises: Sequence[Exercise]) -> Iterator[dict[str, object]]:
    for file in dict.fromkeys(exercise.set_in for exercise in exercises):
        parts = sections(file.read_text("utf-8"))
        yield from _text(_HOW_TO_ANSWER.format(file.name, parts.pop("").strip()))
        for name in (exercise.name for exercise in exercises if exercise.set_in == file):
            magic = f"%%script --no-raise-error certron course answer {name}"
            yield _code(f"{magic}\n{parts[name]}", fails=False)


def save_answer(exercise: Exercise, answer: str, path: Path) -> None:
    """Replace the exercise's section of the file, unless the cell is still as it was handed out."""
    starter = sections(exercise.set_in.read_text("utf-8"))[exercise.name]
    if answer.strip() != starter.strip():
        comment = starter.splitlines()[0]  # by which the section is found again
        lines = (line for line in answer.splitlines() if exercise.name not in sections(f"{line}\n"))
        parts = sections(
            (path if path.exists() else exercise.set_in).read_text("utf-8").rstrip() + "\n"
        )
        parts[exercise.name] = "\n".join([comment, *lines]).rstrip() + "\n\n\n"
        write_atomically(path, "".join(parts.values()).encode())


def _cells(markdown: str) -> Iterator[dict[str, object]]:
    start = 0
    for block in _EXAMPLE.finditer(markdown):
        yield from _text(markdown[start : block.start()])
        yield from (_python if block[1] == "pycon" else _commands)(block[2])
        start = block.end()
    yield from _text(markdown[start:])


def _text(text: str) -> Iterator[dict[str, object]]:
    if text.strip():
        yield {"cell_type": "markdown", "metadata": {}, "source": text.strip("\n")}


def _python(session: str) -> Iterator[dict[str, object]]:
    """A cell shows only its last value, so each statement with an output ends one."""
    source = ""
    for example in doctest.DocTestParser().get_examples(session):
        source += example.source
        if example.want:
            yield _code(source, fails=example.exc_msg is not None)
            source = ""
    if source:
        yield _code(source, fails=False)


def _commands(session: str) -> Iterator[dict[str, object]]:
    """If any line has a prompt, the others are output."""
    for command in re.findall(r"^\$ (.*)", session, re.MULTILINE) or session.splitlines():
        option = " --no-raise-error" if "# exits with" in command else ""
        yield _code(f"%%sh{option}\n{command}", fails=False)


def _code(source: str, *, fails: bool) -> dict[str, object]:
    """The tag lets "Run all" go on past an error that the chapter means to show."""
    return {
        "cell_type": "code",
        "metadata": {"tags": ["raises-exception"]} if fails else {},
        "source": source.rstrip("\n"),
        "execution_count": None,
        "outputs": [],
    }
