import pytest

import cadsl
from cadsl.bots import Start, play_match, replays_alike
from cadsl.bots.batch import BotMatches
from cadsl.judging.narration import statistics
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl.workers import Parcel
from support import run_cadsl, shipped
from tiny_game import LOG, with_rule, write_game

FINISH = """
verb stop(runner: Runner) in moves:
    require runner.at.x == 9 else "Not there yet."
    finish
"""
START = Start(LOG, "start.match")


def rulebook_of(game):
    return Loader(Library([game])).load("race")


def simulate(game, out, *arguments):
    return run_cadsl("simulate", "--game", "race", "--rules-folder", game, "--out", out, *arguments)


@pytest.mark.parametrize("bot", ["tactical", "random"])
def test_a_game_with_no_tactics_is_played_to_its_end(tmp_path, bot):
    rulebook = rulebook_of(with_rule(tmp_path, FINISH))
    played = play_match(rulebook, 1, START, bot)
    assert played.match.over
    assert replays_alike(played, rulebook)


def test_matches_played_one_after_another_are_those_played_alone():
    game = "counter-attack"
    rulebook = shipped().load(game)
    start, parcel = Start.fixture(rulebook), Parcel.of(shipped(), game, [])
    matches = BotMatches(parcel, game, rulebook.version, (), start, "erratic", True)
    for seed in (1, 2, 3, 4):
        last = matches.play(seed)
    alone = play_match(rulebook, 4, start, "erratic")
    assert (last.text, last.statistics) == (alone.text, statistics(alone.match))


def test_the_best_legal_proposal_is_played(tmp_path):
    tactics = """
tactic run(asked: [Runner]):
    propose(asked[1], Square(9, 0)) scoring 9
    propose(asked[1], none) scoring 8
    propose(asked[1], Square(asked[1].at.x + 3, 0)) scoring 2
    propose(asked[1], Square(asked[1].at.x + 1, 0)) scoring 1
tactic stop(asked: [Runner]):
    propose(asked[1]) scoring 10
"""
    played = play_match(rulebook_of(with_rule(tmp_path, FINISH + tactics)), 1, START)
    assert played.text.split("\n\n")[1:] == ["R1 run 3,0", "R1 run 6,0", "R1 run 9,0", "R1 stop\n"]


def test_declines_is_written_only_where_silence_would_be_misread(tmp_path):
    members = """
verb wave(runner: Runner) given (worth: Int):
    tally += worth
verb nod(runner: Runner)
verb stop(runner: Runner) in moves:
    offer wave(1) by runner
    tally += 100
    offer nod by runner
    offer wave(10) by runner
    offer wave(2) by runner
    finish
tactic run(asked: [Runner]):
    return
tactic nod(asked: [Runner]):
    return
tactic stop(asked: [Runner]):
    propose(asked[1]) scoring 1
tactic wave(asked: [Runner], worth: Int):
    propose(asked[1]) scoring worth - 5
"""
    rulebook = rulebook_of(with_rule(tmp_path, members))
    played = play_match(rulebook, 1, START)
    assert played.text.endswith("R1 stop\nR1 declines\nR1 wave\n")
    assert played.match.fact("tally") == "110"
    assert replays_alike(played, rulebook)


def test_turns_taken_in_any_order_replay_in_the_order_played(tmp_path):
    members = """
verb wave(runner: Runner)
verb stop(runner: Runner) in moves:
    waiting = all-pieces()
    while waiting != []:
        one = next-up(waiting)
        waiting -= [one]
        tally = 10 * tally + one.at.x
        offer wave by one
        extra = roll by one for "luck" if wanted
    finish
"""
    rulebook = rulebook_of(with_rule(tmp_path, members))
    for seed in range(30):
        assert replays_alike(play_match(rulebook, seed, START, "random"), rulebook)


def test_a_line_that_proves_illegal_late_is_taken_back(tmp_path):
    members = """
verb stop(runner: Runner) in moves:
    tally += 1
    result = roll by runner for "luck"
    require result.die == 6 else "Unlucky."
    finish
"""
    rulebook = rulebook_of(with_rule(tmp_path, members))
    for seed in range(5):
        played = play_match(rulebook, seed, START)
        assert (played.text.count("stop"), played.match.fact("tally")) == (1, "1")
        assert replays_alike(played, rulebook)


def test_the_dice_do_not_depend_on_the_choices(tmp_path):
    members = """
verb stop(runner: Runner) in moves:
    result = roll by runner for "luck"
    tally += 1
    if tally == 12:
        finish
"""
    rulebook = rulebook_of(with_rule(tmp_path, members))
    texts = [play_match(rulebook, 3, START, bot).text for bot in ("random", "erratic")]
    one, other = ([ln[-1] for ln in text.splitlines() if "rolls" in ln] for text in texts)
    assert texts[0].splitlines()[1:] != texts[1].splitlines()[1:]
    assert one == other


def test_a_position_with_no_legal_answer_is_reported(tmp_path):
    members = """
verb never(runner: Runner):
    require no else "Never."
verb stop(runner: Runner) in moves:
    ask never by runner
fixture "usual":
    runner R1 at 0,0
"""
    done = simulate(with_rule(tmp_path, members), tmp_path / "out")
    assert done.returncode == 1
    assert "first-bots-0001.match: Play is waiting for an answer, and none is legal" in done.stderr


def test_a_game_that_never_ends_is_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr("cadsl.bots.source.MAX_LINES", 100)
    assert "had not ended" in play_match(rulebook_of(write_game(tmp_path)), 1, START).stuck


def test_simulate_plays_on_from_a_file_the_same_with_any_number_of_jobs(tmp_path):
    game, start = with_rule(tmp_path, FINISH), tmp_path / "heat.match"
    start.write_text(LOG + "R1 run 2,2  # by a person\n")
    for jobs in (1, 2):
        done = simulate(game, tmp_path / str(jobs), "--from", start, "--matches", 3, "--jobs", jobs)
        assert done.returncode == 0
    for seed in (1, 2, 3):
        one, other = (tmp_path / jobs / f"heat-bots-000{seed}.match" for jobs in "12")
        assert one.read_text() == other.read_text()
        assert "# by a person" in one.read_text()
        assert cadsl.replay(one, folders=[game]).verdict == "legal"


def test_an_illegal_start_is_refused_at_its_own_line(tmp_path):
    rulebook = rulebook_of(with_rule(tmp_path, FINISH))
    with pytest.raises(cadsl.InputError, match=r"start.match:4:1: Too far"):
        play_match(rulebook, 1, Start(LOG + "R1 run 9,9\n", "start.match"))


def test_an_attribute_that_the_start_leaves_out_is_asked_for_on_its_line(tmp_path):
    members = (
        "tactic run(asked: [Runner]):\n    propose(asked[2], Square(5, 6)) scoring asked[2].speed"
    )
    with pytest.raises(cadsl.InputError, match=r"start.match:3:1: The bots need the speed of B1"):
        play_match(rulebook_of(with_rule(tmp_path, members)), 1, START)


def test_a_game_with_no_fixture_says_how_to_start(tmp_path):
    done = simulate(write_game(tmp_path), tmp_path / "out")
    assert done.returncode == 2
    assert "--from" in done.stderr


def test_a_file_that_people_wrote_is_never_overwritten(tmp_path):
    game = with_rule(tmp_path, FINISH + 'fixture "usual":\n    runner R1 at 0,0\n')
    mine = tmp_path / "first-bots-0001.match"
    mine.write_text("precious")
    done = simulate(game, tmp_path)
    assert (done.returncode, mine.read_text()) == (2, "precious")
