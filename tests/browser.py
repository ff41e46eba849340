"""A real browser: the Chromium or Chrome on PATH, driven by Playwright."""

import os
import shutil
from pathlib import Path

import pytest

_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    """It ends with the module, since Playwright keeps an event loop running in this thread."""
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("no Chromium is on PATH; `make browser` installs Debian's")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser):
    """Opens a file in a tab, given Playwright's options for a page.

    The test fails if the page reports an error or asks for anything but itself.
    """
    tabs, faults = [], []

    def opened(path, **options):
        address = Path(path).resolve().as_uri()
        tabs.append(tab := browser.new_page(offline=True, **options))
        tab.on("pageerror", lambda error: faults.append(error.message))
        tab.on("console", lambda line: line.type == "error" and faults.append(line.text))
        tab.on("request", lambda sent: sent.url == address or faults.append(sent.url))
        tab.goto(address)
        return tab

    yield opened
    for tab in tabs:
        tab.close()
    assert faults == []
