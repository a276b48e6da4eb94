"""Measures the wait for the board on a site, in Chromium at a phone's size.

    python benchmarks/site_board.py [--rounds N] [SITE]

SITE was built with --board and --runtime; by default, one of all the games is built. By turns, a
fresh browser starts a bare Pyodide, and opens a dispute's link. Then the same clicks are made on
the site and under `cadsl serve`. CPU time is that of the browser's pages and workers, and of the
server; other programs disturb it less. Exits with 1 if a target is missed.
"""

import argparse
import gzip
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from cadsl.browser.runtime import pinned_version
from cadsl.files import read_text
from cadsl.judging.opening import open_log
from cadsl.judging.pinning import with_pin
from cadsl.logs.links import fragment_of

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))

from browser_support import PHONE, Person, served  # noqa: E402
from site_board_support import file_server, runtime_folder  # noqa: E402
from support import shipped  # noqa: E402

MOST_START, MOST_CLICK, MOST_MB = 1.3, 3, 9
DISPUTE = read_text(ROOT / "replays" / "disputes" / "jackpot-winner.match")
BARE = """(runtime) => new Promise((started) => {
    const code = `import { loadPyodide } from "${runtime}pyodide.mjs";
        postMessage((await loadPyodide()).runPython("1"));`;
    const script = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    new Worker(script, { type: "module" }).onmessage = () => started();
})"""
# From the release of a press until the page is no longer busy.
CLICK = """() => {
    const main = document.querySelector("main");
    window.lasted = new Promise((done) => addEventListener("pointerup", ({ timeStamp }) => {
        const watcher = new MutationObserver(() => {
            if (main.ariaBusy !== "false") return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
        });
        watcher.observe(main, { attributeFilter: ["aria-busy"] });
    }, { once: true, capture: true }));
}"""

Cost = tuple[float, float]  # milliseconds on the clock, and of CPU


def link_of(text: str) -> str:
    return fragment_of(with_pin(text, *open_log(text, "dispute.match", shipped())[:2]))


def cost_of(browser: Browser, work: Callable[[], float | None]) -> Cost:
    """`work` may give its own time on the clock."""
    session = browser.new_browser_cdp_session()

    def cpu() -> dict[int, float]:
        found = session.send("SystemInfo.getProcessInfo")["processInfo"]
        pages = {each["id"]: each["cpuTime"] for each in found if each["type"] == "renderer"}
        return pages | {0: time.process_time() - time.thread_time()}

    before, began = cpu(), time.perf_counter()
    lasted = work() or 1000 * (time.perf_counter() - began)
    return lasted, 1000 * sum(now - before.get(id, 0) for id, now in cpu().items())


def start(browser: Browser, top: str, open_it: Callable[[Page], None]) -> Cost:
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{top}assets/base.css")
        return cost_of(browser, lambda: open_it(page))


def starts(browser: Browser, top: str, rounds: int) -> list[tuple[Cost, Cost]]:
    link = f"{top}board.html{link_of(DISPUTE)}"

    def bare(page: Page) -> None:
        page.evaluate(BARE, f"{top}board/pyodide-{pinned_version()}/")

    def verdict(page: Page) -> None:
        page.goto(link)
        page.wait_for_selector(".verdict")

    return [(start(browser, top, bare), start(browser, top, verdict)) for _ in range(rounds)]


def clicks(browser: Browser, addresses: list[str], rounds: int) -> list[tuple[Cost, ...]]:
    """Each is the mean of choosing a piece, a cell, playing the move, and undoing it."""

    def moving(address: str) -> Person:
        page = browser.new_context(**PHONE, reduced_motion="reduce").new_page()
        page.goto(address + link_of(DISPUTE.partition("H8 move")[0]))
        page.get_by_role("button", name="Play on").tap(timeout=120_000)
        return Person(page)

    def click(person: Person, step: str) -> Cost:
        person.page.wait_for_timeout(600)  # a hand is slower than this
        person.page.evaluate(CLICK)
        return cost_of(browser, lambda: person.do(step) or person.page.evaluate("lasted"))

    def mean(person: Person) -> Cost:
        costs = [click(person, step) for step in ("10,0", "10,1", "Play it", "Undo")]
        return sum(each[0] for each in costs) / 4, sum(each[1] for each in costs) / 4

    people = [*map(moving, addresses)]
    found = [tuple(map(mean, people)) for _ in range(rounds)]
    people[-1].page.wait_for_selector("[data-offline=true]", state="attached")
    return found


def compare(name: str, pairs: list[tuple[Cost, ...]], most: float) -> bool:
    missed = False
    for at, kind in enumerate(("on the clock", "of CPU")):
        base, ours = (median(pair[side][at] for pair in pairs) for side in (0, 1))
        ratio = median(pair[1][at] / pair[0][at] for pair in pairs)
        missed |= (miss := ratio > most and at == 0)
        print(f"{name}: {ours:.0f} to {base:.0f} ms {kind}, {ratio:.2f}{'  MISSED' * miss}")
    return missed


def measure(site: Path, scratch: Path, rounds: int) -> bool:
    with file_server(site) as files, served(scratch / "store.db") as server, sync_playwright() as p:
        browser = p.chromium.launch(executable_path=shutil.which("chromium"))
        started = starts(browser, files.top, rounds)
        missed = compare("A first verdict, to a bare start", started, MOST_START)
        clicked = clicks(browser, [server.address, f"{files.top}board.html"], rounds)
        missed |= compare("A click on a site, to one on a server", clicked, MOST_CLICK)
    paths = {site.parent / path.lstrip("/") for path in files.asked}
    sizes = {each: len(gzip.compress(each.read_bytes())) / 1e6 for each in paths if each.is_file()}
    pages = sum(size for path, size in sizes.items() if path.name.startswith("pages-"))
    size = sum(sizes.values()) - pages
    print(f"The board, compressed: {size:.2f} MB{'  MISSED' * (size >= MOST_MB)}")
    print(f"The rulebooks in force, kept for use offline: {pages:.2f} MB more")
    return missed or size >= MOST_MB


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("site", nargs="?", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        site = options.site or Path(scratch, "league")
        if not options.site:
            build = ["site", "--out", site, "--board", "--runtime", runtime_folder()]
            subprocess.run([sys.executable, "-m", "cadsl", *build], check=True)
        return int(measure(site.resolve(), Path(scratch), options.rounds))


if __name__ == "__main__":
    sys.exit(main())
