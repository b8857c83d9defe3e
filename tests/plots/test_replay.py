"""The replay, in a real browser."""

from dataclasses import replace
from fractions import Fraction

import pandas as pd
import pytest
from playwright.sync_api import expect

import certron
from certron import plots, verified
from certron._design.reading import as_dataset
from certron.data import separable
from certron.plots._lemmas import lemmas_at
from certron.plots._run import run_of
from certron.verified.gmp import mpq
from tests.cases import BY_NAME
from tests.plots import hostile

PAIR = [[2], [1]], [1, 0]
READ_PICTURES = """() => {
    const path = (name) => document.querySelector(`figure > svg .${name}`);
    const d = (name) => path(name).getAttribute("d");
    const ring = path("mistake").getBBox();
    const centre = new DOMPoint(ring.x + ring.width / 2, ring.y + ring.height / 2);
    const ringed = ["positive", "negative"].filter((name) => path(name).isPointInFill(centre));
    return [d("previous"), d("line"), path("room").getBBox().height, ringed, d("wrong")];
}"""


def lemmas(page):
    """Each lemma's exact values, by its name or title."""
    rows = page.locator("#lemmas tr").evaluate_all(
        """rows => rows.map(row => [
            row.querySelector("code").textContent || row.cells[0].textContent.trim(),
            [...row.querySelectorAll(".exact")].map(value => value.textContent),
        ])"""
    )
    return {name: [Fraction(value) for value in values] for name, values in rows}


def status(page):
    return page.inner_text("#status")


def test_every_value_of_a_run_by_hand(show):
    page = show(plots.replay(*PAIR).html)
    assert status(page) == "Start, k = 0. The weights get 2 of 2 rows wrong."
    assert "Sampled" not in page.inner_text("header")
    b = w = k = 0
    for visit, (one, x) in enumerate([(1, 2), (-1, -1)] * 9):
        if (score := b * one + w * x) > 0:
            continue
        b, w, k = b + one, w + x, k + 1
        square, gain = b * b + w * w, -3 * b + 2 * w  # w* = (-3, 2), so a = 1, A = 1/13, C = 5
        expected = {
            "The row was a mistake": [score, 0],
            "AC_upper_bound": [square, 5 * k],
            "Each update gains on w*": [k, gain],
            "Cauchy_Schwarz": [gain**2, 13 * square],
            "AC_lower_bound": [Fraction(k * k, 13), square],
            "MCE_bounded": [k * k, 13 * square, 65 * k],
            "mistakes_bounded": [k, 65],
        }
        if k == 13:
            expected |= {"perceptron_converges": [9, 66], "soundness": [0, 1]}
        page.keyboard.press("ArrowRight")
        assert lemmas(page) == expected
        assert f"Mistake {k} of 13, in epoch {visit // 2 + 1}, on row {visit % 2}" in status(page)
    assert status(page).endswith("Every row is right: converged.")
    assert page.locator(".verdict").all_inner_texts() == ["✓ holds"] * 9
    assert page.locator("#weights tr").last.inner_text().split()[1:] == ["x1", "3", "-1", "2", "2"]
    assert all(hasattr(verified.lemmas, name) for name in expected if " " not in name)


def test_at_first_the_page_has_only_the_algorithm(show):
    page = show(plots.replay(*PAIR).html, why=False)
    page.keyboard.press("End")
    assert lemmas(page) == {"The row was a mistake": [-1, 0], "soundness": [0, 1]}
    later = ("w*", "AC", "lemma", "Cauchy", "constants", "C k")
    assert [word for word in later if word in page.inner_text("body")] == []
    page.get_by_label("Why it stops").check()
    assert all(word in page.inner_text("body") for word in later)
    assert status(page).startswith("Mistake 13 ")


def test_a_column_is_not_taken_for_a_constant(show):
    page = show(plots.replay(pd.DataFrame({"a": [1, 2], "C": [3, 1]}), [1, 0]).html)
    names = page.locator("#values tbody th").all_inner_texts()
    assert names[:5] == ["bias", "feature a", "feature C", "C", "a"]
    assert not {"a", "C"} & {*page.locator("svg text").all_text_contents()}


def test_buttons_slider_and_keys(show):
    page = show(plots.replay(*PAIR).html)
    slider = page.locator("#slider")
    for button, step in (("back", 0), ("next", 1), ("last", 13), ("next", 13), ("first", 0)):
        page.click(f"#{button}")
        assert slider.input_value() == str(step)
    slider.fill("7")
    assert status(page).startswith("Mistake 7 ")
    for key, step in (("ArrowRight", 8), ("ArrowLeft", 7), ("End", 13), ("Home", 0)):
        slider.press(key)  # with the focus on the slider, a key still moves one step
        assert slider.input_value() == str(step)


def test_playing_pauses_ends_and_starts_again(show):
    page = show(plots.replay(*PAIR).html)
    page.clock.install(time=0)
    page.clock.pause_at(1)
    page.click("#next")
    for milliseconds, step, button in ((1500, 3, "Pause"), (9000, 3, "Play"), (9000, 13, "Play")):
        page.keyboard.press("Space")
        page.clock.run_for(milliseconds)
        assert (page.input_value("#slider"), page.inner_text("#play")) == (str(step), button)
    page.click("#play")
    assert (page.input_value("#slider"), page.inner_text("#play")) == ("0", "Pause")
    page.clock.resume()


def test_the_boundary_moves_past_the_ringed_point_and_the_room_follows_k(show):
    page = show(plots.replay(separable(30, 2, bound=9)).html)
    seen = []
    for key in ("ArrowRight", "ArrowRight", "End"):
        page.keyboard.press(key)
        seen.append(page.evaluate(READ_PICTURES))
        (side,) = seen[-1][3]
        assert f"({side}: " in status(page)
    previous, line, room, _, wrong = zip(*seen, strict=True)
    assert previous[1] == line[0] != line[1] != line[2]
    assert [r / room[0] for r in room] == pytest.approx(
        [1, 2, 25], rel=0.02
    )  # C k - A k², early on
    assert wrong[0] != wrong[2] == ""


def test_a_long_run_says_that_it_is_sampled(show):
    page = show(plots.replay(certron.load("sonar"), samples=10).html)
    assert "Sampled: 10 of the 2,729,231 mistakes are shown" in page.inner_text("header")
    page.keyboard.press("End")
    assert page.inner_text("#scene-title") == "Each row's score"
    assert page.locator("#weights tbody tr").nth(1).locator("td").nth(2).inner_text() == "-385.111"
    assert lemmas(page)["perceptron_converges"][0] == 275_227


@pytest.mark.parametrize("name", ["xor", "contradiction", "timestamps", "beyond the double range"])
def test_hard_cases(show, name):
    hard = BY_NAME[name]
    page = show(plots.replay(hard.X, hard.y, epochs=3).html)
    page.keyboard.press("End")
    values = lemmas(page)
    assert values["AC_upper_bound"][1] == certron.train(hard.X, hard.y, epochs=3).mistakes * max(
        1 + sum(Fraction(x) ** 2 for x in row) for row in hard.X
    )
    assert ("AC_lower_bound" in values) == (hard.verdict == "complete")
    assert page.is_visible("#inseparable") == (hard.verdict != "complete")
    assert set(page.locator(".verdict").all_inner_texts()) == {"✓ holds"}
    assert "NaN" not in page.inner_html("main")


def test_names_stay_text_in_the_page_and_in_a_notebook(show):
    replay = plots.replay(hostile.X, hostile.SEPARABLE)
    for page in (show(replay.html), None):
        page = page or show(replay._repr_html_()).frame_locator("iframe")
        expect(page.locator("#scene")).to_contain_text(hostile.COLUMNS[0])
        expect(page.locator("#weights")).to_contain_text("_hidden $\\bad{$ <!-- \\x01")
        expect(page.locator("#scene-key")).to_contain_text(hostile.LABELS[0])
        assert page.locator("b, i").count() == 0
        assert page.locator("html").evaluate("root => root.scrollWidth <= root.clientWidth")


def test_the_page_catches_a_false_value_however_close(show):
    html = plots.replay(*PAIR).html
    page = show(html.replace('"values":["5","5"]', f'"values":["5.{"0" * 40}1","5"]', 1))
    page.keyboard.press("ArrowRight")
    assert page.locator("tr:has(.fails) code").all_inner_texts() == ["AC_upper_bound"]


@pytest.mark.parametrize(
    ("wrong", "name"), [({"C": mpq(4)}, "AC_upper_bound"), ({"A": mpq(6)}, "AC_lower_bound")]
)
def test_no_page_is_made_of_a_false_lemma(wrong, name):
    run = run_of(as_dataset(*PAIR), True, None, None)
    with pytest.raises(verified.LemmaViolation, match=f"{name} fails at mistake 1"):
        lemmas_at(replace(run, **wrong), mpq(1), run.steps(13)[0])


def test_results_are_tables_in_a_notebook(show):
    page = show(
        certron.separate(*BY_NAME["tie on the boundary"][1:3], coefficients=True)._repr_html_()
    )
    facts, columns, witness = (table.split() for table in page.locator("table").all_inner_texts())
    assert facts[:6] == ["Separation", "verdict", "quasi-complete", "separated_rows", "0,", "3"]
    assert " ".join(columns) == "column weight coefficient (intercept) -2 -inf x1 1 +inf"
    assert " ".join(witness) == "witness row multiplier 1 1 2 1"
