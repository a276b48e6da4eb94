"""A back end for the board's page, and somebody who uses the page on a phone."""

import re
import time
from contextlib import contextmanager
from math import dist
from threading import Thread
from typing import NamedTuple

from playwright.sync_api import expect

from cadsl.server.guards import Access
from cadsl.server.running import BoardServer, listen
from cadsl.store.matches import Store
from support import shipped

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
DOUBLE_CLICK = 0.55  # seconds in which the page takes a second press on one spot for a slip

expect.set_options(timeout=30_000)


class Backend(NamedTuple):
    """`address` is the page's. It is `shared` if two browsers see the same matches."""

    address: str
    shared: bool


@contextmanager
def served(db, port=0):
    """The server of `cadsl serve`, in this process, so that it shares the compiled rules."""
    with Store(str(db), create=True) as store, listen("127.0.0.1", port) as listener:
        server = BoardServer(store, shipped(), Access())
        thread = Thread(target=server.run, args=[listener])
        thread.start()
        try:
            yield Backend(f"http://127.0.0.1:{listener.getsockname()[1]}/", shared=True)
        finally:
            server.stop()
            thread.join()


# Where a cell is on the screen, and whether it can be seen there.
_WHERE = """async ([cell, game]) => {
    const main = document.querySelector("script[type=module]").src;
    const load = (name) => import(new URL(`${name}.js`, main));
    const [{ Geometry }, { call }] = await Promise.all([load("geometry"), load("api")]);
    window.boards ??= {};
    boards[game] ??= (await call(`/games/${game}`)).board;
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const svg = document.querySelector(".surface > svg");
    const point = new DOMPoint(...new Geometry(boards[game]).centre(cell));
    const { x, y } = point.matrixTransform(svg.getScreenCTM());
    return [x, y, svg.contains(document.elementFromPoint(x, y))];
}"""


class Person:
    """`taps` counts every touch of the screen."""

    def __init__(self, page, game="counter-attack"):
        self.page, self.game, self.taps = page, game, 0
        self.dock = page.locator(".dock")
        self.card = page.get_by_role("region", name="Verdict")
        self._pressed = (-99, -99), 0.0

    def wait(self):
        self.page.wait_for_selector("main:not([aria-busy=true])")

    def where(self, cell):
        x, y, seen = self.page.evaluate(_WHERE, [cell, self.game])
        assert seen, f"{cell} is out of view"
        return x, y

    def button(self, name):
        within = self.page.locator("dialog[open]")
        within = within if within.count() else self.page
        return within.get_by_role("button", name=name, exact=True).first

    def press(self, name):
        button = self.button(name)
        box, (before, then) = None, self._pressed
        while not box:  # the odds may arrive meanwhile, and have it drawn again
            button.wait_for()
            box = button.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if dist(spot, before) < 30:
            time.sleep(max(0, then + DOUBLE_CLICK - time.monotonic()))
        button.tap()
        self._pressed = spot, time.monotonic()

    def do(self, *steps):
        """Each is a cell or the name of a button."""
        for step in steps:
            if re.fullmatch(r"-?\d+,-?\d+", step):
                self.page.touchscreen.tap(*self.where(step))
            else:
                self.press(step)
            self.taps += 1
            self.wait()

    def begin(self, title, button):
        self.page.get_by_role("combobox", name="Game").select_option(label=title)
        self.press(button)
        self.page.wait_for_selector("main.setting-up, dialog .primary")

    def arrive(self):
        self.page.wait_for_selector("main.playing[aria-busy=false]")

    def open(self, text):
        file = {"name": "test.match", "mimeType": "text/plain", "buffer": text.encode()}
        self.page.get_by_label("Open a file").set_input_files(file)
        self.arrive()

    def join(self, other):
        self.page.goto(other.page.url)
        self.arrive()

    def type(self, line):
        self.do("Log")
        self.page.get_by_label("Type the next line").fill(line)
        self.do("Add")

    def log(self):
        """The lines of play that stand, but for rewinds."""
        lines = self.page.locator(".log li:not(.position, .withdrawn) code").all_text_contents()
        return [line for line in lines if not line.startswith("ruling rewind")]

    def download(self, *buttons):
        with self.page.expect_download() as started:
            self.do(*buttons)
        return started.value.path().read_bytes()

    def sees(self, selector):
        """Whether all of it is on the screen."""
        box, window = self.page.locator(selector).first.bounding_box(), self.page.viewport_size
        across = box["x"] >= 0 and box["x"] + box["width"] <= window["width"]
        return across and box["y"] >= 0 and box["y"] + box["height"] <= window["height"]
