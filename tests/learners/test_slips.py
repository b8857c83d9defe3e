"""`certron test` passes each draft as it is written, and refutes a slip in it."""

import runpy

import icontract
import pytest

from certron.cli._main import run
from certron.testing.contracts import check_contracts, load_file
from tests.learners.slips import DRAFTS, SLIPS, write_with_slip

NAMES = [name for name, *_ in SLIPS]


def slow_unless(name, quick):
    return pytest.param(name, marks=[] if name == quick else pytest.mark.slow)


def test_each_draft_has_a_slip():
    assert sorted(path.stem for path in DRAFTS.glob("*.py")) == NAMES


@pytest.mark.parametrize("name", [slow_unless(name, "pa") for name in NAMES])
def test_a_draft_passes_on_many_inputs(name):
    with load_file(DRAFTS / f"{name}.py") as module:
        report = check_contracts(module)
    assert report, str(report)
    assert min(report.met.values()) >= 150


@pytest.mark.parametrize("name", [slow_unless(name, "halving") for name in NAMES])
def test_a_slip_is_refuted_by_a_short_call_that_can_be_pasted(name, tmp_path, capsys):
    _, right, wrong, contract = SLIPS[NAMES.index(name)]
    path = write_with_slip(tmp_path, name, right, wrong)
    assert run(["test", str(path)]) == 1
    heading, *_, last = printed = capsys.readouterr().out.splitlines()
    assert contract in heading
    assert len(last) < 160
    code = "\n".join(line.strip() for line in printed if line.startswith("    "))
    with pytest.raises((icontract.ViolationError, RuntimeError)):  # icontract fails to word some
        exec(code, runpy.run_path(str(path)))
