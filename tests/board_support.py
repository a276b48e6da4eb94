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
