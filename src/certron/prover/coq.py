"""Running Coq: a folder of compiled theories, in which only what changed is built again."""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
from itertools import takewhile
from pathlib import Path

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
        self.texts = {path.stem: path.read_text("utf-8") for path in sorted(theories.rglob("*.v"))}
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
        if failure := self._build_side_by_side(stale, progress):
            failed, error = failure
            for name in takewhile(failed.__ne__, stale):  # so that no race picks the file to blame
                if not self._is_compiled(name, stale[name]):
                    self._build(name, stale[name])
            raise error

    def _build_side_by_side(
        self, digests: Mapping[str, str], progress: Reporter
    ) -> tuple[str, BaseException] | None:
        """Stops at a file that fails, and gives it with its error."""
        order = TopologicalSorter({n: digests.keys() & _required(self.texts[n]) for n in digests})
        order.prepare()
        running: dict[Future[None], str] = {}
        pool = ThreadPoolExecutor(min(_MOST_AT_ONCE, os.cpu_count() or 1))
        try:
            for done in range(len(digests)):
                running |= {pool.submit(self._build, n, digests[n]): n for n in order.get_ready()}
                if progress:
                    progress(Progress(done, len(digests), "files", next(iter(running.values()))))
                finished = wait(running, return_when=FIRST_COMPLETED).done.pop()
                if error := finished.exception():
                    return running[finished], error
                order.done(running.pop(finished))
        finally:
            pool.shutdown(cancel_futures=True)
        return None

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


def _required(text: str) -> list[str]:
    return [name for line in _REQUIRE.findall(text) for name in line.split()]
