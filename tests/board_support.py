"""Helpers for the tests of the board: its API in this process, and a real `cadsl serve`."""

import json
import re
import subprocess
import sys
from base64 import b64decode
from contextlib import contextmanager

import httpx
from starlette.testclient import TestClient

from cadsl.board.api import BoardApi
from cadsl.judging.replay import open_log
from cadsl.records.memory import MemoryStore
from cadsl.server.app import API, create_app
from cadsl.server.guards import Access
from cadsl.store.matches import Store
from cadsl_engine.inputs import Input
from support import shipped

DISPUTE = """\
game: counter-attack
rules: season-7
position: partial
player H6 at 2,0 pace 4
player H9 at 10,0
player A8 at 6,1 tackling 4
ball: H6
"""


def taken_apart(text):
    """A log's position, the inputs of each line after it, and the verbs of its game."""
    log, rulebook, _ = open_log(text, "test.match", shipped())
    inputs = [entry for entry in log.entries if isinstance(entry, Input)]
    position = "".join(text.splitlines(keepends=True)[: log.position.line])
    return position, inputs, rulebook.program.verbs


class Api:
    """The application, with no socket. After `open`, `view` is the match as last seen."""

    def __init__(self, store, client):
        self.store, self.client = store, client

    @classmethod
    @contextmanager
    def opened(cls, db, access=None, loader=None):
        with Store(str(db), create=True) as store:
            app = create_app(store, loader or shipped(), access or Access())
            yield cls(store, TestClient(app, f"http://127.0.0.1:8000{API}"))

    def open(self, text=DISPUTE, **more):
        added = self.client.post("/matches", json={"text": text, **more})
        assert added.is_success, added.text
        self.path = f"/matches/{added.json()['id']}"
        self.view = self.get().json()
        return self.view

    def get(self, route="", **query):
        return self.client.get(self.path + route, params=query)

    def attempt(self, route, **body):
        return self.client.post(f"{self.path}/{route}", json={"head": self.view["head"], **body})

    def post(self, route, **body):
        response = self.attempt(route, **body)
        assert response.is_success, response.text
        self.view = response.json().get("match") or self.view
        return response.json()

    def note(self, route, **body):
        """A request that needs no head."""
        response = self.client.post(f"{self.path}/{route}", json=body)
        assert response.is_success, response.text
        self.view = response.json()["match"]
        return response.json()

    def play(self, *lines, **more):
        reply = self.post("lines", lines=lines, **more)
        assert reply["stored"], reply
        return self.view

    @property
    def stored(self):
        return self.store.text(self.store.find(self.view["id"]))

    @property
    def offers(self):
        """Pairs of an actor and a verb, or `rolls`."""
        asked = self.view["questions"]
        choices = [offer for each in asked for offer in each.get("offers", ())]
        rolls = {(each["roll"]["who"], "rolls") for each in asked if "roll" in each}
        return rolls | {(who, offer["verb"]) for offer in choices for who in offer["who"]}


class InMemory(Api):
    """The same, with no HTTP and no database, which is quicker."""

    def __init__(self, store=None, loader=None):
        store = store or MemoryStore()
        board = BoardApi(store, loader or shipped())

        def answer(request):
            body = json.loads(request.content or "null")
            reply = board.ask(request.method, request.url.raw_path.decode(), body)
            if reply.is_file:
                return httpx.Response(reply.status, content=b64decode(reply.body["base64"]))
            return httpx.Response(reply.status, json=reply.body)

        transport = httpx.MockTransport(answer)
        super().__init__(store, httpx.Client(transport=transport, base_url="http://board"))


@contextmanager
def serving(db, port=0):
    """Gives the server's address and its process."""
    command = [sys.executable, "-m", "cadsl", "serve", "--port", str(port), "--db", str(db)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0], process
        finally:
            process.kill()


# Where a cell is on the screen.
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

    def do(self, *steps):
        """Each is a cell or the name of a button."""
        for step in steps:
            (self.click if re.fullmatch(r"-?\d+,-?\d+", step) else self.press)(step)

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
        self.page.wait_for_selector("main.playing[aria-busy=false]")

    def open(self, text):
        file = {"name": "test.match", "mimeType": "text/plain", "buffer": text.encode()}
        self.page.locator("input[type=file]").set_input_files(file)
        self.page.wait_for_selector("main.playing[aria-busy=false]")

    def type(self, line):
        self.page.get_by_label("Type the next line").fill(line)
        self.press("Add")

    def log(self):
        """The lines of play."""
        return self.page.locator(".log li:not(.position) code").all_inner_texts()

    def download(self, label, folder):
        self.page.get_by_text("Download", exact=True).click()
        with self.page.expect_download() as started:
            self.page.get_by_role("link", name=label).click()
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path
