import pytest

from cadsl.checking.check import check
from cadsl.judging.source import Source

RULES = """chapter "Play"

rule pieces "Pieces":
    text:
        One piece a side.
    board Square = squares from 1,1 to 4,4
    sides Man = white "W", black "B"
    piece man
    die standard = 1 to 6
    state steps: Int = 0
    fact steps = steps
    phase start:
        ask turns by "white"

rule manners "Manners":
    text:
        Shake hands.

rule spare "Spare":
    text:
        Nothing uses {size}.
    param size = 2

rule walk "Walking":
    text:
        A man walks.
    verb walk(who: Man) in turns:
        steps += 1
        mind-fatigue(who)
    example "One step":
        man W1 at 1,1
        W1 walk
        claim steps 1
    example "Black waits":
        man W1 at 1,1
        man B1 at 2,2
        B1 walk    # illegal under pieces

rule fatigue "Fatigue":
    text:
        The second step tires him.
    event Tired(who: Man) says "{who} is tired."
    procedure mind-fatigue(who: Man):
        if steps == 2:
            emit Tired(who)

rule leap "Leaping":
    text:
        A man leaps.
    function fresh() -> Bool = steps < 9
    setup ready():
        steps = 0
    verb leap(who: Man) in turns:
        require fresh() else "Too late."
"""


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "stroll"
    folder.mkdir()
    (folder / "game.cadsl").write_text('game stroll "Stroll":\n    default first\n')
    (folder / "first.cadsl").write_text('version first "First"\n')
    (folder / "play.cadsl").write_text(RULES)
    return folder


def gaps(game, *logs):
    sources = [Source("a.match", f"game: stroll\nman W1 at 1,1\n{log}") for log in logs]
    report = check(game, logs=sources)
    assert report.faults == ()
    ((_, coverage),) = report.coverage
    return coverage, {gap.rule: gap.why for gap in coverage.unexercised}


def test_a_set_up_a_listed_answer_or_an_idle_call_exercises_nothing(game):
    coverage, found = gaps(game)
    assert (coverage.rules, coverage.prose_only) == (5, 1)
    assert found == {
        "spare": "it only declares, has no example, and no exercised rule uses it",
        "fatigue": "none of its events happened",
        "leap": "its logic never ran",
    }


def test_logs_count(game):
    assert list(gaps(game, "W1 walk\nW1 walk", "W1 leap")[1]) == ["spare"]


def test_an_amendment_has_to_be_exercised_for_itself(game):
    (game / "late.cadsl").write_text(
        'overlay late "Late"\namend leap because "Why not.":\n    function fresh() -> Bool = yes\n'
    )
    coverage, _ = gaps(game, "W1 leap")
    assert [g.place.file for g in coverage.unexercised if g.rule == "leap"] == [
        str(game / "late.cadsl")
    ]
    assert "leap" not in gaps(game, "W1 leap", "with: late\nW1 leap")[1]
    alone, found = gaps(game / "late.cadsl")
    assert (alone.rules, list(found)) == (1, ["leap"])


def test_a_fixture_has_to_be_legal(game):
    fixture = '    fixture "Wrong":\n        man B1 at 1,1\n        B1 leap\n'
    (game / "play.cadsl").write_text(RULES + fixture)
    (fault,) = check(game).faults
    assert fault.cause.startswith('The fixture "Wrong" fails')
    assert fault.place.line == RULES.count("\n") + 3


def test_a_rule_that_only_draws_is_counted_apart(game):
    picture = (
        '\nrule picture "Picture":\n    text:\n        A corner is marked.\n'
        "    function corner() -> Square = Square(1, 1)\n"
        '    draw corners as hatch "#123456" = [corner()]\n'
    )
    (game / "play.cadsl").write_text(RULES + picture)
    coverage, found = gaps(game)
    assert (coverage.prose_only, "picture" in found) == (2, False)
