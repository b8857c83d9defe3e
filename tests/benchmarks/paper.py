"""The experiments of Murphy, Gray and Stewart (2017): Figure 3's table and Figure 4's series.

With `--write`, the tables replace those in docs/experiments-perceptron.md.
"""

import argparse
import io
import json
import subprocess
import sys
from contextlib import redirect_stdout

from certron import verified
from certron.data import load, separable
from certron.separation import certify, float_perceptron
from certron.training import train
from tests.benchmarks.harness import best_time, header, row, seconds
from tests.shared import ROOT

PAGE = ROOT / "docs" / "experiments-perceptron.md"
FUEL = 10**6
TIMED_EPOCHS = 200  # of a longer run through `verified`
SERIES = {
    "Rows": {rows: (rows, 1000, 1000) for rows in (25, 50, 100, 200, 400)},
    "Features": {features: (100, features, 1000) for features in (100, 200, 400, 800, 1600)},
    "Coefficient bound": {10**k: (100, 200, 10**k) for k in (1, 3, 6, 9, 12, 15)},
}
COLUMNS = (
    "Epochs",
    "`verified`",
    "`verified`, no contracts",
    "`train`",
    "Oracle",
    "Certifier",
    "Oracle's wrong rows",
)


def experiments():
    """For each table, its data sets by name."""
    real = {"iris": load("iris", positive="setosa"), "sonar": load("sonar", positive="R")}
    return {"Data": real} | {
        title: {
            f"{value:,}": separable(rows, features, bound=bound)
            for value, (rows, features, bound) in sizes.items()
        }
        for title, sizes in SERIES.items()
    }


def verified_seconds(data):
    """The time of `verified.perceptron` to convergence, and whether that is an extrapolation."""
    result = train(data, epochs=FUEL)
    epochs, timed = result.epochs, min(result.epochs, TIMED_EPOCHS)
    T = verified.training_set(data.rows(), data.labels())
    w = verified.zero(len(data.columns) + 1)
    time, weights = best_time(lambda: verified.perceptron(timed, T, w), repeats=1)
    assert weights == (None if timed < epochs else result.weights)
    return time * epochs / timed, timed < epochs


def without_contracts():
    """`verified_seconds` of every data set, from a process run with -O."""
    command = [sys.executable, "-O", "-m", "tests.benchmarks.paper", "--verified-only"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def duration(time, extrapolated):
    text = f"{time / 3600:.2g} h" if time > 1000 else seconds(time)
    return text + ", extrapolated" * extrapolated


def measure(name, data, bare):
    ours, result = best_time(lambda: train(data, epochs=FUEL))
    oracle, guess = best_time(lambda: float_perceptron(data, epochs=FUEL))
    certifier, verdict = best_time(lambda: certify(data, model=guess.weights))
    assert result.status == "converged"
    times = duration(*verified_seconds(data)), duration(*bare)
    wrong = len(verdict.misclassified_rows)
    row(name, f"{result.epochs:,}", *times, *map(seconds, (ours, oracle, certifier)), wrong)


def write(title, table):
    """Put `table` in the place of the page's table that has the same header."""
    page = PAGE.read_text()
    start = page.index(f"| {title} | {COLUMNS[0]} |")
    PAGE.write_text(page[:start] + table.strip() + page[page.index("\n\n", start) :])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="update the page as well")
    parser.add_argument("--verified-only", action="store_true", help=argparse.SUPPRESS)
    options, tables = parser.parse_args(), experiments()
    if options.verified_only:
        print(
            json.dumps({t: [*map(verified_seconds, sets.values())] for t, sets in tables.items()})
        )
        return
    bare = without_contracts()
    train(tables["Data"]["sonar"], epochs=FUEL)  # these two load the compiled code
    float_perceptron(tables["Data"]["sonar"], epochs=1000)
    for title, sets in tables.items():
        with redirect_stdout(io.StringIO()) as table:
            header(title, *COLUMNS)
            for (name, data), time in zip(sets.items(), bare[title], strict=True):
                measure(name, data, time)
        print(table.getvalue(), end="", flush=True)
        if options.write:
            write(title, table.getvalue())


if __name__ == "__main__":
    main()
