from contextlib import ExitStack
from itertools import count

import pytest

from browser_support import DOUBLE_CLICK, PHONE, Backend, Person, served
from cadsl.browser.board_files import board_files
from cadsl.browser.runtime import copied_runtime
from cadsl.judging.source import Source
from cadsl.publishing.editions import ChosenRules
from cadsl.publishing.output import write_site
from incidents import CASES, SAMPLES
from site_board_support import file_server, runtime_folder
from support import shipped

_VISITS = count()


def new_phone(browser, errors, **options):
    context = browser.new_context(**PHONE, reduced_motion="reduce", **options)
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = context.new_page()
    page.set_default_timeout(90_000)  # the first visit may have to compile three games
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda m: m.type == "error" and m.args and errors.append(m.text))
    return page


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("board") / "store.db") as backend:
        yield backend


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The board of a site of all the games, without its rulebooks."""
    runtime, loader = copied_runtime(runtime_folder()), shipped()
    current = [ChosenRules.of(loader.load(game)) for game in loader.library.games()]
    earlier = [ChosenRules("counter-attack", "season-5", ())]
    logs = [Source(str(path)) for path in (*SAMPLES, *CASES)]
    folder = tmp_path_factory.mktemp("www") / "league"
    write_site(folder, board_files(loader, current, earlier, runtime, logs).files)
    with file_server(folder) as files:
        yield Backend(f"{files.top}board.html#/", shared=False)


@pytest.fixture(scope="session")
def site_page(browser, site):
    """Python takes seconds to start in a page, so the tests of a site share one."""
    errors = []
    page = new_phone(browser, errors, service_workers="block")
    page.goto(site.address)
    with page.context:
        yield page, errors


@pytest.fixture
def visitor(site, site_page):
    """Somebody at the first screen of the site, with earlier tests' matches but no drafts."""
    page, errors = site_page
    page.evaluate("""() => Object.keys(localStorage).filter((key) => !key.startsWith("cadsl match"))
        .forEach((key) => localStorage.removeItem(key))""")
    page.goto(f"{site.address}?visit={next(_VISITS)}")
    page.wait_for_selector("main.home")
    page.wait_for_timeout(1000 * DOUBLE_CLICK)  # the page remembers the last test's last press
    errors.clear()
    yield Person(page)
    assert errors == []


@pytest.fixture(
    scope="session", params=["server", pytest.param("site", marks=pytest.mark.thorough)]
)
def backend(request):
    """Each name is a fixture that gives a `Backend`."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def phone(browser):
    """Gives somebody a phone with the page open. The test fails if a script of the page does."""
    errors = []
    with ExitStack() as contexts:

        def open_page(backend):
            page = new_phone(browser, errors)
            contexts.enter_context(page.context)
            page.goto(backend.address)
            return Person(page)

        yield open_page
    assert errors == []


@pytest.fixture
def person(request, phone, backend):
    return phone(backend) if backend.shared else request.getfixturevalue("visitor")
