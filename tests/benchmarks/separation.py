"""Time `separate`, its exact check included, against floating-point and exact LP solvers.

    python -m tests.benchmarks.separation [FOLDER]

FOLDER holds spambase.csv, at any depth. The exact peer is `esolver`, from Debian's qsopt-ex.
"""

import argparse
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import linprog

from certron._tables.matrix import _read_double
from certron.data import load
from certron.separation import max_margin, separate
from tests.benchmarks.harness import best_time, header, peak_bytes, row, seconds
from tests.benchmarks.synthetic import VERDICTS, problem, ties_on_a_plane


def signed_rows(X, y):
    return np.column_stack([np.ones(len(X)), X]) * np.where(y, 1.0, -1.0)[:, None]


def time_linprog(X, y, verdict):
    Z = signed_rows(X, y)
    solve = partial(linprog, np.zeros(Z.shape[1]), -Z, -np.ones(len(Z)), bounds=(None, None))
    time, result = best_time(solve, repeats=1 if len(X) > 10_000 else 7)
    return time, "" if result.status == (0 if verdict == "complete" else 2) else " (no answer)"


def time_esolver(X, y, verdict):
    """The same problem, Z w >= 1. Writing its file is not timed."""
    lines = ["Minimize", " cost: 0 w0", "Subject To"]
    for i, z in enumerate(signed_rows(X, y)):
        lines.append(f" r{i}: {' '.join(f'{x:+.4f} w{j}' for j, x in enumerate(z))} >= 1")
    lines += ["Bounds", *(f" w{j} free" for j in range(X.shape[1] + 1)), "End", ""]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "z.lp").write_text("\n".join(lines))
        command = ["esolver", "-L", "-O", "z.sol", "z.lp"]
        run = partial(subprocess.run, command, cwd=folder, capture_output=True, check=True)
        time, _ = best_time(run, repeats=1)
        answer = Path(folder, "z.sol").read_text()
    agrees = ("OPTIMAL" if verdict == "complete" else "INFEASIBLE") in answer
    return time, "" if agrees else " (no answer)"


def time_ours(X, y, verdict):
    def afresh():
        _read_double.cache_clear()  # a repeat must not profit from the run before it
        return separate(X, y)

    time, result = best_time(afresh, repeats=7)
    if result.verdict != verdict:
        raise SystemExit(f"the problem was meant to be {verdict}, and is {result.verdict}")
    return time, result


def compare(name, verdict, X, y, peer, target):
    ours, _ = time_ours(X, y, verdict)
    theirs, remark = {"linprog": time_linprog, "esolver": time_esolver}[peer](X, y, verdict)
    peer_cell = f"{peer} {seconds(theirs)}{remark}"
    row(f"{name}, {verdict}", seconds(ours), peer_cell, f"{theirs / ours:.1f}x faster", target)


def against_peers(folder):
    header("Work", "Ours", "Peer", "Ratio", "Target")
    for verdict in VERDICTS:
        compare("100,000 x 50", verdict, *problem(verdict, 100_000, 50), "linprog", "25x")
    X, y = ties_on_a_plane(100_000, 50)
    compare("100,000 x 50, ties on a plane", "quasi-complete", X, y, "linprog", "25x")
    for verdict in VERDICTS if shutil.which("esolver") else ():
        compare("10,000 x 20", verdict, *problem(verdict, 10_000, 20), "esolver", "100x")
    compare("400 x 1,000", "complete", *problem("complete", 400, 1000), "linprog", "1x")
    for path in folder.rglob("spambase.csv") if folder else ():
        data = load(path)
        compare("spambase", "overlap", data.floats(), np.array(data.labels()) > 0, "linprog", "1x")
    if not shutil.which("esolver"):
        print("\nesolver is not installed, so its rows are left out.")


def growth():
    header("Work", "Ours", "Against", "Ratio", "Target")
    for verdict in VERDICTS:
        small, _ = time_ours(*problem(verdict, 100_000, 50), verdict)
        X, y = problem(verdict, 1_000_000, 50)
        large, result = time_ours(X, y, verdict)
        name = f"1,000,000 x 50, {verdict}"
        row(name, seconds(large), f"100,000 rows {seconds(small)}", f"{large / small:.1f}x", "12x")
        peak = X.nbytes + peak_bytes(partial(separate, X, y))
        array = f"the array {X.nbytes / 1e6:.0f} MB"
        row(
            "memory, with the array", f"{peak / 1e6:.0f} MB", array, f"{peak / X.nbytes:.2f}x", "3x"
        )
    with tempfile.TemporaryDirectory() as folder:
        result.save(path := Path(folder, "overlap.json"))
        row("certificate of the overlap", f"{path.stat().st_size / 1e3:.0f} kB", "", "", "1 MB")


def full_precision():
    header("Work", "All 17 digits", "4 places", "Ratio", "Target")
    shapes = [(100_000, 50), (10_000, 20), (1_000_000, 50)]
    for verdict, shape in [(v, s) for s in shapes for v in VERDICTS] + [("complete", (400, 1000))]:
        full, short = (time_ours(*problem(verdict, *shape, p), verdict)[0] for p in (None, 4))
        name = f"{shape[0]:,} x {shape[1]:,}, {verdict}"
        row(name, seconds(full), seconds(short), f"{full / short:.1f}x", "3x")


def margins():
    header("Work", "max_margin")
    for shape in [(100_000, 50), (400, 1000)]:
        time, _ = best_time(partial(max_margin, *problem("complete", *shape)))
        row(f"{shape[0]:,} x {shape[1]:,}", seconds(time))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, help="a folder that holds spambase.csv")
    against_peers(parser.parse_args().folder)
    growth()
    full_precision()
    margins()


if __name__ == "__main__":
    main()
