"""The command as a process: imports, pipes, terminals and signals."""

import json
import os
import signal
import subprocess
import sys

import pytest

import certron

COMMAND = [sys.executable, "-m", "certron"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@pytest.mark.parametrize("arguments", [["--help"], ["train", "iris", "--positive", "setosa"]])
def test_small_jobs_load_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "certron", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numba", "sklearn", "scipy", "matplotlib", "pandas", "highspy"}


def test_standard_input_and_an_ascii_terminal():
    found = subprocess.run(
        [*COMMAND, "train", "-"],
        input="größe,y\n2,1\n1,0\n".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert found.returncode == 0
    assert b"gr\\xf6\\xdfe" in found.stdout


def test_a_closed_pipe_does_not_lose_the_saved_file(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "train", "iris", "--positive", "setosa", "-o", "m"]
    assert subprocess.run(command, stdout=writer, cwd=tmp_path).returncode == 0
    os.close(writer)
    assert certron.load_certificate(tmp_path / "m").reported["epochs"] == 4


def interrupt_at(sign, arguments, folder):
    """Run with a terminal as stderr, and press Ctrl-C once the progress bar shows `sign`."""
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(
        [*COMMAND, *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while sign not in shown:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            return process.wait(60), process.stdout.read()
        finally:
            process.kill()
            os.close(screen)


@posix
def test_ctrl_c_stops_training_and_writes_nothing(tmp_path):
    arguments = ["train", "breast", "--epochs", str(10**12), "-o", "m"]
    assert interrupt_at(b"epochs", arguments, tmp_path) == (130, b"")
    assert not list(tmp_path.iterdir())


@posix
def test_ctrl_c_makes_minimize_print_and_save_its_bracket(tmp_path):
    rows = certron.load("sonar").floats()[:, :8]
    (tmp_path / "d").write_text(
        "".join(f"{','.join(map(str, x))},{i % 2}\n" for i, x in enumerate(rows))
    )
    arguments = ["minimize", "d", "--steps", "3000", "--json", "-o", "m"]
    code, output = interrupt_at(b"steps", arguments, tmp_path)
    assert code == 130
    assert json.loads(output)["lower_bound"] < json.loads(output)["errors"]
    assert certron.check(certron.load(tmp_path / "d"), certificate=tmp_path / "m")
