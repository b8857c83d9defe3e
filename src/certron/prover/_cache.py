"""The compiled library, kept between runs in a folder named for its source and Coq's version."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock

from certron._support import InputError, Progress, Reporter
from certron._support.text import single_spaced
from certron.prover.coq import INSTALL_HINT, CoqRejected, Library, has_coq, run_coq
from certron.prover.translator.modules import Translation


def cached_library(translation: Translation, wanted: Iterable[str], progress: Reporter) -> Path:
    """The folder, with those of the wanted names that are theories compiled in it.

    Runs take turns to add files. A finished file never changes, so reading needs no turn.
    """
    if not has_coq():
        raise InputError(f"proving {INSTALL_HINT}")
    library = Library(_root(), translation)
    version = run_coq(["coqc", "--version"], Path.cwd()).stdout
    library.directory /= hashlib.sha256(repr((version, library.texts)).encode()).hexdigest()[:16]
    try:
        library.directory.mkdir(parents=True, exist_ok=True)
        with _turn(FileLock(library.directory / "lock"), progress):
            library.compile(*sorted(library.texts.keys() & wanted), progress=progress)
    except OSError as error:
        raise InputError(
            f"cannot build Coq's library in {library.directory}: {error.strerror}; "
            "set XDG_CACHE_HOME to a folder that you can write"
        ) from None
    except CoqRejected as failure:
        found = single_spaced(version)
        raise InputError(f"the library {INSTALL_HINT}. With {found}:\n{failure}") from None
    return library.directory


def _root() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "certron"


@contextmanager
def _turn(lock: BaseFileLock, progress: Reporter) -> Iterator[None]:
    try:
        lock.acquire(timeout=1)
    except TimeoutError:
        if progress:
            progress(Progress(0, None, "files", "waiting for another run"))
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
