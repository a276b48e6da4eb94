"""Counter Attack files as leagues wrote them for release 0.1."""

import cadsl
from support import shipped

FEBRUARY = """\
game: counter-attack
date: 2027-02-10
position: partial
player H8 at 0,0 pace 5
player A4 at 0,2 tackling 4
ball: H8
home movement
H8 move 0,1
A4 rolls 4
claim holder A4
"""
ERRATUM = """\
version season-7.1 "Season 7, first erratum" amends season-7 from 2027-01

amend steal because "Dribbling is too safe.":
    param target = 8
"""


def league_with(folder, content):
    (folder / "counter-attack").mkdir()
    (folder / "counter-attack" / "ours.cadsl").write_bytes(content)
    return [folder]


def test_a_version_that_sets_a_number_gets_todays_rules_from_its_date_on(tmp_path):
    folders = league_with(tmp_path, ERRATUM.encode())
    verdict = cadsl.replay_text(FEBRUARY, folders=folders)
    assert (verdict.verdict, verdict.version, verdict.revision) == ("legal", "season-7.1", None)
    verdict = cadsl.replay_text(FEBRUARY.replace("2027", "2026"), folders=folders)
    assert (verdict.verdict, verdict.version) == ("false-claim", "season-7")


def test_a_copy_of_a_procedure_gets_the_release_that_it_was_copied_from(tmp_path):
    first = shipped().releases("counter-attack")[-1]
    copied = first.sources["counter-attack/proposals/carrier-keeps-ties.cadsl"]
    renamed = copied.replace(b"proposal carrier-keeps-ties", b"proposal off-balance")
    folders = league_with(tmp_path, renamed)
    verdict = cadsl.replay_text(FEBRUARY, overlays=["off-balance"], folders=folders)
    assert verdict.hash == first.hashes["season-7 with carrier-keeps-ties"]
    assert "ours.cadsl does not fit" in verdict.notes[0]
    assert cadsl.replay_text(FEBRUARY, folders=folders).revision is None
