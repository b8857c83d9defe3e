"""`-o` destroys no input and no stream, and a failure to print is no verdict."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from certron import load_certificate
from certron.cli._main import run

PAIR = "x,y\n2,yes\n1,no\n"
XOR = "a,b,y\n0,0,0\n1,1,0\n0,1,1\n1,0,1\n"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /dev/fd")


def shell(line):
    return subprocess.run(f"{sys.executable} -m certron {line}", shell=True, capture_output=True)


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(
    ("line", "read"),
    [
        *((f"{name} d", "d") for name in ("separate", "train", "margin", "minimize", "replay")),
        *((line, read) for line in ("certify d m", "predict m d") for read in "dm"),
        *(("plot d --weights m", read) for read in "dm"),
    ],
)
def test_an_input_is_not_replaced_through_a_link(certron, line, read, link):
    certron("train d -o m", d=PAIR)
    before = Path(read).read_bytes()
    link(read, "o.svg")
    found = certron(f"{line} -o o.svg")
    assert (found.code, "overwrite the input" in found.err) == (2, True)
    assert Path(read).read_bytes() == before


@pytest.mark.parametrize("line", ["- -o d < d", "/dev/stdin -o d < d", "d -o /dev/stdout >> d"])
def test_an_input_is_not_replaced_through_a_redirection(certron, line):
    Path("d").write_text(PAIR)
    found = shell(f"separate {line}")
    assert (found.returncode, b"overwrite the input" in found.stderr) == (2, True)
    assert Path("d").read_text() == PAIR


def test_standard_output_keeps_what_it_held(certron):
    text = certron("separate d -o m", d=PAIR, log="before\n").out
    assert shell("separate d -o /dev/stdout >> log").returncode == 0
    assert Path("log").read_text() == f"before\n{Path('m').read_text()}{text}"


@pytest.mark.parametrize("line", ["train d", "predict m d", "plot d", "replay d"])
def test_a_descriptor_is_written_to_in_its_place(certron, line):
    name = "o.svg" if "plot" in line else "o"
    certron("train d -o m", d=PAIR)
    certron(f"{line} -o plain-{name}")
    with Path("log").open("wb", buffering=0) as log:
        Path(name).symlink_to(f"/dev/fd/{log.fileno()}")
        log.write(b"before")
        assert certron(f"{line} -o {name}").code == 0
        log.write(b"after")
    assert Path("log").read_bytes() == b"before" + Path(f"plain-{name}").read_bytes() + b"after"


def test_a_named_pipe_is_written_to(certron):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert certron("train d -o pipe", d=PAIR).code == 0
        assert json.load(reader)["claims"]
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize("target", ["o", "/dev/full"])
def test_a_failure_to_save_exits_with_2_and_keeps_the_answer(certron, target):
    Path("o").symlink_to(target)
    found = certron("separate d -o o", d=PAIR)
    assert (found.code, found.out[:8], "cannot write o" in found.err) == (2, "Complete", True)
    fields = certron("separate d -o o --json").json
    assert (fields["verdict"], fields["error"][:14]) == ("complete", "cannot write o")
    assert fields["saved"] is None


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("separate d --expect overlap 2>/dev/full", 0),
        ("separate d --expect overlap 2>&-", 0),
        ("separate d --no-such-option 2>/dev/full", 2),
        ("separate d --expect complete >/dev/full 2>/dev/full", 2),
        ("separate d --json >&-", 2),
        ("--version >/dev/full", 2),
    ],
)
def test_a_failure_to_print_is_no_verdict(certron, line, code):
    Path("d").write_text(XOR)
    found = shell(line)
    assert (found.returncode, b"Traceback" in found.stderr) == (code, False)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_file_is_saved_though_nothing_can_be_printed(certron, monkeypatch, capsys, options):
    Path("d").write_text(PAIR)
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        assert run(["train", "d", "-o", "m", *options]) == 2
    assert "Error: cannot write to standard output: No space" in capsys.readouterr().err
    assert load_certificate("m").reported["mistakes"] == 13


def test_help_into_a_closed_pipe_exits_with_0(monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert run(["--help"]) == 0
