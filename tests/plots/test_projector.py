"""What the replay shows a room, or a phone: measured in a real browser."""

from functools import cache

import numpy as np
import pytest

import certron
from certron import plots
from tests.cases import BY_NAME, CASES
from tests.plots import hostile

CHAPTER_1 = [[1, 3], [2, 1], [3, 4], [4, 2], [3, 2]], ["yes", "no", "yes", "no", "no"]
DATA = {
    "chapter 1": lambda: CHAPTER_1,
    "iris": lambda: [certron.load("iris", positive="setosa")],
    "sonar": lambda: [certron.load("sonar")],
    "far": lambda: ([[100, 101], [103, 100], [101, 104]], [1, 0, 1]),
    "thin gap": lambda: BY_NAME["thin gap"][1:3],
    "hostile": lambda: (hostile.X, hostile.SEPARABLE),
}
OTHER_SLIDES = (1920, 1080), (1100, 560), (1280, 1024)
SONAR = pytest.param("sonar", marks=pytest.mark.slow)
# What sticks out of the window, or is hidden in a part that scrolls.
OUT_OF_SIGHT = """(parts) => [...document.querySelectorAll(parts)]
    .filter((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
    .map((e) => e.id || e.parentNode.id || e.tagName)"""
TOO_WIDE = """() => [...document.querySelectorAll("html, #proof .scroll")]
    .filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.tagName)"""
BROKEN_NUMBERS = r"""() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) {
        for (const found of walker.currentNode.data.matchAll(/-?\d[\d.,\/e+-]*\d/g)) {
            const range = document.createRange();
            range.setStart(walker.currentNode, found.index);
            range.setEnd(walker.currentNode, found.index + found[0].length);
            const lines = new Set([...range.getClientRects()].map((r) => r.top));
            if (lines.size > 1) broken.push(found[0]);
        }
    }
    return broken;
}"""


@cache
def html(name):
    return plots.replay(*DATA[name](), samples=12, epochs=3 if name == "thin gap" else None).html


def each_step(page):
    for step in range(int(page.get_attribute("#slider", "max")) + 1):
        yield step
        page.keyboard.press("ArrowRight")


def outline(page, selector):
    """The corners of a path of straight lines, with y upwards."""
    d = page.locator(selector).first.get_attribute("d").strip("Mz").replace("M", "L")
    return np.array([point.split(",") for point in d.split("L") if point], dtype=float) * [1, -1]


def arrow(page, selector):
    tail, _, tip, *_ = outline(page, selector)
    return tail, tip


@pytest.mark.parametrize(
    "size", [(1280, 720), *(pytest.param(size, marks=pytest.mark.slow) for size in OTHER_SLIDES)]
)
@pytest.mark.parametrize("name", ["chapter 1", "iris", SONAR])
@pytest.mark.parametrize("why", [True, False])
def test_the_whole_page_fits_a_projector(show, name, size, why):
    page = show(html(name), *size, why)
    parts = "html, body, main, section, #proof .scroll" + ", #values .scroll" * (name != "sonar")
    for _ in each_step(page):
        assert page.evaluate(OUT_OF_SIGHT, parts) == []
    assert page.locator("#status").bounding_box()["height"] >= min(size[0] / 72, size[1] / 40)


@pytest.mark.parametrize(
    "width", [320, *(pytest.param(w, marks=pytest.mark.slow) for w in (390, 1280))]
)
@pytest.mark.parametrize("name", ["iris", "thin gap", SONAR])
def test_no_number_breaks_between_its_digits(show, name, width):
    page = show(html(name), width)
    for key in ("ArrowRight", "End"):
        page.keyboard.press(key)
        assert page.evaluate(BROKEN_NUMBERS) == []
        assert page.evaluate(TOO_WIDE) == []


def test_long_names_do_not_widen_a_phone(show):
    page = show(html("hostile"), 320)
    page.keyboard.press("End")
    assert page.evaluate(TOO_WIDE) == []


def test_on_chapter_1s_data_the_boundary_stays_in_the_frame(show):
    page = show(html("chapter 1"))
    for step in each_step(page):
        if step == 0:
            assert page.inner_text("#scene-note").startswith("No boundary: w = 0")
            continue
        start, end = outline(page, "#scene .line")
        assert np.linalg.norm(end - start) > 100
        assert page.inner_text("#scene-note") == ""


def test_a_boundary_that_is_not_in_the_frame_is_announced(show):
    page = show(html("far"))
    notes = []
    for _ in each_step(page):
        notes.append(page.inner_text("#scene-note"))
        assert bool(notes[-1]) != bool(page.get_attribute("#scene .line", "d"))
    assert notes[1] == "↙ Boundary out of sight: all is positive"  # w = (1, 100, 101)
    assert notes[2] == "← Boundary out of sight: all is negative"  # w = (0, -3, 1)
    page = show(plots.replay([[0, 0], [1, 1]], [0, 1]).html)
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#scene-note") == "No boundary: a bias alone, all negative"


def test_the_arrows_are_w_and_z(show):
    page = show(html("chapter 1"))
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    before, z, after = (arrow(page, f"#arrows .{name}") for name in ("w-before", "z", "w-after"))
    assert [*z[0], *z[1], *after[0]] == pytest.approx([*before[1], *after[1], *before[0]])
    drawn = np.array([tip - tail for tail, tip in (before, z, after)])
    assert drawn * 5 / np.linalg.norm(drawn[2]) == pytest.approx(
        np.array([[-1, 2], [-4, -2], [-5, 0]])
    )
    page.keyboard.press("End")
    (tail, tip), (start, end) = arrow(page, "#scene .normal"), outline(page, "#scene .line")
    assert (tip - tail) / np.linalg.norm(tip - tail) == pytest.approx([-(0.5**0.5), 0.5**0.5])
    assert (tip - tail) @ (end - start) == pytest.approx(0, abs=1e-6)


def test_on_wide_data_every_z_gains_along_the_separator(show):
    page = show(html("iris"))
    assert "projected" in page.inner_text("#arrows-note")
    for step in each_step(page):
        if step:
            tail, tip = arrow(page, "#arrows .z")
            assert tip[0] > tail[0]


@pytest.mark.parametrize("name", ["chapter 1", "iris"])
def test_a_short_run_has_a_parabola_that_is_one(show, name):
    page = show(html(name))
    lower = outline(page, "#chart .lower")
    x, y = (lower - lower[0]).T
    assert y / y[-1] == pytest.approx((x / x[-1]) ** 2)
    assert "close up" in page.text_content("#chart")


@pytest.mark.slow
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("hard", CASES, ids=lambda hard: hard.name)
def test_every_hard_case_has_its_boundary_or_says_why_not(show, hard, intercept):
    page = show(plots.replay(hard.X, hard.y, epochs=2, intercept=intercept).html)
    for _ in each_step(page):
        assert page.get_attribute("#scene .line", "d") or page.inner_text("#scene-note")
        assert page.evaluate(OUT_OF_SIGHT, "html") == []
        assert "NaN" not in page.inner_html("main")
