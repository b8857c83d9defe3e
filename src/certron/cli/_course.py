"""`certron course`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from certron._support import InputError, Progress, plural, some, write_atomically
from certron._support.children import scratch_folder
from certron._support.files import require_replaceable
from certron.cli._options import output_option
from certron.cli.terminal import Exit, note, progress_bar, say
from certron.course.checks import CHAPTERS, Grade, exercise_named, exercises
from certron.course.marking import Mark, marking, prepare
from certron.course.submissions import MARKS, could_be_answers, find_submissions, header, row
from certron.course.unpacking import unpack
from certron.prover.coq import INSTALL_HINT, CoqRejected, Library, has_coq
from certron.prover.translator.modules import translate

_CHAPTER = click.IntRange(CHAPTERS[0], CHAPTERS[-1])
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
    verdicts = []
    with marking(time_limit, quiet=False) as marker:
        for number in [chapter] if chapter else CHAPTERS:
            path, told = file or _course_folder() / "exercises" / f"chapter_{number}.py", False
            with progress_bar() as bar:
                prepare(exercises(number), bar)
            for exercise in exercises(number):
                mark = marker.mark(exercise, path)
                verdicts.append(mark.verdict)
                if mark.verdict != Grade.DOES_NOT_RUN:
                    _show(mark)
                elif not told:
                    told = True
                    for line in f"{path} does not run. {mark.reason}".splitlines():
                        note(line)
    unmarked = verdicts.count(Grade.NOT_MARKED)
    but = f", and {unmarked} not marked" if unmarked else ""
    say(f"{verdicts.count(Grade.OK)} of {len(verdicts)} solved{but}.")
    if Grade.DOES_NOT_RUN in verdicts:
        return Exit.BAD_INPUT
    return Exit.ANSWER if set(verdicts) == {Grade.OK} else Exit.FALSE


def _course_folder() -> Path:
    for folder in (Path(), *Path.cwd().parents):
        if any(folder.glob("exercises/chapter_*.py")):
            return folder
    raise InputError(
        "there is no course here: go to its folder, or make one with `certron course init DIR`"
    )


def _show(mark: Mark) -> None:
    say(f"{mark.exercise.name} {mark.verdict:5}  {mark.exercise.title}")
    say(*(f"    {line}" for line in mark.reason.splitlines()))


@course.command()
@click.argument("folder", type=_FOLDER)
@click.option(
    "--chapter",
    "chapters",
    type=_CHAPTER,
    multiple=True,
    help="Mark this chapter. May repeat. By default, each that anybody handed in.",
)
@output_option("A CSV file.")
@_time_limit(60)
def grade(
    folder: Path, chapters: Sequence[int], output: str | None, force: bool, time_limit: float
) -> Exit:
    """Mark a folder of submissions, as CSV.

    FOLDER has a subfolder for each student, or files named like NAME_chapter_1.py. Their code runs
    with your rights: this is no sandbox.
    """
    if output is not None:
        require_replaceable(output, MARKS, force=force)
        if could_be_answers(Path(output), folder):
            raise InputError(f"{output} could be somebody's answers: name a file such as marks.csv")
    files, notes = find_submissions(folder, sorted({*chapters}))
    for line in notes:
        note(f"Note: {line}")
    chapters = sorted({*chapters} or set[int]().union(*files.values()))
    tasks = [(number, exercise) for number in chapters for exercise in exercises(number)]
    unmarked: dict[str, str] = {}
    with progress_bar() as bar:
        prepare((exercise for _, exercise in tasks), bar)

    def lines() -> Iterator[str]:
        yield header(exercise for _, exercise in tasks)
        for student, paths in files.items():
            with marking(time_limit, quiet=True) as marker:
                marks = [marker.mark(exercise, paths.get(number)) for number, exercise in tasks]
            unmarked.update({e.name: why for e, mark, why in marks if mark == Grade.NOT_MARKED})
            yield row(student, marks)

    if output is None:
        for line in lines():
            sys.stdout.write(line)
    else:
        table = ""
        with progress_bar() as progress:
            for done, line in enumerate(lines()):
                table += line
                if progress:
                    progress(Progress(done, len(files), "marked"))
        write_atomically(output, table.encode("utf-8-sig"))  # or Excel garbles accented names
        say(f"Marked {plural(len(files), 'submission')}. Saved {output}")
    for name, reason in unmarked.items():
        note(f"Note: {name} was not marked: {reason}")
    return Exit.ANSWER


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
        _, verdict, reason = marker.mark(exercise_named("theorems"), folder)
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
