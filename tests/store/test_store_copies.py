"""A store is copied whole, read where it cannot be written, and written by racers."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from cadsl.records.errors import StoreError
from cadsl.records.judging import add_log, append_lines
from cadsl.store.matches import Store
from store_support import RACE, problems
from support import ROOT, run_cadsl
from tiny_game import LOG


def everything(db):
    with Store(db) as store:
        assert problems(store) == []
        return [(m, store.text(m), store.events(m), store.notes(m)) for m in store.matches()]


def test_a_copy_keeps_everything_and_can_be_brought_up_to_date(store, db, loader, tmp_path):
    backup = str(tmp_path / "backup.db")
    match, _ = add_log(store, RACE, "a", loader)
    for title in ("Heat", "Final"):
        append_lines(store, match.id, ["R1 rest"])
        store.note(match, "title", title)
        done = run_cadsl("log", "copy", backup, "--db", db)
        assert (done.returncode, "intact: 1" in done.stdout) == (0, True)
        assert everything(backup) == everything(db)


def test_a_store_of_the_first_release_is_copied_to_either_kind(db, tmp_path):
    old = shutil.copy(ROOT / "tests/frozen/release-0.1/store.db", tmp_path / "old.db")
    assert run_cadsl("log", "copy", db, "--db", old).returncode == 0
    listed = [run_cadsl("log", "list", "--json", "--db", each).stdout for each in (old, db)]
    assert listed[0] == listed[1] != ""


def test_a_store_of_other_matches_is_left_alone(store, db, loader, tmp_path):
    add_log(store, RACE, "a", loader)
    with Store(other := str(tmp_path / "other.db"), create=True) as source:
        add_log(source, LOG, "b", loader)
    before, done = everything(db), run_cadsl("log", "copy", db, "--db", other)
    assert (done.returncode, everything(db)) == (2, before)


def test_a_store_in_a_read_only_folder_is_read_with_no_file_beside_it(
    loader, tmp_path, monkeypatch
):
    db = str(tmp_path / "a #1?.db")
    with Store(db, create=True) as store:
        match, _ = add_log(store, RACE, "a", loader)
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions would not bind root
    with Store(db) as store:
        assert problems(store) == []
        assert os.listdir(tmp_path) == ["a #1?.db"]
        with pytest.raises(StoreError, match="permissions"):
            append_lines(store, match.id, ["R1 rest"])


@pytest.mark.parametrize("db", ["postgresql"], indirect=True)
def test_racing_appends_succeed_under_repeatable_read(db, loader):
    strict = db + r"%20-cdefault_transaction_isolation%3Drepeatable%5C%20read"
    with Store(strict, create=True) as store, ThreadPoolExecutor(3) as pool:
        match, _ = add_log(store, LOG, "a", loader)
        list(pool.map(lambda _: append_lines(store, match.id, ["R1 rest"]), range(9)))
        assert store.find(match.id).lines == match.lines + 9
