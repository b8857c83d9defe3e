"""The public data sets that the project does not ship. Tests that need them skip without them."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("CERTRON_DATA", ROOT.parent / "shared" / "data"))


def public_data(name):
    """The path of a file such as "rcd/heart.csv"."""
    if not (DATA / name).exists():
        pytest.skip(f"needs {name}: set CERTRON_DATA to the folder of public data sets")
    return DATA / name
