from contextlib import ExitStack

import pytest

from browser_support import PHONE, Person, served


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("board") / "store.db") as backend:
        yield backend


@pytest.fixture(scope="session", params=["server"])
def backend(request):
    """Each name is a fixture that gives a `Backend`."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def phone(browser):
    """Gives somebody a phone with the page open. The test fails if a script of the page does."""
    errors = []
    with ExitStack() as contexts:

        def open_page(backend):
            context = browser.new_context(**PHONE, reduced_motion="reduce")
            context.grant_permissions(["clipboard-read", "clipboard-write"])
            page = contexts.enter_context(context).new_page()
            page.set_default_timeout(90_000)  # the first visit may have to compile three games
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.on("console", lambda m: m.type == "error" and m.args and errors.append(m.text))
            page.goto(backend.address)
            return Person(page)

        yield open_page
    assert errors == []


@pytest.fixture
def person(phone, backend):
    return phone(backend)
