"""A folder of submissions in, and a table of marks out."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from certron._support import InputError, excerpt, show
from certron._support.files import FileKind
from certron._support.text import printable, single_spaced
from certron.course.exercises import CHAPTERS, SOLVED, Exercise, Grade
from certron.course.marking import Mark

MARKS = FileKind("a table of marks", rb'(\xef\xbb\xbf)?"submission","solved",')
FEEDBACK = FileKind("a page of feedback", rb"Feedback for ")
_SUFFIXES = (".py", ".v")


class Submissions(NamedTuple):
    files: Mapping[str, Mapping[str, Path]]  # student: the stem of the file that was set: theirs
    notes: Sequence[str]


def find_submissions(folder: Path, stems: Sequence[str], ours: Collection[Path]) -> Submissions:
    """A subfolder is one student's. So are loose files that agree up to a stem such as chapter_1.

    If there is one stem, a student's only file may have any name. `ours` are no submissions.
    """
    files: dict[str, dict[str, Path]] = {}
    notes, only = [], stems[0] if len(stems) == 1 else ""
    for entry in sorted(folder.iterdir()):
        if _is_litter(entry.name) or entry.resolve() in ours:
            continue
        before, stem = _named(entry, stems)
        if entry.is_dir():
            student, found = entry.name, {p: _named(p, stems)[1] for p in _answer_files(entry)}
            if len(found) == 1 and not any(found.values()) and not _is_chapter(*found):
                found = dict.fromkeys(found, only)
            if not any(found.values()):
                notes.append(f"{show(student)} has no file named like {stems[0]}.py.")
            files.setdefault(student, {})
        elif entry.suffix in _SUFFIXES and stem:
            student, found = before.rstrip(" _-") or folder.resolve().name, {entry: stem}
        elif entry.suffix in _SUFFIXES and only:
            student, found = entry.stem, {entry: "" if _is_chapter(entry) else only}
        else:
            if entry.suffix != ".csv":  # earlier marks
                advice = "give its --chapter" if entry.suffix in _SUFFIXES else "unpack it"
                notes.append(f"{show(entry.name)} is not marked: if it is a submission, {advice}.")
            continue
        for path in filter(found.get, found):
            first = files.setdefault(student, {}).setdefault(found[path], path)
            if first.with_suffix("") != path.with_suffix(""):
                notes.append(f"{first} is marked, and {path} is not.")
    if not any(files.values()):
        raise InputError(
            f"{folder} holds no answers: give each student a subfolder with files named like "
            f"{stems[0]}.py, or {'' if only else 'give one --chapter and '}a file NAME.py"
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


def _named(path: Path, stems: Iterable[str]) -> tuple[str, str]:
    """What stands before one of the stems in the file's name, and that stem, or two blanks."""
    for stem in stems:
        pattern = "[ _-]?0*".join(map(re.escape, stem.split("_")))
        if found := re.search(f"{pattern}(?![0-9])", path.stem, re.IGNORECASE):
            return path.stem[: found.start()], stem
    return "", ""


def _is_chapter(path: Path) -> bool:
    return bool(_named(path, (f"chapter_{number}" for number in CHAPTERS))[1])


def header(exercises: Iterable[Exercise], counted: Iterable[str]) -> str:
    """A spreadsheet would read a bare 1.2 as a number or a date."""
    names = (f"exercise {each.name}" if each.title else each.name for each in exercises)
    return _line(["submission", *counted, *names, "reasons"])


def row(student: str, marks: Sequence[Mark], counted: Iterable[Collection[Grade]]) -> str:
    verdicts = [mark.verdict for mark in marks]
    counts = (sum(map(verdicts.count, grades)) for grades in counted)
    return _line([_as_text(student), *counts, *verdicts, _as_text(" | ".join(_reasons(marks)))])


def _reasons(marks: Sequence[Mark]) -> Iterator[str]:
    for exercise, verdict, reason in marks:
        if verdict not in (*SOLVED, Grade.TO_DO, Grade.MISSING):
            name = f"Exercise {exercise.name}" if exercise.title else exercise.name
            yield f"{name}: {excerpt('; '.join(map(single_spaced, reason.splitlines())), 400)}"


def feedback(student: str, marks: Sequence[Mark]) -> str:
    lines = [f"Feedback for {student}", summary(marks)]
    for mark in marks:
        lines += ["", *mark.lines]
    return "".join(f"{printable(line)}\n" for line in lines)


def summary(marks: Sequence[Mark]) -> str:
    verdicts = [mark.verdict for mark in marks]
    others = (each for each in (Grade.TESTED, Grade.NOT_MARKED) if each in verdicts)
    but = "".join(f", and {verdicts.count(each)} {each}" for each in others)
    return f"{sum(map(verdicts.count, SOLVED))} of {len(marks)} solved{but}."


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running =1+1, and from making 7 of 007."""
    return printable(text if not text or text[0].isalpha() else f"'{text}")


def _line(cells: Sequence[str | int]) -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return stream.getvalue()
