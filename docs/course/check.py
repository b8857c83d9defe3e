"""Check the exercises of one chapter: python docs/course/check.py CHAPTER [FILE].

Each function of checks/chapter_N.py without a leading underscore is an exercise. Its parameters
name the answers that it needs from the student's file, and it says what is wrong by an assertion.
"""

import argparse
import inspect
import runpy
import sys
import traceback
from pathlib import Path
from textwrap import indent

from certron import CertronError

COURSE = Path(__file__).resolve().parent
CHAPTERS = sorted(int(path.stem.split("_")[1]) for path in COURSE.glob("checks/chapter_*.py"))


def exercises(chapter):
    members = runpy.run_path(str(COURSE / "checks" / f"chapter_{chapter}.py"), run_name="checks")
    return [
        member
        for name, member in members.items()
        if inspect.isfunction(member) and member.__module__ == "checks" and name[0] != "_"
    ]


def is_blank(answer):
    """Whether the answer is still `...`, or a function that only raises NotImplementedError."""
    code = getattr(answer, "__code__", None)
    return answer is ... or (code is not None and code.co_names == ("NotImplementedError",))


def describe(error, path):
    """The error, and the last of the student's lines that it passed through."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    if not frames and isinstance(error, AssertionError | CertronError):
        return str(error)
    place = f"\nat line {frames[-1].lineno}: {frames[-1].line}" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def mark(exercise, answers, path):
    """The verdict (ok, to do or wrong) and the reason."""
    needed = inspect.signature(exercise).parameters
    blank = [name for name in needed if is_blank(answers.get(name, ...))]
    if blank:
        return "to do", f"fill in {', '.join(blank)} in {path.name}"
    try:
        exercise(*(answers[name] for name in needed))
    except Exception as error:
        return "wrong", describe(error, path)
    return "ok", ""


def main(arguments=None):
    parser = argparse.ArgumentParser(description="Check the exercises of one chapter.")
    parser.add_argument("chapter", type=int, choices=CHAPTERS)
    parser.add_argument("file", type=Path, nargs="?", help="default: the chapter's exercise file")
    options = parser.parse_args(arguments)
    path = options.file or COURSE / "exercises" / f"chapter_{options.chapter}.py"
    try:
        answers = runpy.run_path(str(path))
    except Exception as error:
        print(f"{path} does not run. {describe(error, path)}", file=sys.stderr)
        return 2
    verdicts = []
    for number, exercise in enumerate(exercises(options.chapter), 1):
        verdict, reason = mark(exercise, answers, path)
        verdicts.append(verdict)
        print(f"{options.chapter}.{number} {verdict:5}  {exercise.__doc__}")
        if reason:
            print(indent(reason, "    "))
    print(f"{verdicts.count('ok')} of {len(verdicts)} solved.")
    return 0 if set(verdicts) == {"ok"} else 1


if __name__ == "__main__":
    sys.path.append(str(COURSE.parents[1]))  # chapter 7 imports the translator from `proofs`
    sys.exit(main())
