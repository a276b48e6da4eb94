"""A real `cadsl serve` on loopback, and a person who clicks on its page."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(db, port=0):
    """Gives the server's address and its process."""
    command = [sys.executable, "-m", "cadsl", "serve", "--port", str(port), "--db", str(db)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0], process
        finally:
            process.kill()


# Where a cell is on the screen. The page's own geometry is tested against the server's apart.
_WHERE = """async ([cell, game]) => {
    const { Geometry } = await import("/board/geometry.js");
    window.boards ??= {};
    boards[game] ??= (await (await fetch(`/api/v1/games/${game}`)).json()).board;
    const point = new DOMPoint(...new Geometry(boards[game]).centre(cell));
    const { x, y } = point.matrixTransform(document.querySelector(".surface > svg").getScreenCTM());
    return [x, y];
}"""


class Person:
    def __init__(self, page, game="counter-attack", touch=False):
        self.page, self.game, self.touch = page, game, touch
        self.clicks = 0

    def wait(self):
        self.page.wait_for_selector("main[aria-busy=false]")

    def where(self, cell):
        return self.page.evaluate(_WHERE, [cell, self.game])

    def press(self, name):
        found = self.page.get_by_role("button", name=name, exact=True).first
        found.tap() if self.touch else found.click()
        self.clicks += 1
        if self.page.locator("main[aria-busy]").count():
            self.wait()

    def click(self, *cells):
        for cell in cells:
            (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*self.where(cell))
            self.clicks += 1
            self.wait()

    def hover(self, cell):
        self.page.mouse.move(*self.where(cell))

    def drag(self, start, end):
        """From a cell, or from the tray's token of that name."""
        if "," in start:
            self.hover(start)
        else:
            self.page.get_by_role("button", name=start, exact=True).hover()
        self.page.mouse.down()
        self.page.mouse.move(*self.where(end), steps=3)
        self.page.mouse.up()
        self.clicks += 1
        self.wait()

    def begin(self, title, button):
        card = self.page.get_by_role("region", name=title)
        card.get_by_role("button", name=button).click()
        self.clicks += 1
        self.page.wait_for_selector("main[aria-busy=false], dialog .primary")

    def start(self, button):
        self.press(button)
        self.page.wait_for_selector("main.playing")

    def log(self):
        return self.page.locator(".log code").all_inner_texts()

    def download(self, label, folder):
        self.page.get_by_text("Download", exact=True).click()
        with self.page.expect_download() as started:
            self.page.get_by_role("link", name=label).click()
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path
