"""Parquet files on a cluster of two workers with 1 GB each, against one Dask `sum` over them.

    python -m tests.benchmarks.shards [ROWS [VERDICT ...]]

The table has 50 columns of random doubles, which take 400 bytes a row in a temporary folder.
"""

import logging
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tests.benchmarks.harness import best_time, header, row, seconds

COLUMNS = 50
FILE_ROWS = 250_000
VERDICTS = ("complete", "quasi-complete", "overlap")


def write_table(folder, rows, verdict):
    """Complete: labels from a hyperplane, with no margin. Overlap: the same with logistic noise.

    Quasi-complete: as overlap, but the last column marks a rare level, whose rows are all positive.
    """
    weights = np.random.default_rng(0).normal(size=COLUMNS)
    for k, first in enumerate(range(0, rows, FILE_ROWS)):
        random, height = np.random.default_rng(k + 1), min(FILE_ROWS, rows - first)
        cells = random.normal(size=(COLUMNS, height))
        scores = weights @ cells + 0.5
        if verdict != "complete":
            scores += 4 * random.logistic(size=height)
        if verdict == "quasi-complete":
            cells[-1] = random.random(height) < 1e-5
            cells[-1, -1] = first + height == rows
            scores[cells[-1] > 0] = 1
        columns = {f"x{j + 1}": cells[j] for j in range(COLUMNS)} | {"y": (scores > 0).view("i1")}
        pq.write_table(pa.table(columns), folder / f"part.{k}.parquet", use_dictionary=False)


def timed(client, work):
    """The seconds on the clock, those of all the processors, and the result."""

    def spent():
        return time.process_time() + sum(client.run(time.process_time).values())

    before = spent()
    clock, result = best_time(work, 1)
    return clock, spent() - before, result


def total(folder, address):
    import dask.dataframe as dd
    from distributed import Client

    with Client(address) as client:
        runs = [timed(client, lambda: dd.read_parquet(folder).sum().compute()) for _ in range(2)]
    return min(run[0] for run in runs), min(run[1] for run in runs)


def drive(folder, address):
    """In a process of its own, whose peak memory so is the driver's. Linux reports that."""
    from distributed import Client

    import certron

    with Client(address) as client:
        *deciding, result = timed(client, lambda: certron.separate(folder))
        result.save(saved := folder / "_certificate.json")
        *checking, checked = timed(client, lambda: certron.check(folder, certificate=saved))
    assert checked.valid
    assert checked.same_table
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    return result.verdict, result.passes, deciding, checking, peak, saved.stat().st_size


def apart(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def two_workers():
    """With no dashboard. The scheduler's status pages take a free port on loopback."""
    from distributed import LocalCluster

    limits = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": "1GB"}
    pages = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        **limits, host="127.0.0.1", scheduler_kwargs=pages, silence_logs=logging.CRITICAL
    )


def main(rows=1_000_000, *verdicts):
    print("Each time and ratio is by the clock, and then in processor time.")
    titles = "Passes", "Dask's `sum`", "`separate`", "Ratio", "A later `check`", "Driver's peak"
    header("Rows", "Verdict", *titles, "Certificate")
    for verdict in verdicts or VERDICTS:
        with tempfile.TemporaryDirectory() as name, two_workers() as cluster:
            folder, address = Path(name), cluster.scheduler_address
            apart(write_table, folder, int(rows), verdict)
            summing = apart(total, folder, address)
            found, passes, deciding, checking, peak, size = apart(drive, folder, address)
        assert found == verdict
        ratios = " / ".join(f"{a / b:.1f}" for a, b in zip(deciding, summing, strict=True))
        times = [" / ".join(map(seconds, pair)) for pair in (summing, deciding, checking)]
        sizes = f"{peak / 1e6:.0f} MB", f"{size / 1000:.0f} kB"
        row(f"{int(rows):,}", verdict, passes, *times[:2], ratios, times[2], *sizes)


if __name__ == "__main__":
    main(*sys.argv[1:])
