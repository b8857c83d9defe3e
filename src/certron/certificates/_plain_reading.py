"""A file read with no memory of it, and how a remembered reading departs from that."""

import os
from dataclasses import replace
from typing import Any, Unpack

from certron._support import InputError, show, some
from certron.data.dataset import Dataset
from certron.data.formats import read_table
from certron.data.formats.source import read_source
from certron.data.reading import GUESSED, Options, Reading, Request, TableSpec
from certron.data.reread import load_again
from certron.data.table.assemble import assemble
from certron.data.table.roles import Roles


def load_both_ways(
    path: str | os.PathLike[str], spec: TableSpec, roles: Roles, **options: Unpack[Options]
) -> tuple[Dataset, Dataset | InputError]:
    """The file as `spec` remembers it, and as a plain reading takes or refuses it."""
    source, request = read_source(path), Request.of(options, Reading())
    plain: Dataset | InputError
    if spec.reading != Reading():
        try:
            table = read_table(source, request)
            found = table.find(spec.label) is not None or spec.label.isdecimal()
            plain = assemble(
                table, request, spec.label if found else None, spec.positive, roles=roles
            )
            if found and plain.reading == spec.reading:
                plain = replace(plain, notes=source.worth_saying(plain.notes))
                return plain, plain
        except InputError as error:
            plain = error
    data = load_again(
        source, spec.reading, label=spec.label, positive=spec.positive, roles=roles, **options
    )
    return data, data if spec.reading == Reading() else plain


def departures(data: Dataset, plain: Dataset | InputError) -> list[str]:
    """In words, how `data` was read otherwise than `plain`, given that the two tables differ."""
    used, refused = data.reading, isinstance(plain, InputError)
    bare = replace(data, reading=Reading(), left_out_columns=(), left_out_lines=())
    usual = plain if isinstance(plain, Dataset) else bare
    lists: dict[str, set[Any]] = {
        "row names used as a feature": set(usual.left_out_columns) - set(data.left_out_columns),
        "columns left out": set(data.left_out_columns) - set(usual.left_out_columns),
        "lines left out": set(data.left_out_lines) - set(usual.left_out_lines),
        "taken for missing": set(used.missing or ()) - set(usual.reading.missing or ()),
        "read as categories": dict(used.levels).keys() - dict(usual.reading.levels),
    }
    found = [f"{what}: {some(sorted(items))}" for what, items in lists.items() if items]
    for name in () if refused else GUESSED:
        if (value := getattr(used, name)) != getattr(usual.reading, name):
            found.append(f"{name} = {show(value)}")
    if refused:
        return found or [f"a plain reading is refused ({plain})"]
    return found or [f"columns taken as {some(data.columns)}, with {show(data.label)} as the label"]
