import functools
import os
import shutil

import pytest

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["OMP_NUM_THREADS"] = "1"


SCREENS = {
    "laptop": {"viewport": {"width": 1366, "height": 657}},
    "phone": {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True},
}


@pytest.fixture
def installed():
    """Finds a browser's program. Without one the test is skipped, except in CI."""

    def find(*names):
        program = next(filter(None, map(shutil.which, names)), None)
        if program is None and not os.environ.get("CI"):
            pytest.skip(f"needs {names[0]} on PATH")
        return program

    return find


@pytest.fixture(scope="module")
def launch():
    """Starts Chromium at most once for a module's tests."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield functools.cache(lambda program: playwright.chromium.launch(executable_path=program))


@pytest.fixture
def page(launch, installed, request):
    """A Chromium page on one of ``SCREENS``. Any script error or network request fails the test."""
    screen, faults = SCREENS[getattr(request, "param", "laptop")], []
    page = launch(installed("chromium", "google-chrome")).new_page(**screen)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith("http") and faults.append(r.url))
    yield page
    page.close()
    assert faults == []
