"""Measures the SQLite store beside the `eventsourcing` package, and against its own size.

    python benchmarks/store.py [--matches N] [FILE]

Both write one transaction a match, to a write-ahead log that is synced at every commit. The peer
is timed at its fastest: its recorder alone, with no aggregates or mapper above it. Times are the
best of three rounds, taken in turn. Exits with 1 if a target is missed.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore

from cadsl.files import data_folder, read_text
from cadsl.judging.replay import judge, open_log, play_through
from cadsl.logs import chain
from cadsl.records.judging import add_log
from cadsl.records.stored import Judgement, NewMatch
from cadsl.store.matches import Store
from cadsl.store.verify import Verifier
from cadsl.versions.kept_rules import keep
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine.events import published
from cadsl_engine.inputs import Input

ROUNDS = 3
ASK_DURABILITY = "SELECT * FROM pragma_journal_mode, pragma_synchronous"
DURABILITY = "wal", 2  # 2 is FULL


class Cost(NamedTuple):
    """In seconds. Only `wall` includes waiting for the disk; only `cpu` ignores other programs."""

    wall: float
    cpu: float


def timed(work: Callable[[], object]) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Cost(time.perf_counter() - wall, time.process_time() - cpu)


def best(costs: list[Cost]) -> Cost:
    return Cost(*map(min, zip(*costs, strict=True)))


def average(costs: tuple[Cost, ...]) -> Cost:
    return Cost(*map(mean, zip(*costs, strict=True)))


@contextmanager
def empty_store() -> Iterator[Store]:
    with TemporaryDirectory() as folder, Store(f"{folder}/matches.db", create=True) as store:
        with store.database.reading() as session:
            assert session.connection().exec_driver_sql(ASK_DURABILITY).one() == DURABILITY
        yield store


class Bench:
    def __init__(self, path: Path) -> None:
        self.loader = Loader(Library())
        self.lines = chain.entries(read_text(path))
        self.log, self.rulebook, _ = open_log(read_text(path), path.name, self.loader)
        self.verdict = judge(self.log, self.rulebook)
        self.rules = keep(self.loader, self.rulebook.game)

    def fill(self, store: Store, matches: int) -> None:
        judgement = Judgement.of(self.verdict)
        for copy in range(matches):
            lines = [*self.lines, f"# copy {copy}"]
            _, new = store.add(NewMatch("copy", lines, judgement, self.rulebook, self.rules))
            assert new

    def ours(self, matches: int, passes: int = 1) -> tuple[Cost, Cost]:
        """To store them, and to verify them once.

        More `passes` make a short timing as long as the one that it is compared with. Otherwise
        its best round would be one that met no garbage collection and no other program.
        """
        storing, verifying = zip(*(self._pass(matches) for _ in range(passes)), strict=True)
        return average(storing), average(verifying)

    def _pass(self, matches: int) -> tuple[Cost, Cost]:
        with empty_store() as store:
            storing = timed(lambda: self.fill(store, matches))
            return storing, timed(lambda: list(Verifier(store).everything()))

    def peer(self, matches: int) -> Cost:
        encode = json.JSONEncoder(separators=(",", ":")).encode

        def fill() -> None:
            for _ in range(matches):
                match, events = uuid4(), enumerate(self.verdict.events)
                recorder.insert_events(
                    [
                        StoredEvent(match, n, each.kind, encode(each[1:]).encode())
                        for n, each in events
                    ]
                )

        with TemporaryDirectory() as folder:
            datastore = SQLiteDatastore(f"{folder}/events.db")
            recorder = SQLiteApplicationRecorder(datastore)
            recorder.create_table()
            with datastore.transaction(commit=False) as cursor:
                cursor.execute(ASK_DURABILITY)
                assert tuple(cursor.fetchone()) == DURABILITY
            cost = timed(fill)
            datastore.close()
        return cost

    def appends(self) -> list[float]:
        """The CPU time to judge and store each line of play, by a process that keeps its `Play`."""
        inputs = [entry for entry in self.log.entries if isinstance(entry, Input)]
        position = chain.text_of(self.lines[: inputs[0].line - 1])
        play = play_through(*open_log(position, "live", self.loader)[:2]).play
        costs = []
        with empty_store() as store:
            match, _ = add_log(store, position, "live", self.loader)
            for line, entries in groupby(inputs, key=lambda entry: entry.line):
                began = time.process_time()
                standing = play.bookmark.checkpoint.events
                if play.extend(entries):
                    sys.exit(f"Line {line} is illegal. Give a legal match.")
                events = [*map(published, play.match.events[standing:])]
                judgement = Judgement("legal", None, None, None, events, standing)
                match = store.append(
                    match.id, match.head, self.lines[match.lines : line], judgement
                )
                costs.append(time.process_time() - began)
            assert store.events(match) == list(self.verdict.events)
        return costs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", type=Path, help="by default, the longest sample")
    parser.add_argument("--matches", type=int, default=20)
    given = parser.parse_args()
    samples = data_folder("replays").rglob("*.match")
    path = given.file or max(samples, key=lambda sample: sample.stat().st_size)
    bench, matches = Bench(path), given.matches
    events = len(bench.verdict.events) * matches
    print(f"{matches} copies of {path.name}: {len(bench.lines):,} lines each, {events:,} events")

    rounds = [
        (bench.peer(matches), *bench.ours(matches, passes=10), *bench.ours(10 * matches))
        for _ in range(ROUNDS)
    ]
    peer, storing, verifying, storing_more, verifying_more = map(
        best, map(list, zip(*rounds, strict=True))
    )
    costs = bench.appends()
    tenth = max(1, len(costs) // 10)
    early, late = median(costs[:tenth]), median(costs[-tenth:])
    print(f"events a second: cadsl {events / storing.wall:,.0f}, peer {events / peer.wall:,.0f}")
    print(f"an append's CPU time: {early * 1000:.1f} ms early, {late * 1000:.1f} ms late")
    ratios = [
        ("time to store, cadsl over peer", storing.wall / peer.wall, 1),
        ("CPU time to store, cadsl over peer", storing.cpu / peer.cpu, 1),
        ("CPU time to store ten times as many", storing_more.cpu / storing.cpu, 11),
        ("CPU time to verify ten times as many", verifying_more.cpu / verifying.cpu, 11),
        ("a late append over an early one", late / early, 2),
    ]
    for name, ratio, most in ratios:
        print(f"{name:<40}{ratio:>6.2f}  (at most {most}){'  MISSED' * (ratio > most)}")
    return int(any(ratio > most for _, ratio, most in ratios))


if __name__ == "__main__":
    sys.exit(main())
