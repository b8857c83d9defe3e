"""A chapter as a Jupyter notebook: its examples become cells to run, and the rest stays text."""

import doctest
import json
import re
from collections.abc import Iterator

_EXAMPLE = re.compile(r"^```(pycon|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook(markdown: str) -> str:
    cells = [{"id": f"cell-{i}", **cell} for i, cell in enumerate(_cells(markdown))]
    document = {"cells": cells, "metadata": {"kernelspec": _KERNEL}}
    return json.dumps(document | {"nbformat": 4, "nbformat_minor": 5}, indent=1) + "\n"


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
    for command in re.findall(r"^\$ (.*)", session, re.MULTILINE):
        yield _code(f"%%sh\n{command}", fails="# exits with" in command)


def _code(source: str, *, fails: bool) -> dict[str, object]:
    """The tag lets "Run all" go on past an error that the chapter means to show."""
    return {
        "cell_type": "code",
        "metadata": {"tags": ["raises-exception"]} if fails else {},
        "source": source.rstrip("\n"),
        "execution_count": None,
        "outputs": [],
    }
