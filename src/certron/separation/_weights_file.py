"""A text file of weights."""

import os
import re

from certron._support import InputError, Vector, mpq, rational
from certron._tables.files import blaming, read_file, to_utf8

_WEIGHT = re.compile(r"[^\s,;%/]++(?: *+[%/] *+[^\s,;]++)?|[%/]")


def read_weights(path: str | os.PathLike[str]) -> Vector:
    """Exact weights from a text file: one on each line, or between commas, semicolons or blanks."""
    name, content, _ = read_file(path)
    with blaming(name):
        text = to_utf8(content, None)[0].decode()
    rows = [row.partition("#")[0].strip() for row in text.split("\n")]
    several = sum(map(bool, rows)) > 1
    weights: list[mpq] = []
    for line, row in enumerate(rows, 1):
        try:
            if re.search(r"[0-9],[0-9]", row) and (several or ";" in row):
                raise InputError(
                    "a comma between digits is ambiguous: write decimals with a point, and one "
                    "weight on each line"
                )
            weights += map(rational, _WEIGHT.findall(row.removeprefix("[").removesuffix("]")))
        except InputError as error:
            raise InputError(f"{name}, line {line}: {error}") from None
    if not weights:
        raise InputError(f"{name} has no weights: write one on each line, the bias first")
    return tuple(weights)
