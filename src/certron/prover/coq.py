"""Running Coq: a folder of compiled theories, in which only what changed is built again."""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
from pathlib import Path

from certron import verified
from certron._support import Progress, Reporter, excerpt
from certron.prover.translator.modules import Translation

_SHIPPED = Path(__file__).with_name("theories")  # a wheel has them here, and a checkout does not
THEORIES = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[3] / "proofs/coq/theories"
SOURCE = Path(verified.__file__).parent
INSTALL_HINT = (
    "needs Coq 8.16: on Debian, run `sudo apt-get install coq`, "
    "and elsewhere `opam install coq.8.16.1`"
)
CLOSED = "Closed under the global context"  # what `Print Assumptions` says of a real proof
THEOREM = re.compile(
    r"^\s*(?:Theorem|Lemma|Example|Corollary|Fact|Remark|Proposition) ([\w']+)", re.MULTILINE
)

_REQUIRE = re.compile(r"^From Certron Require (?:Import |Export )?([\w\s]+)\.", re.MULTILINE)
_MOST_AT_ONCE = 4  # each coqc takes about half a gigabyte


class BuildFailure(Exception):
    """Coq rejected a file, or an audit found a gap."""


class Rejected(BuildFailure):
    """Coq rejected a file, at or after the start of `theorem` (empty if before the first)."""

    def __init__(self, file: str, text: str, report: str) -> None:
        lines = re.findall(r"line (\d+)", report.partition("\nError")[0])
        before = "\n".join(text.splitlines()[: int(lines[-1]) if lines else 0])
        self.theorem = "".join(THEOREM.findall(before)[-1:])
        place = f"{file}.v at {self.theorem}" if self.theorem else f"{file}.v"
        super().__init__(f"Coq rejects {place}:\n{excerpt(report.strip(), 1500)}")


def has_coq() -> bool:
    return shutil.which("coqc") is not None


def run_coq(
    command: Iterable[str], folder: Path, script: str = ""
) -> subprocess.CompletedProcess[str]:
    """Run coqc, or coqtop on a script."""
    return subprocess.run(
        [*command],
        cwd=folder,
        input=script,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


class Library:
    """The theories, with the translation of `certron.verified` that they are about."""

    def __init__(self, directory: Path, translation: Translation, theories: Path = THEORIES):
        self.directory = directory
        self.translation = translation
        self.texts = {path.stem: path.read_text("utf-8") for path in sorted(theories.glob("*.v"))}
        self.texts["Generated"] = translation.gallina
        self.texts["Hazards"] = translation.hazards

    def compile(self, *names: str, progress: Reporter = None) -> None:
        """Compile these files and all that they require, independent ones side by side."""
        stale = {
            name: digest
            for name, digest in self._digests(names).items()
            if not self._is_compiled(name, digest)
        }
        order = TopologicalSorter({n: stale.keys() & _required(self.texts[n]) for n in stale})
        order.prepare()
        running: dict[Future[None], str] = {}
        pool = ThreadPoolExecutor(min(_MOST_AT_ONCE, os.cpu_count() or 1))
        try:
            for done in range(len(stale)):
                running |= {pool.submit(self._build, n, stale[n]): n for n in order.get_ready()}
                if progress:
                    progress(Progress(done, len(stale), "files", next(iter(running.values()))))
                finished = wait(running, return_when=FIRST_COMPLETED).done.pop()
                finished.result()
                order.done(running.pop(finished))
        finally:
            pool.shutdown(cancel_futures=True)

    def run(self, text: str) -> str:
        """What Coq prints for a script that uses the theories."""
        self.compile(*_required(text))
        return self._coqc("Script", text)

    def _digests(self, names: Iterable[str]) -> dict[str, str]:
        """For these files and all that they require, a digest of the file and of what it does."""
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
            raise Rejected(name, text, done.stderr)
        return done.stdout


def _required(text: str) -> list[str]:
    return [name for line in _REQUIRE.findall(text) for name in line.split()]
