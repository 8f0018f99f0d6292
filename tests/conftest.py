import os
import shutil

import pytest

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture
def page():
    """A headless Chromium page that fails the test on any script error or network request."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("needs chromium on PATH")
    faults = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith("http") and faults.append(r.url))
        yield page
    assert faults == []
