"""Small tables, and ways to cut them."""

from itertools import pairwise

import dask.dataframe as dd
import numpy as np
import pandas as pd


def clinic(verdict, rows=600, seed=0):
    """The level "z" is only in the last three rows. With "quasi-complete", they are all "yes"."""
    random = np.random.default_rng(seed)
    dose, age = random.normal(size=rows), random.integers(20, 90, rows)
    site = random.choice(["a", "b", "c"], rows).astype(object)
    site[-3:] = "z"
    score = dose + (age - 50.5) / 20 + (verdict != "complete") * 2 * random.logistic(size=rows)
    if verdict != "complete":
        score[-3:] = 1, 1, 1 if verdict == "quasi-complete" else -1
    outcome = np.where(score > 0, "yes", "no")
    return pd.DataFrame({"dose": dose, "age": age, "site": site, "y": outcome})


def split(frame):
    return frame.drop(columns="y"), frame["y"]


def parts(frame, cuts):
    return [frame.iloc[a:b] for a, b in pairwise([0, *cuts, len(frame)])]


def dask_frame(frame, cuts=(100, 100, 350)):
    return dd.from_map(pd.DataFrame.copy, parts(frame, cuts))


def folder(path, frame, cuts=(100, 100, 350), **options):
    """Its files are numbered from 8, and every second one has its columns in reverse."""
    path.mkdir(exist_ok=True)
    for k, part in enumerate(parts(frame, cuts), 8):
        part[part.columns[:: (-1) ** k]].to_parquet(path / f"part.{k}.parquet", **options)
    (path / "_SUCCESS").touch()
    return path
