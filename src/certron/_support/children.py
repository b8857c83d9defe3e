"""Child processes and scratch folders that go with this process, however it ends.

A `finally` does not run on SIGTERM or SIGHUP, a library must not take over those signals, and
nothing runs on SIGKILL. So each child and folder has a watcher: this file, run as a small process
that reads a pipe from this one. The system closes the pipe when this process ends, and the watcher
then cleans up. It imports nothing from certron, in order to start quickly.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import Any


@contextmanager
def child_process(
    command: Sequence[str], *, leader: bool = False, **options: Any
) -> Iterator["subprocess.Popen[Any]"]:
    """A `Popen` that is killed after the block. A `leader` takes its descendants with it."""
    with (
        _watcher() as watch,
        subprocess.Popen(command, start_new_session=leader, **options) as child,
    ):
        try:
            watch("leader" if leader else "process", str(child.pid))
            yield child
        finally:
            if child.returncode is None:  # or its number may be another's by now
                kill(child.pid, leader=leader)


def run_child(
    command: Sequence[str], *, input: str, **options: Any
) -> "subprocess.CompletedProcess[str]":
    """Run a `child_process` on some text to its end, and give what it printed."""
    pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with child_process(command, **pipes, **options) as child:
        printed = child.communicate(input)
    return subprocess.CompletedProcess(command, child.returncode, *printed)


@contextmanager
def scratch_folder() -> Iterator[str]:
    """A new folder that is removed after the block."""
    with _watcher() as watch, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        watch("folder", folder)
        yield folder


def kill(pid: int, *, leader: bool) -> None:
    """End a process at once, and a leader's whole group where the system has groups."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.kill(-pid if leader else pid, signal.SIGKILL)


@contextmanager
def _watcher() -> Iterator[Callable[[str, str], None]]:
    """A function that tells a new watcher what to clean up, should the block never be left."""
    with ExitStack() as stack:
        reader, writer = os.pipe()
        stack.callback(os.close, reader)  # kept open, so that writing works without a watcher
        stack.callback(os.close, writer)
        if sys.executable and not getattr(sys, "frozen", False):
            with suppress(OSError):  # no right to start a process
                watcher = subprocess.Popen(
                    [sys.executable, "-I", "-S", __file__],
                    stdin=reader,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,  # out of reach of a signal to this process's group
                )
                stack.enter_context(watcher)
                stack.callback(watcher.kill)

        def watch(kind: str, target: str) -> None:
            os.write(writer, os.fsencode(f"{kind} {target}"))

        yield watch


def _clean_up_after_parent() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager sends it to every process
    kind, target = os.fsdecode(sys.stdin.buffer.read()).split(" ", 1)
    if kind != "folder":
        kill(int(target), leader=kind == "leader")
        return
    for _ in range(10):  # a child may write there until its own watcher has killed it
        shutil.rmtree(target, ignore_errors=True)
        time.sleep(0.1)


if __name__ == "__main__":
    _clean_up_after_parent()
