"""Child processes and scratch folders that go with this process, however it ends.

A `finally` does not run on SIGTERM or SIGHUP, a library must not take over those signals, and
nothing runs on SIGKILL. So each child and folder has a watcher, a small process that reads a pipe
from this one. The system closes the pipe when this process ends, and the watcher then cleans up.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import Any

from certron._support import _watcher
from certron._support._watcher import kill as kill


@contextmanager
def child_process(
    command: Sequence[str], *, leader: bool = False, **options: Any
) -> Iterator["subprocess.Popen[Any]"]:
    """A `Popen` that is killed after the block. A `leader` takes its descendants with it."""
    with (
        _watching() as watch,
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
    with _watching() as watch, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        watch("folder", folder)
        yield folder


@contextmanager
def _watching() -> Iterator[Callable[[str, str], None]]:
    """A function that tells a new watcher what to clean up, should the block never be left."""
    with ExitStack() as stack:
        reader, writer = os.pipe()
        stack.callback(os.close, reader)  # kept open, so that writing works without a watcher
        stack.callback(os.close, writer)
        if sys.executable and not getattr(sys, "frozen", False):
            with suppress(OSError):  # no right to start a process
                watcher = subprocess.Popen(
                    [sys.executable, "-I", "-S", _watcher.__file__],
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
