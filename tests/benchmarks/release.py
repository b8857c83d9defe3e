"""Time this checkout against an earlier commit, in the same run.

    python -m tests.benchmarks.release [COMMIT] [--only TEXT] [--cpu]

Each side runs in a process of its own, through the public functions alone. They take turns, and
each keeps its best time. With --cpu, times are the processor's and not the clock's.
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

from tests.benchmarks import sparse_tables
from tests.benchmarks.harness import best_time, header, processor_time, row, seconds
from tests.benchmarks.synthetic import VERDICTS, fixed_effects, problem, regression, ties_on_a_plane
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


def python(certron, *arguments):
    source, line = Path(certron.__file__).parents[1], [sys.executable, *arguments]
    return partial(subprocess.run, line, cwd=source, capture_output=True, check=True)


def command(certron, *arguments):
    return python(certron, "-m", "certron", *arguments)


def frame(rows, *, with_text=False):
    import pandas as pd

    X, y = problem("overlap", rows, 20)
    text = {"region": np.resize(["north", "south", "east", "west", "isles"], rows)}
    return pd.DataFrame(X).add_prefix("x").assign(**text if with_text else {}, y=y.astype(int))


def apart(table):
    return table.drop(columns="y"), table["y"]


def write_arff(table, path):
    names = "".join(f"@attribute {name} numeric\n" for name in table.columns[:-1])
    rows = table.to_csv(index=False, header=False)
    path.write_text(f"@relation table\n{names}@attribute y {{0,1}}\n@data\n{rows}")


def write_svmlight(table, path):
    from sklearn.datasets import dump_svmlight_file

    dump_svmlight_file(table.drop(columns="y"), table["y"], str(path), zero_based=False)


def write_csv(table, path, **dialect):
    table.to_csv(path, index=False, **dialect)


def loading(certron, folder, name, rows, write, with_text=False):
    if not (path := folder.parent / name).exists():
        write(frame(rows, with_text=with_text), path)
    return partial(certron.load, path)


FILES = {
    "text.csv": (100_000, write_csv, True),
    "small.csv": (100, write_csv, True),
    "semicolons.csv": (100_000, partial(write_csv, sep=";", decimal=",")),
    "numbers.parquet": (100_000, lambda table, path: table.to_parquet(path)),
    "text.parquet": (100_000, lambda table, path: table.to_parquet(path), True),
    "text.xlsx": (2000, lambda table, path: table.to_excel(path, index=False), True),
    "numbers.arff": (20_000, write_arff),
    "numbers.svm": (20_000, write_svmlight),
}


def in_shards(certron, folder, verdict, *, checks=False):
    from tests.benchmarks.shards import write_table

    if not (parts := folder.parent / verdict).exists():
        parts.mkdir()
        write_table(parts, 300_000, verdict)
    certron.separate(parts).save(saved := folder / "saved.json")
    run = partial(certron.check, certificate=saved) if checks else certron.separate
    return partial(run, parts)


def of_family(certron, _, family):
    X, y, options = regression(family, 100_000)
    return partial(certron.separate, X, y, **options)


def estimating(certron, _, name, method, rows):
    from certron import estimators

    X, y = problem("complete", rows, 4)
    model = getattr(estimators, name)().fit(X, y)
    return partial(model.fit, X, y) if method == "fit" else partial(getattr(model, method), X)


def on_new_rows(certron, _, classes, *, evaluates):
    X, _ = problem("complete", 101_000, 50, None)
    y, algorithm = X[:, :classes].argmax(axis=1), "averaged" if classes == 2 else "multiclass"
    model = certron.train(X[:1000], y[:1000], algorithm=algorithm, epochs=20)
    if evaluates:
        return partial(certron.evaluate, X[1000:], y[1000:], model=model)
    return partial(model.predict, X[1000:])


def bag_of_words(*shape):
    return lambda _: (X := sparse_tables.words(*shape), sparse_tables.random_labels(X))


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
        f"load, {name}": lambda certron, folder, name=name: loading(
            certron, folder, name, *FILES[name]
        )
        for name in FILES
    },
    **{
        f"separate, {n:,} x {d}, {v}, {title}": on("separate", made(v, n, d, places))
        for n, d in ((100, 4), (10_000, 20), (100_000, 50), (1_000_000, 50))
        for title, places in (("4 places", 4), ("17 digits", None))
        for v in VERDICTS
    },
    "separate, ties on a plane": on("separate", lambda _: ties_on_a_plane(100_000, 50)),
    "separate, 400 x 1,000": on("separate", made("complete", 400, 1000)),
    "separate, spambase": on("separate", named("spambase")),
    "separate, a frame": on("separate", lambda _: apart(frame(100_000))),
    "separate, a frame with text": on("separate", lambda _: apart(frame(100_000, with_text=True))),
    **{
        f"formula, {rows:,} rows": on(
            "separate",
            lambda _, rows=rows: [frame(rows, with_text=True)],
            formula="y ~ x0 * x1 + x2 * region + x3",
        )
        for rows in (200, 100_000)
    },
    "formula, 600 groups": on(
        "separate", lambda _: [fixed_effects()], formula="y ~ a + b + C(g)", family="poisson"
    ),
    **{
        f"family, {family}": partial(of_family, family=family)
        for family in ("multinomial", "ordinal", "poisson", "cox")
    },
    **{f"shards, separate, {v}": partial(in_shards, verdict=v) for v in VERDICTS},
    **{f"shards, check, {v}": partial(in_shards, verdict=v, checks=True) for v in VERDICTS},
    "sparse, separate, words": on("separate", bag_of_words(2000, 5000, 30)),
    "sparse, separate, 1,000 groups": on("separate", lambda _: sparse_tables.panel(1000, 10)),
    "sparse, train": on("train", bag_of_words(20_000, 50_000, 100), epochs=5),
    **{
        f"estimator, {name}.{method}, {rows:,} x 4": partial(
            estimating, name=name, method=method, rows=rows
        )
        for name in ("CertifiedPerceptron", "AveragedPerceptron")
        for method in ("fit", "predict")
        for rows in (100, 10_000)
    },
    **{
        f"{verb}, {k} classes": partial(on_new_rows, classes=k, evaluates=verb == "evaluate")
        for verb in ("evaluate", "predict")
        for k in (2, 5)
    },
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
    "certron separate iris": lambda c, _: command(c, "separate", "iris", "--positive", "setosa"),
    "certron --help": lambda certron, _: command(certron, "--help"),
    "import separate": lambda certron, _: python(certron, "-c", "from certron import separate"),
    "minimize, breast": on("minimize_errors", named("breast")),
    "minimize, banknote": on("minimize_errors", named("banknote")),
}


def serve(source, folder, clock, pipe):
    """Set up each work that is named, and time it once for each None that follows."""
    sys.path.insert(0, str(source))
    import certron

    assert Path(certron.__file__).is_relative_to(source)
    with suppress(EOFError):
        while True:
            if name := pipe.recv():
                work = WORK[name](certron, folder)
            taken = best_time(work, clock=clock)[0]
            time.sleep(0.2)  # idle BLAS threads spin for a moment, and would slow the other side
            pipe.send(taken)


def start(source, folder, clock):
    folder.mkdir()
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    context.Process(target=serve, args=(source, folder, clock, theirs), daemon=True).start()
    return ours


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("commit", nargs="?", default="705fc0d")
    parser.add_argument("--only", default="", help="only the work whose name has this text")
    parser.add_argument("--cpu", action="store_true")
    given = parser.parse_args()
    clock = processor_time if given.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", given.commit, "src"], cwd=ROOT)
        tarfile.open(fileobj=BytesIO(archive)).extractall(scratch)  # noqa: SIM115
        sources = {"now": ROOT / "src", "then": Path(scratch, "src")}
        sides = [start(source, Path(scratch, side), clock) for side, source in sources.items()]
        header("Work", "Now", given.commit, "Ratio")
        for name in (name for name in WORK if given.only in name):
            turns = [
                [side.send(ask) or side.recv() for side in sides] for ask in (name, *[None] * 3)
            ]
            now, then = np.min(turns, axis=0)
            row(name, seconds(now), seconds(then), f"{now / then:.2f}")


if __name__ == "__main__":
    main()
