"""The sentences of a summary against the figures that they come from."""

import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import permutations

import pytest

from cadsl.bots.simulation import Start
from cadsl.cli.bot_options import plan_for
from cadsl.comparison.bot_matches import Effect, Lead, Plan, Simulated
from cadsl.comparison.gainers import stakes
from cadsl.comparison.request import Comparison, Editions, Workers
from cadsl.comparison.results import Compared, Expectations, RatedRoller
from cadsl.comparison.totals import Totals
from cadsl.comparison.views.as_json import proposal_json
from cadsl.comparison.views.rates import between, often, rate
from cadsl.comparison.views.summary import chat_message, summary, warnings
from cadsl.league.series import TableRow
from cadsl.odds.branches import Sums
from cadsl.publishing.reports.charts import Bar, chart
from cadsl.publishing.reports.comparison import proposal_page
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from comparison_support import GAME, bot_log, comparison_of, log_of
from report_support import REPLAYS, tallied
from support import run_cadsl, shipped


@cache
def unmeasured(name):
    return comparison_of(name).impact(Totals())


def for_home(measure, over, under):
    expected = Sums()
    expected.add([((measure, "home"), 1)], over, under)
    return expected


def league(shots):
    """A match for each count of shots. Each costs shooting 1 a twelfth of a goal."""
    tally = Totals()
    for count in shots:
        expected = Expectations()
        for _ in range(count):
            before, after = (for_home("Goals", n, 12) for n in (3, 2))
            expected.enter(before, after)
            expected.credit(RatedRoller("shot", "shooting", 1, "home"), before, after)
            expected.credit(RatedRoller("save", "saving", 6, "away"), before, after)
            expected.enter(Sums(), for_home("Fouls", 1, 24))
        expected.enter(Sums(), for_home("Offsides", 1, 2))
        tally.add(Compared("a", in_play=3 * count, expectations=expected, length=900))
    return replace(unmeasured("no-jackpot"), recorded=tally)


def test_each_sentence_follows_from_the_figures():
    # A mean of 1/12, and a margin of 3.182 * sqrt(2/3) / 12 / 2.
    assert summary(league([0, 1, 1, 2]))[:3] == [
        "Go back to a plain die, so that the totals decide every duel.",
        "It would change the odds about 3 times a match (12 incidents in 4 recorded matches).",
        "Expect about one goal fewer every 12 matches and one more offside every 2 matches,"
        " with no direct change in cards or possession.",
    ]
    assert summary(league([0, 1, 1, 2]))[3:] == [
        "A keeper with saving 6 gains most (8.3 fewer goals for the other side in 100 save rolls),"
        " and a player with shooting 1 loses most (8.3 fewer goals in 100 shot rolls).",
        "On average, 100 such matches have between 20 fewer and 3 more goals (95% sure), unless"
        " players change how they play.",
    ]


def test_the_chart_is_per_match_and_leaves_out_a_handful_of_cases():
    assert chart(league([3, 3])) == [
        Bar("Goals", "-0.25", "loss", 0, 50),
        Bar("Fouls", "+0.12", "loss", 50, 25),
    ]


def by_bots(name, **figures):
    effects = Effect("Goals", 3, 3.5, 0.5, 0.25, 0.75), Effect("Red cards", 1, 1, 0, -0.75, 0.75)
    return replace(unmeasured(name), simulated=Simulated(1, 40, 0, effects, **figures))


def test_bots_lead_where_choices_change():
    impact = by_bots("back-heel", actions=Counter({"back-heel": 100}))
    assert summary(impact)[1:3] == [
        "It changes what players may choose, so recorded matches cannot measure it, and bots played"
        " 40 pairs of matches, with it and without, using “back-heel” about 2.5 times a match.",
        "The bots' matches show about one more goal every 2 matches, and no change in cards or"
        " possession that luck could not explain.",
    ]
    assert "between 25 and 75 more goals" in summary(impact)[4]
    assert [(bar.tone, bar.left) for bar in chart(impact)] == [("gain", 66.7), ("unclear", 0)]


def test_never_tried_is_not_taken_for_no_effect():
    said = " ".join(summary(by_bots("back-heel", alike=40)))
    assert "never tried “back-heel”. So its effect is unknown, and so is who gains: its" in said
    assert "its effect is unknown" in " ".join(summary(by_bots("four-four-three", alike=40)))
    assert "it had no effect" in " ".join(summary(by_bots("poacher", alike=40)))


@pytest.mark.parametrize(
    ("name", "bears"),
    [("four-four-three", True), ("sin-bin", True), ("steal-on-nine", False), ("poacher", False)],
)
def test_a_change_of_choices_is_known_from_its_text(name, bears):
    assert unmeasured(name).outline.bears_on_choices == bears


def test_a_trait_that_no_card_has_is_named():
    tally = tallied(comparison_of("poacher"), [bot_log(1, lines=400)])
    said = summary(replace(unmeasured("poacher"), recorded=tally))
    assert said[1:] == [
        "It never came into play in 1 match played by bots: no card has the trait “poacher”.",
        "So it would have had no effect there on goals, cards or possession, and nobody gains or"
        " loses.",
        "It would bear on the sides that field such a card.",
    ]


def test_a_log_pinned_to_a_release_is_measured_on_todays_rules():
    text = log_of("player H8 at 0,0 pace 4\nball: H8\nhome movement", rules="season-7@0.1")
    tally = tallied(comparison_of("poacher"), [text, REPLAYS / "disputes" / "jackpot-winner.match"])
    assert (tally.skipped, tally.releases["0.1"] > 0) == (0, True)
    assert not any("@" in label for label in tally.baselines)


def test_a_chat_message_is_short_and_mentions_nobody():
    impact = league([1, 2])
    loud = "@everyone <@123> " * 200
    outline = impact.outline._replace(about=(loud[:200],))
    message = chat_message(replace(impact, title=loud, outline=outline))
    assert len(message) < 2_000
    assert not re.search(r"@\w", message)
    assert summary(impact)[2] in message


def test_each_of_a_leagues_teams_meets_the_others():
    teams = ["leith", "porto", "osaka"]
    plan = plan_for(comparison_of("poacher"), shipped(), 6, 1, teams, "0.1", None)
    meetings = {tuple(re.findall(r"(?m)^(?:home|away): (\w+)", each.text)) for each in plan.starts}
    assert meetings == {*permutations(map(str.title, teams), 2)}
    assert (plan.measure, plan.within) == ("Goals", 0.1)


def test_in_a_league_its_own_teams_play(tmp_path):
    run_cadsl("league", "new", tmp_path)
    sheet = tmp_path / "teams.csv"
    sheet.write_text(sheet.read_text("utf-8").replace("Leith", "Hibs"), "utf-8")
    loader = Loader(Library([tmp_path]))
    for teams, count in (([], 30), (["hibs", "porto"], 2)):
        starts = plan_for(comparison_of("poacher"), loader, 1, 1, teams, None, None).starts
        assert len(starts) == count
        assert any("home: Hibs" in each.text for each in starts[:6])


def test_a_rating_with_few_rolls_is_pooled_and_not_passed_over():
    expected = Expectations()
    for shooting, rolls, lost in ((1, 1, 6), (3, 4, 1), (5, 20, Fraction(1, 2))):
        for _ in range(rolls):
            before = for_home("Goals", *Fraction(lost, 100).as_integer_ratio())
            expected.credit(RatedRoller("shot", "shooting", shooting, "home"), before, Sums())
    gain, loss = stakes(expected, unmeasured("no-jackpot").topics)
    assert (gain, loss.ratings, loss.change) == (None, (1, 3), Fraction(-2, 100))


def test_a_rare_roll_is_not_named_before_a_common_one():
    expected = Expectations()
    for purpose, rolls, lost in (("volley", 5, 6), ("shot", 40, 5), ("header", 100, 3)):
        for _ in range(rolls):
            before = Sums()
            before.add([(("Goals", "home"), lost)], 1, 100)
            expected.credit(RatedRoller(purpose, "shooting", 1, "home"), before, Sums())
    assert stakes(expected, unmeasured("no-jackpot").topics)[1].purpose == "shot"


def test_a_team_is_named_only_if_its_lead_changes_beyond_luck():
    leads = [Lead("Leith", 0.3, 0.2), Lead("Osaka", 0.9, 1), Lead("Porto", -0.5, 0.4)]
    assert summary(by_bots("four-four-three", leads=leads))[3] == (
        "Counting goals for and against, the bots' matches show a gain for Leith (0.3 a match) and"
        " a loss for Porto (0.5 a match)."
    )
    unclear = [*leads[1:2], Lead("Bergen", 3, None)]
    assert "do not show who gains" in summary(by_bots("four-four-three", leads=unclear))[3]


def test_records_alone_show_who_loses_a_choice():
    squad = "".join(f"player A{n} at 6,{n} pace 4\n" for n in range(2, 7))
    moves = "".join(f"A{n} move 7,{n}\n" for n in range(2, 7))
    log = log_of("player H2 at 0,0", squad, "ball: H2\nhome movement", moves)
    tally = tallied(comparison_of("four-four-three"), [log])
    assert summary(replace(unmeasured("four-four-three"), recorded=tally))[3] == (
        "The side that is not attacking loses a choice (used 1 time in 1 log); only bots can show"
        " any that is gained."
    )


def test_chances_that_cannot_be_worked_out_are_not_taken_for_an_effect():
    tally = Totals()
    tally.add(Compared("a", reached=4, in_play=1, unreckoned=1))
    said = summary(replace(unmeasured("no-jackpot"), recorded=tally))
    assert said[1] == "No outcome or chance was found to change in 1 log."
    assert said[3] == "That leaves out 1 incident that could not be worked out."


def test_a_flip_without_chances_claims_nothing_of_them():
    tally = Totals()
    tally.add(Compared("a", reached=1, in_play=1, unreckoned=1))
    said = summary(replace(unmeasured("no-jackpot"), recorded=replace(tally, flips=1)))
    assert len(said) == 3
    assert said[2].endswith("its effect is unknown, and so is who gains.")


def test_an_action_allowed_at_one_more_moment_is_a_change_of_choices(tmp_path):
    file = tmp_path / "one-two.cadsl"
    file.write_text(
        'proposal one-two "One-two"\namend actions.sequence because "R.":\n'
        "    also: A pass may follow a pass.\n"
        '    add to actions.sequence.after-pass: "pass"\n'
    )
    impact = Comparison.of_proposals(Editions(shipped(), GAME, [file]), [file], []).impact(Totals())
    assert summary(impact)[0] == "A pass may follow a pass."
    assert "recorded matches cannot measure it" in summary(impact)[1]


def test_bots_matches_stand_in_where_none_was_recorded(monkeypatch):
    monkeypatch.setattr("cadsl.comparison.request.STAND_INS", 1)
    comparison = comparison_of("no-jackpot")
    start = Start.fixture(comparison.books[0])
    plan = Plan(0, 1, (start._replace(text="half: 2\n" + start.text),))
    impact = comparison.report(Totals(), plan, Workers(1), asked=True, trial=False)
    report = proposal_json(impact)
    assert (report["matches"], report["per_match"], report["stand_in"]["matches"]) == (0, {}, 1)
    incidents = report["stand_in"]["in_play"]
    assert f"({incidents} incidents in 1 match played by bots)" in report["summary"][1]
    assert "loses most" in report["summary"][3]
    assert chart(impact)


def test_few_pairs_show_nothing_beyond_luck():
    impact = by_bots("four-four-three")
    impact.simulated = impact.simulated._replace(pairs=10)
    assert summary(impact)[2].startswith("10 pairs of matches are too few")
    assert chart(impact) == []


def test_a_change_to_the_table_is_not_taken_for_no_effect():
    orders = ("Leith", "Porto", "Osaka"), ("Osaka", "Leith", "Porto")
    tables = [[TableRow(n, team, {}) for n, team in enumerate(each, 1)] for each in orders]
    said = (
        "It changes the league's table: Osaka would rise from place 3 to 1 and Porto would fall"
        " from place 2 to 3."
    )
    assert summary(replace(unmeasured("poacher"), tables=tables))[1] == said
    assert warnings(replace(league([1, 2]), tables=tables)) == [said]


def test_figures_are_said_in_whole_things():
    goals = unmeasured("no-jackpot").topics["Goals"]
    assert [rate(goals, change) for change in (-0.26, 0.64, 0.97, -2.5)] == [
        "one goal fewer every 4 matches",
        "6 more goals every 10 matches",
        "one more goal a match",
        "2.5 fewer goals a match",
    ]
    assert [often(0.82), often(2)] == ["8 times every 10 matches", "twice a match"]
    assert between(goals, -0.296, -0.204) == "between 20 and 30 fewer goals"


def test_a_page_names_no_folder():
    impact = league([1])
    impact.recorded.add(Compared("/home/ada/logs/final.match", notes=("Half/time is odd.",)))
    html = proposal_page(comparison_of("no-jackpot"), impact).html
    assert ">final.match: Half/time is odd." in html
