"""The command as a process: imports, pipes, terminals and signals."""

import itertools
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import dask
import pytest

import certron
from certron._support.children import scratch_folder
from certron._tables.shards import pieces
from certron._tables.shards.passes import Piece, reporting_passes, run_pass
from certron.cli import _job
from certron.prover.coq import has_coq
from tests.benchmarks.shards import two_workers
from tests.shards.tables import clinic
from tests.shards.tables import folder as parquet_folder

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


def family_of(scratch):
    """The command line of each live process that was started with this TMPDIR, or one in it."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"TMPDIR={scratch}".encode() in (process / "environ").read_bytes():
                found[int(process.name)] = (process / "cmdline").read_bytes()
    return found


def soon(condition, seconds):
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return met


def assert_all_goes(command, folder, is_at_work, name, *, to_group=False, **environment):
    """Signal the command once it is at work, and see its processes and scratch files go."""
    (scratch := folder / "scratch").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch), **environment}
    with subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True) as parent:
        try:
            assert soon(lambda: is_at_work(family_of(scratch).values()), 120)
            time.sleep(0.2)  # for the parent to tell the watcher of a child that has just started
            os.kill(-parent.pid if to_group else parent.pid, getattr(signal, name))
            assert parent.wait(30) == -getattr(signal, name)
            soon(lambda: not family_of(scratch) and not any(scratch.iterdir()), 20)
            assert (family_of(scratch), list(scratch.iterdir())) == ({}, [])
        finally:
            for pid in family_of(scratch):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


def running(word):
    return lambda commands: any(word in command for command in commands)


linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
each_signal = pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
LONG_SOLVE = """
import random
from certron._cone._echelon import echelon
echelon([[random.getrandbits(4000) for _ in range(301)] for _ in range(300)])
"""


@linux
@pytest.mark.parametrize(
    "name", ["SIGKILL", *(pytest.param(s, marks=pytest.mark.slow) for s in ("SIGTERM", "SIGHUP"))]
)
def test_an_exact_solve_ends_with_its_parent(tmp_path, name):
    assert_all_goes([sys.executable, "-c", LONG_SOLVE], tmp_path, running(b"_echelon.py"), name)


@linux
@pytest.mark.slow
@each_signal
@pytest.mark.parametrize("to_group", [False, True])
def test_marking_ends_with_its_parent(tmp_path, name, to_group):
    (tmp_path / "ada_chapter_8.py").write_text(
        "import subprocess\nopen('litter', 'w')\nsubprocess.run(['sleep', '600'])"
    )
    command = [*COMMAND, "course", "grade", "."]
    assert_all_goes(command, tmp_path, running(b"sleep\0"), name, to_group=to_group)


@linux
@pytest.mark.slow
@each_signal
def test_testing_contracts_leaves_no_folder(tmp_path, name):
    (tmp_path / "mine.py").write_text(
        "import time, icontract\n@icontract.ensure(lambda result: result == 0)\n"
        "def f(n: int) -> int:\n    time.sleep(0.5)\n    return 0\n"
    )
    command = [*COMMAND, "test", "mine.py"]
    assert_all_goes(command, tmp_path, lambda _: any(tmp_path.glob("scratch/*/")), name)


@linux
@pytest.mark.slow
@pytest.mark.skipif(not has_coq(), reason="needs Coq")
@each_signal
def test_coq_ends_with_its_parent(tmp_path, name):
    (tmp_path / "Endless.v").write_text("Goal True. do 1000000 do 1000000 idtac.")
    program = "from certron.prover.coq import run_coq; run_coq(['coqc', 'Endless' + '.v'], '.')"
    assert_all_goes([sys.executable, "-c", program], tmp_path, running(b"Endless.v"), name)


def test_a_scratch_folder_needs_no_watcher(monkeypatch):
    monkeypatch.setattr(sys, "executable", os.devnull)
    with scratch_folder() as folder:
        assert Path(folder).is_dir()
    assert not Path(folder).exists()


def test_every_child_and_scratch_folder_is_watched():
    starts = re.compile(
        r"Popen\(|subprocess\.(run|call|check_\w+)\(|TemporaryDirectory|ProcessPool"
    )
    files = Path(certron.__file__).parent.rglob("*.py")
    assert [file.name for file in files if starts.search(file.read_text("utf-8"))] == [
        "children.py"
    ]


CLUSTER = """
import sys
from distributed import LocalCluster
pages = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
place = {"protocol": "tcp://", "host": "127.0.0.1", "scheduler_kwargs": pages}
cluster = LocalCluster(n_workers=1, processes=False, **place)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
"""


@pytest.fixture
def parts(tmp_path):
    return parquet_folder(tmp_path / "d", clinic("quasi-complete", 400), [100, 200, 300])


@pytest.fixture
def scheduler():
    """A process with a scheduler and a worker on loopback, and its address."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], text=True, **pipes) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


def after_pass(monkeypatch, number, action):
    """Do something between two passes over a folder."""
    count = itertools.count(1)

    def counted(*arguments):
        found = run_pass(*arguments)
        if next(count) == number:
            action()
        return found

    monkeypatch.setattr(pieces, "run_pass", counted)


@pytest.mark.slow
@pytest.mark.parametrize("pause", [None, 0, 1])
def test_a_lost_scheduler_exits_with_2(certron, monkeypatch, parts, scheduler, pause):
    """It is lost within a pass, or `pause` seconds before one."""
    process, address = scheduler

    def lose(*_):
        process.kill()
        process.wait()
        time.sleep(pause or 0)

    if pause is None:
        monkeypatch.setattr(_job, "progress_bar", lambda _: nullcontext(lose))
    else:
        after_pass(monkeypatch, 1, lose)
    found = certron(f"separate {parts} --scheduler {address}")
    assert (found.code, found.out) == (2, "")
    assert "Error: the Dask scheduler was lost" in found.err


@pytest.mark.slow
def test_a_lost_scheduler_is_an_input_error_in_python(parts, scheduler):
    from distributed import Client

    process, address = scheduler
    with (
        Client(address, timeout=2),
        reporting_passes(lambda _: (process.kill(), process.wait())),
        pytest.raises(certron.InputError, match="scheduler was lost"),
    ):
        certron.separate(parts)


@pytest.mark.slow
def test_a_piece_that_kills_every_worker_is_an_input_error():
    from distributed import Client

    fatal = [Piece("p", lambda: iter(()))]
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        two_workers() as cluster,
        Client(cluster),
        pytest.raises(certron.InputError, match=r"worker .* died"),
    ):
        run_pass(fatal, lambda *_: os._exit(1), max, "dying")


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize("change", ["rewrite", "empty", "delete"])
def test_a_part_that_changes_between_passes_exits_with_2(
    certron, monkeypatch, parts, change, number
):
    part = min(parts.glob("*.parquet"))
    changes = {
        "rewrite": lambda: clinic("overlap", 70).to_parquet(part),
        "empty": lambda: part.write_bytes(b""),
        "delete": part.unlink,
    }
    after_pass(monkeypatch, number, changes[change])
    found = certron(f"separate {parts}")
    assert (found.code, found.out, f"Error: {part}" in found.err) == (2, "", True)
