"""What the commands share when DATA is a folder of Parquet files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

from certron.cli._job import Job
from certron.cli.terminal import progress_bar
from certron.data import Dataset
from certron.data.shards.opening import Shards
from certron.data.shards.passes import connected, reporting_passes
from certron.data.shards.table import ShardedTable


@contextmanager
def opened(job: Job, sides: Mapping[str, str] = {}) -> Iterator[Shards]:
    """The folder, with its passes run where the job says, and shown as they go."""
    shards = Shards.of(job.source, job.label, sides, **job.reading)
    with connected(job.scheduler), progress_bar("reading") as progress, reporting_passes(progress):
        yield shards


@dataclass(frozen=True)
class _Described:
    """What the commands' text and JSON ask of a data set."""

    table: ShardedTable

    def __len__(self) -> int:
        return len(self.table)

    def __getattr__(self, name: str) -> object:
        return getattr(self.table if name == "place" else self.table.like, name)

    def description(self) -> dict[str, object]:
        facts = self.table.description()
        return facts | listed_and_counted(left_out_lines=facts["left_out_lines"])


def described(table: ShardedTable) -> Dataset:
    """It stands in for the data set in a command's answer, and holds no row."""
    return cast(Dataset, _Described(table))


def listed_and_counted(**lists: Sequence[int]) -> dict[str, object]:
    """For JSON, which has only the first rows of a long list: also how many there are in all."""
    return {**lists, **{f"{name}_count": len(rows) for name, rows in lists.items()}}
