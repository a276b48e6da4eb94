"""What the store promises, on each database."""

import pickle
import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError

from cadsl import InputError, fold
from cadsl.cli.sources import count, expand, open_source
from cadsl.judging.replay import judge, open_log, play_through
from cadsl.logs import chain
from cadsl.records.errors import NoStore, Stale, StoreError
from cadsl.records.judging import add_log, append_lines
from cadsl.records.stored import Judgement
from cadsl.store import matches
from cadsl.store.database import SCHEMA, SCHEMA_TABLE
from cadsl.store.matches import Store
from cadsl.store.tables import Row
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from store_support import RACE, TABLES, outsider, problems, sql, tamper, write_race
from support import ROOT, shipped
from tiny_game import LOG


def test_a_real_dispute_comes_back_whole(store):
    text = (ROOT / "replays/disputes/missed-interception.match").read_text("utf-8")
    verdict = judge(*open_log(text, "a.match", shipped()))
    match, new = add_log(store, text, "a.match", shipped())
    assert new
    assert store.find(match.id) == match
    assert store.text(match) == text
    assert store.events(match) == list(verdict.events)
    assert (match.verdict, match.line, match.rule) == ("illegal", verdict.line, verdict.rule)
    assert (match.head, match.hash) == (chain.head(text), verdict.hash)
    assert match.sides == (verdict.names["home"], verdict.names["away"])
    assert all(name.startswith("counter-attack/") for name, _ in store.rules(match).files)


def test_a_match_is_stored_once_however_it_was_saved_or_has_grown(store, loader, db):
    first, _ = add_log(store, RACE, "a", loader)
    assert store.text(first) == RACE
    assert add_log(store, RACE.replace("\n", "\r\n").rstrip(), "b", loader) == (first, False)
    grown, _ = append_lines(store, first.id, ["R1 run 3,0"])
    for text in (RACE, store.text(grown)):
        assert add_log(store, text, "c", loader) == (grown, False)
    assert add_log(store, LOG, "d", loader)[1]
    assert [match.name for match in store.matches()] == ["a", "d"]
    assert sql(db, "SELECT count(*) FROM cadsl_rule_set") == [(1,)]


def test_the_stored_rules_outlive_their_files(store, db, tmp_path):
    game = write_race(tmp_path)
    match, _ = add_log(store, f"{LOG}R1 run 3,0\n", "a", Loader(Library([game])))
    base = game / "base.cadsl"
    base.write_text(base.read_text().replace("stride = 3", "stride = 2"))
    today = Loader(Library([game]))
    assert judge(*open_source(match.id, today, db=db)).verdict == "legal"
    assert judge(*open_source(match.id, today, "first", db=db)).verdict == "illegal"
    stricter, _ = add_log(store, f"{LOG}R1 run 0,3\n", "b", today)
    shutil.rmtree(game)
    sources = [pickle.loads(pickle.dumps(each)) for each in expand(["store"], db=db)]
    assert [judge(*each.open(shipped())).verdict for each in sources] == ["legal", "illegal"]
    assert append_lines(store, match.id, ["R1 run 6,0"])[0].verdict == "legal"
    assert stricter.hash != match.hash
    assert problems(store) == []


def test_a_later_line_undoes_provisional_events(store, loader):
    declined, _ = add_log(store, f"{LOG}R1 test\n", "a", loader)
    taken, verdict = append_lines(store, declined.id, ["R1 cheer"])
    assert fold(store.events(declined))["match"]["tally"] == 1
    assert fold(store.events(taken))["match"]["tally"] == 10
    assert store.events(taken) == list(verdict.events)


def test_rulings_add_lines_and_rewrite_none(store, loader):
    first, _ = add_log(store, f"{LOG}R1 run 1,0\nR1 run 9,9\n", "a", loader)
    rulings = [
        'ruling stands "both played on"',
        'ruling set R1.at 7,7 "agreed"',
        'ruling rewind 3 "again"',
    ]
    history = [first, *(append_lines(store, first.id, [line])[0] for line in rulings)]
    assert [match.verdict for match in history] == ["illegal", "legal", "legal", "legal"]
    places = [fold(store.events(match))["at"]["R1"] for match in history]
    assert places == [(1, 0), (9, 9), (7, 7), (0, 0)]
    assert store.text(history[-1]) == store.text(first) + chain.text_of(rulings)
    assert problems(store) == []


def test_a_writer_that_keeps_its_play_does_the_same_work_for_every_line(store, loader, db):
    lines = ["R1 test", "R1 cheer", "B1 test", "R1 run 1,0", "R1 run 0,0"] * 8
    match, _ = add_log(store, LOG, "a", loader)
    play = play_through(*open_log(LOG, "a", loader)[:2]).play
    log, rulebook, _ = open_log(LOG + chain.text_of(lines), "a", loader)
    statements = []
    event.listen(store.database.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))
    sizes = []
    for line, entry in zip(lines, log.entries, strict=True):
        standing = play.bookmark.checkpoint.events
        assert play.extend([entry]) is None
        judgement = Judgement("legal", None, None, None, play.match.events[standing:], standing)
        match = store.append(match.id, match.head, [line], judgement)
        sizes.append(len(judgement.events))
    assert max(sizes[-10:]) <= max(sizes[5:15])
    assert not [each for each in statements if "FROM cadsl_entry" in each]
    assert store.events(match) == list(judge(log, rulebook).events)
    assert problems(store) == []


def test_a_stale_head_is_refused(store, loader):
    seen, _ = add_log(store, LOG, "a", loader)
    latest, verdict = append_lines(store, seen.id, ["R1 run 1,0"], head=seen.head)
    with pytest.raises(Stale, match=latest.head):
        append_lines(store, seen.id, ["B1 run 5,6"], head=seen.head)
    with pytest.raises(Stale):
        store.append(seen.id, seen.head, ["B1 run 5,6"], Judgement.of(verdict))
    assert store.find(seen.id) == latest


def test_an_illegal_line_is_stored_only_when_asked(store, loader):
    match, _ = add_log(store, LOG, "a", loader)
    refused, verdict = append_lines(store, match.id, ["R1 run 1,0", "R1 run 9,9"])
    assert (refused, verdict.line, store.find(match.id)) == (None, 5, match)
    kept, _ = append_lines(store, match.id, ["R1 run 9,9"], keep_illegal=True)
    assert (kept.verdict, kept.line, kept.reason) == ("illegal", 4, "Too far.")
    assert append_lines(store, match.id, ["# we disagree"])[0].lines == 5


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["R1 run 1,0", "R1 fly"], ":5:4: There is no verb"),
        (["# two\n# lines"], ":4:1: This is not a line of text"),
        (["#", "# \0"], ":5:1: This is not a line of text"),
        (["# \udcff"], "This is not a line of text"),
        ([], "no lines"),
        ([""] * 100_000, "at most 100,000 lines"),
        (["#" * 2**20] * 4, "at most 4 MB"),
        (["with: long"], "cannot change its rules"),
    ],
)
def test_what_could_not_be_read_back_is_refused(tmp_path, lines, message):
    game = write_race(tmp_path)
    (game / "long.cadsl").write_text(
        'overlay long "Long"\namend track because "Why not.":\n    param stride = 4\n'
    )
    with Store(str(tmp_path / "a.db"), create=True) as store:
        match, _ = add_log(store, LOG, "a", Loader(Library([game])))
        with pytest.raises(InputError, match=message):
            append_lines(store, match.id, lines)
        assert store.find(match.id) == match


def test_ids_may_be_shortened_and_the_store_is_paged(store, loader, db, monkeypatch):
    monkeypatch.setattr(matches, "_PAGE", 4)
    ids = [add_log(store, f"{LOG}# {n}\n", "a", loader)[0].id for n in range(17)]
    assert [source.name for source in expand(["store"], db=db)] == ids
    assert count(["store", ids[0]], db=db) == 18
    assert [store.find(id[:6].upper()).id for id in ids] == ids
    firsts = [id[0] for id in ids]
    with pytest.raises(InputError, match="Several ids"):
        store.find(max(firsts, key=firsts.count))
    for unknown in ("", "%", "0" * 16, f"{ids[0]}0"):
        with pytest.raises(InputError, match="No match in"):
            store.find(unknown)


def test_the_database_itself_refuses_every_change(store, loader, db):
    add_log(store, RACE, "a", loader)
    for table in TABLES:
        column = Row.metadata.tables[table].columns.keys()[-1]
        changes = [f"UPDATE {table} SET {column} = {column}", f"DELETE FROM {table}"]
        if db.startswith("sqlite"):
            changes.append(f"REPLACE INTO {table} SELECT * FROM {table}")
        else:
            changes.append(f"TRUNCATE {table} CASCADE")
        for change in changes:
            with pytest.raises(DBAPIError, match="append-only"):
                sql(db, change)
    assert problems(store) == []


def test_the_migrations_build_the_tables_that_the_models_describe(store, db):
    with outsider(db) as connection:
        context = MigrationContext.configure(connection, opts={"version_table": SCHEMA_TABLE})
        assert context.get_current_revision() == str(SCHEMA)
        assert compare_metadata(context, Row.metadata) == []
    assert sorted(Row.metadata.tables) == sorted([*TABLES, "cadsl_note"])


def test_a_newer_store_is_refused_untouched(db, tmp_path):
    sql(db, f"CREATE TABLE {SCHEMA_TABLE} (version_num TEXT)")
    sql(db, f"INSERT INTO {SCHEMA_TABLE} VALUES ('{SCHEMA + 1}')")
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(StoreError, match=f"schema version {SCHEMA + 1}.*Upgrade cadsl"):
        Store(db, create=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files
    with pytest.raises(DBAPIError, match="cadsl_match"):
        sql(db, "SELECT * FROM cadsl_match")


def test_reading_creates_no_store(db, tmp_path):
    for _ in range(2):
        with pytest.raises(NoStore):
            Store(db)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("part", "edit"),
    [
        ("lines", "UPDATE cadsl_entry SET text = 'R1 run 0,1' WHERE line = 5"),
        ("verdicts", "DELETE FROM cadsl_judgement WHERE match = 1"),
        ("details", "UPDATE cadsl_match SET sides = 'Leith' WHERE number = 1"),
    ],
)
def test_a_damaged_match_gets_no_verdict_and_does_not_end_the_stream(store, loader, db, part, edit):
    ids = [add_log(store, text, "a", loader)[0].id for text in (RACE, LOG)]
    tamper(db, edit)
    damaged, sound = expand(["store"], db=db)
    with pytest.raises(InputError, match=f"{part} are not as they were stored.*verify {ids[0]}"):
        damaged.open(loader)
    assert sound.read() == LOG


def test_a_first_store_is_read_as_it_is_and_gains_notes_when_it_is_served(loader, db):
    with Store(db, create=True) as store:
        first, _ = add_log(store, LOG, "Première", loader)
    sql(db, "DROP TABLE cadsl_note", f"UPDATE {SCHEMA_TABLE} SET version_num = '1'")
    with Store(db) as store:
        match, _ = append_lines(store, first.id, ["R1 run 1,0"])
    assert sql(db, f"SELECT version_num FROM {SCHEMA_TABLE}") == [("1",)]
    with Store(db, create=True) as store:
        for title in ("semi", "final"):
            store.note(match, "title", title)
        assert store.heads([match.id, "none"]) == {match.id: (match.head, {"title": "final"})}
        assert store.latest_played(5, ["premiere", "FINAL"]) == [match]
        assert store.beginning_with(LOG.splitlines()) == [match]
        assert problems(store) == []
