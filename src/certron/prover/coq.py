"""Running Coq: a folder of compiled theories, in which only what changed is built again."""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event, Semaphore

from certron import verified
from certron._support import Progress, Reporter, excerpt
from certron._support.children import run_child
from certron.prover._script import marked_library
from certron.prover.translator.modules import Translation

_SHIPPED = Path(__file__).with_name("theories")  # a wheel has them here, and a checkout does not
THEORIES = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[3] / "proofs/coq/theories"
SOURCE = Path(verified.__file__).parent
INSTALL_HINT = (
    "needs Coq 8.16 or later, or Rocq: on Debian, run `sudo apt-get install coq`, "
    "and elsewhere `opam install coq.8.16.1`"
)
CLOSED = "Closed under the global context"  # what `Print Assumptions` says of a real proof
THEOREM = re.compile(
    r"^\s*(?:Theorem|Lemma|Example|Corollary|Fact|Remark|Proposition) ([\w']+)", re.MULTILINE
)

_REQUIRE = re.compile(r"^From Certron Require (?:Import |Export )?([\w\s]+)\.", re.MULTILINE)
_IN_ROCQ = {"coqc": "compile", "coqtop": "repl"}  # where it is installed without the old names
_MOST_AT_ONCE = 4  # each coqc takes about half a gigabyte


class BuildFailure(Exception):
    """Coq rejected a file, or an audit found a gap."""


class CoqRejected(BuildFailure):
    """Coq rejected a file, at or after the start of `theorem` (empty if before the first)."""

    def __init__(self, file: str, text: str, report: str) -> None:
        lines = re.findall(r"line (\d+)", report.partition("\nError")[0])
        before = "\n".join(text.splitlines()[: int(lines[-1]) if lines else 0])
        self.theorem = "".join(THEOREM.findall(before)[-1:])
        place = f"{file}.v at {self.theorem}" if self.theorem else f"{file}.v"
        super().__init__(f"Coq rejects {place}:\n{excerpt(report.strip(), 1500)}")


def has_coq() -> bool:
    return any(map(shutil.which, ("coqc", "rocq")))


def run_coq(
    command: Iterable[str], folder: Path, script: str = ""
) -> subprocess.CompletedProcess[str]:
    """Run coqc, or coqtop on a script."""
    program, *arguments = command
    start = [program] if shutil.which(program) else ["rocq", _IN_ROCQ[program]]
    return run_child(
        [*start, *arguments],
        cwd=folder,
        input=script,
        encoding="utf-8",
        errors="replace",
    )


class Library:
    """The theories, with the translation of `certron.verified` that they are about."""

    def __init__(self, directory: Path, translation: Translation, theories: Path = THEORIES):
        self.directory = directory
        self.translation = translation
        self.texts = read_theories(theories)
        self.texts["Generated"] = translation.gallina
        self.texts["Hazards"] = translation.hazards
        self.texts["Marked"] = marked_library(translation)

    def compile(self, *names: str, progress: Reporter = None) -> None:
        """Compile these files and all that they require, independent ones side by side."""
        stale = {
            name: digest
            for name, digest in self._digests(names).items()
            if not self._is_compiled(name, digest)
        }
        files: dict[str, Future[None]] = {}
        turns, stopped = Semaphore(min(_MOST_AT_ONCE, os.cpu_count() or 1)), Event()

        def build(name: str) -> None:
            for required in stale.keys() & _required(self.texts[name]):
                files[required].result()
            with turns:
                if not stopped.is_set():
                    self._build(name, stale[name])

        with ThreadPoolExecutor(len(stale) or 1) as pool:
            try:
                for name in stale:
                    files[name] = pool.submit(build, name)
                for done, name in enumerate(files):  # in order, so no race picks the file to blame
                    if progress:
                        progress(Progress(done, len(files), "files", name))
                    files[name].result()
            finally:
                stopped.set()

    def run(self, text: str) -> str:
        """What Coq prints for a script that uses the theories."""
        self.compile(*_required(text))
        return self._coqc("Script", text)

    def _digests(self, names: Iterable[str]) -> dict[str, str]:
        """These files, each after all that it requires, with a digest of it and of those."""
        digests: dict[str, str] = {}

        def digest(name: str) -> str:
            if name not in digests:
                parts = [self.texts[name], *map(digest, _required(self.texts[name]))]
                digests[name] = hashlib.sha256("".join(parts).encode()).hexdigest()
            return digests[name]

        for name in names:
            digest(name)
        return digests

    def _is_compiled(self, name: str, digest: str) -> bool:
        stamp, compiled = self.directory / f"{name}.digest", self.directory / f"{name}.vo"
        return compiled.exists() and stamp.exists() and stamp.read_text() == digest

    def _build(self, name: str, digest: str) -> None:
        stamp = self.directory / f"{name}.digest"
        stamp.unlink(missing_ok=True)
        self._coqc(name, self.texts[name])
        stamp.write_text(digest)

    def _coqc(self, name: str, text: str) -> str:
        (self.directory / f"{name}.v").write_text(text, "utf-8")
        done = run_coq(["coqc", "-q", "-noglob", "-Q", ".", "Certron", f"{name}.v"], self.directory)
        if done.returncode:
            raise CoqRejected(name, text, done.stderr)
        return done.stdout


def proof_of(goal: str, texts: Mapping[str, str]) -> str | None:
    """The theorem of that name which is stated as the goal, or as its own pin."""
    for file, text in texts.items():
        statement = rf"goal_{goal}|\w*Statements\.{file}\.{goal}"
        if re.search(rf"^(?:Theorem|Example) {goal} :\s+(?:{statement})\.", text, re.MULTILINE):
            return f"{file}.{goal}"
    return None


def read_theories(folder: Path = THEORIES) -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in sorted(folder.rglob("*.v"))}


def _required(text: str) -> list[str]:
    return [name for line in _REQUIRE.findall(text) for name in line.split()]
