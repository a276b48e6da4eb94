import pytest

from cadsl.checking import trials
from cadsl.judging.source import Source
from support import ROOT, shipped

TREES = sorted((ROOT / "tests" / "cases").rglob("*.incidents"))


@pytest.mark.parametrize("path", TREES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_incident_comes_out_as_it_says(path):
    faults, games = [], shipped().library.games()
    found = list(trials.of_logs([Source(str(path))], shipped(), games, faults))
    faults += [fault for rulebook, trial in found for fault in trial.faults(rulebook)]
    assert [str(fault) for fault in faults] == []
    assert found
