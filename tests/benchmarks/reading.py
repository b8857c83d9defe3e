"""Reading a CSV exactly, against pandas.read_csv: python -m tests.benchmarks.reading"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from certron.data import load
from tests.benchmarks.harness import best_time, header, peak_bytes, row, seconds

ROWS, FEATURES = 100_000, 50


def write(path, places, labels=(0, 1), **dialect):
    """ROWS standard normal rows, and a second file with a tenth of them."""
    random = np.random.default_rng(0)
    cells = random.normal(size=(ROWS, FEATURES))
    cells = cells if places is None else cells.round(places)
    frame = pd.DataFrame(cells).add_prefix("x").assign(label=random.choice(labels, ROWS))
    frame.to_csv(path, index=False, **dialect)
    frame[: ROWS // 10].to_csv(path.with_suffix(".tenth"), index=False, **dialect)
    return cells


def main():
    cases = [
        ("four decimals", 4, {}),
        ("17-digit floats", None, {}),
        ("four decimals, semicolons and decimal commas", 4, {"sep": ";", "decimal": ","}),
    ]
    header("Work", "certron", "Peer", "Ratio", "Target")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, places, dialect in cases:
            cells = write(path, places, **dialect)
            ours, data = best_time(partial(load, path), 5)
            if not np.array_equal(data.floats(), cells):
                raise SystemExit(f"{name}: the cells were misread")
            peer, _ = best_time(partial(pd.read_csv, path, **dialect), 5)
            work = f"{ROWS:,} x {FEATURES} CSV, {name}; peer: pandas.read_csv"
            row(work, seconds(ours), seconds(peer), f"{ours / peer:.2f}x", "at most 3x")
            if not dialect:
                growth(path, name, ours)


def growth(path, name, whole):
    tenth = partial(load, path.with_suffix(".tenth"))
    part, _ = best_time(tenth, 5)
    work = f"{name}; peer: a tenth of the rows"
    row(f"time, {work}", seconds(whole), seconds(part), f"{whole / part:.1f}x", "at most 12x")
    large, small = peak_bytes(partial(load, path)), peak_bytes(tenth)
    sizes = (f"{size / 1e6:.0f} MB" for size in (large, small))
    row(f"memory, {work}", *sizes, f"{large / small:.1f}x", "at most 12x")


if __name__ == "__main__":
    main()
