"""Read a data set."""

from pathlib import Path

from certron.data._convert import as_dataset
from certron.data._dataset import Dataset


def load(path: str | Path, *, label: str | None = None, positive: object = None) -> Dataset:
    from dataclasses import replace

    file = Path(path) if Path(path).exists() else Path(__file__).parent / f"bundled/{path}.csv"
    head, *rows = (line.split(",") for line in file.read_text().split())
    y = [int(row[-1]) if row[-1].lstrip("-").isdigit() else row[-1] for row in rows]
    data = as_dataset([row[:-1] for row in rows], y, positive)
    return replace(data, columns=tuple(head[:-1]), label=head[-1], named=True)
