"""On a small game: the trial, `--vary`, and the bots' intervals."""

import json
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cadsl.cli.app import build_app
from cadsl.comparison.bot_matches import Pair, Plan, summarise
from cadsl.comparison.intervals import Blend, Spread, student
from cadsl.comparison.luck import Counts
from cadsl.faults import InputError
from cadsl.publishing.editions import Family
from cadsl.publishing.proposal_pages import proposal_section
from cadsl.publishing.sections import SiteInputs
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from tiny_game import BASE, LOG, write_game

JUMPS = """\
chapter "Jumps"
rule jump "Jumping":
    text: A runner jumps.
    param target = 7
    param share = 1
    param tries = 6
    state jumps: Int = 0
    event Jumped(runner: Runner) says "{runner} jumps."
    event Cleared(runner: Runner) says "{runner} is over."
    statistic "Clearances" counts Cleared
    phase start:
        ask leaps by all-pieces()
        if jumps == 6: finish
    verb jump(runner: Runner) in leaps:
        require jumps < tries else "Enough."
        jumps += 1
        emit Jumped(runner)
        if check by runner for "jump" with {"speed": runner.speed} needing total >= target:
            emit Cleared(runner)
            tally += 1 / share
    example "A total of 7 clears it":
        runner R1 at 0,0 speed 4
        R1 jump
        R1 rolls 3
        claim tally 1
    fixture "Two runners":
        runner R1 at 0,0 speed 4
        runner B1 at 5,5 speed 4
"""
START = "    phase start:\n        ask moves by all-pieces()\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_game(tmp_path, base=BASE.replace(START, "").partition("    verb run")[0], jumps=JUMPS)
    Path("jump.match").write_text(LOG + "R1 jump\nR1 rolls 3\n")


def write(members):
    text = f'proposal idea "Idea"\n\namend jump because "R.":\n    {members}\n'
    Path("race/idea.cadsl").write_text(text)


def propose(*arguments, status=0):
    arguments = ["propose", *arguments, "--rules-folder", "race", "--game", "race"]
    arguments += ["--jobs", "1"] * ("--jobs" not in arguments)
    result = CliRunner().invoke(build_app("propose"), arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


def test_the_examples_that_it_makes_untrue_are_listed():
    write("param target = 8")
    trial = propose("idea", "jump.match", "--json")["trial"]
    assert [each["title"] for each in trial["untrue_examples"]] == ["A total of 7 clears it"]
    assert (trial["matches_by_bots"], trial["fault"]) == (1, None)


@pytest.mark.parametrize(
    ("members", "line", "status", "cause"),
    [
        ("param share = 0", 4, 2, "divided by zero"),
        ("param target = 2\n    on Jumped: tally = 1 / (3 - jumps)", 5, 2, "divided by zero"),
        ("param tries = 2", 4, 1, "none is legal"),
    ],
)
def test_a_mishap_names_the_proposals_line_and_saves_the_log(members, line, status, cause):
    write(members)
    fault = propose("idea", "jump.match", "--json", status=status)["trial"]["fault"]
    assert (Path(fault["file"]).name, fault["line"]) == ("idea.cadsl", line)
    assert cause in fault["cause"]
    assert " jump\n" in Path(fault["log"]).read_text()
    assert "idea.cadsl, line" in propose("idea", "jump.match", "--markdown", status=status)
    assert len(list(Path().glob("idea-*.match"))) == 1


def test_values_stand_side_by_side():
    report = propose("jump.match", "--vary", "jump.target=6,7,9", "--json")
    changes = [
        (e["value"], e["expected"].get("Clearances", {}).get("change")) for e in report["values"]
    ]
    assert changes == [(6, "1/6"), (7, None), (9, "-1/3")]
    assert "no effect" in report["values"][1]["summary"][1]
    text = " ".join(propose("jump.match", "--vary", "jump.target=6,9", "--html", "a.html").split())
    assert "Change in all 6 9 Clearances +0.167 -0.333" in text
    assert "-0.333" in Path("a.html").read_text("utf-8")
    with pytest.raises(InputError, match=r"That rule has: jump\.target"):
        propose("jump.match", "--vary", "jump.goal=6")


def test_exact_chances_take_the_luck_out_of_the_bots_matches():
    write('param target = 8\n    statistic "Jumps" counts Jumped')
    effects = propose("idea", "--simulate", "5", "--json")["simulated"]["effects"]
    clearances, jumps = effects
    # Six jumps, each of which needs a 3, or else a 4.
    assert (clearances["before"], clearances["after"]) == pytest.approx((4, 3))
    assert (jumps["measure"], jumps["before"], jumps["after"]) == ("Jumps", 6, 6)
    spread = propose("idea", "--simulate", "5", "--jobs", "2", "--json")
    assert spread["simulated"]["effects"] == effects
    played = propose("idea", "--within", "clearances=0.5", "--json")["simulated"]
    assert (played["stopped_by"], played["pairs"]) == ("width", 30)
    assert propose("idea", "--seconds", "0", "--json")["simulated"]["stopped_by"] == "time"


def pair(old, new):
    return Pair(tuple(Counts({"Goals": n}, {"Goals": n}, Counter()) for n in (old, new)))


def test_paired_intervals():
    tabled = {1: 12.706, 2: 4.303, 3: 3.182, 9: 2.262, 1000: 1.962}
    assert {n: student(n) for n in tabled} == pytest.approx(tabled, abs=0.005)
    simulated = summarise([pair(3, 4), Pair(), pair(1, 3), pair(2, 5)], Plan(4))
    (goals,) = simulated.effects
    assert (simulated.pairs, simulated.unfinished, goals.before, goals.after) == (3, 1, 2, 4)
    assert (goals.low, goals.high) == pytest.approx((2 - 2.484, 2 + 2.484), abs=0.001)
    (alike,) = summarise([pair(1, 2)] * 3, Plan(3)).effects
    assert (alike.change, alike.low, alike.clear) == (1, None, False)


@pytest.mark.parametrize("chance", [Fraction(1, 2), Fraction(1, 50)])
def test_a_running_interval_holds_however_often_it_is_looked_at(chance):
    dice, missed = random.Random(1), 0
    for _ in range(200):
        spread = Spread()
        for _ in range(300):
            spread.add(dice.random() < float(chance))
            margin = spread.running_margin()
            if margin and abs(spread.total / spread.count - float(chance)) > margin:
                missed += 1
                break
    assert missed <= 10


def cancelling(dice):
    """The pair's luck is mostly made up for later, so that taking it all out adds noise."""
    luck = dice.choice([0, dice.gauss(0, 2)])
    actual = 0.5 + dice.gauss(0, 0.5) + luck / 5
    return actual, actual - luck


def lasting(dice):
    evened = 0.5 + dice.gauss(0, 0.5)
    return evened + dice.choice([0, dice.gauss(0, 2)]), evened


@pytest.mark.parametrize(("draw", "widest"), [(cancelling, 1), (lasting, 0.4)])
def test_luck_is_taken_out_only_as_far_as_it_narrows_a_valid_interval(draw, widest):
    dice, missed, ever, widths = random.Random(1), 0, 0, []
    for _ in range(200):
        blend, out = Blend(), False
        for _ in range(150):
            blend.add(*draw(dice))
            error = abs(blend.blended.total / blend.blended.count - 0.5)
            out |= error > (blend.blended.running_margin() or error)
        missed, ever = missed + (error > blend.blended.margin()), ever + out
        widths.append(blend.blended.margin() / blend.actual.margin())
    assert missed <= 16  # 10 are to be expected
    assert ever <= 10
    assert sum(widths) / 200 < widest


def test_a_teams_lead_is_its_own_count_less_its_opponents():
    wording = 'wording "Gains":\n        gain Clearances: clearance / clearances'
    write(f"param target = 11\n    {wording}")
    Path("race/jumps.cadsl").write_text(JUMPS.replace("5,5 speed 4", "5,5 speed 1"))
    leads = propose("idea", "--simulate", "40", "--json")["simulated"]["leads"]
    # Of three jumps each, red cleared two in three and blue one in six. Now nobody can.
    assert [each["team"] for each in leads] == ["Red", "Blue"]
    assert leads[0]["change"] == -leads[1]["change"] == pytest.approx(-1.5, abs=0.5)


def test_a_site_reports_on_a_leagues_open_proposals():
    write("param target = 8")
    loader = Loader(Library([Path("race")]))
    inputs = SiteInputs(loader, {"race": Family(loader, "race")}, [], 1)
    section = proposal_section(inputs, ["idea"])
    assert b"target goes from 7 to 8" in section.files[section.about["race", "idea"]]
    with pytest.raises(InputError, match="Did you mean 'idea'"):
        proposal_section(inputs, ["ideas"])
