"""Races, kills, full disks and locks: no acknowledged entry is ever lost."""

import itertools
import os
import random
import resource
import signal
import threading

import pytest
from sqlalchemy import event

from cadsl.logs import chain
from cadsl.records.errors import Stale, StoreError
from cadsl.records.judging import add_log, append_lines
from cadsl.store.matches import Store
from store_support import PASSWORD, RACE, exit_code, fork, problems, sql
from tiny_game import LOG

BULKY = [f"# {n} {'.' * 500}" for n in range(400)]


def acknowledge(file, match):
    """One write, so that it is whole however the process ends."""
    with file.open("ab", buffering=0) as out:
        out.write(f"{match.id} {match.head}\n".encode())


def assert_all_kept(store, file):
    """Gives how many writes were acknowledged."""
    kept = {
        f"{match.id} {head}"
        for match in store.matches()
        for head in chain.links(chain.entries(store.text(match)))
    }
    acknowledged = file.read_text().splitlines()
    assert set(acknowledged) <= kept
    assert problems(store) == []
    return len(acknowledged)


def test_two_processes_make_one_store_and_append_to_one_match(db, loader, tmp_path):
    loader.load("race")
    acks = tmp_path / "acks"

    def write(runner):
        with Store(db, create=True) as store:
            match, _ = add_log(store, LOG, runner, loader)
            for n in range(20):
                acknowledge(acks, append_lines(store, match.id, [f"{runner} test # {n}"])[0])

    assert [exit_code(pid) for pid in [fork(write, "R1"), fork(write, "B1")]] == [0, 0]
    with Store(db) as store:
        (match,) = store.matches()
        lines = chain.entries(store.text(match))[3:]
        assert assert_all_kept(store, acks) == len(lines) == 40
    for runner in ("R1", "B1"):
        own = [line for line in lines if line.startswith(runner)]
        assert own == [f"{runner} test # {n}" for n in range(20)]


def test_a_line_that_loses_a_race_is_judged_again(store, db, loader, monkeypatch):
    match, _ = add_log(store, LOG, "a", loader)
    append, rival_lines = store.append, [["R1 run 3,0", "R1 run 6,0"], ["R1 rest"]]

    def overtaken(*arguments):
        with Store(db) as rival:
            append_lines(rival, match.id, rival_lines.pop(0))
        return append(*arguments)

    monkeypatch.setattr(store, "append", overtaken)
    refused, verdict = append_lines(store, match.id, ["R1 run 0,3"])
    assert (refused, verdict.line, verdict.reason) == (None, 6, "Too far.")
    with pytest.raises(Stale):
        append_lines(store, match.id, ["B1 rest"], head=store.find(match.id).head)


@pytest.mark.parametrize(
    "db", ["sqlite", pytest.param("postgresql", marks=pytest.mark.thorough)], indirect=True
)
def test_a_hundred_kills_in_mid_write(store, loader, tmp_path):
    match, _ = add_log(store, LOG, "a", loader)
    append_lines(store, match.id, ["R1 rest"])
    engine, acks, chance = store.database.engine, tmp_path / "acks", random.Random(5)
    engine.dispose()  # a connection must not cross a fork

    def write_until_killed(round, fatal_step, delay):
        steps = itertools.count()

        def step():
            if next(steps) == fatal_step:
                # Either at once, or a moment later: in the database's own code, or in a commit.
                killer = threading.Timer(delay, os.kill, [os.getpid(), signal.SIGKILL])
                (killer.start if delay else killer.run)()

        event.listen(engine, "after_cursor_execute", lambda *a: "INSERT" in a[2] and step())
        event.listen(engine, "commit", lambda _: step())
        for n in itertools.count():
            if (round + n) % 2:
                acknowledge(acks, add_log(store, f"{RACE}# {round} {n}\n", "b", loader)[0])
            else:
                lines = [f"R1 test # {round} {n}", f"R1 cheer # {round} {n}"]
                acknowledge(acks, append_lines(store, match.id, lines)[0])

    for round in range(100):
        delay = chance.choice([0, chance.uniform(0, 0.001)])
        pid = fork(write_until_killed, round, chance.randrange(7), delay)
        assert exit_code(pid) == -signal.SIGKILL
    assert assert_all_kept(store, acks) > 20
    text = store.text(store.find(match.id))
    assert text.count("R1 test") == text.count("R1 cheer") > 0


def test_a_locked_store_can_be_read_and_says_why_it_cannot_be_written(store, db, loader):
    match, _ = add_log(store, LOG, "a", loader)
    with store.database.writing(), Store(db, wait=0.05) as waiting:
        assert waiting.text(waiting.find(match.id)) == LOG
        with pytest.raises(StoreError, match="locked by another program") as raised:
            append_lines(waiting, match.id, ["R1 rest"])
    assert PASSWORD not in str(raised.value)
    assert append_lines(store, match.id, ["R1 rest"])[0].lines == 4


def test_a_full_disk_loses_nothing(store, db, loader):
    match, _ = add_log(store, LOG, "a", loader)
    with Store(db) as full:
        if db.startswith("sqlite"):
            with full.database.reading() as session:  # at its limit, SQLite reports a full disk
                session.connection().exec_driver_sql("PRAGMA max_page_count = 1")
        else:
            body = "$$ BEGIN RAISE disk_full; END $$"
            trigger = "no_room BEFORE INSERT ON cadsl_judgement EXECUTE FUNCTION no_room()"
            sql(db, f"CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS {body}")
            sql(db, f"CREATE TRIGGER {trigger}")
        with pytest.raises(StoreError, match="The disk is full"):
            append_lines(full, match.id, BULKY)
    assert (store.find(match.id), problems(store)) == (match, [])
    if not db.startswith("sqlite"):
        sql(db, "DROP FUNCTION no_room CASCADE")
    assert append_lines(store, match.id, BULKY)[0].lines == 403


def test_a_write_that_the_system_cuts_short_loses_nothing(loader, tmp_path):
    db = str(tmp_path / "a.db")
    with Store(db, create=True) as store:
        match, _ = add_log(store, LOG, "a", loader)

    def write_past_a_quota():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        with Store(db) as store, pytest.raises(StoreError, match="it may be full"):
            append_lines(store, match.id, BULKY)

    assert exit_code(fork(write_past_a_quota)) == 0
    with Store(db) as store:
        assert (store.find(match.id), problems(store)) == (match, [])
