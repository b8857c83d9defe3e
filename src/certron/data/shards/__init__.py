"""Tables larger than memory: a Dask array or frame, or a folder of Parquet files.

`folders` and `partitions` cut one into `pieces`, and `passes` has Dask work on those. `opening` has
a `survey` made of them, and from its `specimen` decides how the `table` reads each. `sample` and
`tally` are what comes back to the driver. None of these loads for a table in memory.
"""

import os

WHO_TAKES_SHARDS = (
    "only separate, certify, check and evaluate take one. For the others, give a part of it that "
    "fits in memory"
)


def is_sharded(X: object) -> bool:
    if isinstance(X, str | os.PathLike):
        return os.path.isdir(X)  # noqa: PTH112 (never raises)
    return type(X).__module__.startswith(("dask.", "dask_expr.", f"{__name__}."))
