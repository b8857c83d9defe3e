"""The bytes of a file, and the text in them."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import chardet

from certron._support import InputError, either, option, show
from certron._tables.limits import check_unpacked
from certron.verified.errors import CertronError

BUNDLED = ("iris", "sonar", "ionosphere", "breast")
WHO_TAKES_SHARDS = (
    "only separate, certify, check and evaluate take one. For the others, give a part of it that "
    "fits in memory"
)

_ENCODINGS = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# chardet expects prose: it takes the header "BMI" for a bitmap, and UTF-16 digits for Chinese.
_PLAIN_LETTERS = bytes.maketrans(bytes(range(26, 128)), b"e" * 102)


class File(NamedTuple):
    name: str
    content: bytes
    is_bundled: bool = False


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a file's name in front of what goes wrong with it."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise
    except MemoryError:
        remedy = "use fewer rows or columns"
        raise InputError(f"{name} does not fit in memory as a dense table: {remedy}") from None


@contextmanager
def reporting_damage(wanted: str, remedy: str) -> Iterator[None]:
    """A library's reader passes on whatever its parsers raise: OSError, UnicodeError and more."""
    try:
        yield
    except (CertronError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"this is not {wanted} ({show(str(error))}): {remedy}") from None


def read_file(path: str | os.PathLike[str]) -> File:
    """A file, standard input or a bundled set, unpacked if it is gzipped."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{show(path)} is not a path: give a file's name, or '-' for stdin")
    name, file = os.fspath(path), Path(path)
    try:
        if path == "-":
            name, content = "standard input", _standard_input()
        elif name in BUNDLED and not file.is_file():
            bundled = Path(__file__).parents[1] / f"data/bundled/{name}.csv"
            return File(name, bundled.read_bytes(), is_bundled=True)
        else:
            content = file.read_bytes()
    except FileNotFoundError:
        raise InputError(
            f"there is no file {name!r}: give a path, '-' for standard input, or one of the "
            f"bundled sets {either(BUNDLED)}"
        ) from None
    except IsADirectoryError:
        raise InputError(f"cannot read {name!r}, which is a folder: {WHO_TAKES_SHARDS}") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name!r} ({reason}): give a readable file") from None
    with blaming(name):
        return File(name, _gunzip(content) if content.startswith(b"\x1f\x8b") else content)


def _standard_input() -> bytes:
    if sys.stdin is None:
        raise OSError("standard input is closed")
    return sys.stdin.buffer.read() if hasattr(sys.stdin, "buffer") else sys.stdin.read().encode()


def _gunzip(content: bytes) -> bytes:
    packed, unpacked = io.BytesIO(content), io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=packed) as stream:
            while chunk := stream.read(1 << 20):
                unpacked.write(chunk)
                check_unpacked(packed.tell(), unpacked.tell(), "unpack it first with gunzip")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged ({error}): get the file again") from None
    return unpacked.getvalue()


def to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Text as UTF-8 with no NUL and with every line ending in LF, and the encoding it was in."""
    is_ascii = content.isascii()
    encoding = encoding or _detect_encoding(content[:4096] if is_ascii else content)
    try:
        if encoding != "utf-8" or not is_ascii:
            content = content.decode(encoding).lstrip("\N{ZERO WIDTH NO-BREAK SPACE}").encode()
    except UnicodeError as error:
        raise InputError(
            f"byte {getattr(error, 'start', 0):,} is not text in {encoding}: if this is a text "
            f"file, name its encoding with {option('encoding')}"
        ) from None
    if b"\0" in content:
        raise InputError(
            "this is not a text file (it has NUL bytes), nor of another known format: save it as "
            "CSV, or "
            f"name its encoding with {option('encoding')}"
        )
    if b"\r" in content:  # csv.writer on Windows doubles the CR unless told not to
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    content = content.removesuffix(b"\x1a")  # the end-of-file mark of DOS
    return content if content.endswith(b"\n") else content + b"\n", encoding


def _detect_encoding(content: bytes) -> str:
    sample, size = content.translate(_PLAIN_LETTERS), len(content) + 1
    found = chardet.detect(sample, max_bytes=size, include_encodings=_ENCODINGS, compat_names=False)
    return (found["encoding"] or "ascii").replace("ascii", "utf-8")


def skip_lines(text: bytes, lines: int) -> tuple[bytes, list[int]]:
    """`text` with its first lines emptied, and the numbers of those that were not blank."""
    *head, rest = text.split(b"\n", lines)
    return b"\n" * len(head) + rest, [n for n, line in enumerate(head, 1) if line.strip()]
