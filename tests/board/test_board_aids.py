"""What rule files declare for the board, and the one question that it puts."""

import pytest

from cadsl.board.api import BoardApi
from cadsl.checking.aids import check_aids
from cadsl.records.memory import MemoryStore
from support import shipped

TO_MOVE = """\
game: counter-attack
rules: {rules}
player H6 at 2,0 pace 4
player A8 at 6,1 pace 4
player A9 at 8,1
player H12 bench
keeper A1 at 18,0
ball: 0,0
attacking: away
restart: kick-off
"""


@pytest.mark.parametrize("rules", ["season-7", "season-7@0.1"])
def test_rare_options_do_not_lead_under_any_revision(rules):
    ask = BoardApi(MemoryStore(), shipped()).ask
    added = ask("POST", "/matches", {"text": TO_MOVE.format(rules=rules)}).body
    view = ask("GET", f"/matches/{added['id']}").body
    question = view["questions"][view["turn"]["leading"]]
    assert question["sides"] == ["away"]
    assert question["said"].startswith("Away can ")


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("situation", "ball: H9\nplayer H9 at 0,0\nrestart: penalty", "is taken from 14,0"),
        ("situation", "ball: H9\nplayer H9 at 0,0\nhome movement", "A situation has no play."),
        ("question", "Yes, all of them", "This answer cannot be read."),
        ("question", "Yes: position: most", "most"),
        ("seldom", "sub, sbu", "'sbu' is neither a verb nor a rule."),
    ],
)
def test_an_aid_that_does_not_fit_is_reported(kind, text, cause):
    rulebook = shipped().load("counter-attack")
    aid = next(block for block in rulebook.blocks if block.kind == kind)
    broken = aid._replace(text=text, version=rulebook.version)
    (fault,) = check_aids(rulebook._replace(blocks=(broken,)))
    assert cause in fault.cause
    assert fault.place.file == aid.place.file
