"""The same table, saved in every ordinary way, is the same data set."""

import gzip
import io
import re
import sys
import unicodedata

import pandas as pd
import polars as pl
import pytest

from certron.data import load
from tests.data.helpers import (
    HEADER,
    ROWS,
    assert_is_the_table,
    save,
    text,
    typed,
    workbook,
)

CLEAN = text()
LINES = CLEAN.splitlines(keepends=True)
TYPED = [HEADER, *map(typed, ROWS)]


def quoted(cell):
    return f'"{cell}"'


def comma(cell):
    return cell.replace(".", ",")


def grouped(mark, point):
    def write(cell):
        if not cell[-1].isdigit():
            return cell
        return f"{float(cell):,}".translate({ord(","): mark, ord("."): point})

    return write


def scientific(cell):
    return f"{float(cell):+.8E}" if cell[-1].isdigit() else cell


def with_spaces_quoted(cell):
    return quoted(cell) if " " in cell else cell


def frame():
    return pd.read_csv(io.StringIO(CLEAN))


TEXTS = {
    "clean": CLEAN,
    "semicolons": text(separator=";"),
    "tabs": text(separator="\t"),
    "bars": text(separator="|"),
    "blanks": text(separator=" ", cell=with_spaces_quoted),
    "aligned blanks": text(separator=" \t", cell=lambda c: with_spaces_quoted(c).rjust(12)),
    "spaces after commas": text(separator=", "),
    "spaces around cells": text(cell=" {} ".format),
    "no-break spaces": text(cell="{}\xa0".format),
    "spaces around quotes": text(cell=' "{}" '.format),
    "all quoted": text(cell=quoted),
    "decimal commas": text(separator=";", cell=comma),
    "decimal commas and tabs": text(separator="\t", cell=comma),
    "decimal commas and blanks": text(separator=" ", cell=lambda c: with_spaces_quoted(comma(c))),
    "quoted decimal commas": text(cell=lambda cell: quoted(comma(cell))),
    "thousands by commas": text(cell=lambda cell: quoted(grouped(",", ".")(cell))),
    "thousands by points": text(separator=";", cell=grouped(".", ",")),
    "thousands by spaces": text(separator=";", cell=grouped("\u202f", ",")),
    "thousands by apostrophes": text(separator=";", cell=grouped("'", ".")),
    "scientific": text(cell=scientific),
    "no leading zero": CLEAN.replace(",0.", ",.").replace("-0.", "-."),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "fractions": CLEAN.replace("0.25,n", "1/4,n").replace("-0.75", "-3 % 4"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "no final newline": CLEAN.rstrip(),
    "end-of-file mark": CLEAN + "\x1a",
    "blank lines": "\n \n" + CLEAN.replace("\n", "\n\n"),
    "rows of separators": ",,,,\n".join(LINES) + ",,,,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": LINES[0] + text(ROWS).replace("\n", ",,\n"),
    "an empty first column": text([["", *row] for row in (HEADER, *ROWS)]),
    "comments": "# made by a script, on a Monday\n".join(["", *LINES]),
    "title": "Trial results\n" + CLEAN,
    "titles": "Trial results, 2024\nSite: 4; final\n2024\n\n" + CLEAN,
    "padded titles": "Trial results,,,,\nPrinted:,today,,,\n,,,,\n" + CLEAN,
    "title as wide as the table": "Results,of,the,second,trial\n" + CLEAN,
    "wide title with a number": "Trial 2 of March 2024\n" + text(separator=" ", cell=quoted),
    "long preamble": "# a remark, of no use\n" * 15_000 + text(separator=";"),
    "Excel's separator line": "sep=;\n" + text(separator=";"),
    "upper case": CLEAN.upper(),
    "mixed case": CLEAN.replace("yes", " Yes", 1).replace("north", "NORTH", 1),
    "full-width letters": CLEAN.replace("south", "\uff53outh", 1),
    "pandas' index": frame().to_csv(),
    "pandas' index twice": pd.read_csv(io.StringIO(frame().to_csv())).to_csv(),
    "R's write.csv": text([["", *HEADER], *([k, *r] for k, r in enumerate(ROWS, 1))], cell=quoted),
    "R's write.table": text([HEADER, *([k, *r] for k, r in enumerate(ROWS, 1))], " ", quoted),
    "gzip": gzip.compress(CLEAN.encode()),
    **{
        name: CLEAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
}
WORKBOOKS = {
    "clean": lambda: workbook(a=TYPED),
    "numbers as text": lambda: workbook(a=[HEADER, *ROWS]),
    "some numbers as text with decimal commas": lambda: workbook(
        a=[HEADER, list(map(comma, ROWS[0])), *TYPED[2:]]
    ),
    "titles": lambda: workbook(a=[["Trial results"], ["Year", 2024], [], *TYPED]),
    "blank rows": lambda: workbook(a=[row for full in TYPED for row in (full, [], [" "])]),
    "offset": lambda: workbook(a=[["Title"], [], *([None, None, *row] for row in TYPED)]),
    "comment": lambda: workbook(a=[*TYPED[:3], ["# second batch"], *TYPED[3:]]),
    "cover sheet": lambda: workbook(cover=[["Read me"]], empty=[], data=TYPED),
    "case and spaces": lambda: workbook(
        a=[[f" {c.upper()} " if isinstance(c, str) else c for c in row] for row in TYPED]
    ),
    "pandas' index": lambda: written(frame().to_excel),
    "pandas' index, offset": lambda: written(frame().to_excel, startrow=2, startcol=1),
    "Parquet from pandas": lambda: written(frame().to_parquet),
    "Parquet with an index": lambda: written(frame().set_axis(list("abcdef")).to_parquet),
    "Parquet of float32": lambda: written(frame().astype({"dose": "float32"}).to_parquet),
    "Parquet from Polars": lambda: written(pl.read_csv(CLEAN.encode()).write_parquet),
}


def written(write, **options):
    content = io.BytesIO()
    write(content, **options)
    return content.getvalue()


@pytest.mark.parametrize("kind", TEXTS)
def test_text(tmp_path, kind):
    assert_is_the_table(load(save(tmp_path, TEXTS[kind])))


@pytest.mark.parametrize("kind", WORKBOOKS)
def test_workbooks_and_parquet(tmp_path, kind):
    assert_is_the_table(load(save(tmp_path, WORKBOOKS[kind]())))


@pytest.mark.parametrize(
    "content",
    [
        text(ROWS),
        text(ROWS, ";", comma),
        "Trial results\n" + text(ROWS),
        "Trial of 2024\n" + text(ROWS, " ", with_spaces_quoted),
        "Trial results, 2024\n\n" + text(ROWS),
        "# a comment\n" + text(ROWS).replace("\n", ",\n"),
        workbook(a=[["Title"], *([None, *row] for row in TYPED[1:])]),
    ],
    ids=range(7),
)
def test_no_header(tmp_path, content):
    assert_is_the_table(load(save(tmp_path, content)), named=False)


def test_composed_and_decomposed_accents_are_one_class(tmp_path):
    content = "x,y\n1,été\n2,hiver\n3," + unicodedata.normalize("NFD", "été") + "\n"
    assert load(save(tmp_path, content), positive="ÉTÉ").labels() == [1, -1, 1]


@pytest.mark.parametrize("kind", ["clean", "gzip", "utf-16"])
def test_standard_input(monkeypatch, kind):
    content = TEXTS[kind].encode() if isinstance(TEXTS[kind], str) else TEXTS[kind]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert_is_the_table(load("-"))


@pytest.mark.parametrize("kind", [kind for kind in TEXTS if isinstance(TEXTS[kind], str)])
def test_every_line_is_accounted_for(tmp_path, kind):
    data = load(save(tmp_path, TEXTS[kind]))
    lines = re.split("\r\r\n|\r\n|\r|\n", TEXTS[kind].removesuffix("\x1a"))
    filled = {number for number, line in enumerate(lines, 1) if line.strip()}
    (header,) = filled - {*data.lines.tolist(), *data.left_out_lines}
    assert "income" in lines[header - 1].lower()
    assert all("yes" in lines[data.lines[i] - 1].lower() for i in (3, 4))
