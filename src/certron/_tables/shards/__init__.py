"""Tables larger than memory: a Dask array or frame, or a folder of Parquet files.

`folders` and `partitions` cut one into pieces, and `passes` has Dask work on those. Dask itself is
loaded only when such a table is opened.
"""

import os
from collections.abc import Mapping
from typing import Any

from certron._tables.reading import Request
from certron._tables.shards.folders import blaming_damaged, files_behind, open_folder
from certron._tables.shards.partitions import is_dask, open_dask
from certron._tables.shards.passes import require_dask
from certron._tables.shards.pieces import Shards

__all__ = ["Shards", "is_sharded", "open_shards"]


def is_sharded(X: object) -> bool:
    return os.path.isdir(X) if isinstance(X, str | os.PathLike) else is_dask(X)  # noqa: PTH112


def open_shards(X: Any, apart: Mapping[str, Any], request: Request) -> Shards:
    require_dask()
    if isinstance(X, str | os.PathLike):
        return open_folder(X, request)
    with blaming_damaged(files := files_behind(X)):
        return open_dask(X, apart, request, files)
