"""One self-contained page that steps through a perceptron run."""

import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from html import escape
from importlib.resources import files
from os import PathLike
from string import Template

from certron._design.dataset import Dataset
from certron._design.reading import as_dataset
from certron._support import Vector, dot, in_full, mpq, plural, public, require_count
from certron._support.files import require_replaceable, write_atomically
from certron.certificates.codec import to_json
from certron.plots._ac_bound import Chart
from certron.plots._arrows import arrows
from certron.plots._captions import class_names, short_name
from certron.plots._lemmas import lemmas_at
from certron.plots._run import SampledRun, run_of
from certron.plots._scene import Scene
from certron.plots.canvas import PAGE
from certron.training.bound import least_score
from certron.training.trace import Step

_MOST_WEIGHTS = 100  # listed at each step
_PARTS = ("page.html", "style.css", "numbers.js", "shapes.js", "charts.js", "player.js")


@public("certron.plots")
@dataclass(frozen=True, repr=False)
class Replay:
    """The page as `html`, and a sentence about its run as `summary`. A notebook shows it."""

    html: str
    summary: str

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write the page, atomically. Only `force` replaces a file that holds something else."""
        require_replaceable(path, PAGE, force=force)
        write_atomically(path, self.html.encode())

    def __repr__(self) -> str:
        return f"<Replay: {self.summary}>"

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Perceptron replay" sandbox="allow-scripts" '
            f'style="width:100%;height:900px;border:0" srcdoc="{escape(self.html)}"></iframe>'
        )


def replay(
    X: object,
    y: object = None,
    *,
    epochs: int | None = None,
    initial_weights: Iterable[object] | None = None,
    samples: int = 200,
    positive: object = None,
    intercept: bool = True,
) -> Replay:
    """Run the perceptron, and make a page that steps through its mistakes and checks each lemma.

    A run of more than `samples` mistakes is sampled. `epochs` is as for `ac_bound`.

    >>> replay([[2], [1]], [1, 0])
    <Replay: Converged after 13 mistakes in 9 epochs.>
    """
    require_count("samples", samples, 2)
    data = as_dataset(X, y, positive)
    run = run_of(data, bool(intercept), epochs, initial_weights)
    steps = run.steps(int(samples))
    sampled = f"Sampled: {len(steps):,} of the {run.mistakes:,} mistakes are shown."
    summary = f"{run.ending}." + f" {sampled}" * (len(steps) < run.mistakes)
    return Replay(_page(_content(data, run, steps) | {"summary": summary}), summary)


def _content(data: Dataset, run: SampledRun, steps: Sequence[Step]) -> dict[str, object]:
    scene, chart = Scene(data, run.rows, run.initial, steps), Chart.of(run, steps)
    a = None if run.separator is None else least_score(run.rows, run.separator, above=0)
    terms = ["bias"] * run.rows.intercept + [f"feature {short_name(c)}" for c in data.columns]
    return {
        "subject": f"{plural(len(data), 'row')}, {plural(len(data.columns), 'feature')}",
        "rows": len(data),
        "classes": class_names(data),
        "terms": terms[:_MOST_WEIGHTS],
        "unlisted": len(terms[_MOST_WEIGHTS:]),
        "converged": run.converged,
        "mistakes": run.mistakes,
        "separator": None if run.separator is None else _listed(run.separator),
        "constants": _constants(run, a),
        "scene": scene.fixed(),
        "arrows": arrows(run, steps, terms),
        "chart": to_json(chart),
        "frames": [_frame(data, run, a, scene, step) for step in (None, *steps)],
    }


def _constants(run: SampledRun, a: mpq | None) -> list[tuple[str, str, str]]:
    found = [("C", "max |z|² - 2 min w₀·z", run.C)]
    if run.separator is not None and a is not None:
        found += [
            ("a", "min w*·z; w* separates", a),
            ("|w*|²", "its squared length", dot(run.separator, run.separator)),
            ("A", "a² / |w*|²", run.A),
            ("B", "makes BA and BC whole", run.B),
        ]
    return [(symbol, meaning, in_full(value)) for symbol, meaning, value in found]


def _frame(
    data: Dataset, run: SampledRun, a: mpq | None, scene: Scene, step: Step | None
) -> dict[str, object]:
    before, after = (step.before, step.after) if step else (run.initial, run.initial)
    lemmas = lemmas_at(run, a, step)
    frame: dict[str, object] = {
        "k": 0,
        "after": _listed(after),
        "errors": int((run.rows.signs(after) <= 0).sum()),
        "scene": scene.moving(before, after, step.row if step else None),
        "lemmas": [lemma._asdict() | {"values": _listed(lemma.values)} for lemma in lemmas],
    }
    if step:
        line = None if data.lines is None else int(data.lines[step.row])
        frame |= {"k": step.k, "epoch": step.epoch, "row": step.row, "line": line}
        frame |= {"before": _listed(before), "z": _listed(run.rows.z(step.row))}
    return frame


def _listed(vector: Vector) -> list[str]:
    return [in_full(value) for value in vector[:_MOST_WEIGHTS]]


def _page(content: dict[str, object]) -> str:
    """Users' text enters only as JSON with no `<`, and the script shows it only as text."""
    folder = files("certron.plots") / "page"
    page, style, *scripts = ((folder / part).read_text("utf-8") for part in _PARTS)
    script = "\n".join(scripts)
    digest = b64encode(sha256(script.encode()).digest()).decode()
    text = json.dumps(content, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return Template(page).substitute(style=style, script=script, digest=digest, content=text)
