"""How long `certron test` takes on ten textbook learners, as written and with a slip in each."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.harness import header, row, seconds
from tests.learners.slips import DRAFTS, SLIPS, write_with_slip

TARGET = 5  # seconds, for the median


def timed(path, exit_code):
    """The whole process, by the processor and by the clock."""
    before, start = sum(os.times()[2:4]), time.perf_counter()
    run = subprocess.run([sys.executable, "-m", "certron", "test", path], capture_output=True)
    assert run.returncode == exit_code, run
    return sum(os.times()[2:4]) - before, time.perf_counter() - start


def main():
    header("Learner", "True: processor", "clock", "With a slip: processor", "clock")
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for name, right, wrong, _ in SLIPS:
            slipped = write_with_slip(Path(folder), name, right, wrong)
            times.append((*timed(DRAFTS / f"{name}.py", 0), *timed(slipped, 1)))
            row(name, *map(seconds, times[-1]))
    row(
        f"Median (at most {TARGET} s)",
        *(seconds(median(each)) for each in zip(*times, strict=True)),
    )


if __name__ == "__main__":
    main()
