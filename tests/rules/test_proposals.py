"""The shipped proposals stay short, and any of them combine."""

import pytest

import cadsl
from cadsl.language.parser import parse_file
from cadsl.language.resolution import PROSE
from support import ROOT, run_cadsl

FOLDER = ROOT / "rules/counter-attack/proposals"
MOST_LINES = {
    "off-balance": 6,
    "poacher": 4,
    "back-heel": 14,
    "sin-bin": 20,
    "carrier-keeps-ties": 6,
    "persistent-fouling": 10,
}


@pytest.mark.parametrize(("name", "most"), MOST_LINES.items())
def test_a_proposal_needs_few_lines_of_logic(name, most):
    parsed = parse_file((FOLDER / f"{name}.cadsl").read_text("utf-8"), name)
    logic = [m.source for item in parsed.items for m in item.members if m.kind not in PROSE]
    assert 0 < len("\n".join(logic).splitlines()) <= most


def test_bots_play_under_all_of_them_at_once(tmp_path):
    chosen = [word for file in sorted(FOLDER.iterdir()) for word in ("--with", file.stem)]
    done = run_cadsl("simulate", "--matches", 2, "--jobs", 1, "--out", tmp_path, *chosen)
    assert done.returncode == 0, done.stderr
    verdicts = [cadsl.replay(log) for log in tmp_path.iterdir()]
    assert [each.verdict for each in verdicts] == ["legal", "legal"]
    happened = {event.kind for each in verdicts for event in each.events}
    assert happened >= {"BackHeeled", "LeftTheBin"}


def test_the_nutmeg_says_that_a_tie_is_won():
    (rule,) = cadsl.find_rules("nutmeg", overlays=["carrier-keeps-ties"])
    assert "After a tie the dribbler has won" in rule.text
    assert "move is over" not in " ".join(rule.text.split())
