"""A folder of submissions in, and a table of marks out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from certron._support import InputError, excerpt, show
from certron._support.files import FileKind
from certron._support.text import printable, single_spaced
from certron.course.checks import CHAPTERS, Exercise, Grade
from certron.course.marking import Mark

MARKS = FileKind("a table of marks", rb'(\xef\xbb\xbf)?"submission","solved",')
_SUFFIXES = (".py", ".v")
_CHAPTER = re.compile(r"chapter[ _-]?([0-9]+)", re.IGNORECASE)


class Submissions(NamedTuple):
    files: Mapping[str, Mapping[int, Path]]  # student: chapter: file
    notes: Sequence[str]


def find_submissions(folder: Path, chapters: Sequence[int]) -> Submissions:
    """A subfolder is one student's. So are loose files that agree up to the word "chapter"."""
    files: dict[str, dict[int, Path]] = {}
    notes = []
    for entry in sorted(entry for entry in folder.iterdir() if not _is_litter(entry.name)):
        if entry.is_dir():
            student, found = entry.name, {path: _chapter_of(path) for path in _answer_files(entry)}
            if len(chapters) == 1 and len(found) == 1 and not any(found.values()):
                found = dict.fromkeys(found, chapters[0])
            if not any(found.values()):
                notes.append(f"{show(student)} has no file named like chapter_1.py.")
            files.setdefault(student, {})
        elif entry.suffix in _SUFFIXES and (named := _CHAPTER.search(entry.stem)):
            student = entry.stem[: named.start()].rstrip(" _-") or folder.resolve().name
            found = {entry: int(named[1])}
        elif entry.suffix in _SUFFIXES and len(chapters) == 1:
            student, found = entry.stem, {entry: chapters[0]}
        else:
            if entry.suffix != ".csv":  # earlier marks
                advice = "give its --chapter" if entry.suffix in _SUFFIXES else "unpack it"
                notes.append(f"{show(entry.name)} is not marked: if it is a submission, {advice}.")
            continue
        for path, chapter in found.items():
            if chapter in (chapters or CHAPTERS):
                first = files.setdefault(student, {}).setdefault(chapter, path)
                if first.with_suffix("") != path.with_suffix(""):
                    notes.append(f"{first} is marked, and {path} is not.")
    if not any(files.values()):
        raise InputError(
            f"{folder} holds no answers: give each student a subfolder with files named like "
            "chapter_1.py, or give one --chapter and a file NAME.py for each student"
        )
    return Submissions(files, notes)


def could_be_answers(path: Path, folder: Path) -> bool:
    """Whether the path is named as answers are, or is a submitted file under another name."""
    submitted = (file for entry in (folder, *folder.iterdir()) for file in _answer_files(entry))
    return path.suffix in _SUFFIXES or (path.exists() and any(map(path.samefile, submitted)))


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def _answer_files(folder: Path) -> list[Path]:
    """The likeliest first: those under the names that `init` gave, and the least deep."""
    paths = [
        path
        for path in folder.rglob("*")
        if path.suffix in _SUFFIXES
        and path.is_file()
        and not any(map(_is_litter, path.relative_to(folder).parts))
    ]
    return sorted(
        paths, key=lambda p: (p.parent.name != "exercises", len(p.parts), len(p.stem), p.name)
    )


def _chapter_of(path: Path) -> int:
    """The number in its name, or 0."""
    named = _CHAPTER.search(path.stem)
    return int(named[1]) if named else 0


def header(exercises: Iterable[Exercise]) -> str:
    """A spreadsheet would read a bare 1.2 as a number or a date."""
    return _line(["submission", "solved", *(f"exercise {e.name}" for e in exercises), "reasons"])


def row(student: str, marks: Sequence[Mark]) -> str:
    solved = sum(mark.verdict == Grade.OK for mark in marks)
    verdicts = [mark.verdict.value for mark in marks]
    return _line([_as_text(student), solved, *verdicts, _as_text(" | ".join(_reasons(marks)))])


def _reasons(marks: Sequence[Mark]) -> Iterator[str]:
    for exercise, verdict, reason in marks:
        if verdict not in (Grade.OK, Grade.TO_DO, Grade.MISSING):
            yield f"Exercise {exercise.name}: {excerpt(single_spaced(reason), 400)}"


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running =1+1, and from making 7 of 007."""
    return printable(text if not text or text[0].isalpha() else f"'{text}")


def _line(cells: Sequence[str | int]) -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return stream.getvalue()
