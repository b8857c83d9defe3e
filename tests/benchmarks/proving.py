"""The processor time of `certron prove` on each learner of tests/learners/proved, with Coq's."""

import os
import subprocess
import sys
from statistics import median

from tests.benchmarks.harness import header, row, seconds
from tests.shared import ROOT

FILES = sorted((ROOT / "tests" / "learners" / "proved").glob("*.py"))


def proved(file):
    """The first line that the command prints, and its time."""
    before = os.times()
    command = [sys.executable, "-m", "certron", "prove", str(file)]
    done = subprocess.run(command, capture_output=True, text=True)
    after = os.times()
    spent = after.children_user + after.children_system
    return done.stdout.partition(",")[0], spent - before.children_user - before.children_system


def main():
    proved(FILES[0])  # builds the library
    header("Learner", "Verdict", "Time")
    times = []
    for file in FILES:
        verdict, spent = proved(file)
        row(file.stem, verdict.splitlines()[0], seconds(spent))
        times.append(spent)
    row("Median", "", seconds(median(times)))


if __name__ == "__main__":
    main()
