import pytest

import cadsl
from cadsl.versions import cache
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine import builds
from tiny_game import BASE, LOG, race, write_game


def stride(kind, name, squares, rest=""):
    return (
        f'{kind} {name} "Title" {rest}\namend track because "Why.":\n    param stride = {squares}'
    )


def test_a_version_amends_the_one_before(tmp_path):
    game = write_game(tmp_path, second=stride("version", "second", 5, "amends first from 2024-01"))
    assert race(game, "R1 run 5,0").verdict == "illegal"
    assert race(game, "R1 run 5,0", rules="second").verdict == "legal"
    (rule,) = cadsl.find_rules("track", game="race", rules="second", folders=[game])
    assert rule.text == "Runners go up to 5 squares."
    assert [(c.version, c.reason, c.logic) for c in rule.changes] == [("second", "Why.", True)]


def test_overlays_that_collide_cite_both_places(tmp_path):
    game = write_game(tmp_path, a=stride("overlay", "a", 4), b=stride("overlay", "b", 5))
    with pytest.raises(cadsl.InputError, match=r"b\.cadsl:3:5: .*collide.*a\.cadsl:3:5"):
        race(game, "", overlays=["a", "b"])


def test_versions_cannot_amend_each_other_in_a_circle(tmp_path):
    a, b = (f'draft {one} "T" amends {other}' for one, other in ("ab", "ba"))
    with pytest.raises(cadsl.InputError, match="in a circle"):
        race(write_game(tmp_path, a=a, b=b), "", rules="a")


def test_a_pin_survives_new_wording_but_not_new_logic(tmp_path):
    game = write_game(tmp_path)
    pinned = f"rules: first@{race(game, '').hash}\n{LOG}"
    write_game(tmp_path, base=BASE.replace("Runners go", "One goes").replace("Too far", "No"))
    assert cadsl.replay_text(pinned, folders=[game]).verdict == "legal"
    write_game(tmp_path, base=BASE.replace("<= stride", "< stride"))
    with pytest.raises(cadsl.InputError, match="is pinned to"):
        cadsl.replay_text(pinned, folders=[game])


def test_an_edit_is_seen_by_the_very_next_verdict(tmp_path):
    game = write_game(tmp_path)
    assert race(game, "R1 run 4,0").verdict == "illegal"
    write_game(tmp_path, base=BASE.replace("stride = 3", "stride = 4"))
    assert race(game, "R1 run 4,0").verdict == "legal"


def test_a_damaged_cache_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("CADSL_CACHE", str(tmp_path / "cache"))
    game = write_game(tmp_path)
    before = race(game, "R1 run 4,0")
    entries = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert entries
    for entry in entries:
        entry.write_bytes(entry.read_bytes().replace(b"Too far", b"Too bad"))
    cache._loaded.cache_clear()
    builds._builds.cache_clear()
    assert race(game, "R1 run 4,0").reason == before.reason == "Too far."


def test_an_amendment_is_not_blocked_by_the_tactics_that_it_breaks(tmp_path):
    bots = """
    tactics "Bots"
    rule bots "Bots":
        text: Run far.
        function far(runner: Runner) -> Square = Square(runner.at.x + track.stride, 0)
        tactic run(asked: [Runner]):
            propose(asked[1], far(asked[1])) scoring 1
    """
    free = """
    proposal free "Free"
    amend track because "No limit.":
        text: Runners go anywhere.
        drop param stride
        verb run(runner: Runner, target: Square) in moves: runner.at = target
    """
    loader = Loader(Library([write_game(tmp_path, bots=bots, free=free)]))
    assert loader.load("race").lapsed == ()
    assert loader.load("race", None, ["free"]).lapsed == ("function far", "tactic run")
    with pytest.raises(cadsl.InputError, match="no parameter 'strid'"):
        race(write_game(tmp_path, bots=bots.replace("stride", "strid")), "")
