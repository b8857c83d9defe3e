"""`certron course`."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from certron._support import InputError, Progress, plural, some, write_atomically
from certron._support.children import scratch_folder
from certron._support.files import require_replaceable
from certron.cli._options import output_option
from certron.cli.terminal import Exit, note, progress_bar, say
from certron.course.exercises import CHAPTERS, SOLVED, Exercise, Grade, assigned, exercises
from certron.course.marking import Mark, marking
from certron.course.notebooks import save_answer
from certron.course.submissions import (
    FEEDBACK,
    MARKS,
    could_be_answers,
    feedback,
    find_submissions,
    header,
    row,
    summary,
)
from certron.course.unpacking import unpack
from certron.prover.coq import INSTALL_HINT, CoqRejected, Library, has_coq
from certron.prover.translator.modules import translate

_CHAPTER = click.IntRange(1, len(CHAPTERS))
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _seconds(context: click.Context, option: click.Parameter, value: float) -> float:
    if not 0 < value <= 86_400:
        raise click.BadParameter("give a number of seconds above 0, and up to a day")
    return value


def _time_limit(seconds: int) -> Callable[[Callable[..., Exit]], Callable[..., Exit]]:
    return click.option(
        "--time-limit",
        type=float,
        default=seconds,
        callback=_seconds,
        metavar="S",
        show_default=True,
        help="Seconds for each check. One call of a function gets half.",
    )


@click.group()
def course() -> None:
    """Unpack the course in verified machine learning, and mark it."""


@course.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> Exit:
    """Write the chapters, notebooks and exercises to DIR.

    No file is ever overwritten. To get one afresh, delete it and run this again.
    """
    written, kept = unpack(folder)
    say(f"Wrote {plural(len(written), 'file')} to {folder}. Start with {folder / 'README.md'}.")
    if kept:
        say(f"Kept your own {some(kept)}.")
    return Exit.ANSWER


@course.command()
@click.argument("chapter", type=_CHAPTER, required=False)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@_time_limit(60)
def check(chapter: int | None, file: Path | None, time_limit: float) -> Exit:
    """Mark your answers to one chapter, or to all.

    FILE is by default exercises/chapter_N.py in the course's folder. Exits with 0 if all is solved,
    1 if not, and 2 if a file does not run.
    """
    if file is not None and not file.exists():
        raise InputError(f"there is no file {file}: give the one that holds your answers")
    return _check(_of_chapters([chapter] if chapter else sorted(CHAPTERS)), file, time_limit)


@course.command()
@click.argument("name", metavar="EXERCISE")
@_time_limit(60)
def answer(name: str, time_limit: float) -> Exit:
    """Save standard input as your answer to one exercise, such as 1.2, and mark it.

    The cells of the notebooks run this. An answer that is still as handed out replaces nothing.
    """
    chosen = [each for each in _of_chapters(sorted(CHAPTERS)) if each.name == name]
    if not chosen:
        raise InputError(f"there is no exercise {name}: give one such as 1.2")
    path = _course_folder() / "exercises" / chosen[0].set_in.name
    save_answer(chosen[0], sys.stdin.buffer.read().decode("utf-8", "replace"), path)
    return _check(chosen, path, time_limit)


def _of_chapters(chapters: Sequence[int]) -> list[Exercise]:
    return [exercise for number in chapters for exercise in exercises(number)]


def _check(chosen: Sequence[Exercise], file: Path | None, time_limit: float) -> Exit:
    paths = [file or _course_folder() / "exercises" / each.set_in.name for each in chosen]
    marks, unusable = list[Mark](), set[Path]()
    with marking(time_limit, quiet=False) as marker:
        for exercise, path in zip(chosen, paths, strict=True):
            with progress_bar("proving") if exercise.wants_proof else nullcontext() as bar:
                marks.append(mark := marker.mark(exercise, path, bar))
            if mark.verdict != Grade.DOES_NOT_RUN:
                say(*mark.lines)
            elif path not in unusable:
                unusable.add(path)
                for line in f"{path} does not run. {mark.reason}".splitlines():
                    note(line)
    say(summary(marks))
    if unusable:
        return Exit.BAD_INPUT
    return Exit.ANSWER if all(mark.verdict in SOLVED for mark in marks) else Exit.FALSE


def _course_folder() -> Path:
    for folder in (Path(), *Path.cwd().parents):
        if any(folder.glob("exercises/chapter_*.py")):
            return folder
    raise InputError(
        "there is no course here: go to its folder, or make one with `certron course init DIR`"
    )


@course.command()
@click.argument("folder", type=_FOLDER)
@click.option(
    "--chapter",
    "chapters",
    type=_CHAPTER,
    multiple=True,
    help="Mark this chapter. May repeat. By default, each that anybody handed in.",
)
@click.option(
    "--assignment",
    type=_FILE,
    metavar="FILE.py",
    help="Mark by the contracts of your own file, whose functions have ... for bodies.",
)
@click.option(
    "--feedback",
    "pages",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a page for each student here. For an assignment, by default in `feedback`.",
)
@output_option("A CSV file.")
@_time_limit(60)
def grade(
    folder: Path,
    chapters: Sequence[int],
    assignment: Path | None,
    pages: Path | None,
    output: str | None,
    force: bool,
    time_limit: float,
) -> Exit:
    """Mark a folder of submissions, as CSV.

    FOLDER has a subfolder for each student, or files named like NAME_chapter_1.py. Their code runs
    with your rights: this is no sandbox.
    """
    if output is not None:
        require_replaceable(output, MARKS, force=force)
        if could_be_answers(Path(output), folder):
            raise InputError(f"{output} could be somebody's answers: name a file such as marks.csv")
    if assignment and (chapters or assignment.suffix != ".py"):
        raise InputError("--assignment takes a Python file, and no --chapter beside it")
    tasks = assigned(assignment) if assignment else _of_chapters(sorted({*chapters} or CHAPTERS))
    pages = pages or (Path("feedback") if assignment else None)
    stems = [*dict.fromkeys(each.set_in.stem for each in tasks)]
    files, notes = find_submissions(folder, stems, {p.resolve() for p in (assignment, pages) if p})
    for line in notes:
        note(f"Note: {line}")
    handed_in = stems if chapters else set[str]().union(*files.values())
    tasks = [each for each in tasks if each.set_in.stem in handed_in]
    if pages:
        _make_room(pages, files, force)
    marks = _marked(files, tasks, time_limit)
    counted = {"solved": SOLVED, **({"only tested": [Grade.TESTED]} if assignment else {})}
    table = header(tasks, counted) + "".join(row(*each, counted.values()) for each in marks.items())
    if output is None:
        sys.stdout.write(table)
    else:
        write_atomically(output, table.encode("utf-8-sig"))  # or Excel garbles accented names
        say(f"Marked {plural(len(files), 'submission')}. Saved {output}")
    if pages:
        for student, theirs in marks.items():
            write_atomically(pages / f"{student}.txt", feedback(student, theirs).encode())
        note(f"Saved {plural(len(marks), 'page')} of feedback in {pages}")
    unmarked = (m for theirs in marks.values() for m in theirs if m.verdict == Grade.NOT_MARKED)
    for name, reason in {mark.exercise.name: mark.reason for mark in unmarked}.items():
        note(f"Note: {name} was not marked: {reason}")
    return Exit.ANSWER


def _make_room(pages: Path, students: Iterable[str], force: bool) -> None:
    try:
        pages.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot make {pages}: {error.strerror}; give another --feedback"
        ) from None
    for student in students:
        require_replaceable(pages / f"{student}.txt", FEEDBACK, force=force)


def _marked(
    files: Mapping[str, Mapping[str, Path]], tasks: Sequence[Exercise], time_limit: float
) -> dict[str, list[Mark]]:
    marks: dict[str, list[Mark]] = {}
    with progress_bar() as progress:
        for student, paths in files.items():
            if progress:
                progress(Progress(len(marks), len(files), "marked"))
            with marking(time_limit, quiet=True) as marker:
                marks[student] = [
                    marker.mark(each, paths.get(each.set_in.stem), progress) for each in tasks
                ]
    return marks


@course.command()
@click.argument("folder", metavar="[DIR]", type=_FOLDER, required=False)
@click.option("--coq", is_flag=True, help="Prove them, in place of testing them. Needs Coq.")
@_time_limit(300)
def theorems(folder: Path | None, coq: bool, time_limit: float) -> Exit:
    """Test the paper's theorems on an edited copy of certron.verified.

    DIR is by default `verified` in the course's folder. Exits with 1 if a theorem fails.
    """
    folder = folder or _course_folder() / "verified"
    if not (folder / "layers.py").exists():
        raise InputError(
            f"{folder} has no layers.py: name a copy of the course's folder `verified`"
        )
    if coq:
        return _prove_theorems(folder)
    with marking(time_limit, quiet=False) as marker:
        _, verdict, reason = marker.mark(Exercise("theorems", "", folder), folder)
    if verdict == Grade.DOES_NOT_RUN:
        raise InputError(f"{folder} does not run. {reason}")
    say(*reason.splitlines())
    return Exit.ANSWER if verdict == Grade.OK else Exit.FALSE


def _prove_theorems(folder: Path) -> Exit:
    translation = translate(folder)
    if not has_coq():
        raise InputError(f"--coq {INSTALL_HINT}")
    try:
        with scratch_folder() as scratch, progress_bar() as bar:
            Library(Path(scratch), translation).compile("Paper", "Contracts", progress=bar)
    except CoqRejected as failure:
        say(*str(failure).splitlines())
        return Exit.FALSE
    say(f"Proved: the paper's theorems hold of the Python in {folder}, for all inputs.")
    return Exit.ANSWER
