"""A real browser, for the replay."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="package")
def tab():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs Chromium on PATH: on Debian, apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_page()


@pytest.fixture
def show(tab, tmp_path):
    """Open some HTML as a file. It may ask for nothing else, and may raise no error."""
    path, events = tmp_path / "run.html", []

    def heard(event):
        events.append(getattr(event, "url", event))

    def opened(html, width=1280, height=720, why=True):
        tab.set_viewport_size({"width": width, "height": height})
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri())
        if why and tab.locator("#why").count():
            tab.locator("#why").evaluate("box => box.click()")  # the focus stays where it is
        return tab

    for kind in ("request", "pageerror", "console"):
        tab.on(kind, heard)
    yield opened
    for kind in ("request", "pageerror", "console"):
        tab.remove_listener(kind, heard)
    assert set(events) == {path.as_uri()}
