"""A program that reads its input to the end, and then removes the folder or process named there.

It imports little, and nothing from certron, in order to start quickly.
"""

import os
import signal
import sys
import time


def kill(pid: int, *, leader: bool) -> None:
    """End a process at once, and a leader's whole group where the system has groups."""
    try:
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.kill(-pid if leader else pid, signal.SIGKILL)
    except OSError:  # it has ended already
        return


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager sends it to every process
    kind, target = os.fsdecode(sys.stdin.buffer.read()).split(" ", 1)
    if kind == "folder":
        import shutil

        for _ in range(10):  # a child may write there until its own watcher has killed it
            shutil.rmtree(target, ignore_errors=True)
            time.sleep(0.1)
    else:
        kill(int(target), leader=kind == "leader")
