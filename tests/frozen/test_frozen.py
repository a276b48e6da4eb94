"""What earlier releases wrote still opens, and what they offered is still there."""

import json
import shutil
from pathlib import Path

import pytest

import cadsl
from support import run_cadsl, shipped
from surface import surface

RELEASES = sorted(Path(__file__).parent.glob("release-*"))
SETTLED = ("verdict", "line", "rule", "version", "overlays", "hash")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    """A copy, since opening a store may migrate it."""
    return shutil.copytree(request.param, tmp_path / "release")


def records(text):
    found = [json.loads(line) for line in text.splitlines()]
    assert found
    return found


def frozen(release, name):
    return records((release / name).read_text("utf-8"))


def in_store(release, *arguments):
    done = run_cadsl("log", *arguments, "--db", release / "store.db")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_release_is_frozen():
    assert RELEASES


def test_its_logs_and_house_rule_get_their_verdicts(release):
    for then in frozen(release, "verdicts.jsonl"):
        log = release / then["file"]
        pinned = "@" in log.read_text("utf-8")
        rules = None if pinned else f"{then['version']}@{then['hash']}"
        now = cadsl.replay(log, rules=rules, folders=[release / "league"])
        assert [now.as_json()[key] for key in SETTLED] == [then[key] for key in SETTLED]
        assert now.facts.items() >= then["facts"].items()


def test_its_pins_resolve(release):
    for game, version, overlays, pin in frozen(release, "hashes.jsonl"):
        assert shipped().load(game, version, overlays, pin=pin).hash == pin, (
            game,
            version,
            overlays,
        )


def test_its_store_opens_whole_and_takes_more(release):
    stored = frozen(release, "stored.jsonl")
    for then, now in zip(stored, records(in_store(release, "list", "--json")), strict=True):
        assert now.items() >= then.items()
    assert len(records(in_store(release, "verify", "--replay", "--json"))) == len(stored)

    disputed = next(each["id"] for each in stored if "interception" in each["name"])
    assert in_store(release, "export", disputed) == (release / "export.match").read_text("utf-8")
    events = records(in_store(release, "export", "--json", disputed))
    for then, now in zip(frozen(release, "export.jsonl"), events, strict=True):
        assert now.items() >= then.items()
    in_store(release, "append", disputed, "H9 shoot 19,0")


def test_its_exports_agree(release):
    events = [cadsl.Event(**each) for each in frozen(release, "export.jsonl")]
    verdict = cadsl.replay(release / "export.match")
    assert verdict.verdict == "legal"
    assert cadsl.fold(events)["match"]["holder"] == verdict.facts["holder"] == "H9"


def test_its_public_surface_is_still_there(release):
    promised = set((release / "surface.txt").read_text("utf-8").splitlines())
    assert promised - surface() == set()


def test_a_roll_still_has_seven_values_and_names_its_die():
    verdict = cadsl.replay(RELEASES[0].parents[2] / "replays/disputes/jackpot-winner.match")
    data = next(event.data for event in verdict.events if event.kind == "rolled")
    assert data == ("A4", "steal", "3", 3, (("tackling", 3),), 6, ("6", "*"))
    assert data.die_name == "standard"
