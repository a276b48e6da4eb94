"""Times clicks on the board in Chromium, at the start of a full match and near its end.

    python benchmarks/clicks.py [--rounds N] [FILE]

FILE is a whole match of Counter Attack. It is cut at its first movement phase and at its last, and
the same clicks are made in each by turns. A click lasts from the release of the button until the
frame that shows its result. Its CPU time is the server's and the page's together, which other
programs disturb less. Exits with 1 if a target is missed.
"""

import argparse
import gc
import re
import shutil
import socket
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn
from playwright.sync_api import Browser, sync_playwright
from samples import longest_sample

from cadsl.cli import COLLECT_AFTER
from cadsl.files import read_text
from cadsl.server.app import API, create_app
from cadsl.server.guards import Access
from cadsl.store.matches import Store
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader

MOST_RATIO, MOST_MS = 2, 100

WATCH = """() => {
    const main = document.querySelector("main");
    window.lasted = new Promise((done) => addEventListener("pointerup", ({ timeStamp }) => {
        const drawn = () => setTimeout(() => done(performance.now() - timeStamp));
        const watcher = new MutationObserver(() => {
            if (main.ariaBusy !== "false") return;
            watcher.disconnect();
            requestAnimationFrame(drawn);
        });
        watcher.observe(main, { attributeFilter: ["aria-busy"] });
    }, { once: true, capture: true }));
}"""
WHERE = """async ([cell, board]) => {
    const { Geometry } = await import("/board/geometry.js");
    const point = new DOMPoint(...new Geometry(board).centre(cell));
    const { x, y } = point.matrixTransform(document.querySelector(".surface > svg").getScreenCTM());
    return [x, y];
}"""


@contextmanager
def server() -> Iterator[str]:
    """In threads of this process, so that its CPU time can be read."""
    gc.set_threshold(COLLECT_AFTER)  # as under `cadsl serve`
    with TemporaryDirectory() as folder, Store(f"{folder}/store.db", create=True) as store:
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(store, Loader(Library()), Access())
        running = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off"))
        (thread := Thread(target=running.run, args=([listener],))).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            running.should_exit = True
            thread.join()


class Table:
    """A page on which a movement phase has just begun. `costs` are in milliseconds."""

    def __init__(self, browser: Browser, address: str, lines: list[str]) -> None:
        self.lines = len(lines)
        self.page = page = browser.new_page(viewport={"width": 1440, "height": 900})
        matches = f"{address}{API}/matches"
        id = page.request.post(matches, data={"text": "\n".join(lines)}).json()["id"]
        self.match = f"{matches}/{id}"
        view = page.request.get(self.match).json()
        self.holder, self.at = view["facts"]["holder"], view["facts"]["ball"]
        asked = {"head": view["head"], "verb": "move", "who": self.holder, "slot": 0}
        ways = page.request.post(f"{matches}/{id}/answer", data=asked).json()["choices"]
        self.to = ways[0][0] if ways else None
        self.board = page.request.get(f"{matches}/{id}/game").json()["board"]
        page.goto(f"{address}/#/match/{id}")
        page.wait_for_selector("main.playing")
        self.meter = page.context.new_cdp_session(page)
        self.meter.send("Performance.enable", {"timeDomain": "threadTicks"})
        self.costs: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def cpu(self) -> float:
        metrics = self.meter.send("Performance.getMetrics")["metrics"]
        page = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
        return float(1000 * (page + time.process_time() - time.thread_time()))

    def click(self, kind: str, target: str | None) -> None:
        page = self.page
        if "," in (target or ""):
            page.mouse.move(*page.evaluate(WHERE, [target, self.board]))
        else:
            page.get_by_role("button", name=target, exact=True).first.hover()
        page.wait_for_timeout(600)  # or it would be a double click, and the last move has to settle
        page.evaluate(WATCH)
        before = self.cpu()
        page.mouse.down()
        page.mouse.up()
        self.costs[kind].append((page.evaluate("lasted"), self.cpu() - before))

    def last_line(self) -> int:
        return len(self.page.request.get(self.match).json()["log"]["lines"])

    def round(self) -> None:
        rows = self.last_line()
        self.click("choose a player, and light his reach", self.at)
        self.click("add a hex to his route", self.to)
        self.click("play the move, and store it", self.to)
        self.click("undo it", "Undo")
        self.click("choose a player, and light his reach", self.at)
        self.click("light every target of a pass", "Standard pass")
        self.page.keyboard.press("Escape")
        if self.last_line() != rows + 2:
            sys.exit("The clicks did not record a move and its undoing.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", nargs="?", type=Path, default=longest_sample())
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    lines = read_text(options.file).splitlines()
    cuts = [n for n, line in enumerate(lines, 1) if re.fullmatch(r"\w+ movement", line)]
    with server() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        early, late = (
            next(t for n in order if (t := Table(browser, address, lines[:n])).to)
            for order in (cuts, cuts[::-1])
        )
        for number in range(options.rounds):
            print(f"Round {number + 1} of {options.rounds}", file=sys.stderr, flush=True)
            early.round()
            late.round()
    print(f"Medians of {options.rounds} clicks in ms, at line {early.lines} and line {late.lines}")
    print(f"{'':38}{'early':>7}{'late':>7}{'ratio':>7}{'CPU':>9}{'late':>7}{'ratio':>7}")
    missed = False
    for kind in early.costs:
        (wall, cpu), (late_wall, late_cpu) = (
            map(median, zip(*table.costs[kind], strict=True)) for table in (early, late)
        )
        miss = late_wall > MOST_RATIO * wall or max(wall, late_wall) >= MOST_MS
        missed |= miss
        print(
            f"{kind:38}{wall:7.0f}{late_wall:7.0f}{late_wall / wall:7.2f}"
            f"{cpu:9.0f}{late_cpu:7.0f}{late_cpu / cpu:7.2f}{'  MISSED' * miss}"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
