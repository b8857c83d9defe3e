"""A real cluster: a scheduler and two worker processes on loopback."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import dask
import dask.dataframe as dd
import pytest
from distributed import Client

import certron
from certron._tables.reading import Request
from certron._tables.shards.folders import open_folder
from certron._tables.shards.passes import reporting_passes, run_pass
from certron.cli._main import run
from tests.benchmarks.shards import two_workers
from tests.shards.tables import clinic, dask_frame, folder, parts, split

pytestmark = pytest.mark.slow
FRAME = clinic("quasi-complete", 4000)
CUTS = range(250, 4000, 250)


@pytest.fixture(scope="module")
def cluster():
    with two_workers() as started:
        yield started


@pytest.fixture
def client(cluster):
    with Client(cluster) as connected:
        connected.wait_for_workers(2)
        yield connected


def slowly(marks, seconds):
    """The table, each reading of whose partitions takes a while and notes its process."""

    def read(part):
        (marks / f"{os.getpid()}-{time.monotonic_ns()}").touch()
        time.sleep(seconds)
        return part

    return dd.from_map(read, parts(FRAME, CUTS), meta=FRAME.iloc[:0])


def readers(marks):
    return [int(mark.name.split("-")[0]) for mark in marks.iterdir()]


def test_the_workers_read_and_the_driver_does_not(client, tmp_path):
    result = certron.separate(slowly(tmp_path, 0.02), "y")
    assert result.separated_rows == (3997, 3998, 3999)
    assert set(readers(tmp_path)) == set(client.run(os.getpid).values())
    assert len(readers(tmp_path)) == 16 * result.passes
    assert certron.check(*split(FRAME), certificate=result).same_table


def test_a_few_files_are_spread_over_the_workers(tmp_path):
    pieces = open_folder(folder(tmp_path, FRAME, [1000, 2000, 3000]), Request()).pieces
    no_stealing = dask.config.set({"distributed.scheduler.work-stealing": False})  # it is luck
    with no_stealing, two_workers() as cluster, Client(cluster):
        assert len(run_pass(pieces, lambda *_: {os.getpid()}, set.union, "noting")) == 2


@pytest.mark.parametrize("during", ["the sample", "the check"])
def test_killing_a_worker_costs_only_time(client, tmp_path, during):
    passes = certron.separate(dask_frame(FRAME, CUTS), "y").passes
    fatal_reading = 16 * (1 if during == "the sample" else passes - 1) + 7
    (marks := tmp_path / "marks").mkdir()
    (fuse := tmp_path / "fuse").touch()

    def die_once(part):
        if len(list(marks.iterdir())) >= fatal_reading:
            with suppress(FileNotFoundError):
                fuse.unlink()
                os.kill(os.getpid(), signal.SIGKILL)
        return part

    result = certron.separate(slowly(marks, 0.02).map_partitions(die_once, meta=FRAME), "y")
    assert not fuse.exists()
    assert len(readers(marks)) > 16 * passes  # some work was lost, and done again
    assert (result.passes, result.separated_rows) == (passes, (3997, 3998, 3999))
    checked = certron.check(*split(FRAME), certificate=result)
    assert (checked.valid, checked.same_table) == (True, True)


def test_an_interrupt_stops_the_workers_too(client, tmp_path):
    def interrupt(_):
        signal.raise_signal(signal.SIGINT)

    with reporting_passes(interrupt), pytest.raises(KeyboardInterrupt):
        certron.separate(slowly(tmp_path, 0.4), "y")
    time.sleep(4)  # long enough for all
    assert len(readers(tmp_path)) < 12


def test_the_command_takes_a_scheduler(cluster, tmp_path, capsys):
    path, saved = str(folder(tmp_path / "data", FRAME, CUTS)), str(tmp_path / "saved.json")
    there, before = ["--scheduler", cluster.scheduler_address], cluster.scheduler.n_tasks
    assert run(["separate", path, "-o", saved, "--expect", "quasi-complete", *there]) == 0
    assert run(["check", path, saved, "--strict", *there]) == 0
    assert cluster.scheduler.n_tasks > before + 16
    FRAME.assign(dose=float("nan")).to_parquet(tmp_path / "data" / "last.parquet")
    assert run(["separate", path, *there]) == 2
    assert "last.parquet: row 1, column 'dose'" in capsys.readouterr().err


def test_ctrl_c_stops_the_command_on_the_local_scheduler(tmp_path):
    program = (
        "import signal, sys; from certron.cli import _job, main; import contextlib;"
        "_job.progress_bar = lambda _: contextlib.nullcontext("
        "lambda _: signal.raise_signal(signal.SIGINT)); main()"
    )
    path = str(folder(tmp_path, FRAME, CUTS))
    ended = subprocess.run([sys.executable, "-c", program, "separate", path], capture_output=True)
    assert ended.returncode in (130, -signal.SIGINT)
    assert not ended.stdout
