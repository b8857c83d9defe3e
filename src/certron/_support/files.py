"""Writing a file whole or not at all."""

import os
import secrets
from contextlib import suppress
from os import PathLike
from pathlib import Path

from certron.verified.errors import InputError


def write_atomically(path: str | PathLike[str], content: bytes) -> None:
    """Replace a file. A stream, such as a pipe, a device or /dev/stdout, is written to instead."""
    target = Path(path)
    try:
        with suppress(FileNotFoundError):
            target.stat()  # raises on a cycle of links
        if (descriptor := _descriptor(target)) is not None:
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                stream.write(content)
        elif target.exists() and not target.is_file():
            target.write_bytes(content)
        else:
            _replace(target.resolve(), content)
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
