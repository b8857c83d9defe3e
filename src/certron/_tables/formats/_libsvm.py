"""LIBSVM's sparse format: a label and then index:value pairs on each line."""

import re
from dataclasses import replace

import numpy as np

from certron._support import InputError, option, show
from certron._tables.cells import require_number
from certron._tables.formats._pairs import ListedCells, keeps_pairs, pairs_grid
from certron._tables.formats._texts import one_column, read_column
from certron._tables.grid import Grid
from certron._tables.reading import Reading

_PAIR = re.compile(r"([0-9]{1,18}):([^\s:]+)")
_ONLY_PAIRS = re.compile(r"(?:[0-9]{1,18}:[^ :]++ ?)++")
_LABELS = r"[+-]?[0-9]++(?:,[+-]?[0-9]++)++"
_PAIRS = r"(?:qid:\S++[ \t]++)?(?:[0-9]++:[^\s:,;]++\s*+)++"
_ROW = re.compile(rf"(?:(?:{_LABELS}|[^\s:,;]++)[ \t]++)?{_PAIRS}".encode())


def looks_like_libsvm(text: bytes) -> bool:
    """Whether the first row with more than a label has only pairs. "12:30" alone is a time."""
    for line in text[: 1 << 16].split(b"\n")[:1000]:
        row = line.partition(b"#")[0].strip()
        if re.search(rb"[\s,;]", row):
            return bool(_ROW.match(row) and _ROW.fullmatch(row[:2000].rpartition(b":")[0] + b":0"))
    return False


def read_libsvm(
    text: bytes, reading: Reading, max_cells: int, indices: range | None = None
) -> Grid:
    """A column is named for its index. Those of `indices` are there even if they are all zero."""
    known = indices or range(1, 1)
    labels, pairs, skipped = dict[int, str](), list[dict[int, str]](), list[int]()
    for line, content in enumerate(text.decode().split("\n"), 1):
        if words := content.partition("#")[0].split():
            labels[line] = "" if ":" in words[0] else words.pop(0)
            if re.fullmatch(_LABELS, labels[line]):
                raise InputError(
                    f"line {line} has the labels {show(labels[line])}, so the file is multi-label: "
                    "keep one label for each row, such as 1 or 0 for whether it has a given one"
                )
            pairs.append(_pairs(words, line))
        elif content.strip():
            skipped.append(line)
    lines = np.array(list(labels), dtype=np.intp)
    listed = np.array([index for row in pairs for index in row], dtype=np.intp)
    rows = np.repeat(np.arange(len(pairs)), [len(row) for row in pairs])
    first = int(listed.min(initial=known.start))
    width = max(int(listed.max(initial=0)) + 1, known.stop) - first
    try:
        sparse = keeps_pairs((len(pairs), width + 1), len(listed), reading, max_cells)
    except InputError as error:
        if not len(listed):
            raise
        line = lines[rows[listed.argmax()]]
        raise InputError(f"line {line} has the index {listed.max():,}, and {error}") from None
    texts = one_column([value for row in pairs for value in row.values()] + [*labels.values()])
    texts = read_column(texts, ".", values := np.empty(len(texts)))
    for k in np.flatnonzero(np.isnan(values[: len(rows)])).tolist():
        require_number(texts[k].as_py(), f"line {lines[rows[k]]}")
    values[len(rows) :] = np.nan
    rows = np.append(rows, np.arange(len(lines)))
    columns = np.append(listed - first, np.full(len(lines), width))
    cells = ListedCells(rows, columns, texts, values)
    grid = pairs_grid(width + 1, lines, cells, reading, max_cells, sparse=sparse, blanks={})
    names = range(first, first + width)
    return replace(grid, names=names, later_names=("label",), skipped=tuple(skipped))


def _pairs(words: list[str], line: int) -> dict[int, str]:
    if _ONLY_PAIRS.fullmatch(joined := " ".join(words)):  # all at once, unless there is a fault
        parts = joined.replace(":", " ").split(" ")
        if len(found := dict(zip(map(int, parts[::2]), parts[1::2], strict=True))) == len(words):
            return found
    pairs: dict[int, str] = {}
    for word in words[1:] if words and words[0].startswith("qid:") else words:
        if not (pair := _PAIR.fullmatch(word)):
            raise InputError(
                f"line {line}: {show(word)} is not a pair such as 3:0.5. Correct it, or choose "
                f"another {option('format')}"
            )
        if int(pair[1]) in pairs:
            raise InputError(f"line {line} has the index {pair[1]} twice: keep one value")
        pairs[int(pair[1])] = pair[2]
    return pairs
