"""Time this checkout against an earlier commit, in the same run.

    python -m tests.benchmarks.release [COMMIT] [--only TEXT]

Each side runs in a process of its own, through the public functions alone. They take turns, and
each keeps its best time.
"""

import argparse
import multiprocessing
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import best_time, header, row, seconds
from tests.benchmarks.synthetic import VERDICTS, problem, ties_on_a_plane
from tests.shared import DATA, ROOT


def checking(certron, folder, verdict, places):
    X, y = problem(verdict, 100_000, 50, places)
    certron.separate(X, y).save(folder / "saved.json")
    return partial(certron.check, X, y, certificate=folder / "saved.json")


def csv_file(folder, places):
    import pandas as pd

    if not (path := folder.parent / f"{places}.csv").exists():
        X, y = problem("complete", 100_000, 50, places)
        pd.DataFrame(X).add_prefix("x").assign(y=y.astype(int)).to_csv(path, index=False)
    return path


def checking_a_file(certron, folder, places):
    certron.separate(certron.load(path := csv_file(folder, places))).save(folder / "saved.json")
    return command(certron, "check", path, folder / "saved.json")


def command(certron, *arguments):
    source = Path(certron.__file__).parents[1]
    line = [sys.executable, "-m", "certron", *arguments]
    return partial(subprocess.run, line, cwd=source, capture_output=True, check=True)


def on(name, data, **options):
    """The work of calling the function `name` on what `data(certron)` gives."""
    return lambda certron, _: partial(getattr(certron, name), *data(certron), **options)


def made(*shape):
    return lambda _: problem(*shape)


def named(name):
    return lambda certron: [certron.load(next(DATA.rglob(f"{name}.csv"), name))]


WORK = {
    **{
        f"check, 100,000 x 50, {v}, {title}": partial(checking, verdict=v, places=places)
        for title, places in (("4 places", 4), ("17 digits", None))
        for v in VERDICTS
    },
    "certron check, that table as CSV, 4 places": partial(checking_a_file, places=4),
    "certron check, that table as CSV, 17 digits": partial(checking_a_file, places=None),
    "load, 4 places": lambda certron, folder: partial(certron.load, csv_file(folder, 4)),
    "load, 17 digits": lambda certron, folder: partial(certron.load, csv_file(folder, None)),
    **{
        f"separate, {n:,} x {d}, {v}, {title}": on("separate", made(v, n, d, places))
        for n, d in ((10_000, 20), (100_000, 50), (1_000_000, 50))
        for title, places in (("4 places", 4), ("17 digits", None))
        for v in VERDICTS
    },
    "separate, ties on a plane": on("separate", lambda _: ties_on_a_plane(100_000, 50)),
    "separate, 400 x 1,000": on("separate", made("complete", 400, 1000)),
    "separate, spambase": on("separate", named("spambase")),
    "max_margin, 100,000 x 50": on("max_margin", made("complete", 100_000, 50)),
    "max_margin, 400 x 1,000": on("max_margin", made("complete", 400, 1000)),
    "train, sonar": on("train", named("sonar")),
    "train, 100,000 x 100, 4 places": on("train", made("complete", 100_000, 100), epochs=50),
    "train, 100,000 x 100, 17 digits": on("train", made("complete", 100_000, 100, None), epochs=50),
    "train, 10,000 x 100": on("train", made("complete", 10_000, 100), epochs=50),
    "train, voted, sonar": on("train", named("sonar"), algorithm="voted", epochs=10_000),
    "train, RCD, breast": on("train", named("breast"), algorithm="rcd"),
    "train, AdaBoost, breast": on("train", named("breast"), algorithm="adaboost"),
    "certron train iris": lambda c, _: command(c, "train", "iris", "--positive", "setosa"),
    "minimize, breast": on("minimize_errors", named("breast")),
    "minimize, banknote": on("minimize_errors", named("banknote")),
}


def serve(source, folder, pipe):
    """Set up each work that is named, and time it once for each None that follows."""
    sys.path.insert(0, str(source))
    import certron

    assert Path(certron.__file__).is_relative_to(source)
    with suppress(EOFError):
        while True:
            if name := pipe.recv():
                work = WORK[name](certron, folder)
            taken = best_time(work, repeats=3)[0]
            time.sleep(0.2)  # idle BLAS threads spin for a moment, and would slow the other side
            pipe.send(taken)


def start(source, folder):
    folder.mkdir()
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    context.Process(target=serve, args=(source, folder, theirs), daemon=True).start()
    return ours


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("commit", nargs="?", default="0ad8800")
    parser.add_argument("--only", default="", help="only the work whose name has this text")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", given.commit, "src"], cwd=ROOT)
        tarfile.open(fileobj=BytesIO(archive)).extractall(scratch)  # noqa: SIM115
        sources = {"now": ROOT / "src", "then": Path(scratch, "src")}
        sides = [start(source, Path(scratch, side)) for side, source in sources.items()]
        header("Work", "Now", given.commit, "Ratio")
        for name in (name for name in WORK if given.only in name):
            turns = [
                [side.send(ask) or side.recv() for side in sides] for ask in (name, *[None] * 3)
            ]
            now, then = np.min(turns, axis=0)
            row(name, seconds(now), seconds(then), f"{now / then:.2f}")


if __name__ == "__main__":
    main()
