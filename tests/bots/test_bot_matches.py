import os
import subprocess
import sys
from collections import Counter
from hashlib import sha256

import pytest

import cadsl
from bot_logs import bot_match, lines_of_play, replayed, rules
from cadsl.bots import Start, next_lines, play_match, replays_alike
from cadsl.judging.narration import statistics
from cadsl_engine.events import published
from cadsl_engine.rulings import is_hook
from support import ROOT, run_cadsl

HANDFUL = [
    (1, "tactical", "league", "season-3"),
    (2, "erratic", "cup", "season-4"),
    (3, "tactical", "draft", "season-5"),
    (4, "random", "cup", "season-6"),
    (5, "erratic", "draft", "season-7"),
]
OVERLAYS = [name for name, edition in rules().editions.items() if edition.kind == "overlay"]


@pytest.mark.parametrize("which", HANDFUL + [(6, "tactical", None, None, o) for o in OVERLAYS])
def test_a_match_ends_and_replays_to_the_same_events(which):
    played, rulebook = bot_match(*which), rules(*which[3:])
    assert (played.stuck, played.match.fact("status")) == (None, "over")
    assert replays_alike(played, rulebook)
    assert rulebook.lapsed == ()


@pytest.mark.parametrize(
    ("squads", "size"), [("draft-standard", 16), ("draft-online", 18), ("dealt", 18)]
)
def test_bots_fill_their_squads_in_each_way_and_play_one_half(squads, size):
    start = Start.fixture(rules(), "draft")
    card = start.text.splitlines()[-1]
    spare = [card.replace("C32", f"C{number}") for number in range(33, 37)]
    lines = [f"squads: {squads}", f"squad-size: {size}", "halves: 1", start.text, *spare]
    played = play_match(rules(), 1, start._replace(text="\n".join(lines)), "tactical")
    facts = cadsl.replay_text(played.text).facts
    assert (facts["status"], facts["half"]) == ("over", "1")
    assert f"A{size}.at" in facts
    assert f"A{size + 1}.at" not in facts


def test_a_changed_die_does_not_replay_alike():
    played = bot_match(0)
    first = next(line for line in played.text.splitlines() if line.startswith("referee leniency"))
    other = played.text.replace(first, "referee: leniency 3").split("\nhome rolls")[0]
    assert not replays_alike(played._replace(text=other), rules())


def test_the_hash_seed_changes_neither_the_play_nor_the_replay(tmp_path):
    env = {**os.environ, "PYTHONHASHSEED": "4242"}
    done = run_cadsl("simulate", "--seed", 0, "--out", tmp_path, env=env)
    (path,) = tmp_path.iterdir()
    assert (done.returncode, path.name) == (0, "season-7-bots-0000.match")
    assert path.read_text(encoding="utf-8") == bot_match(0).text
    script = (
        "import cadsl, hashlib, sys; v = cadsl.replay(sys.argv[1]);"
        "print(v.hash, hashlib.sha256(repr([*map(tuple, v.events)]).encode()).hexdigest())"
    )
    env["PYTHONHASHSEED"] = "77"
    output = subprocess.check_output([sys.executable, "-c", script, path], env=env, text=True)
    events = sha256(
        repr([tuple(published(e)) for e in bot_match(0).match.events]).encode()
    ).hexdigest()
    assert output.split() == [rules().hash, events]


def test_a_log_says_that_bots_played_it_and_under_which_rules():
    text = bot_match(0).text
    assert text.startswith("# Played by bots")
    assert f"rules: season-7@{rules().hash}\n" in text
    assert cadsl.replay_text(text).by_bots


def test_every_verb_of_play_but_the_referees_decision_has_a_tactic():
    program = rules().program
    verbs = {name for name, verb in program.verbs.items() if not is_hook(verb)}
    of_play = {name for name in verbs if not name.startswith("reported-")}
    assert of_play - set(program.tactics) == {"decides"}


def test_the_bots_play_football():
    matches = [bot_match(seed) for seed in range(10)]
    counts = Counter()
    for played in matches:
        counts.update({k: sum(v.values()) for k, v in statistics(played.match).items()})
    assert 1 <= counts["Goals"] / len(matches) <= 6
    assert 6 <= counts["Shots"] / len(matches) <= 40
    kinds = {event[0] for played in matches for event in played.match.events}
    assert kinds >= {"Tackled", "HighPass", "HeadedShot", "Unclaimed", "Substituted", "Saved"}


def test_bots_play_on_from_any_line_and_keep_what_came_before():
    played = bot_match(0)
    lines = played.text.splitlines()
    for cut in lines_of_play(played)[-200::45]:
        rest = play_match(rules(), 9, Start("\n".join(lines[:cut]), "so-far.match"))
        assert "\n".join([*lines[4:cut], "# The bots play on from here."]) in rest.text
        assert rest.match.over
        assert replays_alike(rest, rules())


@pytest.mark.parametrize(
    "ending",
    [
        'ruling set score 7-0 "agreed"',
        'clock 0:01\nruling stands "the clock was wrong"',
        'ruling rewind {earlier} "replay it"',
    ],
)
def test_bots_play_on_after_a_ruling(ending):
    played = bot_match(0)
    lines, inputs = played.text.splitlines(), lines_of_play(played)
    cut = next(n for n in inputs[-100:] if lines[n - 1].endswith("movement"))
    start = "\n".join([*lines[:cut], ending.format(earlier=inputs[-120])])
    rest = play_match(rules(), 9, Start(start, "so-far.match"))
    assert rest.match.over
    assert replays_alike(rest, rules())
    assert len(cadsl.replay_text(rest.text).rulings) == 1


def test_a_bot_takes_a_free_kick_for_which_no_taker_was_named():
    log = [
        "game: counter-attack",
        "player H7 at 9,0 shooting 5 tackling 1 high-pass 4 heading 2",
        "player H9 at 9,8 shooting 3 tackling 1 heading 5",
        "keeper A1 at 18,0",
        "ball: 10,0",
        "attacking: home",
        "restart: free-kick",
        *["home done", "away done"] * 3,
    ]
    (line,) = next_lines(replayed(log).play, ["home"], 1, others_pass=True)
    assert line.startswith("H7 shoot")


def test_two_bots_can_each_play_one_side_of_a_live_match():
    lines = bot_match(0).text.splitlines()[: lines_of_play(bot_match(0))[8]]
    marks = {"home": ("home", "H", "referee", "ball"), "away": ("away", "A")}
    answered = Counter()
    for _ in range(90):
        play, finding, _ = replayed(lines)
        assert finding is None
        before = list(play.match.events)
        sides = {"home": ("home", "referee", "ball"), "away": ("away",)}
        answers = {side: next_lines(play, sides[side], 1) for side in sides}
        if not any(answers.values()):
            answers = {side: next_lines(play, sides[side], 1, others_pass=True) for side in sides}
        assert play.match.events == before
        side = next(side for side in sides if answers[side])
        assert answers[side][-1].startswith(marks[side])
        answered[side] += 1
        lines += answers[side]
    assert min(answered.values()) > 20


def test_the_league_of_bot_matches_is_legal_and_complete():
    paths = sorted((ROOT / "replays" / "league").glob("*.match"))
    verdicts = [cadsl.replay(path) for path in paths]
    assert len({(v.names["home"], v.names["away"]) for v in verdicts}) == 12
    assert {(v.verdict, v.by_bots, v.facts["status"]) for v in verdicts} == {
        ("legal", True, "over")
    }
