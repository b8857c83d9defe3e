"""Questions to another Python process, and its replies: one line of JSON each."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from math import inf
from threading import Event, Thread
from time import monotonic
from typing import Any

from certron._support.children import child_process, kill

LONGEST_REPLY = 2**22  # bytes


class NoReply(Exception):
    """The process has been stopped. The message says what it did instead of replying."""


class Child:
    """A module of this package, running `serve`. A `leader` takes its descendants with it."""

    def __init__(
        self,
        module: str,
        *,
        leader: bool = False,
        quiet: bool = False,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._leader, self._running = leader, ExitStack()
        child = child_process(
            # With -P, a file in the working directory cannot stand in for a library.
            [sys.executable, "-P", "-m", f"certron.course.{module}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env=environment,
            leader=leader,
        )
        self._process = self._running.enter_context(child)
        self._deadline, self._is_late, self._closed = inf, False, Event()
        Thread(target=self._watch, daemon=True).start()

    def ask(self, question: object, seconds: float) -> Any:
        questions, replies, line = self._process.stdin, self._process.stdout, b""
        assert questions is not None
        assert replies is not None
        self._deadline = monotonic() + seconds
        try:
            with suppress(OSError, ValueError, RecursionError):
                questions.write(json.dumps(question).encode() + b"\n")
                questions.flush()
                line = replies.readline(LONGEST_REPLY)
                return json.loads(line)
        except BaseException:  # such as the tester's own time limit: a reply may be left unread
            if not self._is_late:
                self.close()
                raise
        finally:
            self._deadline = inf
        self.close()
        if self._is_late:
            raise NoReply(f"did not finish in {seconds:g} s")
        raise NoReply("gave a reply too long or garbled to read" if line else "ended the process")

    @property
    def is_running(self) -> bool:
        return not self._closed.is_set()

    def _watch(self) -> None:
        while not self._closed.wait(0.1):
            if monotonic() > self._deadline:
                self._is_late = True
                kill(self._process.pid, leader=self._leader)

    def close(self) -> None:
        self._closed.set()
        with suppress(OSError):  # from a pipe with a question still in it
            self._running.close()


def serve(reply: Callable[..., object]) -> None:
    """Answer each question, a list of arguments. What `reply` prints goes to standard error."""
    questions, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    for line in questions:
        replies.write(json.dumps(reply(*json.loads(line))).encode() + b"\n")
        replies.flush()
