"""Writing a file whole or not at all."""

import os
import secrets
from os import PathLike
from pathlib import Path

from certron._support import InputError


def write_atomically(path: str | PathLike[str], content: bytes) -> None:
    try:
        target = Path(path)
        if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
            target.write_bytes(content)
        else:
            _replace(target.resolve(), content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another path") from None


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
