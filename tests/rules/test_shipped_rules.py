import pytest

import cadsl
from support import shipped


@pytest.mark.parametrize("game", shipped().library.games())
def test_every_version_compiles_and_every_example_holds(game):
    report = cadsl.check(game=game)
    assert [str(fault) for fault in report.faults] == []
    assert report.examples >= 20


@pytest.mark.parametrize("season", range(3, 8))
def test_no_season_loses_a_tactic(season):
    assert shipped().load("counter-attack", f"season-{season}").lapsed == ()
