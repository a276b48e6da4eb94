import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from cadsl.cli import COLLECT_AFTER

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Tests touch none of a user's own rules, cache or store.
os.environ.pop("CADSL_PATH", None)
SCRATCH = Path(__file__).parent.parent / ".pytest_cache"
os.environ["CADSL_CACHE"] = str(SCRATCH / "cadsl")
os.environ["CADSL_DB"] = str(SCRATCH / "store.db")
# Or each process that a test starts would compile all of cadsl's source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_finish():
    """As on the command line, or the collector walks every module and rulebook again and again."""
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        absent = pytest.fail if os.environ.get("CADSL_TEST_EVERYTHING") else pytest.skip
        absent("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A fresh page. Its test fails if the page logs an error."""
    errors = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        yield page
    assert errors == []


@pytest.fixture
def always_plain(monkeypatch):
    """Once it is called, even the shortest log is played by the plain build of its rules."""

    def begin():
        monkeypatch.setattr("cadsl_engine.builds.WORTH_LOADING", 0)
        monkeypatch.setattr("cadsl_engine.builds.WORTH_MAKING", 0)

    return begin
