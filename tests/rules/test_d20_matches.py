"""Verdicts on whole matches of d20 football: the auction, full time, and matches played by bots."""

import pytest

import cadsl
from cadsl import InputError
from cadsl.bots import play_match, replays_alike
from d20_support import GAME, LOSE, WIN, facts, judged, refusal
from support import ROOT, shipped

CLOSE = "home done; away done; referee ends-round"
TEAMS = "H1 at 1,3; H2 at 3,3; A1 at 12,3; A2 at 9,3"


def deck(size=50, keepers=6):
    """Every card is worth 20M, and the keepers come first."""
    kinds = ["keeper"] * keepers + ["hero"] * (size - keepers)
    return "; ".join(f"{kind} C{number} value 20" for number, kind in enumerate(kinds, 1))


def buys(side, numbers):
    return "; ".join(f"referee shows C{number}; {side} bids 20" for number in numbers)


HOME = buys("home", [1, 2, *range(7, 20)])
BOTH = f"{deck()}; {HOME}; {buys('away', [3, 4, *range(20, 33)])}"
AUCTION = f"{BOTH}; home satisfied; away satisfied"
LINE_UP = "; ".join(
    f"{side}{number} starts {column},{number - 1}"
    for side, column in (("H", 2), ("A", 11))
    for number in (1, 3, 4, 5, 6)
)


def test_a_bid_is_at_least_the_market_value_and_comes_out_of_800m():
    shown = f"{deck()}; referee shows C9"
    assert facts("", f"{shown}; away bids 20", "chests", "status") == "800-780 auction"
    assert refusal("", f"{shown}; away bids 19") == "auction.bid"
    assert refusal("", f"{shown}; away bids 801") == "auction.bid"
    assert refusal("", f"{shown}; away bids 25; home bids 25") == "auction.bid"


def test_the_deck_has_fifty_cards():
    with pytest.raises(InputError, match="50 cards, not 51"):
        judged("", deck(51))


def test_nobody_may_stop_short_of_two_keepers_and_thirteen_outfield_heroes():
    assert facts("", f"{deck()}; {HOME}; home satisfied", "chests") == "500-800"
    for numbers in ([1, 2, *range(7, 19)], [1, *range(7, 21)]):
        assert refusal("", f"{deck()}; {buys('home', numbers)}; home satisfied") == "squad"


def test_a_bid_has_to_leave_both_squads_within_reach():
    assert facts("", f"{deck()}; referee shows C9; home bids 520", "chests") == "280-800"
    assert refusal("", f"{deck()}; referee shows C9; home bids 521") == "squad"
    assert refusal("", f"{deck()}; {buys('home', range(1, 6))}") == "squad"


def test_a_manager_may_buy_more_than_fifteen_until_he_is_satisfied():
    more = buys("home", [40])
    assert facts("", f"{BOTH}; away satisfied; {more}", "chests") == "480-500"
    assert refusal("", f"{BOTH}; home satisfied; {more}") == "auction.bid"
    assert refusal("", f"{AUCTION}; referee shows C40") == "line-up"


def test_the_auction_ends_when_the_cards_run_out():
    rest = "; ".join(f"referee shows C{number}" for number in [5, 6, *range(33, 51)])
    assert facts("", f"{BOTH}; {rest}", "status") == "playing"


def test_a_short_squad_is_completed_from_the_unsold_cards():
    unsold = f"{deck()}; {HOME}; " + "; ".join(
        f"referee shows C{number}" for number in [3, 4, 5, 6, *range(20, 51)]
    )
    assert facts("", f"{unsold}; away signs C3", "chests", "status") == "500-780 auction"
    assert refusal("", f"{unsold}; away signs C1") == "squad"


def test_one_keeper_and_four_outfield_heroes_start():
    assert refusal("", f"{AUCTION}; H1 starts 1,3; H2 starts 1,2") == "line-up"
    five = "; ".join(f"H{number} starts 3,{number - 3}" for number in range(3, 8))
    assert refusal("", f"{AUCTION}; {five}") == "line-up"


def test_the_higher_d6_moves_first_from_the_centre_circle():
    play = f"{AUCTION}; {LINE_UP}; home rolls 4; away rolls 4; home rolls 2; away rolls 5"
    assert facts("", f"{play}; A3 takes", "turn", "round", "A3.at") == "away 1 7,3"
    assert refusal("", f"{play}; H3 takes") == "restart"


@pytest.mark.parametrize(
    ("number", "score", "then"),
    [
        (19, "1-0", "playing none none"),
        (20, "1-0", "over home none"),
        (25, "1-2", "playing none none"),
        (30, "1-2", "over away none"),
        (30, "2-2", "shootout none none"),
    ],
)
def test_a_match_is_twenty_rounds_then_ten_more_then_a_shootout(number, score, then):
    play = f"ball: H2; round: {number}; score: {score}; {CLOSE}"
    assert facts(TEAMS, play, "status", "winner", "restart") == then


def test_extra_time_starts_with_a_kick_off():
    play = f"ball: H2; round: 20; {CLOSE}; home rolls 6; away rolls 1; H2 takes"
    assert facts(TEAMS, play, "round", "turn", "ball") == "21 home 6,3"


def test_nothing_is_played_after_the_last_round():
    assert refusal(TEAMS, f"ball: H2; round: 20; score: 1-0; {CLOSE}; H2 move 4,3") == "time"


def shootout(kicks):
    """`kicks` has an x for each goal and a dot for each miss, with home first."""
    lines = [f"ball: H2; round: 30; {CLOSE}; home rolls 6; away rolls 1"]
    for number, kick in enumerate(kicks.replace(" ", "")):
        taker, keeper = ("A2", "H1") if number % 2 else ("H2", "A1")
        dice = f"{WIN}; {keeper} rolls {LOSE}" if kick == "x" else LOSE
        lines.append(f"{taker} shoot; {taker} rolls {dice}")
    return "; ".join(lines)


@pytest.mark.parametrize(
    ("kicks", "result"),
    [
        ("x. .. .. ..", "1-0 none"),
        ("x. .. .. .. ..", "1-0 home"),
        (".x .x .x", "0-3 away"),
        ("xx xx xx xx xx x", "6-5 none"),
        ("xx xx xx xx xx .", "5-5 none"),
        ("xx xx xx xx xx x.", "6-5 home"),
        ("xx xx xx xx xx .. xx .x", "6-7 away"),
    ],
)
def test_five_penalties_each_and_then_sudden_death(kicks, result):
    assert facts(TEAMS, shootout(kicks), "shootout", "winner") == result


def test_the_sides_take_their_penalties_in_turn():
    assert refusal(TEAMS, f"{shootout('x')}; H2 shoot") == "shootout"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("bot", "overlays"), [("tactical", ()), ("tactical", ("roll-under",)), ("random", ())]
)
def test_bots_play_from_the_auction_to_the_end_and_the_log_replays(bot, overlays, seed):
    rulebook = shipped().load(GAME, None, overlays)
    played = play_match(rulebook, seed, bot=bot)
    assert played.stuck is None
    assert played.match.fact("winner") in ("home", "away")
    assert replays_alike(played, rulebook)


@pytest.mark.parametrize(
    ("name", "verdict", "rule"),
    [
        ("auction", "illegal", "auction.bid"),
        ("tackle", "legal", None),
        ("foul", "legal", None),
        ("one-on-one", "false-claim", "one-on-one"),
        ("corner", "illegal", "corner"),
        ("bots-match", "legal", None),
    ],
)
def test_the_samples(name, verdict, rule):
    found = cadsl.replay(ROOT / "replays" / GAME / f"{name}.match")
    assert (found.verdict, found.rule) == (verdict, rule)


def squads():
    """Two full squads with their teams in place, so that the match begins at the roll-off."""
    lines = []
    for side, column in (("H", 5), ("A", 8)):
        lines += [f"{side}{number} at {column},{number}" for number in range(1, 6)]
        lines += [f"{side}{number} bench" for number in (*range(6, 15), 16)]
    return "; ".join(lines)


def test_a_match_can_start_from_two_full_squads():
    play = "home rolls 6; away rolls 1; H3 takes"
    assert facts(squads(), play, "round", "turn", "ball") == "1 home 6,3"
    with pytest.raises(InputError, match="away needs 2 keepers and 13 outfield"):
        judged(squads().removesuffix("; A16 bench"), play)


def test_a_side_whose_last_outfield_hero_is_sent_off_forfeits():
    gone = "; ".join(f'ruling set A{number}.sent-off yes "earlier"' for number in (2, 4, 5))
    tackle = f"A3 move 7,3; A3 tackle; H3 rolls {LOSE}; A3 rolls {LOSE}"
    red = "referee rolls 2; H3 rolls 1; referee rolls 3"
    play = f"home rolls 6; away rolls 1; H3 takes; {gone}; home done; {tackle}; {red}"
    assert facts(squads(), play, "status", "winner") == "over home"


@pytest.mark.parametrize(
    ("ruling", "then"),
    [("score 2-1", "2-1 H2 home"), ("holder A2", "0-0 A2 away"), ("ball 5,5", "0-0 none home")],
)
def test_a_ruling_corrects_all_that_goes_with_a_fact(ruling, then):
    play = f'ball: H2; ruling set {ruling} "agreed"'
    assert facts(TEAMS, play, "score", "holder", "attacking") == then
