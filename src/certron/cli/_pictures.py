"""`certron plot` and `certron replay`."""

import warnings
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any

import click

import certron
from certron import plots
from certron._cone.decide import Separator, decide
from certron._support import InputError
from certron.cli import _options as common
from certron.cli._job import Job, takes_job
from certron.cli.terminal import Exit, progress_bar
from certron.data import Dataset
from certron.plots.canvas import PAGE, PICTURE, Axes, save_figure

KINDS = ("ac-bound", "boundary", "witness", "scores", "line-search", "bracket")
_USUAL = "on one or two features the boundary, or a witness if there is none; on more, the scores"


@click.command()
@common.DATA
@common.choice("--kind", KINDS, f"{{}}. [default: {_USUAL}]")
@common.EPOCHS
@common.INITIAL_WEIGHTS
@click.option("--weights", metavar="FILE", help="A saved model or a list of weights, to draw.")
@click.option("--time-limit", type=float, metavar="S", help="For bracket. [default: 10]")
@common.count("--steps", 0, "For bracket: a budget.")
@takes_job(
    common.output_option("The picture: FILE.png or FILE.svg.", required=True),
    common.SEED,
    *common.PROBLEM,
    writes=PICTURE,
)
def plot(job: Job, /, kind: str | None, **options: Any) -> Exit:
    """Draw a figure, as PNG or SVG."""
    given = {name: value for name, value in options.items() if value is not None}
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        data, lines, code = save_figure(lambda ax: _draw(job, kind, given, ax), str(job.output))
    if any("Glyph" in str(w.message) for w in caught) and str(job.output).lower().endswith("png"):
        job.report.tell("the font lacks some letters of the names. An SVG keeps them as text.")
    job.answer(data, lines, {})
    return code


def _draw(
    job: Job, kind: str | None, given: dict[str, Any], ax: Axes
) -> tuple[Dataset, list[str], Exit]:
    data = job.load()
    kind = kind or _default_kind(data, job.with_intercept, given)
    figure = getattr(plots, kind.replace("-", "_"))
    accepted = signature(figure).parameters
    for name in given.keys() - accepted.keys():
        flag = name.replace("_", "-")
        raise click.UsageError(f"--{flag} does not apply to {kind}: leave it out, or change --kind")
    given |= {name: value for name, value in job.search.items() if name in accepted}
    code = Exit.ANSWER
    if kind == "bracket":
        with progress_bar() as progress:
            result = certron.minimize_errors(data, progress=progress, **given)
        figure(result, ax=ax)
        code = Exit.INTERRUPTED if result.interrupted else code
    else:
        figure(data, ax=ax, **given)
    return data, [f"{ax.get_title('left')}.", f"{ax.texts[0].get_text()}."], code


def _default_kind(data: Dataset, intercept: bool, given: dict[str, Any]) -> str:
    if given.keys() & {"epochs", "initial_weights"}:
        return "ac-bound"
    if given.keys() & {"time_limit", "steps"}:
        return "bracket"
    if len(data.columns) not in (1, 2):
        return "scores"
    has_line = "weights" in given or isinstance(decide(data.examples(intercept)), Separator)
    return "boundary" if has_line else "witness"


@click.command()
@common.DATA
@common.EPOCHS
@common.INITIAL_WEIGHTS
@common.count("--samples", 2, "Show at most N mistakes. [default: 200]", 200)
@takes_job(
    common.output_option("The page: FILE.html.", required=True),
    common.SEED,
    *common.PROBLEM,
    writes=PAGE,
)
def replay(job: Job, /, **options: Any) -> Exit:
    """Write a page that steps through a perceptron run."""
    if Path(str(job.output)).suffix.lower() in (".png", ".svg"):
        raise InputError("a replay is a web page: end its name in .html, or use certron plot")
    data = job.load()
    page = plots.replay(data, intercept=job.with_intercept, **options)
    job.answer(data, [page.summary], {}, partial(page.save, force=job.force))
    return Exit.ANSWER
