"""What the commands share when DATA is a folder of Parquet files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

from certron.cli._options import Job
from certron.cli.terminal import progress_bar
from certron.data import Dataset
from certron.data.shards.passes import connected, reporting_passes
from certron.data.shards.table import ShardedTable, Shards


@contextmanager
def opened(job: Job, sides: Mapping[str, str] = {}) -> Iterator[Shards]:
    """The folder, with its passes run where the job says, and shown as they go."""
    shards = Shards.of(job.source, job.label, sides, **job.reading)
    with connected(job.scheduler), progress_bar() as progress, reporting_passes(progress):
        yield shards


@dataclass(frozen=True)
class _Described:
    """What the commands' text and JSON ask of a data set."""

    table: ShardedTable

    def __len__(self) -> int:
        return len(self.table)

    def __getattr__(self, name: str) -> object:
        return getattr(self.table if name in ("place", "description") else self.table.like, name)


def described(table: ShardedTable) -> Dataset:
    """It stands in for the data set in a command's answer, and holds no row."""
    return cast(Dataset, _Described(table))


def listed_and_counted(**lists: Sequence[int]) -> dict[str, object]:
    """For JSON: the rows that are listed, and how many there are in all."""
    fields: dict[str, object] = {}
    for name, rows in lists.items():
        fields |= {name: getattr(rows, "first", rows), f"{name}_count": len(rows)}
    return fields
