"""A procedure that is cut into stages does what it did whole, from whichever stage it goes on."""

import pytest

from cadsl.judging.replay import open_log, play_through
from cadsl.odds.due_rolls import chances
from cadsl.odds.reckoner import Reckoner, reckoned
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl_engine import builds
from cadsl_engine.errors import RuleFault
from cadsl_engine.inputs import Input
from cadsl_engine.observer import Observer
from cadsl_engine.play import Play
from cadsl_engine.stages import MAX_STAGES
from enumeration import enumerated
from support import shipped
from tiny_game import LOG, with_verb

DASH = """procedure dash(runner: Runner):
    thrown = roll plain by runner for "dash"
    left = thrown.die
    tally += 100
    while left > 0:
        left -= 1
        runner.at = Square(runner.at.x + 1, 0)
        if runner.at.x == 3:
            if check plain by runner for "hurdle" needing die <= 2:
                break
            tally += 10
    second = roll plain by runner for "finish"
    if second.die > left + 2:
        tally += 1"""
ENDLESS = """procedure dash(runner: Runner):
    thrown = roll plain by runner for "dash"
    if thrown.die > 0:
        dash(runner)"""


MANY = "procedure dash(runner: Runner):\n" + "".join(
    f'    thrown{n} = roll plain by runner for "dash"\n    tally += thrown{n // 2}.die\n'
    for n in range(MAX_STAGES + 2)
)


class Keeper(Observer):
    def __init__(self, program):
        self.routines = reckoned(program)

    def call(self, routine, run):
        return run


@pytest.fixture(params=["observed", "plain"])
def opened(request, tmp_path, always_plain):
    def opened(procedure):
        game = with_verb(tmp_path, "dash(runner)\ngo to start()", procedure)
        log, rulebook, _ = open_log(LOG + "R1 test\n", "a.match", Loader(Library([game])))
        if request.param == "plain":
            always_plain()
        return log, rulebook

    return opened


def rolled(log, program, observer, faces):
    play = Play(program, log.position, observer=observer)
    rolls = [Input(90 + n, "R1", "rolls", {"rolls": (face,)}) for n, face in enumerate(faces)]
    assert play.extend([*log.entries, *rolls]) is None
    return play.match.events


def test_odds_taken_up_from_stages_equal_those_of_every_face(opened, monkeypatch):
    log, rulebook = opened(DASH)
    play = play_through(log, rulebook).play

    def read(match):
        return match.fact("tally"), match.state.columns["at"]["R1"], *match.state.occupants

    expected = enumerated(play, read)
    monkeypatch.setattr(Reckoner, "routines", reckoned(rulebook.program))
    assert len(expected) > 10
    assert chances(play, read) == expected


@pytest.mark.parametrize(
    ("procedure", "faces"),
    [(DASH, "16"), (DASH, "416"), (DASH, "663"), (MANY, "1234561234")],
    ids=["short", "stopped", "through", "more rolls than stages"],
)
def test_another_observer_is_given_the_whole_procedure(opened, procedure, faces):
    log, rulebook = opened(procedure)
    program = rulebook.program
    assert rolled(log, program, Keeper(program), faces) == rolled(log, program, None, faces)


def test_calls_of_itself_are_still_counted(opened):
    log, rulebook = opened(ENDLESS)
    with pytest.raises(RuleFault, match="called itself more than"):
        rolled(log, rulebook.program, Keeper(rulebook.program), "1" * 30)


@pytest.mark.parametrize("game", ["counter-attack", "d20-football"])
def test_each_stage_is_handed_every_value_that_it_reads(game):
    program = shipped().load(game).program
    functions = builds.keeping(program, reckoned(program)).co_consts
    stages = [each for each in functions if "stage" in getattr(each, "co_name", "")]
    assert stages
    assert [n for each in stages for n in each.co_names if n.startswith(("local", "caller"))] == []
