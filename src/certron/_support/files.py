"""Writing a file whole or not at all, and never over a file of another kind."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from certron.verified.errors import InputError

_OPENING_BYTES = 2**16


class FileKind(NamedTuple):
    """What certron writes, in words, and a pattern that matches the start of every such file."""

    name: str
    opening: bytes


def require_replaceable(path: str | PathLike[str], kind: FileKind, *, force: bool) -> None:
    """Refuse a path that cannot be written and, unless forced, a file that holds something else."""
    target, real = Path(path), Path(os.path.realpath(path))
    with _writing(path):
        if target.is_dir() or not target.parent.is_dir():
            raise InputError(f"cannot write {str(path)!r}: name a file in an existing folder")
        if target.exists() and (not target.is_file() or _descriptor(target) is not None):
            return  # a stream loses nothing
        if not all(os.access(each, os.W_OK) for each in (real, real.parent) if each.exists()):
            raise InputError(f"cannot write {path}: it is read-only; choose another path")
        if target.exists() and not force:
            with target.open("rb") as file:
                start = file.read(_OPENING_BYTES)
            if start and not re.match(kind.opening, start, re.DOTALL):
                raise InputError(
                    f"{path} exists, and is not {kind.name}: choose another name, or replace it "
                    "with --force (force=True)"
                )


def write_atomically(path: str | PathLike[str], content: bytes) -> None:
    """Replace a file. A stream, such as a pipe, a device or /dev/stdout, is written to instead."""
    target = Path(path)
    with _writing(path):
        with suppress(FileNotFoundError):
            target.stat()  # raises on a cycle of links
        if (descriptor := _descriptor(target)) is not None:
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                stream.write(content)
        elif target.exists() and not target.is_file():
            target.write_bytes(content)
        else:
            _replace(target.resolve(), content)


@contextmanager
def _writing(path: str | PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another path") from None


def _descriptor(path: Path) -> int | None:
    """The open descriptor that a path names. Opening it anew would lose its place in a file."""
    if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    return _descriptor(path.parent / path.readlink()) if path.is_symlink() else None


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".certron-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
