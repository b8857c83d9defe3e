"""One table in every form that certron takes. Each gives X, y and the options for its sides."""

from typing import NamedTuple

import dask.array as da
import dask.dataframe as dd
import numpy as np
import polars as pl
import pyarrow as pa
import statsmodels.api as sm
from scipy import sparse
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from tests.conformance.tables import design


class Given(NamedTuple):
    X: object
    y: object
    options: dict
    names: list  # of the features, for a formula


def _whole(X, frame, case, model, **options):
    return Given(X, model.label, model.sides | options, list(case.features))


def _apart(X, frame, model):
    sides = {role: frame[name].to_numpy() for role, name in model.sides.items()}
    return Given(X, frame[model.label].to_numpy(), sides, [f"x{j + 1}" for j in range(X.shape[1])])


def _written(path, frame, case, model):
    needs_option = case.refused_as_text or "strata" in model.sides
    return _whole(path, frame, case, model, **({"spelling": "exact"} if needs_option else {}))


def csv(frame, case, model, folder):
    frame.to_csv(folder / "t.csv", index=False)
    return _written(folder / "t.csv", frame, case, model)


def workbook(frame, case, model, folder):
    frame.to_excel(folder / "t.xlsx", index=False)
    return _written(folder / "t.xlsx", frame, case, model)


def parquet_file(frame, case, model, folder):
    frame.to_parquet(folder / "t.parquet")
    return _whole(folder / "t.parquet", frame, case, model)


def parquet_folder(frame, case, model, folder):
    (folder / "t").mkdir(exist_ok=True)
    for k, rows in enumerate([slice(1), slice(1, 1), slice(1, 9), slice(9, None)]):
        frame[rows][frame.columns[:: -1 if k == 2 else 1]].to_parquet(folder / "t" / f"{k}.parquet")
    return _whole(folder / "t", frame, case, model)


def pandas(frame, case, model, folder):
    return _whole(frame, frame, case, model)


def polars(frame, case, model, folder):
    return _whole(pl.from_pandas(frame), frame, case, model)


def arrow(frame, case, model, folder):
    return _whole(pa.Table.from_pandas(frame), frame, case, model)


def dask_frame(frame, case, model, folder):
    return _whole(dd.from_pandas(frame, npartitions=3), frame, case, model)


def array(frame, case, model, folder):
    return _apart(frame[list(case.features)].to_numpy(), frame, model)


def _indicators(frame, case):
    """The features as numbers, with a NaN in each incomplete row."""
    cells = design(frame, case).to_numpy(dtype=float, copy=True)
    cells[frame.isna().any(axis=1), 0] = np.nan
    return cells


def sparse_array(frame, case, model, folder):
    return _apart(sparse.csr_array(_indicators(frame, case)), frame, model)


def dask_array(frame, case, model, folder):
    return _apart(da.from_array(_indicators(frame, case), chunks=(5, 1)), frame, model)


FORMS = [csv, workbook, parquet_file, parquet_folder, pandas, polars, arrow, dask_frame]
FORMS += [array, sparse_array, dask_array]
IN_SHARDS = (parquet_folder, dask_frame, dask_array)


def statsmodels(frame, case, model):
    """The same model, whose design has its own constant."""
    frame = frame.dropna()
    X, y = design(frame, case), frame[model.label]
    ones, side = (
        sm.add_constant(X, has_constant="add"),
        {k: frame[v] for k, v in model.sides.items()},
    )
    match model.family:
        case "binary":
            weights = side.get("example_weights")
            return sm.GLM((y == "yes") * 1, ones, sm.families.Binomial(), var_weights=weights)
        case "binomial":
            return sm.GLM(np.column_stack([y, side["failures"]]), ones, sm.families.Binomial())
        case "poisson":
            return sm.Poisson(y, ones)
        case "multinomial":
            return sm.MNLogit(y, ones)
        case "ordinal":
            return OrderedModel(y.map(model.options["order"].index), X)
        case "cox":
            return sm.PHReg(side["time"], X, (y == "yes") * 1, strata=side["strata"].to_numpy())
    return ConditionalLogit((y == "yes") * 1, X, groups=side["strata"].to_numpy())
