"""Opens a report in a real browser, offline."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]
HOSTILE = '</script><img src=x onerror="document.title = 1"> {{ 7 * 7 }} &amp;'
PHONE, LAPTOP = {"width": 390, "height": 800}, {"width": 1366, "height": 768}


@contextmanager
def in_browser(report, **options):
    """Fails on any error in the page, and on any request."""
    chromium = shutil.which("chromium") or pytest.skip("needs chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser:
        page, faults = browser.new_page(offline=True, **options), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(("blob:", "file:")) or faults.append(request.url))
        page.goto(report.as_uri())
        yield page
    assert faults == []
