"""What the contracts of `certron.verified` cost: the same runs with and without `python -O`."""

import json
import subprocess
import sys
import time
from functools import partial
from timeit import Timer

import numpy as np

from certron import verified
from certron.data import load
from tests.benchmarks.harness import header, row, seconds
from tests.shared import ROOT

LAYERS = ("perceptron", "perceptron_MCE", "MCE", "averaged_perceptron", "voted_perceptron")
FAMILY = ("margin_perceptron", "MIRA", "rounded_perceptron", "dual_perceptron")
LAST_ARGUMENT = {
    "margin_perceptron": [verified.mpq(0)],
    "rounded_perceptron": [verified.mpq(1, 1000)],
}
FUEL, ROUNDS = 9, 3


def bundled(name, **options):
    data = load(name, **options)
    return verified.training_set(data.rows(), data.labels()), verified.zero(len(data.columns) + 1)


def far_apart(rows, columns):
    """Integer features, the first of which sets the classes far apart."""
    rng = np.random.default_rng(0)
    X, y = rng.integers(-9, 10, (rows, columns)), rng.random(rows) < 0.5
    X[:, 0] += np.where(y, 20, -20)
    return verified.training_set(X, y), verified.zero(columns + 1)


def short_runs():
    iris, origin = bundled("iris", positive="setosa")
    return {
        "2 rows": (verified.training_set([[2], [1]], [True, False]), verified.zero(2)),
        "iris": (iris, origin),
        "iris, from a separator": (iris, verified.perceptron(FUEL, iris, origin)),
        "200 x 30": far_apart(200, 30),
        "sonar, out of fuel": bundled("sonar"),
    }


def processor_time(name, E, T, w):
    """The least of three timings, each of enough calls to last 30 ms."""
    call = partial(getattr(verified, name), E, T, w, *LAST_ARGUMENT.get(name, []))
    timer = Timer(call, timer=time.process_time)
    calls = 1 + int(0.03 / timer.timeit(1))
    return min(timer.repeat(3 if calls > 1 else 1, calls)) / calls


def measure(part):
    if part == "long":
        return {name: processor_time(name, 100, *bundled("sonar")) for name in LAYERS}
    runs = short_runs()
    return {
        f"{name} {data}": processor_time(name, FUEL, *run)
        for name in LAYERS + FAMILY
        for data, run in runs.items()
    }


def on_and_off(part):
    script = f"import json, {__spec__.name} as this; print(json.dumps(this.measure({part!r})))"
    commands = [[sys.executable, *flags, "-c", script] for flags in ([], ["-O"])] * ROUNDS
    found = [json.loads(subprocess.check_output(command, cwd=ROOT)) for command in commands]
    return [
        {key: min(times[key] for times in found[side::2]) for key in found[0]} for side in (0, 1)
    ]


def main():
    on, off = on_and_off("short")
    header(f"At most {FUEL} epochs", *short_runs())
    for name in LAYERS + FAMILY:
        keys = [key for key in on if key.startswith(f"{name} ")]
        row(f"`{name}`", *(f"{on[key] / off[key]:.1f}x" for key in keys))
    on, off = on_and_off("long")
    header("100 epochs of sonar", "Contracts on", "`python -O`", "Ratio")
    for name in on:
        row(f"`{name}`", seconds(on[name]), seconds(off[name]), f"{on[name] / off[name]:.1f}x")


if __name__ == "__main__":
    main()
