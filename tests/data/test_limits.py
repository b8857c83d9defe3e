"""Input past the limits is refused in a process that has 2 GB of memory."""

import gzip
import io
import subprocess
import sys
import zipfile

import pytest

from certron.data import load
from certron.verified.errors import InputError
from tests.data.helpers import save, workbook

CHILD = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from certron.data import load
try:
    load(sys.argv[1], missing=sys.argv[2:] or None)
except ValueError as error:
    print(type(error).__name__, error)
"""


def edited_workbook(old, new):
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(a=[["x", "y"], [1, 0], [2, 1]]))) as source,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return result.getvalue()


def parquet_of_nulls():
    import pyarrow as pa
    import pyarrow.parquet as pq

    result = io.BytesIO()
    pq.write_table(pa.table({str(j): pa.nulls(10**6) for j in range(501)}), result)
    return result.getvalue()


CASES = {
    "exponent": (lambda: "x,y\n1,a\n1e999999999,b\n", "line 3, column 'x': the exponent"),
    "exponent in a label": (lambda: "x,y\n1,1\n2,1e999999999\n", "line 3, column 'y'"),
    "exponent in LIBSVM": (lambda: "1 1:1e999999999\n0 1:1\n", "line 1: the exponent"),
    "huge cell": (lambda: "x,y\n1,a\n" + "9" * 10**7 + ",b\n", "limit of 4,000 characters"),
    "LIBSVM index": (lambda: "1 1:1\n0 2000000000:1\n", "line 2 has the index 2,000,000,000"),
    "LIBSVM columns": (lambda: "1 1:1\n0 200000000:1\n", "columns are over the limit"),
    "past memory": (lambda: "1 1:1\n0 999999:1\n" * 200, "does not fit in memory", ["0"]),
    "promised rows": (lambda: f"{10**12}\n4\n1\n0.5\n", "1,000,000,000,000 rows"),
    "one long line": (lambda: "1," * 10**7 + "1\n", "columns are over the limit"),
    "sparse ARFF": (
        lambda: "@relation r\n" + "@attribute a real\n" * 30_000 + "@data\n" + "{}\n" * 30_000,
        "limit of 500,000,000 cells",
        ["0"],  # if 0 marks a missing value, no cell can be left out
    ),
    "gzip bomb": (lambda: gzip.compress(b"0,1\n" * (1 << 20)) * 2000, "unpacks to over 100 times"),
    "xlsx bomb": (
        lambda: edited_workbook(b"<sheetData>", b"<sheetData>" + b" " * (40 << 20)),
        "unpacks to over 100 times",
    ),
    "xlsx row": (lambda: edited_workbook(b'<row r="3"', b'<row r="999999999999"'), "1,048,576"),
    "Parquet rows": (parquet_of_nulls, "limit of 500,000,000 cells"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
@pytest.mark.parametrize("kind", CASES)
def test_refused_under_a_memory_cap(tmp_path, kind):
    make, message, missing = (*CASES[kind], [])[:3]
    command = [sys.executable, "-c", CHILD, save(tmp_path, make()), *missing]
    output = subprocess.check_output(command, text=True, timeout=120)
    assert output.startswith("InputError")
    assert message in output
    assert len(output) < 500


def test_the_edges_of_the_limits(tmp_path):
    def first_cell(cell):
        return load(save(tmp_path, f"x,y\n{cell},a\n1,b\n")).rows()[0][0]

    assert first_cell("9" * 4000) == 10**4000 - 1
    assert first_cell("1e-4000") * 10**4000 == 1
    for cell in ("9" * 4001, "a" * 4001, "1e4001", "0e-4001"):
        with pytest.raises(InputError, match=r"line 2, column 'x'.*4,000"):
            first_cell(cell)


def test_indicator_columns_count_towards_the_limit(tmp_path):
    path = save(tmp_path, "c,y\n" + "".join(f"c{k // 2},{k % 2}\n" for k in range(20)))
    assert len(load(path, max_cells=180).columns) == 9
    with pytest.raises(InputError, match="20 rows and 9 columns"):
        load(path, max_cells=179)
