"""A site in Chromium, from disk and from a server. The `page` fixture fails on a console error."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from cadsl.publishing.output import write_site
from site_support import MARKUP, site_of, write_league

expect.set_options(timeout=30_000)  # a busy machine is no failure


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    top = tmp_path_factory.mktemp("web")
    game = write_league(top)
    write_site(
        top / "our league" / "rules", site_of(game, [game / "far.match"], title=MARKUP).files
    )
    return top


@pytest.fixture
def disk(folder):
    return (folder / "our league" / "rules").as_uri() + "/"


@pytest.fixture
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/our%20league/rules/"
        server.shutdown()


def switch(page, version):
    page.locator(".switcher summary").click()
    page.get_by_role("navigation", name="Versions").get_by_role("link", name=version).click()


@pytest.mark.parametrize("where", ["disk", "served"])
def test_a_reader_searches_follows_a_citation_and_switches_version(page, request, where):
    top, fetched = request.getfixturevalue(where), []
    page.on("request", lambda each: fetched.append(each.url))
    page.goto(f"{top}index.html")
    expect(page.locator("h1")).to_have_text(MARKUP)
    page.locator(".games").get_by_role("link", name="Race").click()
    page.get_by_role("searchbox").fill("RESTS feet")
    page.keyboard.press("Enter")
    expect(page.locator("#results li")).to_have_count(1)
    expect(page.locator("#results p")).to_contain_text("may rest")
    page.get_by_role("searchbox").fill("rests onerror")
    expect(page.locator("#results p").first).to_contain_text("</script><img src=x", timeout=3000)
    page.locator("#results a").first.click()
    picture = page.locator(".example[open] img").first
    picture.scroll_into_view_if_needed()
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    page.get_by_role("link", name="the track", exact=True).click()
    expect(page.locator("article")).to_contain_text("up to 4 squares")
    switch(page, "First")
    expect(page).to_have_url(f"{top}race/first/rules/track.html")
    expect(page.locator("article")).to_contain_text("up to 3 squares")
    assert [url for url in fetched if not url.startswith(top)] == []


def test_a_report_cites_the_rule_as_it_was_in_that_season(page, served):
    page.goto(f"{served}index.html")
    page.locator(".reports a").click()
    page.get_by_role("link", name="The track").first.click()
    expect(page).to_have_url(f"{served}race/first/rules/track.html")


def test_a_search_survives_odd_words_and_going_back(page, disk):
    page.goto(f"{disk}race/second/search.html")
    for words, found in {"(*[\\": 0, "<img": 4, "strïde": 2, "treasurer": 1}.items():
        page.get_by_role("searchbox").fill(words)
        expect(page.locator(".results li")).to_have_count(found, timeout=2000)
    page.locator(".results a").click()
    expect(page.locator("h1")).to_have_text("fees")
    page.go_back()
    expect(page.locator(".results mark")).to_have_text("treasurer")


def test_in_a_chapter_the_switcher_keeps_the_rule_in_view(page, disk):
    page.set_viewport_size({"width": 1000, "height": 400})
    page.goto(f"{disk}race/third/rules/rest.html")
    page.locator("main > .eyebrow a").click()
    expect(page).to_have_url(re.compile("third/chapters/.*#rule-rest$"))
    switch(page, "First")
    expect(page).to_have_url(re.compile("first/chapters/.*#rule-rest$"))


def test_an_old_address_still_leads_to_its_rule(page, disk):
    page.goto(f"{disk}race/second_sprint/readings.html#rule-rest")
    expect(page).to_have_url(f"{disk}race/second/readings.html#rule-rest")
    page.locator("#contents .numbered a").first.click()
    page.goto(f"{page.url}?again#rule-track")  # as if it had once been in this chapter
    expect(page).to_have_url(f"{disk}race/second/rules/track.html")


def test_it_works_without_javascript(browser, disk):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{disk}race/second/search.html")
        page.locator("#index").get_by_role("link", name="The track").click()
        expect(page.locator("article pre").last).to_be_hidden()
        page.get_by_text("The logic", exact=True).click()
        expect(page.locator("article pre").last).to_be_visible()
        switch(page, "Third")
        expect(page).to_have_url(f"{disk}race/third/rules/track.html")
        expect(page.get_by_text("Draft.", exact=True)).to_be_visible()
        page.goto(f"{disk}race/second_sprint/rules/rest.html")
        expect(page).to_have_url(f"{disk}race/second/rules/rest.html")


def test_it_works_by_keyboard(page, disk):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    page.goto(f"{disk}race/second/rules/rest.html")
    press("Tab", "Tab", "Tab", "Enter")
    expect(page.locator(".switcher nav")).to_be_visible()
    press("Escape")
    expect(page.locator(".switcher nav")).to_be_hidden()
    with page.expect_navigation(url=f"{disk}race/first/rules/rest.html"):
        press("Enter", "Tab", "Tab", "Enter")
    press("Tab", "Enter", "Tab")  # past the masthead
    expect(page.locator("main :focus")).to_have_count(1)
    with page.expect_navigation(url=f"{disk}race/first/search.html?q=hurdle"):
        press("/", *"hurdle", "Enter")
    press("Enter", "Enter")
    expect(page).to_have_url(f"{disk}race/first/rules/hurdle.html")
