"""Redraw the manual's figures: `python docs/figures/draw.py [FOLDER]`.

It needs the `test` extra, and Chromium for the picture of the replay.
"""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from packages import draw_packages, draw_table
from PIL import Image
from playwright.sync_api import sync_playwright

import certron
from certron import plots
from certron.data import Dataset
from certron.plots.canvas import save_figure


def iris(positive: str, keep: str) -> Dataset:
    """One species against the others, by the length and width of the sepal or the petal."""
    columns = certron.load("iris", positive=positive).columns
    return certron.load("iris", positive=positive, drop=[c for c in columns if keep not in c])


def two_clouds() -> tuple[object, object]:
    """Two small classes that overlap."""
    labels = np.arange(30) % 2
    points = np.random.default_rng(3).normal(size=(30, 2)) + np.outer(labels, [1.7, 0.8])
    return points.round(1), labels


def figures() -> dict[str, Callable[..., object]]:
    return {
        "packages": draw_packages,
        "table": draw_table,
        "ac-bound": partial(plots.ac_bound, certron.load("sonar")),
        "boundary": partial(plots.boundary, iris("setosa", "petal")),
        "witness": partial(plots.witness, *two_clouds()),
        "scores": partial(plots.scores, certron.load("ionosphere")),
        "line-search": partial(plots.line_search, certron.load("breast")),
        "bracket": partial(plots.bracket, certron.load("breast"), steps=1000),
    }


def photograph(page: plots.Replay, steps: int, path: Path) -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        sys.exit(f"{path.name} needs Chromium on PATH: on Debian, apt-get install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        tab.set_content(page.html)
        for _ in range(steps):
            tab.keyboard.press("ArrowRight")
        tab.screenshot(path=path)


def shrink(path: Path) -> None:
    """A palette makes the file a third of the size."""
    with Image.open(path) as image:
        small = image.convert("RGB").quantize(
            256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        )
    small.save(path, optimize=True)
    print(f"{path}: {path.stat().st_size // 1000} kB")


def main(folder: Path) -> None:
    for name, figure in figures().items():
        save_figure(lambda ax, figure=figure: figure(ax=ax), folder / f"{name}.png")
        shrink(folder / f"{name}.png")
    points = [[1, 3], [2, 1], [3, 4], [4, 2], [3, 2]], ["yes", "no", "yes", "no", "no"]
    photograph(plots.replay(*points), 6, folder / "replay.png")
    shrink(folder / "replay.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
