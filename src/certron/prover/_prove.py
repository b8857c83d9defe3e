"""Which goals of a Python file are proved: by a theorem of the goal's name, or by the tactic."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from tempfile import mkdtemp

from certron._support import InputError, Reporter, either
from certron._support.children import scratch_folder
from certron.prover import _script
from certron.prover._attempt import MODULE, Stop, compile_proofs
from certron.prover._cache import cached_library
from certron.prover._callees import is_own, library_callees, with_callees
from certron.prover._counterexamples import FalsifyingCall, counterexamples, goals_of
from certron.prover._goals import ROOT, Goals, read_goals
from certron.prover._open_steps import OpenStep, open_steps
from certron.prover.coq import CLOSED, SOURCE, CoqRejected, proof_of, read_theories, run_coq
from certron.prover.translator.modules import Translation, translate

_FIRST_SECONDS, _MOST_SECONDS = 20, 120
_CHATTER = re.compile(r"^Fetching opaque proofs from disk for\s+\S+", re.MULTILINE)


@dataclass(frozen=True)
class GoalStatus:
    """One goal. It is false if it has a `counterexample`, and else open if it is not proved.

    Then `steps` are those that the tactic could not show, and `reason` says what is wrong with its
    theorem in the file of proofs, if there is one. `rests_on` names what that theorem assumes.
    """

    name: str
    words: str
    statement: str
    proved: bool
    automatic: bool = False
    reason: str = ""
    rests_on: tuple[str, ...] = ()
    steps: tuple[OpenStep, ...] = ()
    counterexample: FalsifyingCall | None = None

    @property
    def status(self) -> str:
        if self.proved:
            return "automatic" if self.automatic else "proved"
        return "false" if self.counterexample else "open"


@dataclass(frozen=True)
class ProofReport:
    """True if every goal is proved, and Coq accepted the whole file of proofs, if any is used."""

    goals: Mapping[str, GoalStatus]
    stops: tuple[Stop, ...]
    module: str  # Coq's name for the translation
    library: Path
    files: Mapping[str, bytes] = field(repr=False)  # the translation, as text and compiled

    def __bool__(self) -> bool:
        goals = self.goals.values()
        needs_file = not all(goal.automatic for goal in goals)
        return all(goal.proved for goal in goals) and not (self.stops and needs_file)


def prove(
    source: str | PathLike[str],
    proofs: str | PathLike[str] | None = None,
    *,
    seconds: int = 60,
    automatic: bool = True,
    progress: Reporter = None,
) -> ProofReport:
    """Prove the contracts of the Python file `source`, with the theorems of the Coq file `proofs`.

    If a goal is left, the file is run to test it: by then the translator has found it pure. Without
    `automatic`, only the given theorems count, and nothing is run. `seconds` limits each of the
    proofs' sentences. Nothing is written but the cached library, whose build `progress` follows.
    """
    package = translate(SOURCE)
    goals = read_goals(Path(source), package)
    try:
        text = b"" if proofs is None else Path(proofs).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {proofs}: {error.strerror}") from None
    theories, facts = _library_facts(goals.code) if automatic else ([], [])
    library = cached_library(package, {"Proving", *_required(text), *theories}, progress)
    with scratch_folder() as scratch:
        folder = Path(scratch)
        flags = ["-Q", str(library), "Certron", "-Q", str(folder / "goals"), ROOT]
        files = _compile_goals(goals, folder / "goals", flags)
        stops, given = [], {}
        if text:
            (folder / "proofs").mkdir()
            flags += ["-Q", str(folder / "proofs"), MODULE.partition(".")[0]]
            stops = compile_proofs(text, folder / "proofs", flags, seconds)
            given = _ask(_audit(goals), folder, flags)
        by_hand = {name for name in goals.words if given.get(f"{name}.rests") == CLOSED}

        def attempt(limit: int, skipped: Collection[str] | None) -> dict[str, GoalStatus]:
            script = [*_statements(goals)]
            if automatic and by_hand != goals.words.keys():
                script += _attempts(goals, by_hand, facts, limit, skipped)
            found = _ask(script, folder, flags)
            return {name: _verdict(name, goals, given, found) for name in goals.words}

        verdicts = _searched(goals.code, attempt) if automatic else attempt(0, None)
    verdicts |= _resting_on_callees(goals.code, verdicts)
    return ProofReport(verdicts, tuple(stops), goals.module, library, files)


def _searched(
    code: Translation, attempt: Callable[[int, Collection[str] | None], dict[str, GoalStatus]]
) -> dict[str, GoalStatus]:
    """A search can take long to fail, so tests come between the attempts.

    The first attempt stops at the first search that fails. No later one looks at a goal that is
    false or has an open step, and the longest is only for a file in which tests find no fault.
    """
    verdicts, tested = attempt(_FIRST_SECONDS, None), set[str]()
    for seconds in (_FIRST_SECONDS, _MOST_SECONDS):
        left = {name for name, verdict in verdicts.items() if not verdict.proved}
        failed = [found for each in code.functions.values() if (found := goals_of(each) & left)]
        suspects = set[str]().union(*(failed if tested else failed[:1])) - tested
        for name, example in counterexamples(code, suspects).items():
            words, statement = verdicts[name].words, verdicts[name].statement
            verdicts[name] = GoalStatus(name, words, statement, False, counterexample=example)
        tested |= suspects
        false = {name for name in left if verdicts[name].counterexample}
        again = {name for name in set[str]().union(*failed) - false if not verdicts[name].steps}
        if not again or (false and seconds == _MOST_SECONDS):
            break
        needed = again | (code.lemmas - left)  # callers use the postconditions that are proved
        found_again = attempt(seconds, verdicts.keys() - needed)
        verdicts |= {name: found_again[name] for name in again}
    return verdicts


def _resting_on_callees(
    code: Translation, verdicts: Mapping[str, GoalStatus]
) -> dict[str, GoalStatus]:
    """The goals `f_returns`, with the callees named that have a goal which is not proved."""
    left, found = {name for name, verdict in verdicts.items() if not verdict.proved}, {}
    for name, function in code.functions.items():
        own = (each for each in with_callees([function], code)[:-1] if is_own(each, code))
        doubtful = [each.signature.name for each in own if goals_of(each) & left]
        if doubtful and (goal := verdicts.get(f"{name}_returns")):
            found[goal.name] = replace(goal, words=f"{goal.words}, unless {either(doubtful)} does")
    return found


def _library_facts(code: Translation) -> tuple[list[str], list[str]]:
    """The theories that an automatic proof needs, and the script that loads them."""
    called, texts = library_callees(code), read_theories()
    goals = (clause.name for function in called for clause in function.contracts.postconditions)
    proofs = {goal: proof_of(goal, texts) or goal for goal in goals}
    theories = sorted({theorem.partition(".")[0] for theorem in proofs.values()})
    script = [f"From Certron Require Import Proving {' '.join(_script.THEORIES)}."]
    script += [f"From Certron Require {theory}." for theory in theories]
    return [*_script.THEORIES, *theories], [*script, *_script.library_facts(called, proofs)]


def _required(proofs: bytes) -> list[str]:
    sentences = re.findall(r"\bRequire\b.*?\.(?=\s|$)", proofs.decode("latin-1"), re.DOTALL)
    return re.findall(r"\w+", " ".join(sentences))


def _compile_goals(goals: Goals, folder: Path, flags: Sequence[str]) -> dict[str, bytes]:
    folder.mkdir()
    (folder / f"{goals.module}.v").write_text(goals.text, "utf-8")
    done = run_coq(["coqc", "-q", "-noglob", *flags, f"{goals.module}.v"], folder)
    if done.returncode:
        raise CoqRejected(goals.module, goals.text, done.stderr)
    return {
        file.name: file.read_bytes() for file in folder.iterdir() if file.suffix in (".v", ".vo")
    }


def _wanted(goals: Goals) -> Iterable[str]:
    """The goals are named before the proofs are loaded, and those are never imported.

    So no definition, notation or module among the proofs can change what is asked.
    """
    yield f"Require {ROOT}.{goals.module}."
    for name in goals.words:
        yield f"Definition wanted_{name} := {ROOT}.{goals.module}.goal_{name}."


def _audit(goals: Goals) -> Iterable[str]:
    yield from _wanted(goals)
    yield f"Require {MODULE}."
    for name in goals.words:
        yield f'Redirect "{name}.exists" Check @{MODULE}.{name}.'
        yield f"Definition given_{name} : wanted_{name} := @{MODULE}.{name}."
        yield f'Redirect "{name}.rests" Print Assumptions given_{name}.'


def _statements(goals: Goals) -> Iterable[str]:
    yield f"Require {ROOT}.{goals.module}. Set Printing Width 92."
    yield f"Module Shown. Import {ROOT}.{goals.module}."
    for name in goals.words:
        yield f'Goal goal_{name}. red. Redirect "{name}.statement" Show. Abort.'
    yield "End Shown."


def _attempts(
    goals: Goals,
    by_hand: Collection[str],
    facts: Iterable[str],
    seconds: int,
    skipped: Collection[str] | None,
) -> Iterable[str]:
    """The library has no axiom. The user's proofs may, so if they are loaded, Coq is asked."""
    yield from _wanted(goals)
    if by_hand:  # first, as they may load Marked.v, which redefines the same tactics
        yield f"Require {MODULE}."
    yield from facts
    yield from _script.preamble(goals.code.functions.values(), goals.code, f"{ROOT}.{goals.module}")
    theorems = {name: f"@{MODULE}.{name}" for name in by_hand}
    yield from _script.attempts(goals.code, theorems, seconds, skipped)
    for name in goals.words:
        if by_hand:
            yield f'Redirect "{name}.audited" Print Assumptions automatic_{name}.'
        else:
            yield f'Redirect "{name}.automatic" Check automatic_{name}.'


def _ask(script: Iterable[str], scratch: Path, flags: Sequence[str]) -> dict[str, str]:
    """What each `Redirect` wrote, in a new folder. After a sentence that fails, coqtop goes on."""
    folder = Path(mkdtemp(dir=scratch))
    run_coq(["coqtop", "-q", *flags], folder, "\n".join([*script, ""]))
    printed = {file.stem: file.read_text("utf-8", "replace") for file in folder.glob("*.out")}
    return {name: _CHATTER.sub("", text).strip() for name, text in printed.items()}


def _verdict(
    name: str, goals: Goals, given: Mapping[str, str], found: Mapping[str, str]
) -> GoalStatus:
    shown = found.get(f"{name}.statement", "").rpartition("=====\n")[2]
    statement = "\n".join(line.removeprefix("  ") for line in shown.splitlines())
    words, rests = goals.words[name], given.get(f"{name}.rests", "")
    if CLOSED in (rests, found.get(f"{name}.audited")) or found.get(f"{name}.automatic"):
        return GoalStatus(name, words, statement, proved=True, automatic=rests != CLOSED)
    listed = re.findall(r"^[\w.']+", rests.partition("\n")[2], re.MULTILINE)
    assumed = tuple(each.rpartition(".")[2] for each in listed)
    if name in assumed:
        reason = "its proof is unfinished"
    elif rests:
        reason = f"it rests on {', '.join(assumed)}, which Coq has not checked"
    elif given.get(f"{name}.exists"):
        reason = f"the theorem of this name does not state goal_{name}"
    else:
        reason = ""
    steps: dict[tuple[str, int, str], OpenStep] = {}
    for report in _script.reports(name, goals.code):
        printed = " ".join(found.get(file, "") for file in report.files)
        for step in open_steps(printed, report.function, report.line):
            steps.setdefault((step.file, step.line, step.step), step)
    return GoalStatus(name, words, statement, False, False, reason, assumed, (*steps.values(),))
