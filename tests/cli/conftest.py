import json
from pathlib import Path
from typing import NamedTuple

import pytest

from certron.cli._main import run


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def certron(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, after writing the files given as keywords."""
    monkeypatch.chdir(tmp_path)

    def command(line, **files):
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        code = run(line.split())
        return Outcome(code, *capsys.readouterr())

    return command
