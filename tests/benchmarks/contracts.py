"""What the contracts of `certron.verified` cost: the same runs with and without `python -O`."""

import json
import subprocess
import sys
import time
from functools import partial

from certron import verified
from certron.data import load
from tests.benchmarks.harness import header, row, seconds
from tests.shared import ROOT

LEARNERS = ("perceptron", "perceptron_MCE", "MCE", "averaged_perceptron", "voted_perceptron")
# (function, copies of sonar, epochs)
RUNS = [*((name, 1, 100) for name in LEARNERS), ("perceptron", 1, 400), ("perceptron", 4, 100)]


def processor_time(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def measure():
    data = load("sonar")
    T, w = verified.training_set(data.rows(), data.labels()), verified.zero(len(data.columns) + 1)
    runs = [partial(getattr(verified, name), E, T * copies, w) for name, copies, E in RUNS]
    return [min(processor_time(run) for _ in range(2)) for run in runs]


def measure_in_new_process(*flags):
    script = "from tests.benchmarks.contracts import measure; print(measure())"
    return json.loads(subprocess.check_output([sys.executable, *flags, "-c", script], cwd=ROOT))


def main():
    checked, bare = measure_in_new_process(), measure_in_new_process("-O")
    header("Work", "Contracts on", "`python -O`", "Ratio", "Target")
    for (name, copies, E), on, off in zip(RUNS, checked, bare, strict=True):
        work = f"`{name}`, {E} epochs of sonar" + f" repeated {copies} times" * (copies > 1)
        row(work, seconds(on), seconds(off), f"{on / off:.1f}x", "at most 6x")


if __name__ == "__main__":
    main()
