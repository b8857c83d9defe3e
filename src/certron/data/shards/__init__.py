"""Tables larger than memory: a Dask array or frame, or a folder of Parquet files.

`pieces` cuts one up, `passes` has Dask work on the pieces, `survey` finds what they hold, `table`
reads each by that, and `sample` brings a few rows to the driver. None loads for a table in memory.
"""

import os


def is_sharded(X: object) -> bool:
    if isinstance(X, str | os.PathLike):
        return os.path.isdir(X)  # noqa: PTH112 (never raises)
    return type(X).__module__.startswith(("dask.", "dask_expr.", f"{__name__}."))
