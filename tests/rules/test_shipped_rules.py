import pytest

from cadsl.checking.check import check
from support import shipped


@pytest.mark.parametrize("game", shipped().library.games())
def test_every_version_compiles_and_every_example_holds(game):
    report = check(None, game=game, logs=[])
    assert [str(fault) for fault in report.faults] == []
    assert report.examples >= 20
    ((_, coverage),) = report.coverage
    if game == "counter-attack":  # the other games need their sample logs too
        assert (coverage.unexercised, coverage.rules > 100) == ((), True)


@pytest.mark.parametrize("season", range(3, 8))
def test_no_season_loses_a_tactic(season):
    assert shipped().load("counter-attack", f"season-{season}").lapsed == ()
