"""Writing a student's copy of the course."""

import posixpath
import re
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from certron._support import InputError, write_atomically
from certron.course.exercises import CHAPTERS, DOCS, STARTERS, exercises
from certron.course.notebooks import notebook
from certron.prover.coq import SOURCE, THEORIES

MANUAL = ("proving.md", "testing.md")  # the pages of the manual that the exercises need
# Folders and files of the repository, and where a student's copy has them.
_PLACES = {
    **{f"docs/{name}/": name for name in MANUAL},
    "docs/course/": "",
    "docs/figures/": "figures/",
    "src/certron/verified/": "verified/",
    "proofs/coq/theories/": "theories/",
}
_LINK = re.compile(r"\[([^\]\n]+)\]\((?!https?:)([^)#\s]+)(#[^)\s]*)?\)")
_QUOTED_FILE = re.compile(r"^(```\w+\n(?:#|\(\*) )(\S+)", re.MULTILINE)


class Unpacked(NamedTuple):
    written: list[str]
    kept: list[str]  # were there already, with other content


def unpack(folder: Path) -> Unpacked:
    """Write each file that the folder lacks. None that it has is touched."""
    unpacked = Unpacked([], [])
    try:
        for name, content in course_files().items():
            target = folder / name
            if not (target.exists() or target.is_symlink()):
                target.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(target, content)
                unpacked.written.append(name)
            elif not target.is_file() or target.read_bytes() != content:
                unpacked.kept.append(name)
    except OSError as error:
        raise InputError(
            f"cannot write the course to {error.filename}: {error.strerror}; choose another folder"
        ) from None
    return unpacked


def course_files() -> dict[str, bytes]:
    pages = {page.name: page.read_text("utf-8") for page in sorted(DOCS.glob("course/*.md"))}
    whole = "".join(pages.values())
    figures = re.findall(r"\]\(\.\./(figures/[^)]+)\)", whole)
    files = {name: (DOCS / name).read_bytes() for name in figures}
    for folder in (STARTERS, STARTERS.with_name("examples"), SOURCE):
        files |= _sources(folder)
    read = set(re.findall(r"\b\w+\.v\b", whole))
    files |= {name: text for name, text in _sources(THEORIES) if name.split("/")[-1] in read}
    chapters = {page.name: exercises(number) for number, page in CHAPTERS.items()}
    folders = {str(folder) for name in files for folder in PurePosixPath(name).parents}
    present = {*pages, *MANUAL, *files, *folders}
    for name, text in pages.items():
        text = _relocated(text, "docs/course", present)
        files[name] = text.encode()
        if name != "README.md":
            files[name.replace(".md", ".ipynb")] = notebook(text, chapters.get(name, [])).encode()
    for name in MANUAL:
        files[name] = _relocated((DOCS / name).read_text("utf-8"), "docs", present).encode()
    return files


def _sources(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        if path.suffix in (".py", ".pyi", ".v"):
            yield path.relative_to(folder.parent).as_posix(), path.read_bytes()


def _relocated(page: str, home: str, present: Collection[str]) -> str:
    """The page with paths into the student's copy. A link to anything else names it in words."""

    def place(path: str) -> str | None:
        for old, new in _PLACES.items():
            moved = (new + f"{path}/".removeprefix(old)).rstrip("/")
            if f"{path}/".startswith(old) and moved in present:
                return moved
        return None

    def link(found: re.Match[str]) -> str:
        path = posixpath.normpath(f"{home}/{found[2]}")
        if moved := place(path):
            return f"[{found[1]}]({moved}{found[3] or ''})"
        return f"{found[1]} (`{path}` in certron's repository)"

    page = _QUOTED_FILE.sub(lambda found: found[1] + (place(found[2]) or found[2]), page)
    return _LINK.sub(link, page)
