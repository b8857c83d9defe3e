"""One pass over the pieces, as a Dask graph: a task for each, and a tree of merges."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import partial, reduce
from itertools import count
from typing import Any, NamedTuple, TypeVar

import numpy as np

from certron._support import (
    CertronError,
    InputError,
    MissingExtraError,
    Progress,
    Reporter,
    plural,
    show,
)
from certron._tables.table import Table

T = TypeVar("T")

_FAN_IN = 4
_CONNECT_SECONDS = 10
_progress: ContextVar[Reporter] = ContextVar("progress", default=None)


class Piece(NamedTuple):
    """`read` takes what Dask makes of the `inputs`, and gives the rows in blocks."""

    name: str
    read: Callable[..., Iterator[Table]]
    inputs: tuple[Any, ...] = ()
    first: int = 0  # the number that its first row has in messages


def require_dask() -> Any:
    try:
        import dask
    except ImportError:
        raise MissingExtraError.needs("a table in shards", "dask") from None
    return dask


@contextmanager
def reporting_passes(progress: Reporter) -> Iterator[None]:
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Run the passes on the cluster whose scheduler has this address, if there is one."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise MissingExtraError.needs("--scheduler", "dask") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {show(address)} ({show(str(error))}): give the "
            "address that it printed, such as tcp://host:8786"
        ) from None
    # Dask would log a traceback for each connection that it loses, before our one line.
    with silence_logging_cmgr(logging.CRITICAL), client, _blaming_cluster(client):
        if not client.nthreads():
            warnings.warn(
                "the cluster has no worker yet: waiting for one", RuntimeWarning, stacklevel=1
            )
        yield


@contextmanager
def _blaming_cluster(client: Any) -> Iterator[None]:
    """A scheduler that is lost, or workers that keep dying, are no fault in certron."""
    from distributed import CancelledError, KilledWorker
    from distributed.comm import CommClosedError

    try:
        yield
    except CertronError:
        raise
    except KilledWorker as error:
        raise InputError(
            "every Dask worker that was given one of the pieces died: see their logs, and give "
            "them more memory or the table smaller pieces"
        ) from error
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
            raise
        raise InputError(
            f"the Dask scheduler was lost, or cancelled the work ({type(error).__name__}): "
            "see that it is running, and start again"
        ) from error


def run_pass(
    pieces: Sequence[Piece],
    work: Callable[[int, Iterator[Table]], T],
    merge: Callable[[T, T], T],
    doing: str,
) -> T:
    """`work` takes a piece's position and its blocks. The driver gets only the merged answer."""
    dask, client = require_dask(), _client()
    # Many tasks share one copy of the work. A few would then all be sent to the worker that has it.
    with _blaming_cluster(client) if client else nullcontext():
        are_few = client and len(pieces) <= 2 * sum(client.nthreads().values())
    shared = partial(work) if are_few else dask.delayed(partial(work), traverse=False)
    task = dask.delayed(_work_on_piece)
    level = leaves = [
        task(shared, k, partial(piece.read), *piece.inputs) for k, piece in enumerate(pieces)
    ]
    join = dask.delayed(partial(_merge_answers, merge), name="merge")
    while len(level) > 1:
        level = [join(*level[k : k + _FAN_IN]) for k in range(0, len(level), _FAN_IN)]
    progress, done = _progress.get(), count(1)

    def tick() -> None:
        if progress:
            progress(Progress(next(done), len(pieces), f"of {plural(len(pieces), 'piece')}", doing))

    run = partial(_on_cluster, client) if client else _here
    with _blaming_cluster(client) if client else nullcontext():
        found: T = run(level[0], leaves, tick)
    return found


def _client() -> Any:
    """The caller's `distributed` client, if Dask would use one."""
    owner = getattr(require_dask().base.get_scheduler(), "__self__", None)
    return owner if hasattr(owner, "cancel") else None


def _work_on_piece(
    work: Callable[[int, Iterator[Table]], T],
    k: int,
    read: Callable[..., Iterator[Table]],
    *inputs: Any,
) -> T:
    with _spare_heap():
        return work(k, read(*inputs))


@contextmanager
def _spare_heap() -> Iterator[None]:
    """Keep a gap of 24 MB in the C heap, by holding on to the allocation at its far end.

    Dask starts workers with MALLOC_TRIM_THRESHOLD_, under which glibc maps fresh pages for each
    array over 128 kB that fits no gap. Their page faults make a pass take 1.4 times as long.
    """
    far_end = max([np.empty(100_000, np.uint8) for _ in range(240)], key=lambda a: a.ctypes.data)
    yield
    del far_end


def _merge_answers(merge: Callable[[T, T], T], *answers: T) -> T:
    return reduce(merge, answers)


def _here(root: Any, leaves: list[Any], tick: Callable[[], None]) -> Any:
    from dask.callbacks import Callback

    keys = {leaf.key for leaf in leaves}

    def after_task(key: object, *_: object) -> None:
        if key in keys:
            tick()

    with Callback(posttask=after_task):
        return root.compute()


def _on_cluster(client: Any, root: Any, leaves: list[Any], tick: Callable[[], None]) -> Any:
    """A future for a piece would keep its answer in memory, so a task after it is watched."""
    from dask import delayed
    from distributed import as_completed

    answer, *marks = futures = client.compute([root, *map(delayed(_mark), leaves)])
    try:
        for mark in as_completed(marks):
            if mark.status != "finished":
                mark.result()  # raises what went wrong
            tick()
            mark.release()  # or the loss of its worker would have the piece read again
        return answer.result()
    finally:
        with suppress(Exception):  # the scheduler may be what has failed
            client.cancel(futures)


def _mark(_: object) -> None:
    """A piece is done."""
