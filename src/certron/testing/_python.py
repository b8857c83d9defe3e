"""Values as text: short for reading, and in full for pasting into Python."""

from certron._support import mpq
from certron._support.text import listing
from certron.testing._candidate import as_fractions
from certron.testing._trial import Trial
from certron.verified import Vector
from certron.verified.number import excerpt


def show(value: object) -> str:
    """Exact unless it is long. Rounding would hide the very differences that break a lemma."""
    if isinstance(value, tuple):
        items = listing(map(show, value), len(value), 7)
        if all(isinstance(item, tuple) and item and isinstance(item[-1], bool) for item in value):
            return f"[{items}]"  # examples
        return f"({items},)" if len(value) == 1 else f"({items})"
    return excerpt(str(mpq(value)) if type(value) is int else str(value))


def replay(trial: Trial) -> str:
    """Code that builds the case and repeats the calls that the theorem made, with their answers."""
    candidate = trial.candidate
    named: dict[str, object] = {"T": trial.T, "w0": trial.w0}
    if candidate.needs_fractions:
        lines = ["from fractions import Fraction"]
        lines += [f"{name} = {as_fractions(value)}" for name, value in named.items()]
    else:
        X = ", ".join(_literal(x) for x, _ in trial.T)
        lines = [
            "from certron.verified import qvec, training_set",
            f"T = training_set([{X}], {[label for _, label in trial.T]})",
            f"w0 = {_expression(trial, trial.w0)}",
        ]
    if any(value is trial.w_star for call in trial.asked for value in call.arguments):
        named["w_star"] = trial.w_star
        lines.append(f"w_star = {_expression(trial, trial.w_star)}")
    names = {id(value): name for name, value in reversed(named.items())}
    for call in (call for call in trial.asked if call.role in candidate.tested):
        arguments = (names.get(id(value)) or _expression(trial, value) for value in call.arguments)
        answer = f"  # {excerpt(show(trial.answers[call]))}" if call in trial.answers else ""
        lines.append(f"{candidate.name(call.role)}({', '.join(arguments)}){answer}")
    return "\n".join(lines)


def _expression(trial: Trial, value: object) -> str:
    if isinstance(value, tuple) and not trial.candidate.needs_fractions:
        return f"qvec({_literal(value)})"
    return repr(as_fractions(value))


def _literal(v: Vector) -> str:
    entries = (str(a) if a.denominator == 1 else f'"{a}"' for a in v)
    return f"[{', '.join(entries)}]"
